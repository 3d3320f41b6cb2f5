#include "app/editor/code_editor.h"

#include "app/editor/code_highlighter.h"

#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace passwalk {
namespace {

Tone toneOf(const Diagnostic& diagnostic) {
  return diagnostic.severity == Diagnostic::Severity::Error ? Tone::Red : Tone::Orange;
}

QTextEdit::ExtraSelection wholeLine(const QTextBlock& block, const QColor& color) {
  QTextEdit::ExtraSelection selection{QTextCursor(block), {}};
  selection.format.setBackground(color);
  selection.format.setProperty(QTextFormat::FullWidthSelection, true);
  return selection;
}

QTextEdit::ExtraSelection squiggle(const QTextBlock& block, int column, const QColor& color) {
  // Clang counts bytes. A place past the end, as of a missing semicolon, marks the last character.
  const auto offset = QString::fromUtf8(block.text().toUtf8().left(column - 1)).size();
  QTextEdit::ExtraSelection selection{QTextCursor(block), {}};
  selection.cursor.setPosition(block.position() +
                               std::max(0, std::min<int>(offset, block.length() - 2)));
  selection.cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
  selection.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
  selection.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
  selection.format.setUnderlineColor(color);
  return selection;
}

} // namespace

CodeEditor::CodeEditor(QWidget* parent)
    : QPlainTextEdit(parent), gutter_(new QWidget(this)),
      highlighter_(new CodeHighlighter(document())) {
  setFont(codeFont(13));
  setLineWrapMode(NoWrap);
  setFrameShape(NoFrame);
  setAcceptDrops(false); // A dropped file is for the window to open.
  setAccessibleDescription(tr("Ctrl+Tab or Escape leaves"));
  gutter_->installEventFilter(this);
  connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeEditor::placeGutter);
  connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
}

void CodeEditor::load(const QString& text, Syntax syntax) {
  // Colouring goes through the whole text at once, which would hold up the window.
  constexpr int longestColoured = 500'000;
  highlighter_->setDocument(nullptr);
  highlighter_->setSyntax(syntax);
  setPlainText(text);
  if (text.size() <= longestColoured) {
    highlighter_->setDocument(document());
    highlighter_->rehighlight();
  }
}

void CodeEditor::setTheme(const Theme& theme) {
  theme_ = theme;
  highlighter_->setTheme(theme);
  decorate();
}

void CodeEditor::setLitLines(const std::set<int>& lines) {
  if (lines == litLines_)
    return;
  litLines_ = lines;
  decorate();
  revealLitLines();
}

void CodeEditor::revealLitLines() {
  const int top = cursorForPosition({0, 0}).blockNumber() + 1;
  const int bottom = cursorForPosition({0, viewport()->height()}).blockNumber();
  const auto shown = litLines_.lower_bound(top);
  if (!hasFocus() && !litLines_.empty() && (shown == litLines_.end() || *shown > bottom))
    verticalScrollBar()->setValue(*litLines_.begin() - 1 - (bottom - top) / 2);
}

void CodeEditor::setDiagnostics(const std::vector<Diagnostic>& diagnostics) {
  diagnostics_ = diagnostics;
  std::ranges::stable_sort(diagnostics_, std::greater{}, &Diagnostic::severity);
  decorate();
}

void CodeEditor::apply(const std::vector<Edit>& edits) {
  const int scrolled = verticalScrollBar()->value();
  QTextCursor cursor(document());
  cursor.select(QTextCursor::Document);
  cursor.insertText(qs(applyEdits(toPlainText().toStdString(), edits)));
  setTextCursor(QTextCursor(blockOfLine(edits.front().firstLine)));
  verticalScrollBar()->setValue(scrolled);
}

void CodeEditor::goToLine(int line) {
  if (!blockOfLine(line).isValid())
    return;
  setTextCursor(QTextCursor(blockOfLine(line)));
  setFocus();
}

QTextBlock CodeEditor::blockOfLine(int line) const {
  return document()->findBlockByNumber(line - 1);
}

const Diagnostic* CodeEditor::diagnosticAt(int line) const {
  const auto found = std::ranges::find(diagnostics_, line, &Diagnostic::line);
  return found == diagnostics_.end() ? nullptr : &*found;
}

