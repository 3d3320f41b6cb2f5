#include "views/scenes/space_camera.h"

namespace passwalk {

Camera::Camera(const Space& space, const Trace& trace, std::pair<int, int> angles,
               const QRectF& area)
    : centre_(area.center()) {
  constexpr double labelRoom = 34;
  bool isFirst = true;
  for (const SpaceLayer& layer : space.layers) {
    const MarkSet& places = trace.marks.at(layer.places);
    for (int index = 0; index < places.count; ++index, isFirst = false)
      for (int axis = 0; axis < 3; ++axis) {
        const int value = places.at(index)[axis];
        low[axis] = isFirst ? value : std::min(low[axis], value);
        high[axis] = isFirst ? value : std::max(high[axis], value);
      }
  }
  const auto [turn, tilt] = angles;
  view_.rotate(tilt, 1, 0, 0);
  view_.rotate(turn, 0, 1, 0);
  view_.translate(-(vectorOf(low) + vectorOf(high)) / 2);

  QSizeF reach(0.5, 0.5);
  for (int corner = 0; corner < 8; ++corner) {
    const QVector3D seen = see(cornerAt(corner));
    reach = reach.expandedTo({seen.x(), seen.y()});
  }
  unit = std::clamp(std::min((area.width() / 2 - 2 * labelRoom) / reach.width(),
                             (area.height() / 2 - labelRoom) / reach.height()),
                    1.0, 110.0);
}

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

} // namespace passwalk
