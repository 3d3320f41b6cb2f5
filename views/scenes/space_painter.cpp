// Three dimensions in parallel projection, painted from back to front with vector calls only.

#include "engine/trace/words.h"
#include "views/scenes/painters.h"

#include <QMatrix4x4>

#include <cmath>

namespace passwalk {
namespace {

constexpr std::size_t mostArrows = 400;
constexpr double labelRoom = 34;
const std::string gripName = "space";

/// The angles after a drag.
std::pair<int, int> turned(int turn, int tilt, QLineF drag) {
  return {static_cast<int>(std::remainder(turn - std::round(drag.dx() / 2), 360)),
          std::clamp(tilt + qRound(drag.dy() / 2), -90, 90)};
}

Point3 placeOf(const MarkSet& places, int index) {
  const std::span<const int> at = places.at(index);
  return {at[0], at[1], at[2]};
}

class Camera {
public:
  Camera(const Space& space, const Canvas& canvas, const QRectF& area) : centre_(area.center()) {
    bool isFirst = true;
    for (const SpaceLayer& layer : space.layers) {
      const MarkSet& places = canvas.trace.marks.at(layer.places);
      for (int index = 0; index < places.count; ++index, isFirst = false)
        for (int axis = 0; axis < 3; ++axis) {
          const int value = places.at(index)[axis];
          low[axis] = isFirst ? value : std::min(low[axis], value);
          high[axis] = isFirst ? value : std::max(high[axis], value);
        }
    }
    const auto [turn, tilt] =
        turned(space.turn, space.tilt, canvas.heldDrag(gripName).value_or(QLineF()));
    view_.rotate(tilt, 1, 0, 0);
    view_.rotate(turn, 0, 1, 0);
    view_.translate(-(vectorOf(low) + vectorOf(high)) / 2);

    QSizeF reach(0.5, 0.5);
    for (int corner = 0; corner < 8; ++corner) {
      const QVector3D seen = view_.map(vectorOf(cornerAt(corner)));
      reach = reach.expandedTo({seen.x(), seen.y()});
    }
    unit = std::clamp(std::min((area.width() / 2 - 2 * labelRoom) / reach.width(),
                               (area.height() / 2 - labelRoom) / reach.height()),
                      1.0, 110.0);
  }

  /// A corner of the bounding box; each bit picks the high end of one axis.
  Point3 cornerAt(int bits) const {
    return {(bits & 1 ? high : low)[0], (bits & 2 ? high : low)[1], (bits & 4 ? high : low)[2]};
  }
  QPointF project(Point3 point) const {
    return centre_ + view_.map(vectorOf(point)).toPointF() * unit;
  }
  /// Larger is further away.
  double depth(Point3 point) const { return view_.map(vectorOf(point)).z(); }

  Point3 low{};
  Point3 high{};
  double unit = 1;

private:
  static QVector3D vectorOf(Point3 point) { return QVector3D(point[2], point[1], point[0]); }

