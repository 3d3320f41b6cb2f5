#pragma once

// Answers for modal dialogs, given ahead of the click or key that opens them.

#include <QApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QTimer>

namespace passwalk::test {

template <typename Dialog>
void whenAsked(const std::function<void(Dialog&)>& answer) {
  QTimer::singleShot(20, [answer] {
    if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget()))
      answer(*dialog);
    else
      whenAsked(answer);
  });
}

void answerWithPath(const QString& path);
/// `question` receives the text of the message box.
void answerWithButton(const QString& label, QString* question = nullptr);

void enterPath(QFileDialog& dialog, const QString& path);
void clickButton(QMessageBox& box, const QString& label);

QByteArray contentsOf(const QString& path);

} // namespace passwalk::test
