#include "app/window/focus_ring.h"

#include "views/cursor_painter.h"

#include <QApplication>

namespace passwalk {

FocusRing::FocusRing(QWidget& control) : QFocusFrame(&control) {
  control.installEventFilter(this);
  setGeometry(control.rect());
  show();
}

void FocusRing::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QPalette theme = QApplication::palette();
  paintFocusRing(painter, rect(), theme.color(QPalette::Text), theme.color(QPalette::Base));
}

bool FocusRing::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize)
    setGeometry(parentWidget()->rect());
  return false;
}

} // namespace passwalk
