#include "app/window/source_card.h"

#include "app/window/flow_layout.h"
#include "app/window/option_panel.h"
#include "app/window/style.h"
#include "views/highlight.h"
#include "views/syntax.h"

#include <QFileInfo>
#include <QScrollArea>
#include <QVBoxLayout>

namespace passwalk {

SourceCard::SourceCard(Walk& walk)
    : walk_(walk), fileName_(makeLabel("heading")),
      sizes_(new OptionPanel(walk, new QVBoxLayout, Option::Place::Sizes)),
      sizesArea_(new QScrollArea) {
  setProperty("role", "card");
  editor_->setObjectName("editor");
  editor_->setAccessibleName(tr("Source code"));

  auto* pickers = new FlowLayout;
  pickers->setSpacing(10);
  auto* top = new QHBoxLayout;
  top->setContentsMargins(14, 6, 8, 4);
  top->setSpacing(12);
  top->addWidget(fileName_);
  pickers_ = new OptionPanel(walk, pickers, Option::Place::Source);
  top->addWidget(pickers_, 1);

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
  column->addLayout(top);
  column->addWidget(findBar_);
  column->addWidget(editor_, 1);
  column->addWidget(sizesArea_);

  connect(editor_->document(), &QTextDocument::contentsChange, this, [this] {
    if (!loading_ && !isBitcode_)
      walk_.setSource(editor_->toPlainText().toStdString());
  });
  connect(editor_, &QPlainTextEdit::modificationChanged, this, &SourceCard::showFileName);
  connect(editor_, &CodeEditor::linePicked, this,
          [this](int line) { walk_.select(lineEntity(line)); });
  connect(&walk, &Walk::changed, this, &SourceCard::refresh);
}

void SourceCard::load(const Request& request) {
  const Language language = languageOf(request.path).value_or(Language::C);
  isBitcode_ = language == Language::Bitcode;
  loading_ = true;
  editor_->setReadOnly(isBitcode_);
  editor_->load(isBitcode_ ? QString() : qs(request.source), syntaxOf(request.path));
  editor_->setLitLines({});
  loading_ = false;
}

void SourceCard::replaceText(const std::string& source) {
  if (editor_->toPlainText() == qs(source))
    return;
  QTextCursor cursor(editor_->document());
  cursor.select(QTextCursor::Document);
  cursor.insertText(qs(source));
}

void SourceCard::setLocked(bool code, bool options) {
  editor_->setReadOnly(code || isBitcode_);
  pickers_->setEnabled(!options);
  sizes_->setEnabled(!options);
  showFileName();
}

int SourceCard::wholeHeight() const {
  const int lines = editor_->document()->blockCount();
  return editor_->y() + lines * (editor_->cursorRect().height() + 1) + 24 +
         (sizes_->isEmpty() ? 0 : sizes_->sizeHint().height());
}

void SourceCard::showFileName() {
  const std::string name = QFileInfo(qs(walk_.request().path)).fileName().toStdString();
  fileName_->setText(fontMetrics().elidedText(qs(name), Qt::ElideMiddle, width() / 3) +
                     (editor_->isReadOnly()               ? tr(" (locked)")
                      : editor_->document()->isModified() ? " •"
                                                          : ""));
}

void SourceCard::refresh() {
  showFileName();
  if (isBitcode_ && editor_->document()->isEmpty())
    editor_->load(qs(walk_.latest().disassembly), Syntax::Ir);
  if (walk_.latest().complete)
    editor_->setDiagnostics(walk_.latest().diagnostics);
  const Step* step = walk_.isStale() ? nullptr : walk_.step();
  editor_->setLitLines(step ? Highlight(*walk_.trace(), *step, walk_.selection()).sourceLines()
                            : std::set<int>{});
  sizesArea_->setVisible(!sizes_->isEmpty());
  sizesArea_->setFixedHeight(std::min(sizes_->sizeHint().height() + 1, std::max(height() / 3, 70)));
}

} // namespace passwalk
