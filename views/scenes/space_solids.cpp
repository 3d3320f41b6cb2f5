#include "views/scenes/space_solids.h"

#include <cmath>

namespace passwalk {
namespace {

QColor withAlpha(QColor color, double alpha) {
  color.setAlphaF(alpha);
  return color;
}

} // namespace

Solids::Solids(const Space& space, const Camera& camera) : space_(space), camera_(camera) {
  for (const Solid& solid : space.solids)
    add(solid);
  std::ranges::stable_sort(tiles_, std::greater(),
                           [](const Face& face) { return face.middleOfSolid.z(); });
}

void Solids::add(const Solid& solid) {
  QVector3D sum;
  float count = 0;
  for (const std::vector<Point3>& face : solid.faces)
    for (const Point3 corner : face) {
      sum += camera_.see(corner);
      ++count;
    }
  for (const std::vector<Point3>& corners : solid.faces) {
    Face face{&solid, &corners, {}, sum / count};
    if (corners.size() > 2) {
      const QVector3D first = camera_.see(corners[0]);
      face.normal = QVector3D::normal(first, camera_.see(corners[1]), camera_.see(corners[2]));
      if (QVector3D::dotProduct(face.normal, first - face.middleOfSolid) < 0)
        face.normal = -face.normal;
    }
    if (solid.faces.size() == 1 || face.normal.z() < 0)
      (solid.isTile ? tiles_ : hulls_).push_back(face);
  }
}

bool Solids::exposes(Point3 point) const {
  const QVector3D seen = camera_.see(point);
  return hulls_.empty() || std::ranges::any_of(hulls_, [&](const Face& face) {
           return std::abs(seen.distanceToPlane(camera_.see(face.corners->front()), face.normal)) <
                  0.05;
         });
}

void Solids::paint(Canvas& canvas) const {
  const Theme& theme = canvas.theme;
  const bool isSliced = space_.slicedAxis >= 0;
  for (const Face& face : hulls_) {
    const QColor color = theme.color(face.solid->tone);
    const double shade = 0.14 + 0.09 * face.normal.y() + 0.05 * face.normal.x();
    paintFace(canvas, *face.corners, withAlpha(color, isSliced || !tiles_.empty() ? 0.02 : shade),
              withAlpha(color, isSliced ? 0.25 : 0.55));
  }
  for (const Face& face : tiles_) {
    const Tone tone = face.solid->tone;
    // Lit from the upper left.
    const double shade = 0.3 + 0.17 * face.normal.y() + 0.12 * face.normal.x();
    paintFace(canvas, *face.corners, withAlpha(theme.tint(tone, shade), isSliced ? 0.1 : 0.92),
              withAlpha(theme.color(tone), isSliced ? 0.2 : 0.9));
  }
  if (!isSliced)
    return;
  std::vector<Point3> plane;
  const int first = 1 << (space_.slicedAxis + 1) % 3;
  const int second = 1 << (space_.slicedAxis + 2) % 3;
  for (const int corner : {0, first, first | second, second})
    plane.emplace_back(camera_.cornerAt(corner))[space_.slicedAxis] = space_.slice;
  paintFace(canvas, plane, withAlpha(theme.color(Tone::Sky), 0.14),
            withAlpha(theme.color(Tone::Sky), 0.8));
}

void Solids::paintFace(Canvas& canvas, const std::vector<Point3>& corners, QColor fill,
                       QColor edge) const {
  QPolygonF polygon;
  for (const Point3 corner : corners)
    polygon << camera_.project(corner);
  const double progress = canvas.transition.progress;
  canvas.painter.setPen(QPen(withAlpha(edge, edge.alphaF() * progress), 1.2));
  canvas.painter.setBrush(withAlpha(fill, fill.alphaF() * progress));
  canvas.painter.drawPolygon(polygon);
}

} // namespace passwalk