void CodeEditor::decorate() {
  QList<QTextEdit::ExtraSelection> selections;
  for (const int line : litLines_)
    if (blockOfLine(line).isValid())
      selections << wholeLine(blockOfLine(line), theme_.tint(Tone::Blue, 0.12));
  for (const Diagnostic& diagnostic : diagnostics_) {
    const QTextBlock block = blockOfLine(diagnostic.line);
    if (!block.isValid())
      continue;
    if (diagnostic.severity == Diagnostic::Severity::Error)
      selections << wholeLine(block, theme_.tint(Tone::Red, 0.12));
    selections << squiggle(block, diagnostic.column, theme_.color(toneOf(diagnostic)));
  }
  setExtraSelections(selections);
  gutter_->update();
}

void CodeEditor::placeGutter() {
  const int digit = fontMetrics().horizontalAdvance('0');
  const auto digits = std::max<qsizetype>(2, QString::number(blockCount()).size());
  const int width = static_cast<int>(digits + 2) * digit;
  setViewportMargins(width, 0, 0, 0);
  setTabStopDistance(4 * digit);
  gutter_->setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void CodeEditor::paintGutter() {
  QPainter painter(gutter_);
  painter.setFont(font());
  for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
    const QRectF text = blockBoundingGeometry(block).translated(contentOffset());
    const QRectF rect(0, text.top(), gutter_->width(), fontMetrics().height());
    if (rect.top() > gutter_->height())
      break;
    const int line = block.blockNumber() + 1;
    const Diagnostic* diagnostic = diagnosticAt(line);
    const Tone tone = diagnostic ? toneOf(*diagnostic) : Tone::Blue;
    if (diagnostic || litLines_.contains(line)) {
      painter.fillRect(rect.adjusted(0, 0, 0, 1), theme_.tint(tone, 0.12));
      painter.fillRect(QRectF(0, rect.top(), 4, rect.height() + 1), theme_.color(tone));
    }
    painter.setPen(diagnostic ? theme_.textColor(tone) : theme_.color(Tone::Quiet));
    painter.drawText(rect.adjusted(0, 0, -6, 0), Qt::AlignRight, QString::number(line));
  }
}

bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
  if (watched == gutter_ && event->type() == QEvent::Paint)
    paintGutter();
  return QPlainTextEdit::eventFilter(watched, event);
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
  QPlainTextEdit::resizeEvent(event);
  placeGutter();
  revealLitLines();
}

void CodeEditor::changeEvent(QEvent* event) {
  QPlainTextEdit::changeEvent(event);
  if (event->type() == QEvent::FontChange)
    placeGutter();
  if (event->type() == QEvent::ReadOnlyChange)
    setTextInteractionFlags(textInteractionFlags() | Qt::TextSelectableByKeyboard);
}

void CodeEditor::focusInEvent(QFocusEvent* event) {
  // Someone who is only passing through with Tab must not indent a line.
  if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason)
    setTabChangesFocus(event->reason() == Qt::TabFocusReason ||
                       event->reason() == Qt::BacktabFocusReason);
  QPlainTextEdit::focusInEvent(event);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Backtab || (key == Qt::Key_Tab && event->modifiers() != Qt::NoModifier)) {
    setTabChangesFocus(true);
    focusNextPrevChild(key == Qt::Key_Tab);
    return;
  }
  setTabChangesFocus(false);
  if (!isReadOnly() && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
    static const QRegularExpression indentation("^[ \t]*");
    const QString before = textCursor().block().text().left(textCursor().positionInBlock());
    insertPlainText('\n' + indentation.match(before).captured());
    ensureCursorVisible();
    return;
  }
  QPlainTextEdit::keyPressEvent(event);
  if (key == Qt::Key_Up || key == Qt::Key_Down)
    Q_EMIT linePicked(textCursor().blockNumber() + 1);
}

void CodeEditor::mouseReleaseEvent(QMouseEvent* event) {
  QPlainTextEdit::mouseReleaseEvent(event);
  setTabChangesFocus(false);
  Q_EMIT linePicked(textCursor().blockNumber() + 1);
}

bool CodeEditor::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip)
    return QPlainTextEdit::viewportEvent(event);
  const auto* hover = static_cast<QHelpEvent*>(event);
  const Diagnostic* diagnostic = diagnosticAt(cursorForPosition(hover->pos()).blockNumber() + 1);
  QToolTip::showText(hover->globalPos(), plainToolTip(diagnostic ? diagnostic->message : ""), this);
  return true;
}

} // namespace passwalk
