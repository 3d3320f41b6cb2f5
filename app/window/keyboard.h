#pragma once

#include <QPointer>
#include <QWidget>

namespace passwalk {

/// What a window and its dialogs need to be worked by keys alone: a tab order that follows the
/// layout, a ring on the focus, Return for buttons, hover texts, and dividers that move.
class Keyboard : public QObject {
public:
  /// The focus goes to `home` when the control that had it is gone.
  Keyboard(QWidget& window, QWidget& home);

  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  bool owns(const QObject* object) const;
  bool press(QWidget& focused, const QKeyEvent& key);
  void ring(QWidget& focused, Qt::FocusReason reason);

  QWidget& window_;
  /// The last input was a key. Those who click are not shown the ring.
  bool byKeys_ = false;
  QPointer<QWidget> ring_;
};

} // namespace passwalk
