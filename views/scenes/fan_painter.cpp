#include "views/markup.h"
#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double nameWidth = 62;
constexpr double cellHeight = 26;
constexpr double titleHeight = 24;
constexpr double detailHeight = 34;
constexpr double leastWireHeight = 40;

/// Wire labels stand on end, since they are wider than a cell.
double labelHeightOf(const Fan& fan) {
  double height = 0;
  for (const FanSide& side : fan.sides)
    for (const FanWire& wire : side.wires)
      height = std::max(height, textWidth(qs(wire.label), codeFont(15)));
  return height + 8;
}

double sideHeightOf(const Fan& fan) {
  return titleHeight + cellHeight + labelHeightOf(fan) + leastWireHeight;
}

QRectF cellOf(const QRectF& row, int index, std::size_t count) {
  const double width = row.width() / count;
  return {row.left() + index * width + 1, row.top(), width - 2, row.height()};
}

void paintRowName(Canvas& canvas, const QRectF& row, const std::string& name) {
  canvas.text({row.left() - nameWidth, row.top(), nameWidth - 6, row.height()}, qs(name),
              textFont(14), canvas.theme.muted, Qt::AlignRight);
}

void paintOnEnd(Canvas& canvas, QPointF centre, double length, const QString& text,
                const QFont& font, const QColor& color) {
  canvas.painter.save();
  canvas.painter.translate(centre);
  canvas.painter.rotate(-90);
  canvas.text({-length / 2, -cellHeight / 2, length, cellHeight}, text, font, color,
              Qt::AlignCenter);
  canvas.painter.restore();
}

/// The more wires reach a target, the stronger its colour.
void paintTargets(Canvas& canvas, const Fan& fan, const FanSide& side, const QRectF& row) {
  std::vector<int> loads(fan.targetCount);
  for (const FanWire& wire : side.wires)
    for (const int target : wire.targets)
      ++loads[target];
  paintRowName(canvas, row, fan.targetName);
  for (int target = 0; target < fan.targetCount; ++target) {
    const QRectF cell = cellOf(row, target, fan.targetCount);
    const int load = loads[target];
    canvas.box(cell,
               load ? canvas.theme.tint(side.tone, std::min(0.12 + 0.1 * load, 0.6))
                    : canvas.theme.well,
               3);
    canvas.text(cell, QString::number(target), textFont(14),
                load ? canvas.theme.ink : canvas.theme.muted, Qt::AlignCenter);
  }
}

/// `outward` is -1 for the side above the sources and 1 for the one below.
void paintSide(Canvas& canvas, const Fan& fan, const FanSide& side, const QRectF& sources,
               double height, int outward) {
  const auto band = [&](double distance, double thickness) {
    const double top =
        outward > 0 ? sources.bottom() + distance : sources.top() - distance - thickness;
    return QRectF(sources.left(), top, sources.width(), thickness);
  };
  const QRectF labels = band(0, labelHeightOf(fan));
  const QRectF targets = band(height - titleHeight - cellHeight, cellHeight);
  canvas.text(band(height - titleHeight, titleHeight), qs(side.title),
              textFont(16, QFont::DemiBold), canvas.theme.textColor(side.tone));
  paintRowName(canvas, labels, fan.wireName);
  paintTargets(canvas, fan, side, targets);
  for (int index = 0; index < side.wires.size(); ++index) {
    const FanWire& wire = side.wires[index];
    const bool lit = canvas.highlight.lights(fan.sources[index].entity);
    const double x = cellOf(sources, index, side.wires.size()).center().x();
    paintOnEnd(canvas, {x, labels.center().y()}, labels.height(), qs(wire.label),
               codeFont(15, lit ? QFont::Bold : QFont::Normal),
               lit ? canvas.theme.textColor(side.tone) : canvas.theme.ink);
    canvas.painter.setPen(lit ? canvas.pen(side.tone, 2.6)
                              : QPen(canvas.theme.tint(side.tone, 0.5), 1));
    for (const int target : wire.targets)
      canvas.painter.drawLine(QPointF(x, outward > 0 ? labels.bottom() : labels.top()),
                              QPointF(cellOf(targets, target, fan.targetCount).center().x(),
                                      outward > 0 ? targets.top() : targets.bottom()));
  }
}

} // namespace

Extent measure(const Fan& fan, const Subject& /*subject*/, double /*width*/) {
  return {.size = {nameWidth + 22.0 * std::max<int>(fan.targetCount, fan.sources.size()),
                   fan.sides.size() * sideHeightOf(fan) + cellHeight + detailHeight},
          .stretches = true};
}

void paint(const Fan& fan, Canvas& canvas, const QRectF& area) {
  const double height = std::min((area.height() - cellHeight - detailHeight) / fan.sides.size(),
                                 2 * sideHeightOf(fan));
  const QRectF sources(area.left() + nameWidth, area.top() + height, area.width() - nameWidth - 6,
                       cellHeight);
  for (std::size_t side = 0; side < fan.sides.size(); ++side)
    paintSide(canvas, fan, fan.sides[side], sources, height, side == 0 ? -1 : 1);

  paintRowName(canvas, sources, fan.sourceName);
  const double labelHeight = labelHeightOf(fan);
  bool detailed = false;
  for (int index = 0; index < fan.sources.size(); ++index) {
    const FanSource& source = fan.sources[index];
    const QRectF cell = cellOf(sources, index, fan.sources.size());
    const bool lit = canvas.highlight.lights(source.entity);
    canvas.box(cell, lit ? canvas.theme.ink : canvas.theme.card, 3, QPen(canvas.theme.faint));
    canvas.text(cell, qs(source.label), textFont(14), lit ? canvas.theme.card : canvas.theme.ink,
                Qt::AlignCenter);
    canvas.hit(cell.adjusted(-1, -labelHeight, 1, labelHeight), source.entity);
    if (lit && !std::exchange(detailed, true))
      canvas.paragraph(Markup(source.detail, textFont(16)),
                       {sources.left(), area.top() + fan.sides.size() * height + cellHeight + 10},
                       canvas.theme.ink);
  }
}

} // namespace passwalk
