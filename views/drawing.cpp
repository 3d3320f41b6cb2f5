#include "views/drawing.h"

#include "views/svg_device.h"

#include <QBuffer>

namespace passwalk {

void Drawing::paintAt(QPainter& painter, QPointF topLeft) const {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(topLeft);
  paint(painter);
  painter.restore();
}

QImage Drawing::toImage() const {
  constexpr double scale = 1.5;
  QImage image(size.toSize() * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  QPainter painter(&image);
  paintAt(painter, {});
  return image;
}

QByteArray Drawing::toPng() const {
  QBuffer buffer;
  toImage().save(&buffer, "PNG");
  return buffer.data();
}

QByteArray Drawing::toSvg(const QString& title) const {
  SvgDevice device(size.toSize());
  QPainter painter(&device);
  paintAt(painter, {});
  painter.end();
  return device.document(title).toUtf8();
}

} // namespace passwalk
