#pragma once

#include "views/canvas.h"

#include <QMatrix4x4>

namespace passwalk {

/// Fits a space's marks into an area, in parallel projection.
class Camera {
public:
  /// `angles` are the turn and the tilt, in degrees.
  Camera(const Space& space, const Trace& trace, std::pair<int, int> angles, const QRectF& area);

  /// A corner of the bounding box; each bit picks the high end of one axis.
  Point3 cornerAt(int bits) const {
    return {(bits & 1 ? high : low)[0], (bits & 2 ? high : low)[1], (bits & 4 ? high : low)[2]};
  }
  /// Across, down and away from the viewer, in ticks from the middle.
  QVector3D see(Point3 point) const { return view_.map(vectorOf(point)); }
  QPointF project(Point3 point) const { return centre_ + see(point).toPointF() * unit; }

  Point3 low{};
  Point3 high{};
  double unit = 1;

private:
  static QVector3D vectorOf(Point3 point) { return QVector3D(point[2], point[1], point[0]); }

  QMatrix4x4 view_;
  QPointF centre_;
};

/// Draws each axis along the edge of the bounding box that is furthest out, where nothing hides it.
void paintAxes(Canvas& canvas, const Space& space, const Camera& camera, const QRectF& area);

} // namespace passwalk
