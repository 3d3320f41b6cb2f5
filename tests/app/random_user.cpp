#include "tests/app/random_user.h"

#include "tests/support/answers.h"

#include <QShortcut>
#include <QTest>
#include <QWindow>

namespace passwalk::test {
namespace {

QWidget* topmostDialog() {
  QWidget* popup = QApplication::activePopupWidget();
  return popup ? popup : QApplication::activeModalWidget();
}

/// Large things get more than their one turn, or a picture would lose to a row of buttons.
QWidgetList targetsIn(QWidget& window) {
  QWidgetList targets{&window};
  for (QWidget* widget : window.findChildren<QWidget*>())
    if (widget->window() == &window && !widget->visibleRegion().isEmpty() &&
        (widget->focusPolicy() != Qt::NoFocus || widget->children().isEmpty()))
      targets.insert(0, 1 + (widget->width() * widget->height() / 40'000), widget);
  return targets;
}

QList<QKeySequence> shortcutsOf(const QWidget& window) {
  QList<QKeySequence> keys;
  for (const QAction* action : window.findChildren<QAction*>())
    keys << action->shortcuts();
  for (const QShortcut* shortcut : window.findChildren<QShortcut*>())
    keys << shortcut->keys();
  return keys;
}

} // namespace

RandomUser::RandomUser(QWidget& window, const QDir& folder, unsigned seed)
    : window_(window), folder_(folder), random_(seed) {}

bool RandomUser::closeDialog() {
  QWidget* dialog = topmostDialog();
  if (dialog)
    dialog->close();
  return dialog != nullptr;
}

void RandomUser::act() {
  if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
    answer(*dialog);
    return;
  }
  // A file dialog's own question, whether to replace a file, is about a path that we did not give.
  const QWidget* top = topmostDialog();
  if (top && qobject_cast<QFileDialog*>(top->parentWidget()) && closeDialog())
    return;
  if (below(8) == 0 && closeDialog()) {
    history_ << "close";
    return;
  }
  QWidget& window = pickWindow();
  const int choice = below(20);
  if (choice < 11)
    useMouse(window);
  else if (choice < 13)
    turnWheel(window);
  else
    press(window, pickKey());
}

QWidget& RandomUser::pickWindow() {
  if (QWidget* dialog = topmostDialog())
    return *dialog;
  QWidgetList windows;
  for (QWidget* widget : QApplication::topLevelWidgets())
    if (widget->isVisible() && widget->windowType() != Qt::ToolTip)
      windows << widget;
  if (windows.isEmpty()) { // It has found Quit.
    window_.show();
    windows << &window_;
  }
  // Qt lists them by address, which differs from run to run.
  std::ranges::sort(windows, {}, &QWidget::windowTitle);
  QWidget& window = *windows[below(windows.size())];
  if (qobject_cast<QDialog*>(&window) && below(5) == 0) {
    window.close();
    return pickWindow();
  }
  window.activateWindow();
  return window;
}

QPoint RandomUser::pickPoint(QWidget& window) {
  const QWidgetList targets = targetsIn(window);
  const QWidget* widget = targets[below(targets.size())];
  const QRect shown = widget->visibleRegion().boundingRect() | QRect(0, 0, 1, 1);
  const QPoint point =
      widget->mapTo(&window, shown.topLeft() + QPoint{below(shown.width()), below(shown.height())});
  history_ << QString("%1 '%2' at %3,%4")
                  .arg(widget->metaObject()->className(), widget->objectName())
                  .arg(point.x())
                  .arg(point.y());
  return point;
}

void RandomUser::answer(QFileDialog& dialog) {
  const QStringList files = folder_.entryList(QDir::Files);
  const bool saves = dialog.acceptMode() == QFileDialog::AcceptSave;
  // A dialog that is still up has refused the last answer.
  if (below(3) == 0 || (!saves && files.isEmpty()) || dialog.property("answered").toBool()) {
    dialog.reject();
    return;
  }
  const QString offered = QFileInfo(dialog.selectedFiles().value(0)).fileName();
  history_ << folder_.filePath(saves ? QString::number(history_.size()) + offered
                                     : files[below(files.size())]);
  dialog.setProperty("answered", true);
  enterPath(dialog, history_.last());
}

void RandomUser::useMouse(QWidget& window) {
  const QPointer<QWindow> handle = window.windowHandle();
  const QRect bounds = window.rect();
  QPoint point = pickPoint(window);
  const int choice = below(20);
  const Qt::MouseButton button = choice == 0 ? Qt::RightButton : Qt::LeftButton;
  QTest::mouseMove(handle, point);
  if (choice == 1) {
    history_ << "double click";
    QTest::mouseDClick(handle, button, {}, point);
    return;
  }
  QTest::mousePress(handle, button, {}, point);
  for (int moves = choice > 14 ? 3 : 0; moves > 0 && handle; --moves) {
    point += QPoint{below(161) - 80, below(161) - 80};
    point = {std::clamp(point.x(), 1, bounds.right()), std::clamp(point.y(), 1, bounds.bottom())};
    history_ << QString("drag to %1,%2").arg(point.x()).arg(point.y());
    QTest::mouseMove(handle, point);
  }
  QTest::mouseRelease(handle ? handle.data() : window_.windowHandle(), button, {}, point);
}

void RandomUser::turnWheel(QWidget& window) {
  const QPoint point = pickPoint(window);
  history_ << "wheel";
  QWheelEvent event(point, window.mapToGlobal(point), {}, {0, 120 * (below(9) - 4)}, {},
                    below(4) == 0 ? Qt::ShiftModifier : Qt::NoModifier, Qt::NoScrollPhase, false);
  QApplication::sendEvent(window.windowHandle(), &event);
}

QKeyCombination RandomUser::pickKey() {
  static const QList<QKeySequence> common = QKeySequence::listFromString(
      "Left; Right; Up; Down; Shift+Left; Shift+Right; Home; End; PgUp; PgDown; Tab; Shift+Tab; "
      "Space; Return; Esc; Backspace; Del; Ctrl+A; Ctrl+X; Ctrl+V; Ctrl+Z; Ctrl+Shift+Z");
  const int choice = below(5);
  if (choice == 0)
    return static_cast<Qt::Key>(Qt::Key_Space + below(Qt::Key_Z - Qt::Key_Space + 1));
  const QList<QKeySequence> keys = choice < 3 ? common : shortcutsOf(window_);
  return keys[below(keys.size())][0];
}

void RandomUser::press(QWidget& window, QKeyCombination key) {
  history_ << "key " + QKeySequence(key).toString();
  const QPointer<QWindow> handle = window.windowHandle();
  const QString text = key.key() <= Qt::Key_Z && !key.keyboardModifiers()
                           ? QString(QChar(key.key()).toLower())
                           : QString();
  for (const bool isDown : {true, false})
    if (handle)
      QTest::simulateEvent(handle, isDown, key.key(), key.keyboardModifiers(), text, false);
}

} // namespace passwalk::test
