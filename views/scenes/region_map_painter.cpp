#include "views/scenes/painters.h"

#include <array>
#include <numeric>
#include <ranges>

namespace passwalk {
namespace {

constexpr double leftMargin = 46;
constexpr double bottomMargin = 44;
constexpr double topMargin = 24;
constexpr int legendColumns = 3;
constexpr double legendRowHeight = 26;

struct Plot {
  QPointF at(Point point) const {
    const auto part = [](const MapAxis& axis, double value) {
      return (value - axis.first) / (axis.last - axis.first);
    };
    return {rect.left() + part(map.across, point.x) * rect.width(),
            rect.bottom() - part(map.up, point.y) * rect.height()};
  }

  const RegionMap& map;
  QRectF rect;
};

void paintShape(Canvas& canvas, const QPolygonF& shape, Tone tone, const QRectF& bounds) {
  QPainter& painter = canvas.painter;
  painter.setPen(shape.size() == 2 ? canvas.pen(tone, 1.2) : QPen(Qt::NoPen));
  painter.setBrush(shape.size() > 2 ? canvas.theme.tint(tone, 0.3) : canvas.theme.color(tone));
  if (shape.size() == 1)
    painter.drawEllipse(shape[0], 2.3, 2.3);
  else if (shape.size() == 2)
    painter.drawLine(shape[0], shape[1]);
  else // SVG ignores clipping.
    painter.drawPolygon(shape.intersected(bounds));
}

void paintAxes(Canvas& canvas, const Plot& plot) {
  const auto& [across, up, regions] = plot.map;
  const QRectF& rect = plot.rect;
  const QColor color = canvas.theme.muted;
  for (int tick = across.first; tick <= across.last; tick += across.tickStep)
    canvas.text({plot.at({1.0 * tick, 0}).x() - 25, rect.bottom() + 5, 50, 16},
                QString::number(tick), textFont(14), color, Qt::AlignCenter);
  for (int tick = up.first; tick <= up.last; tick += up.tickStep)
    canvas.text({rect.left() - leftMargin, plot.at({0, 1.0 * tick}).y() - 8, leftMargin - 6, 16},
                QString::number(tick), textFont(14), color, Qt::AlignRight);
  canvas.text({rect.left(), rect.bottom() + 23, rect.width(), 16}, qs(across.name) + " →",
              textFont(15), color, Qt::AlignRight);
  canvas.text({rect.left(), rect.top() - topMargin, rect.width(), 16}, "↑ " + qs(up.name),
              textFont(15), color);
}

double legendHeight(const RegionMap& map) {
  const int rows = (map.regions.size() + legendColumns - 1) / legendColumns;
  return rows * legendRowHeight;
}

/// Each column is as wide as its longest label.
std::array<double, legendColumns> legendWidths(const RegionMap& map) {
  std::array<double, legendColumns> widths{};
  for (std::size_t index = 0; index < map.regions.size(); ++index) {
    double& width = widths[index % legendColumns];
    width = std::max(width,
                     textWidth(qs(map.regions[index].label), textFont(15, QFont::DemiBold)) + 36);
  }
  return widths;
}

void paintLegend(Canvas& canvas, const RegionMap& map, const MapRegion* current,
                 const QRectF& area) {
  const auto widths = legendWidths(map);
  for (int index = 0; index < map.regions.size(); ++index) {
    const MapRegion& region = map.regions[index];
    const auto [line, column] = std::div(index, legendColumns);
    const QRectF row(std::reduce(widths.begin(), widths.begin() + column, area.left()),
                     area.top() + line * legendRowHeight, widths[column], legendRowHeight - 1);
    const bool isCurrent = &region == current;
    if (isCurrent)
      canvas.box(row, canvas.theme.card, 6, canvas.pen(Tone::Plain, 1.2));
    const QRectF swatch(row.left() + 7, row.center().y() - 6, 12, 12);
    const std::size_t corners = region.shapes.empty() ? 0 : region.shapes.front().size();
    paintShape(canvas,
               corners == 1   ? QPolygonF(QList{swatch.center()})
               : corners == 2 ? QPolygonF({swatch.bottomLeft(), swatch.topRight()})
                              : QPolygonF(swatch),
               region.tone, swatch);
    canvas.text(row.adjusted(26, 0, 0, 0), qs(region.label),
                textFont(15, isCurrent ? QFont::DemiBold : QFont::Normal), canvas.theme.ink);
  }
}

void paintMarker(Canvas& canvas, const Plot& plot, Point marker) {
  const QPointF centre = plot.at(marker);
  if (!plot.rect.adjusted(-1, -1, 1, 1).contains(centre))
    return;
  canvas.painter.setPen(canvas.pen(Tone::Plain, 1, Dash::Dashed));
  canvas.painter.drawLine(centre, QPointF(plot.rect.left(), centre.y()));
  canvas.painter.drawLine(centre, QPointF(centre.x(), plot.rect.bottom()));
  canvas.painter.setPen(QPen(canvas.theme.ink, 2.2));
  canvas.painter.setBrush(Qt::NoBrush);
  canvas.painter.drawEllipse(centre, 6.5, 6.5);
}

} // namespace

Extent measure(const RegionMap& map, const Subject& /*subject*/, double /*width*/) {
  const auto widths = legendWidths(map);
  return {.size = {std::reduce(widths.begin(), widths.end()),
                   topMargin + 160 + bottomMargin + legendHeight(map)},
          .stretches = true};
}

void paint(const RegionMap& map, Canvas& canvas, const QRectF& area) {
  const Plot plot{map,
                  area.adjusted(leftMargin, topMargin, -16, -bottomMargin - legendHeight(map))};
  for (const MapRegion& region : std::views::reverse(map.regions)) {
    for (const std::vector<Point>& points : region.shapes) {
      QPolygonF shape;
      for (const Point& point : points)
        shape << plot.at(point);
      paintShape(canvas, shape, region.tone, plot.rect);
    }
  }
  paintAxes(canvas, plot);
  const Point marker{1.0 * canvas.heldValue(map.across.option, map.across.value),
                     1.0 * canvas.heldValue(map.up.option, map.up.value)};
  paintMarker(canvas, plot, marker);
  paintLegend(canvas, map, map.regionAt(marker),
              area.adjusted(0, area.height() - legendHeight(map), 0, 0));
}

} // namespace passwalk