  QMatrix4x4 view_;
  QPointF centre_;
};

/// Draws each axis along the edge of the bounding box that is furthest out, where nothing hides it.
void paintAxes(Canvas& canvas, const Space& space, const Camera& camera, const QRectF& area) {
  const QFont font = codeFont(14);
  for (int axis = 0; axis < 3; ++axis) {
    const auto edgeAt = [&](int corner) {
      return QLineF(camera.project(camera.cornerAt(corner & ~(1 << axis))),
                    camera.project(camera.cornerAt(corner | 1 << axis)));
    };
    if (edgeAt(0).length() < 20)
      continue;
    const QLineF normal = edgeAt(0).normalVector().unitVector();
    const QPointF outward =
        QPointF(normal.dx(), normal.dy()) * (normal.dy() < normal.dx() ? -1 : 1);
    const QLineF edge = edgeAt(std::ranges::max({0, 1, 2, 3, 4, 5, 6, 7}, {}, [&](int corner) {
                          return QPointF::dotProduct(edgeAt(corner).center(), outward);
                        })).translated(outward * 14);
    canvas.arrow(edge.p1(), edge.p2(), canvas.pen(Tone::Quiet, 1.3));
    const auto label = [&](double along, const QString& text, const QColor& color) {
      QRectF rect(0, 0, textWidth(text, font) + 4, 20);
      rect.moveCenter(edge.pointAt(along) +
                      QPointF(outward.x() * (rect.width() / 2 + 5), outward.y() * 13));
      rect.moveLeft(std::max(std::min(rect.left(), area.right() - rect.width()), area.left()));
      canvas.text(rect, text, font, color, Qt::AlignHCenter);
    };
    label(0.5, qs(space.axes[axis]), canvas.theme.ink);
    if (edge.length() > 110) {
      label(0.03, QString::number(camera.low[axis]), canvas.theme.muted);
      label(0.97, QString::number(camera.high[axis]), canvas.theme.muted);
    }
  }
}

void paintFace(Canvas& canvas, const Camera& camera, const std::vector<Point3>& face, Tone tone,
               double fill, double edge) {
  QPolygonF corners;
  for (const Point3 corner : face)
    corners << camera.project(corner);
  QColor color = canvas.theme.color(tone);
  color.setAlphaF(edge * canvas.transition.progress);
  canvas.painter.setPen(QPen(color, 1.2));
  color.setAlphaF(fill * canvas.transition.progress);
  canvas.painter.setBrush(color);
  canvas.painter.drawPolygon(corners);
}

void paintSolids(Canvas& canvas, const Space& space, const Camera& camera) {
  const double strength = space.slicedAxis < 0 ? 1 : 0.35;
  for (const Solid& solid : space.solids)
    for (const std::vector<Point3>& face : solid.faces)
      paintFace(canvas, camera, face, solid.tone, strength * (solid.isTile ? 0.08 : 0.04),
                strength * (solid.isTile ? 0.5 : 0.35));
  if (space.slicedAxis < 0)
    return;
  std::vector<Point3> plane;
  const int first = 1 << (space.slicedAxis + 1) % 3;
  const int second = 1 << (space.slicedAxis + 2) % 3;
  for (const int corner : {0, first, first | second, second})
    plane.emplace_back(camera.cornerAt(corner))[space.slicedAxis] = space.slice;
  paintFace(canvas, camera, plane, Tone::Sky, 0.14, 0.8);
}

struct Dot {
  const MarkSet* set;
  QPointF place;
  double depth;
  bool inSlice;
};
/// By mark set.
using Dots = std::map<std::string, std::vector<Dot>>;

Dots placeDots(Canvas& canvas, const Space& space, const Camera& camera) {
  Dots dots;
  for (const SpaceLayer& layer : space.layers) {
    const MarkSet& places = canvas.trace.marks.at(layer.places);
    // Layers that share a place stand a little apart.
    const QPointF offset = QPointF(0.2, 0.1) * camera.unit * static_cast<double>(dots.size());
    std::vector<Dot>& own = dots[layer.marks];
    std::vector<QPointF> pickable;
    for (int index = 0; index < places.count; ++index) {
      const Point3 point = placeOf(places, index);
      own.push_back({&canvas.trace.marks.at(layer.marks), camera.project(point) + offset,
                     camera.depth(point),
                     space.slicedAxis < 0 || point[space.slicedAxis] == space.slice});
      pickable.push_back(own.back().inSlice ? own.back().place : nowhere);
    }
    canvas.glideMarks(layer.marks, pickable, std::max(camera.unit / 4, 6.0));
    for (int index = 0; index < places.count; ++index)
      if (own[index].inSlice)
        own[index].place = pickable[index];
  }
  return dots;
}

void paintDots(Canvas& canvas, const Dots& dots, double radius) {
  std::vector<Dot> all;
  for (const auto& [id, own] : dots)
    all.insert(all.end(), own.begin(), own.end());
  std::ranges::stable_sort(all, std::greater(), &Dot::depth);
  for (const Dot& dot : all) {
    const double nearness =
        (all.front().depth - dot.depth + 1) / (all.front().depth - all.back().depth + 1);
    canvas.painter.setPen(QPen(canvas.theme.card, dot.inSlice ? 0.7 : 0.1));
    canvas.painter.setBrush(
        canvas.theme.tint(dot.set->tone, dot.inSlice ? 0.35 + 0.65 * nearness : 0.25));
    canvas.glyph(dot.set->glyph, dot.place, radius * (dot.inSlice ? 0.7 + 0.4 * nearness : 0.45));
  }
}

void paintLink(Canvas& canvas, const Dot& from, const Dot& to, double gap, const QPen& pen) {
  const QLineF line(from.place, to.place);
  if (line.length() > 2.5 * gap)
    canvas.arrow(line.pointAt(gap / line.length()), line.pointAt(1 - gap / line.length()), pen);
}

/// Quiet arrows are only texture here, unless a slice thins them out.
void paintLinks(Canvas& canvas, const Space& space, const Dots& dots, double gap) {
  for (const std::string& id : canvas.step.links) {
    const MarkLinks& links = canvas.trace.links.at(id);
    if (!links.isArrow() || !dots.contains(links.from) || !dots.contains(links.to) ||
        (links.tone == Tone::Quiet && space.slicedAxis < 0))
      continue;
    std::size_t drawn = 0;
    for (int pair = 0; pair < links.count() && drawn < mostArrows; ++pair) {
      const Dot& from = dots.at(links.from)[links.pairs[2 * pair]];
      const Dot& to = dots.at(links.to)[links.pairs[2 * pair + 1]];
      if (links.tone == Tone::Quiet ? from.inSlice && to.inSlice : from.inSlice || to.inSlice) {
        paintLink(canvas, from, to, gap, canvas.pen(links.tone, 1.1, links.dash));
        ++drawn;
      }
    }
  }
}

void paintPicked(Canvas& canvas, const Dots& dots, double radius) {
  const std::optional<Mark>& mark = canvas.highlight.mark();
  if (!mark || !dots.contains(mark->set))
    return;
  const Dot& picked = dots.at(mark->set)[mark->index];
  for (const Touch& touch : canvas.highlight.touches()) {
    if (!touch.links->isArrow() || !dots.contains(touch.other.set))
      continue;
    const Dot& other = dots.at(touch.other.set)[touch.other.index];
    const Tone tone = touch.links->tone != Tone::Quiet ? touch.links->tone
                      : touch.outgoing                 ? Tone::Orange
                                                       : Tone::Green;
    paintLink(canvas, touch.outgoing ? picked : other, touch.outgoing ? other : picked, radius + 1,
              canvas.pen(tone, 2.2, touch.links->dash));
  }
  canvas.painter.setPen(canvas.pen(Tone::Plain, 2.2));
  canvas.painter.setBrush(canvas.theme.color(picked.set->tone));
  canvas.glyph(Glyph::Circle, picked.place, radius + 2);
}

} // namespace

Extent measure(const Space& /*space*/, const Subject& /*subject*/, double /*width*/) {
  return {{280, 220}, true};
}

void paint(const Space& space, Canvas& canvas, const QRectF& area) {
  canvas.grip({.rect = area & canvas.visible(),
               .option = gripName,
               .drop = [turn = space.turn, tilt = space.tilt, action = space.turned](QLineF drag) {
                 const auto [newTurn, newTilt] = turned(turn, tilt, drag);
                 return action.filledWith(say("{},{}", newTurn, newTilt));
               }});
  const Camera camera(space, canvas, area);
  const double radius = std::clamp(camera.unit * 0.11, 1.5, 7.0);
  paintAxes(canvas, space, camera, area);
  paintSolids(canvas, space, camera);
  const Dots dots = placeDots(canvas, space, camera);
  paintLinks(canvas, space, dots, radius + 1);
  paintDots(canvas, dots, radius);
  paintPicked(canvas, dots, radius);
}

} // namespace passwalk
