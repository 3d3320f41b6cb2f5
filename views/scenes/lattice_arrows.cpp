#include "views/scenes/lattice_arrows.h"

#include "views/scenes/lattice_labels.h"

#include <QPainterPath>

#include <cmath>
#include <numeric>

namespace passwalk {
namespace {

constexpr std::size_t mostArrows = 2500;
constexpr std::size_t mostArrowsBetweenPanels = 72;
constexpr double smallestUnitWithArrows = 15;

struct Arrow {
  const MarkLinks* links;
  const PlacedLayer* from;
  const PlacedLayer* to;
  int fromIndex;
  int toIndex;

  bool inSlice() const {
    return from->shown[fromIndex] != nowhere && to->shown[toIndex] != nowhere;
  }
  bool touchesSlice() const {
    return from->shown[fromIndex] != nowhere || to->shown[toIndex] != nowhere;
  }
  bool crossesPanels() const { return from->panel != to->panel; }
};

std::optional<Arrow> arrowOf(const MarkLinks& links, int pair, const PlacedLayers& layers) {
  const auto from = layers.find(links.from);
  const auto to = layers.find(links.to);
  if (!links.isArrow() || from == layers.end() || to == layers.end())
    return std::nullopt;
  return Arrow{&links, &from->second, &to->second, links.pairs[2 * pair],
               links.pairs[2 * pair + 1]};
}

QPointF unitVector(QPointF vector) {
  const double length = std::hypot(vector.x(), vector.y());
  return length > 0 ? vector / length : vector;
}

/// How far an arrow bows out: to pass the marks in its way, and to keep clear of arrows of other
/// kinds between the same two marks.
double bow(const Arrow& arrow, QPointF span, double unit) {
  const auto steps = [&](double distance) {
    return static_cast<int>(std::lround(distance / unit));
  };
  const bool passesMarks = std::gcd(steps(span.x()), steps(span.y())) > 1;
  const double length = std::hypot(span.x(), span.y());
  // Statements that share a grid point stand in a line, so an arrow among them must go round.
  const bool isWithinPoint = arrow.from != arrow.to && length < unit * 0.9 && length > unit * 0.55;
  const double detour = isWithinPoint ? unit * 0.3
                        : passesMarks ? std::min(length * 0.2, unit * 0.35 + length * 0.06)
                                      : 0;
  const double apart = std::min(length, unit) * 0.26;
  switch (arrow.links->dash) {
  case Dash::Solid:
    break;
  case Dash::Dashed:
    return -detour - apart;
  case Dash::Dotted:
    return detour + apart;
  }
  return detour;
}

void paintArrow(Canvas& canvas, const Arrow& arrow, double unit, const QPen& pen) {
  QPointF start = arrow.from->place(arrow.fromIndex);
  QPointF end = arrow.to->place(arrow.toIndex);
  const QPointF direction = unitVector(end - start);
  const double sideways = bow(arrow, end - start, unit);
  const QPointF control =
      (start + end) / 2 + QPointF(direction.y(), -direction.x()) * sideways * 1.6;
  const double gap = std::min(unit * 0.07, 4.0);
  start += unitVector(control - start) * (arrow.from->radius + gap);
  end += unitVector(control - end) * (arrow.to->radius + gap);

  const double head = std::min(4.5 + 2 * pen.widthF(), unit * 0.3 + pen.widthF());
  const QPointF neck = end + unitVector(control - end) * head * 0.8;
  if (sideways == 0) {
    canvas.painter.setPen(pen);
    canvas.painter.drawLine(start, neck);
  } else {
    QPainterPath path(start);
    path.quadTo(control, neck);
    canvas.painter.strokePath(path, pen);
  }
  canvas.arrowHead(end, end - control, head, pen.color());
}

/// The arrows of the selected mark, and any that stands alone in a highlighted set.
std::vector<std::pair<Arrow, Tone>> strongArrows(const Canvas& canvas, const PlacedLayers& layers) {
  std::vector<std::pair<Arrow, Tone>> arrows;
  for (const Touch& touch : canvas.highlight.touches()) {
    const Tone tone = touch.links->tone != Tone::Quiet ? touch.links->tone
                      : touch.outgoing                 ? Tone::Orange
                                                       : Tone::Green;
    if (const auto arrow = arrowOf(*touch.links, touch.pair, layers);
        arrow && arrow->touchesSlice())
      arrows.emplace_back(*arrow, tone);
  }
  for (const std::string& id : canvas.step.links) {
    const MarkLinks& links = canvas.trace.links.at(id);
    if (links.count() == 1 && std::ranges::count(canvas.step.focus, id) > 0)
      if (const std::optional<Arrow> arrow = arrowOf(links, 0, layers))
        arrows.emplace_back(*arrow, links.tone);
  }
  return arrows;
}

} // namespace

QString paintArrows(Canvas& canvas, const PlacedLayers& layers, double unit) {
  const auto isPicked = [&](const std::string& id) { return canvas.highlight.lights(id); };
  const bool anyPicked = std::ranges::any_of(canvas.step.links, isPicked);
  const QRectF visible = canvas.visible();
  std::vector<Arrow> arrows;
  int elsewhere = 0;
  for (const std::string& id : canvas.step.links) {
    const MarkLinks& links = canvas.trace.links.at(id);
    for (int pair = 0; pair < links.count() && (!anyPicked || isPicked(id)); ++pair) {
      const std::optional<Arrow> arrow = arrowOf(links, pair, layers);
      elsewhere += arrow && !arrow->inSlice();
      if (arrow && arrow->inSlice() &&
          (visible.contains(arrow->from->place(arrow->fromIndex)) ||
           visible.contains(arrow->to->place(arrow->toIndex))))
        arrows.push_back(*arrow);
    }
  }
  const std::size_t total = arrows.size();
  if (total > mostArrows || unit < smallestUnitWithArrows)
    arrows.clear();
  if (std::ranges::count_if(arrows, &Arrow::crossesPanels) > mostArrowsBetweenPanels && !anyPicked)
    std::erase_if(arrows, std::mem_fn(&Arrow::crossesPanels));

  for (const Arrow& arrow : arrows) {
    canvas.painter.setOpacity(anyPicked ? 1 : arrow.crossesPanels() ? 0.5 : 0.85);
    paintArrow(canvas, arrow, unit,
               canvas.pen(arrow.links->tone, (unit < 30 ? 1.1 : 1.5) + (anyPicked ? 0.4 : 0),
                          arrow.links->dash));
  }
  canvas.painter.setOpacity(1);
  for (const auto& [arrow, tone] : strongArrows(canvas, layers))
    paintArrow(canvas, arrow, unit, canvas.pen(tone, unit < 30 ? 2.2 : 3, arrow.links->dash));
  if (arrows.size() < total)
    return QStringLiteral("Too many arrows to draw: click a point to see its own.");
  return elsewhere > 0
             ? QStringLiteral("%1 of the arrows start or end in other slices.").arg(elsewhere)
             : QString();
}

void paintArrowLabels(Canvas& canvas, const PlacedLayers& layers, const QRectF& area) {
  const auto arrows = strongArrows(canvas, layers);
  const auto label = [&](const PlacedLayer& layer, int index, QPointF away) {
    const QPointF place = layer.place(index);
    if (layer.shown[index] == nowhere) {
      canvas.painter.setPen(canvas.pen(layer.set->tone, 1.5));
      canvas.painter.setBrush(canvas.theme.card);
      canvas.glyph(layer.set->glyph, place, layer.radius * 0.8);
    }
    // The selection is spelled out beside the plot, where it covers nothing.
    if (arrows.size() > 1 || canvas.highlight.mark())
      return;
    paintLabel(
        canvas,
        {qs(layer.set->label(index)), codeFont(14), layer.set->tone, place, away, layer.radius + 4},
        area);
  };
  for (const auto& [arrow, tone] : arrows) {
    const QPointF span = arrow.to->place(arrow.toIndex) - arrow.from->place(arrow.fromIndex);
    label(*arrow.from, arrow.fromIndex, -span);
    label(*arrow.to, arrow.toIndex, span);
  }
}

} // namespace passwalk
