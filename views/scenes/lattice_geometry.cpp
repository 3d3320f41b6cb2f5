#include "views/scenes/lattice_geometry.h"

namespace passwalk {
namespace {

constexpr double panelGap = 14;

/// The room around a panel's grid, which does not depend on the unit.
struct Surround {
  QMarginsF margins;
  double leastWidth = 0;
};

Surround surround(const LatticePanel& panel, const QString& title) {
  double labels = 0;
  for (std::size_t tick = 0; tick < panel.down.ticks.size(); ++tick)
    if (!panel.down.labels.empty() || tick == 0 || tick + 1 == panel.down.ticks.size())
      labels = std::max(labels, textWidth(tickLabel(panel.down, tick), codeFont(13)) + 8);
  const auto nameWidth = [](const LatticeAxis& axis) {
    return axis.name.empty() ? 0 : textWidth(qs(axis.name + " →"), codeFont(15)) + 10;
  };
  const bool hasTitleRow = !title.isEmpty() || !panel.across.name.empty();
  const double top = (hasTitleRow ? latticeTitleHeight : 0) +
                     (panel.across.ticks.empty() ? 0 : latticeLabelHeight);
  const double titleRow = textWidth(title, codeFont(14, QFont::Bold)) + nameWidth(panel.across);
  return {{labels, top, 0, panel.down.name.empty() ? 0 : latticeTitleHeight},
          std::max(titleRow + 2, nameWidth(panel.down))};
}

std::vector<Surround> surrounds(const Lattice& lattice, const std::vector<QString>& titles) {
  std::vector<Surround> all;
  all.reserve(titles.size());
  for (std::size_t index = 0; index < titles.size(); ++index)
    all.push_back(surround(lattice.panels[index], titles[index]));
  return all;
}

double length(const LatticeAxis& axis, double unit) {
  return std::max<std::size_t>(axis.ticks.size(), 1) * unit;
}

PanelGeometry frameOf(const LatticePanel& panel, Surround around, double unit, bool sharesRows) {
  if (sharesRows)
    around.margins.setLeft(0);
  const QRectF grid(around.margins.left(), around.margins.top(), length(panel.across, unit),
                    length(panel.down, unit));
  QRectF frame = grid + around.margins;
  frame.setWidth(std::max(frame.width(), around.leastWidth));
  return {frame, grid, sharesRows};
}

/// Grids in one row start at the same height, so that equal values line up.
void finishRow(std::span<PanelGeometry> row, LatticeGeometry& geometry) {
  double gridTop = 0;
  for (const PanelGeometry& panel : row)
    gridTop = std::max(gridTop, panel.grid.top());
  const double top = geometry.size.height() + (geometry.size.isNull() ? 0 : panelGap);
  for (PanelGeometry& panel : row) {
    panel.frame.adjust(0, top, 0, top + gridTop - panel.grid.top());
    panel.grid.moveTop(top + gridTop);
    geometry.size = geometry.size.expandedTo({panel.frame.right(), panel.frame.bottom()});
  }
}

LatticeGeometry flow(const Lattice& lattice, const std::vector<Surround>& around, double unit,
                     double width) {
  LatticeGeometry geometry{.unit = unit, .size = {0, 0}};
  std::size_t rowStart = 0;
  double left = 0;
  for (std::size_t index = 0; index < around.size(); ++index) {
    const LatticePanel& panel = lattice.panels[index];
    const bool continues =
        index > 0 && !panel.down.name.empty() && panel.down == lattice.panels[index - 1].down;
    PanelGeometry placed = frameOf(panel, around[index], unit, continues);
    if (left > 0 && left + placed.frame.width() > width) {
      finishRow(std::span(geometry.panels).subspan(rowStart), geometry);
      rowStart = index;
      left = 0;
      placed = frameOf(panel, around[index], unit, false);
    }
    placed.frame.translate(left, 0);
    placed.grid.translate(left, 0);
    geometry.panels.push_back(placed);
    left += placed.frame.width() + panelGap + std::min(unit / 3, 14.0);
  }
  finishRow(std::span(geometry.panels).subspan(rowStart), geometry);
  return geometry;
}

} // namespace

LatticeGeometry flowPanels(const Lattice& lattice, const std::vector<QString>& titles, double unit,
                           double width) {
  return flow(lattice, surrounds(lattice, titles), unit, width);
}

LatticeGeometry fitPanels(const Lattice& lattice, const std::vector<QString>& titles,
                          double largestUnit, const QRectF& area) {
  const std::vector<Surround> around = surrounds(lattice, titles);
  LatticeGeometry geometry = flow(lattice, around, largestUnit, area.width());
  // Rows rewrap as the unit shrinks, so what fits is not monotonic enough to bisect.
  while (geometry.unit > 1 && !area.contains(QRectF(area.topLeft(), geometry.size)) &&
         !around.empty())
    geometry = flow(lattice, around, geometry.unit * 0.97, area.width());
  const QPointF shift = area.center() - QRectF({}, geometry.size).center();
  for (PanelGeometry& panel : geometry.panels) {
    panel.frame.translate(shift);
    panel.grid.translate(shift);
  }
  return geometry;
}

double tickPosition(const LatticeAxis& axis, double value) {
  const std::vector<int>& ticks = axis.ticks;
  if (ticks.size() < 2)
    return ticks.empty() ? 0 : value - ticks.front();
  const auto next = std::lower_bound(ticks.begin() + 1, ticks.end() - 1, value);
  return (next - ticks.begin()) - (*next - value) / (static_cast<double>(*next) - *(next - 1));
}

QString tickLabel(const LatticeAxis& axis, std::size_t tick) {
  return axis.labels.empty() ? QString::number(axis.ticks[tick]) : qs(axis.labels[tick]);
}

QPointF placeInPanel(const LatticePanel& panel, const PanelGeometry& geometry, double unit,
                     Point values) {
  const double x = panel.across.ticks.empty() ? 0 : tickPosition(panel.across, values.x);
  // A single row still has a top and a bottom, between which a bound is drawn.
  const double y = panel.down.ticks.empty() ? std::clamp(values.y, -0.5, 0.5)
                                            : tickPosition(panel.down, values.y);
  return geometry.grid.topLeft() + QPointF(x + 0.5, y + 0.5) * unit;
}

} // namespace passwalk
