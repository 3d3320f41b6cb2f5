#include "tests/support/answers.h"

#include <QLineEdit>
#include <QListView>
#include <QTest>

namespace passwalk::test {

void enterPath(QFileDialog& dialog, const QString& path) {
  dialog.findChild<QListView*>("listView")->clearSelection();
  // Typing would open a list of completions, which takes the Return key.
  dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
  QMetaObject::invokeMethod(&dialog, "accept", Qt::QueuedConnection);
}

void answerWithPath(const QString& path) {
  whenAsked<QFileDialog>([path](QFileDialog& dialog) { enterPath(dialog, path); });
}

void answerWithButton(const QString& label, QString* question) {
  whenAsked<QMessageBox>([=](QMessageBox& box) {
    if (question)
      *question = box.text();
    clickButton(box, label);
  });
}

void clickButton(QMessageBox& box, const QString& label) {
  for (QAbstractButton* button : box.buttons())
    if (button->text().remove('&') == label) {
      QTest::mouseClick(button, Qt::LeftButton);
      return;
    }
  qFatal("'%s' has no button '%s'", qPrintable(box.text()), qPrintable(label));
}

QByteArray contentsOf(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace passwalk::test
