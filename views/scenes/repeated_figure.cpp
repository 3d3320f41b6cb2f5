#include "views/scenes/repeated_figure.h"

#include <QPaintEngine>

#include <array>
#include <cmath>

namespace passwalk {
namespace {

constexpr std::size_t fewestForSprites = 100;
constexpr double largestSpritePixels = 256;
/// A sprite for each quarter of a pixel, across and down, keeps rows of marks evenly spaced.
constexpr int phaseBits = 2;
constexpr int phases = 1 << phaseBits;

QRect inkedPart(const QImage& image) {
  QRect inked;
  for (int y = 0; y < image.height(); ++y) {
    const auto* row = reinterpret_cast<const QRgb*>(image.constScanLine(y));
    for (int x = 0; x < image.width(); ++x)
      if (row[x] != 0)
        inked |= QRect(x, y, 1, 1);
  }
  return inked;
}

/// The image's offset leads from the figure's place to its top left corner.
QImage makeSprite(const Canvas& model, const FigurePainter& figure, const QTransform& scaling,
                  const QRect& box, QPointF phase) {
  QImage image(box.size(), QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHints(model.painter.renderHints());
  painter.setPen(model.painter.pen());
  painter.setBrush(model.painter.brush());
  painter.setOpacity(model.painter.opacity());
  painter.translate(phase - box.topLeft());
  painter.setTransform(scaling, /*combine=*/true);
  Canvas canvas(painter, model.theme, model);
  figure(canvas, {});
  painter.end();
  const QRect inked = inkedPart(image);
  QImage sprite = image.copy(inked);
  sprite.setOffset(box.topLeft() + inked.topLeft());
  return sprite;
}

} // namespace

void paintRepeated(Canvas& canvas, std::span<const QPointF> places, const QRectF& bounds,
                   const FigurePainter& figure) {
  QPainter& painter = canvas.painter;
  const QTransform toDevice = painter.deviceTransform();
  const QTransform scaling(toDevice.m11(), toDevice.m12(), toDevice.m21(), toDevice.m22(), 0, 0);
  const QRectF box = scaling.mapRect(bounds).adjusted(-1, -1, 2, 2);
  if (places.size() < fewestForSprites || painter.paintEngine()->type() != QPaintEngine::Raster ||
      std::max(box.width(), box.height()) > largestSpritePixels) {
    for (const QPointF place : places)
      figure(canvas, place);
    return;
  }

  std::array<std::array<QImage, phases>, phases> sprites;
  for (int x = 0; x < phases; ++x)
    for (int y = 0; y < phases; ++y)
      sprites[x][y] =
          makeSprite(canvas, figure, scaling, box.toAlignedRect(), QPointF(x, y) / phases);
  painter.save();
  painter.setOpacity(1);
  painter.setWorldTransform(toDevice.inverted() * painter.worldTransform());
  for (const QPointF place : places) {
    const QPoint fine = (toDevice.map(place) * phases).toPoint();
    const QImage& sprite = sprites[fine.x() & (phases - 1)][fine.y() & (phases - 1)];
    painter.drawImage(QPoint(fine.x() >> phaseBits, fine.y() >> phaseBits) + sprite.offset(),
                      sprite);
  }
  painter.restore();
}

void paintGlyphs(Canvas& canvas, std::span<const QPointF> places, Glyph glyph, double radius) {
  // A triangle's corners reach furthest.
  const double reach = radius * 1.3 + canvas.painter.pen().widthF();
  paintRepeated(canvas, places, {-reach, -reach, 2 * reach, 2 * reach},
                [&](Canvas& target, QPointF place) { target.glyph(glyph, place, radius); });
}

} // namespace passwalk
