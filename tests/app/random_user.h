#pragma once

#include <QDir>
#include <QWidget>

#include <random>

class QFileDialog;

namespace passwalk::test {

/// Clicks, drags, turns the wheel and presses keys on whatever is on the screen. It knows widgets,
/// but no feature. Events go to windows, as real ones do, so focus, modality and shortcuts apply.
class RandomUser {
public:
  /// File dialogs get no random input, only a path in `folder`.
  RandomUser(QWidget& window, const QDir& folder, unsigned seed);

  /// Does one thing. It does not return while a modal dialog that it opened is up, so a timer has
  /// to call it again meanwhile.
  void act();
  /// Closes the topmost menu or dialog. False if there is none.
  static bool closeDialog();

  /// What it has done, for the report of a failure.
  const QStringList& history() const { return history_; }

private:
  int below(qsizetype bound) { return static_cast<int>(random_() % bound); }
  QWidget& pickWindow();
  QPoint pickPoint(QWidget& window);
  void answer(QFileDialog& dialog);
  void useMouse(QWidget& window);
  void turnWheel(QWidget& window);
  QKeyCombination pickKey();
  void press(QWidget& window, QKeyCombination key);

  QWidget& window_;
  QDir folder_;
  std::mt19937 random_;
  QStringList history_;
};

} // namespace passwalk::test
