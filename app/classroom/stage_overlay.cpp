#include "app/classroom/stage_overlay.h"

#include <QPainter>
#include <QPainterPath>

namespace passwalk {

StageOverlay::StageOverlay(QWidget& stage) : QWidget(&stage) {
  setObjectName("overlay");
  setAttribute(Qt::WA_TransparentForMouseEvents);
  hide();
}

void StageOverlay::setBlack(bool black) {
  isBlack_ = black;
  refresh();
}

void StageOverlay::setSpotlight(bool on) {
  hasSpotlight_ = on;
  centre_ = parentWidget()->mapFromGlobal(QCursor::pos());
  if (!parentWidget()->rect().contains(centre_))
    centre_ = parentWidget()->rect().center();
  refresh();
}

void StageOverlay::moveSpotlight(QPoint pointer) {
  centre_ = parentWidget()->mapFromGlobal(pointer);
  if (hasSpotlight_)
    refresh();
}

void StageOverlay::refresh() {
  setGeometry(parentWidget()->rect());
  setVisible(isBlack_ || hasSpotlight_);
  raise();
  update();
}

void StageOverlay::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QPainterPath shade;
  shade.addRect(rect());
  if (!isBlack_)
    shade.addEllipse(centre_, height() / 7.0, height() / 7.0);
  painter.fillPath(shade, QColor(0, 0, 0, isBlack_ ? 255 : 140));
}

} // namespace passwalk
