#include "views/scenes/lattice_arrows.h"

#include "views/scenes/lattice_labels.h"
#include "views/scenes/repeated_figure.h"

#include <QPainterPath>

#include <cmath>
#include <numeric>
#include <ranges>

namespace passwalk {
namespace {

constexpr std::size_t mostArrowsBetweenPanels = 72;
constexpr std::size_t mostArrowsWithinCells = 400;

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
  QPointF start() const { return from->place(fromIndex); }
  QPointF span() const { return to->place(toIndex) - start(); }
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

void paintArrow(Canvas& canvas, const Arrow& arrow, QPointF start, double unit, const QPen& pen) {
  QPointF end = start + arrow.span();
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

/// A lattice's arrows come in few shapes, so each shape is drawn in bulk.
void paintAlike(Canvas& canvas, std::span<const Arrow> arrows, double unit, const QPen& pen) {
  constexpr double sharesOfPixel = 64;
  std::map<std::pair<int, int>, std::pair<const Arrow*, std::vector<QPointF>>> shapes;
  for (const Arrow& arrow : arrows) {
    const QPoint span = (arrow.span() * sharesOfPixel).toPoint();
    auto& [model, starts] = shapes[{span.x(), span.y()}];
    model = &arrow;
    starts.push_back(arrow.start());
  }
  for (const auto& [model, starts] : std::views::values(shapes)) {
    const double margin = 1.6 * std::abs(bow(*model, model->span(), unit)) + 4 + 2 * pen.widthF();
    const QRectF bounds = QRectF({}, model->span()).normalized();
    paintRepeated(
        canvas, starts, bounds.adjusted(-margin, -margin, margin, margin),
        [&](Canvas& target, QPointF start) { paintArrow(target, *model, start, unit, pen); });
  }
}

/// Those in view, and in the slices on show. Adds to `elsewhere` the number in other slices.
std::vector<Arrow> arrowsInView(const MarkLinks& links, const PlacedLayers& layers,
                                const QRectF& visible, int& elsewhere) {
  std::vector<Arrow> arrows;
  std::optional<Arrow> arrow = links.count() > 0 ? arrowOf(links, 0, layers) : std::nullopt;
  for (int pair = 0; arrow && pair < links.count(); ++pair) {
    arrow->fromIndex = links.pairs[2 * pair];
    arrow->toIndex = links.pairs[2 * pair + 1];
    if (!arrow->inSlice())
      ++elsewhere;
    else if (visible.contains(arrow->start()) || visible.contains(arrow->to->place(arrow->toIndex)))
      arrows.push_back(*arrow);
  }
  return arrows;
}

/// The arrows of the selected mark, and any that stands alone in a highlighted set.
std::vector<std::pair<Arrow, Tone>> strongArrows(const Canvas& canvas, const PlacedLayers& layers) {
  std::vector<std::pair<Arrow, Tone>> arrows;
  for (const Touch& touch : canvas.highlight.touches()) {
    const bool keepsTone = touch.links->tone != Tone::Quiet || touch.links->isFaint;
    const Tone tone = keepsTone ? touch.links->tone : touch.outgoing ? Tone::Orange : Tone::Green;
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

void paintSet(Canvas& canvas, const std::vector<Arrow>& set, double unit, bool isStressed) {
  const MarkLinks& links = *set.front().links;
  const double usual = links.isFaint ? 0.4 : set.front().crossesPanels() ? 0.5 : 0.85;
  canvas.painter.setOpacity(isStressed ? 1 : usual);
  paintAlike(canvas, set, unit,
             canvas.pen(links.tone, (unit < 30 ? 1.1 : 1.5) + (isStressed ? 0.4 : 0), links.dash));
}

} // namespace

QString paintArrows(Canvas& canvas, const PlacedLayers& layers, double unit,
                    const ArrowLimits& limits) {
  const auto isPicked = [&](const std::string& id) { return canvas.highlight.lights(id); };
  const bool anyPicked = std::ranges::any_of(canvas.step.links, isPicked);
  std::vector<std::vector<Arrow>> sets;
  int elsewhere = 0;
  for (const std::string& id : canvas.step.links)
    if (!anyPicked || isPicked(id))
      sets.push_back(arrowsInView(canvas.trace.links.at(id), layers, canvas.visible(), elsewhere));
  std::erase_if(sets, [](const std::vector<Arrow>& set) { return set.empty(); });
  const auto isFaint = [](const std::vector<Arrow>& set) { return set.front().links->isFaint; };
  std::size_t total = 0;
  std::size_t crossing = 0;
  std::size_t strongCrossing = 0;
  for (const std::vector<Arrow>& set : sets) {
    total += set.size();
    crossing += set.front().crossesPanels() ? set.size() : 0;
    strongCrossing += set.front().crossesPanels() && !isFaint(set) ? set.size() : 0;
  }
  if (total > limits.most || unit < limits.smallestUnit)
    sets.clear();
  // Arrows between the statements of one iteration would hide their marks.
  if (total > mostArrowsWithinCells && !anyPicked)
    std::erase_if(sets, [&](const std::vector<Arrow>& set) {
      return std::ranges::all_of(set, [&](const Arrow& each) {
        return std::max(std::abs(each.span().x()), std::abs(each.span().y())) < 0.6 * unit;
      });
    });
  if (crossing > mostArrowsBetweenPanels && !anyPicked)
    std::erase_if(sets, [&](const std::vector<Arrow>& set) {
      return set.front().crossesPanels() &&
             (isFaint(set) || strongCrossing > mostArrowsBetweenPanels);
    });

  // Beside faint arrows, the others are the ones that matter.
  const bool stresses = anyPicked || std::ranges::any_of(sets, isFaint);
  std::ranges::stable_partition(sets, isFaint);
  std::size_t drawn = 0;
  for (const std::vector<Arrow>& set : sets) {
    paintSet(canvas, set, unit, stresses && !isFaint(set));
    drawn += set.size();
  }
  canvas.painter.setOpacity(1);
  for (const auto& [arrow, tone] : strongArrows(canvas, layers))
    paintArrow(canvas, arrow, arrow.start(), unit,
               canvas.pen(tone,
                          arrow.links->isFaint ? 1.6
                          : unit < 30          ? 2.2
                                               : 3,
                          arrow.links->dash));
  if (drawn < total)
    return QStringLiteral("Too many arrows to draw all: a selected point shows its own.");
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
