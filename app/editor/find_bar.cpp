#include "app/editor/find_bar.h"

#include <QHBoxLayout>

namespace passwalk {

FindBar::FindBar(QPlainTextEdit& editor) : editor_(editor) {
  field_->setObjectName("find");
  field_->setPlaceholderText(tr("Find"));
  field_->setAccessibleName(tr("Find"));
  status_->setProperty("role", "muted");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(10, 4, 10, 4);
  row->addWidget(field_, 1);
  row->addWidget(status_);
  hide();

  connect(field_, &QLineEdit::textEdited, this, [this] {
    QTextCursor cursor = editor_.textCursor();
    cursor.setPosition(cursor.selectionStart());
    editor_.setTextCursor(cursor);
    find({});
  });
}

void FindBar::open() {
  show();
  field_->setFocus();
  field_->selectAll();
}

void FindBar::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) {
    hide();
    editor_.setFocus();
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    const bool backward = event->modifiers().testFlag(Qt::ShiftModifier);
    find(backward ? QTextDocument::FindBackward : QTextDocument::FindFlags());
  }
}

void FindBar::find(QTextDocument::FindFlags direction) {
  const QString text = field_->text();
  const qsizetype matches = editor_.toPlainText().count(text, Qt::CaseInsensitive);
  status_->setText(text.isEmpty() ? QString() : tr("%1 found").arg(matches));
  if (text.isEmpty() || matches == 0 || editor_.find(text, direction))
    return;
  editor_.moveCursor(direction ? QTextCursor::End : QTextCursor::Start);
  editor_.find(text, direction);
}

} // namespace passwalk
