#include "app/window/source_card.h"

#include "app/client/source_file.h"
#include "app/window/flow_layout.h"
#include "app/window/option_panel.h"
#include "views/highlight.h"
#include "views/syntax.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QScrollArea>
#include <QVBoxLayout>

namespace passwalk {
namespace {

QString nameOf(const std::string& path) {
  return QFileInfo(qs(path)).fileName();
}

/// Where the text seems to define the function. A guess will do, since it is only scrolled to.
std::set<int> lineOfFunction(const QString& text, const std::string& function) {
  static const QRegularExpression ownName(R"((\w+)\s*(?:[<(]|$))");
  const QString name = ownName.match(qs(function)).captured(1);
  const qsizetype at = text.indexOf(QRegularExpression(R"(\b)" + name + R"(\s*\([^;{}]*\{)"));
  if (name.isEmpty() || at < 0)
    return {};
  // With the start of its body, or a first line at the editor's very foot would count as in view.
  const int first = static_cast<int>(text.first(at).count('\n')) + 1;
  return {first, first + 1, first + 2, first + 3};
}

} // namespace

SourceCard::SourceCard(Version& version)
    : version_(version), walk_(version.walk()), flagsBar_(new FlagsBar(walk_)),
      sizes_(new OptionPanel(walk_, new QVBoxLayout, Option::Place::Sizes)),
      sizesArea_(new QScrollArea) {
  setProperty("role", "card");
  editor_->setObjectName("editor");
  editor_->setAccessibleName(tr("Source code"));
  header_->setObjectName("header-code");
  header_->setAccessibleName(tr("The header that holds the function"));
  header_->setReadOnly(true);
  header_->hide();
  otherFile_->hide();

  sizes_->layout()->setContentsMargins(14, 6, 10, 6);
  sizes_->layout()->setSpacing(0);
  sizesArea_->setObjectName("sizes");
  sizesArea_->setFocusPolicy(Qt::NoFocus);
  sizesArea_->setWidget(sizes_);
  sizesArea_->setWidgetResizable(true);
  sizesArea_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(1, 1, 1, 4);
  column->setSpacing(0);
  column->addLayout(makeTop());
  column->addWidget(findBar_);
  column->addWidget(editor_, 1);
  column->addWidget(header_, 1);
  column->addWidget(sizesArea_);
  column->addWidget(flagsBar_);

  connectEditors();
  connect(otherFile_, &QPushButton::clicked, this, [this] { showHeader(header_->isHidden()); });
  connect(&walk_, &Walk::changed, this, &SourceCard::refresh);
  showLock();
}

QLayout* SourceCard::makeTop() {
  auto* pickers = new FlowLayout;
  pickers->setSpacing(10);
  pickers->addWidget(fileName_);
  pickers->addWidget(otherFile_);
  fileName_->setObjectName("file-name");
  pickers_ = new OptionPanel(walk_, pickers, Option::Place::Source);
  auto* top = new QHBoxLayout;
  top->setContentsMargins(14, 6, 8, 4);
  top->addWidget(pickers_, 1);
  return top;
}

void SourceCard::connectEditors() {
  connect(&version_, &Version::loading, editor_, &CodeEditor::pauseColours);
  connect(&version_, &Version::loaded, this, &SourceCard::startOver);
  connect(&version_, &Version::lockChanged, this, &SourceCard::showLock);
  connect(&version_, &Version::editedAt, editor_, &CodeEditor::putCursorAt);
  connect(&version_, &Version::typingReplayed, this, [this](const QTextCursor& cursor) {
    if (!cursor.isNull())
      editor_->setTextCursor(cursor);
  });
  connect(editor_, &QPlainTextEdit::modificationChanged, this, &SourceCard::showFileName);
  // A line's entity names a line of whichever file holds the function.
  connect(header_, &CodeEditor::linePicked, &walk_, &Walk::selectLine);
  connect(editor_, &CodeEditor::linePicked, this, [this](int line) {
    if (headerPath_.empty())
      walk_.selectLine(line);
  });
  connect(editor_, &CodeEditor::lineChosen, this, [this](int line) {
    if (clickPicks_)
      walk_.pickLine(line);
  });
}

Notice& SourceCard::addNotice(Notice* notice) {
  static_cast<QBoxLayout*>(layout())->insertWidget(1, notice);
  return *notice;
}

void SourceCard::startOver(const Request& request) {
  editor_->setReadOnly(version_.isReadOnly());
  editor_->startOver(languageOf(request.path) == Language::Bitcode ? Syntax::Ir
                                                                   : syntaxOf(request.path));
  editor_->setLitLines({});
  followed_ = {};
  headerPath_.clear();
  showHeader(false);
  Q_EMIT loaded();
}

void SourceCard::lockOptions(bool locked) {
  pickers_->setEnabled(!locked);
  sizes_->setEnabled(!locked);
}

void SourceCard::showLock() {
  editor_->setReadOnly(version_.isReadOnly());
  showFileName();
}

void SourceCard::setTheme(const Theme& theme) {
  editor_->setTheme(theme);
  header_->setTheme(theme);
}

void SourceCard::goToLine(int line) {
  showHeader(false);
  editor_->goToLine(line);
}

int SourceCard::wholeHeight() const {
  const int lines = editor_->document()->blockCount();
  return editor_->y() + lines * (editor_->cursorRect().height() + 1) + 24 +
         (sizes_->isEmpty() ? 0 : sizes_->sizeHint().height()) +
         (flagsBar_->isHidden() ? 0 : flagsBar_->sizeHint().height());
}

void SourceCard::showFileName() {
  const auto shortened = [this](const std::string& path) {
    return fontMetrics().elidedText(nameOf(path), Qt::ElideMiddle, width() / 2);
  };
  const std::string& own = walk_.request().path;
  const bool showsHeader = !header_->isHidden();
  fileName_->setText(shortened(showsHeader ? headerPath_ : own) +
                     (showsHeader                         ? tr(" (read only)")
                      : editor_->isReadOnly()             ? tr(" (locked)")
                      : editor_->document()->isModified() ? " •"
                                                          : ""));
  otherFile_->setText(
      tr("Show %1").arg(shortened(showsHeader ? own : headerPath_).replace('&', "&&")));
  otherFile_->setVisible(!headerPath_.empty());
}

void SourceCard::refresh() {
  // A trace may go on for seconds after its picture, to look for causes.
  if (walk_.latest().complete || walk_.trace().get() == &walk_.latest())
    editor_->setDiagnostics(walk_.latest().diagnostics);
  followHeader();
  followStep();
  showFileName();
  sizesArea_->setVisible(!sizes_->isEmpty());
  sizesArea_->setFixedHeight(std::min(sizes_->sizeHint().height() + 1, std::max(height() / 4, 60)));
}

void SourceCard::followHeader() {
  const Trace* trace = walk_.isStale() ? nullptr : walk_.trace().get();
  const bool hasHeader = trace && trace->headers.contains(trace->functionFile);
  const std::string path = hasHeader ? trace->functionFile : "";
  if (hasHeader)
    if (const QString text = decodedText(QByteArray::fromStdString(trace->headers.at(path)));
        header_->toPlainText() != text)
      header_->load(text, syntaxOf(walk_.request().path));
  // It never takes the place of the code under someone's fingers.
  if (std::exchange(headerPath_, path) != path)
    showHeader(hasHeader && !(walk_.isLedByEditor() && editor_->hasFocus()));
}

void SourceCard::showHeader(bool shown) {
  CodeEditor* coming = shown ? header_ : editor_;
  CodeEditor* going = shown ? editor_ : header_;
  coming->show();
  if (going->hasFocus())
    coming->setFocus();
  going->hide();
  findBar_->setEditor(*coming);
  showFileName();
}

void SourceCard::revealFailure() {
  const std::optional<Failure>& failure = walk_.latest().failure;
  if (!failure || failure->line == 0)
    return;
  const std::pair<std::string, std::string> place({}, failure->message);
  if (std::exchange(followed_, place) != place && !walk_.isLedByEditor())
    editor_->reveal({failure->line});
}

void SourceCard::followStep() {
  const Step* step = walk_.isStale() ? nullptr : walk_.step();
  CodeEditor& holder = headerPath_.empty() ? *editor_ : *header_;
  (headerPath_.empty() ? header_ : editor_)->setLitLines({});
  if (!step) {
    holder.setLitLines({});
    revealFailure();
    return;
  }
  const Trace& trace = *walk_.trace();
  const std::set<int> lit = Highlight(trace, *step, walk_.selection()).sourceLines();
  const bool isOtherFunction = followed_.first != trace.lab + ' ' + trace.function;
  const bool isElsewhere =
      isOtherFunction || followed_.second != step->id || lit != holder.litLines();
  followed_ = {trace.lab + ' ' + trace.function, step->id};
  holder.setLitLines(lit);
  if (!isElsewhere || (walk_.isLedByEditor() && !holder.isHidden()))
    return;
  if (const int line = headerPath_.empty() ? walk_.request().line : 0; !lit.empty())
    holder.reveal(lit);
  else if (isOtherFunction)
    holder.reveal(line > 0 ? std::set{line} : lineOfFunction(holder.toPlainText(), trace.function));
}

} // namespace passwalk
