#include "views/scenes/lattice_labels.h"

#include <cmath>

namespace passwalk {
namespace {

constexpr int directions = 16;
constexpr double markRoom = 6;

/// What has been painted near a label, in the scene's coordinates.
struct Obstacles {
  Obstacles(const Canvas& canvas, const QRectF& near) {
    const QTransform toScene = canvas.painter.worldTransform().inverted();
    for (const PlacedText& text : canvas.frame.texts)
      texts.push_back(toScene.mapRect(text.rect).adjusted(-3, -2, 3, 2));
    for (const auto& [set, placed] : canvas.frame.marks)
      for (const QPointF place : placed.places)
        if (near.contains(toScene.map(place)))
          marks.push_back(toScene.map(place));
  }

  /// In pixels of distance that it would be worth moving to avoid them.
  double costOf(const QRectF& rect) const {
    const QRectF reach = rect.adjusted(-markRoom, -markRoom, markRoom, markRoom);
    return 1000.0 * std::ranges::count_if(
                        texts, [&](const QRectF& text) { return rect.intersects(text); }) +
           45.0 * std::ranges::count_if(marks, [&](QPointF mark) { return reach.contains(mark); });
  }

  std::vector<QRectF> texts;
  std::vector<QPointF> marks;
};

/// A rectangle whose edge is `gap` from the anchor.
QRectF beside(QPointF anchor, double degrees, double gap, QSizeF size) {
  const QPointF way = QLineF::fromPolar(1, degrees).p2();
  const QPointF side = way / std::max(std::abs(way.x()), std::abs(way.y()));
  QRectF rect({}, size);
  rect.moveCenter(anchor + way * gap +
                  QPointF(side.x() * size.width() / 2, side.y() * size.height() / 2));
  return rect;
}

} // namespace

void paintLabel(Canvas& canvas, const Label& label, const QRectF& area) {
  const QSizeF size(textWidth(label.text, label.font) + 14, label.font.pixelSize() + 9);
  const QPointF reach(size.width() + 120, size.height() + 120);
  const Obstacles obstacles(canvas, {label.anchor - reach, label.anchor + reach});
  const double preferred = QLineF({}, label.away).angle();
  QRectF best;
  double leastCost = std::numeric_limits<double>::infinity();
  for (const double further : {0, 8, 20, 36, 56, 80})
    for (int turn = 1 - directions / 2; turn <= directions / 2; ++turn) {
      const QRectF rect =
          beside(label.anchor, preferred + turn * 360.0 / directions, label.gap + further, size);
      // The far side of the anchor is where its own line or arrow runs.
      const double cost = obstacles.costOf(rect) + further + std::pow(std::abs(turn), 3) / 2 +
                          (area.contains(rect) ? 0 : 5000);
      if (cost < leastCost)
        std::tie(best, leastCost) = std::pair(rect, cost);
    }
  const QLineF tie(label.anchor, {std::clamp(label.anchor.x(), best.left() + 4, best.right() - 4),
                                  std::clamp(label.anchor.y(), best.top(), best.bottom())});
  canvas.painter.setPen(canvas.pen(label.tone, 1.2));
  canvas.painter.drawLine(tie);
  canvas.pill(best.center(), label.text, label.font, label.tone);
}

} // namespace passwalk
