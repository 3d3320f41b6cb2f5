#pragma once

#include <QImage>
#include <QPainter>

#include <functional>

namespace passwalk {

/// Something of a known size that can be painted on any device, with its top left at the origin.
struct Drawing {
  QSizeF size{0, 0};
  std::function<void(QPainter&)> paint = [](QPainter&) {};

  void paintAt(QPainter& painter, QPointF topLeft) const;
  /// With 1.5 pixels to the unit.
  QImage toImage() const;
  QByteArray toPng() const;
  /// Text stays text, and keeps its width in whatever font the reader has.
  QByteArray toSvg(const QString& title = {}) const;
};

} // namespace passwalk
