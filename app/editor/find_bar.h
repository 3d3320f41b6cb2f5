#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace passwalk {

/// Finds as you type. Return and Shift+Return move between matches, and Escape closes it.
class FindBar : public QWidget {
public:
  explicit FindBar(QPlainTextEdit& editor);

  void open();

protected:
  void keyPressEvent(QKeyEvent* event) override;

private:
  void find(QTextDocument::FindFlags direction);

  QPlainTextEdit& editor_;
  QLineEdit* field_ = new QLineEdit;
  QLabel* status_ = new QLabel;
};

} // namespace passwalk
