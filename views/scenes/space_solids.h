#pragma once

#include "views/scenes/space_camera.h"

namespace passwalk {

/// A space's hulls and tiles, by the faces that look towards the viewer.
class Solids {
public:
  Solids(const Space& space, const Camera& camera);

  /// Whether the point lies on a hull's front, rather than inside or behind.
  bool exposes(Point3 point) const;
  /// Tiles all but hide what is behind them. A sliced space fades, and shows the slice's plane.
  void paint(Canvas& canvas) const;

private:
  struct Face {
    const Solid* solid;
    const std::vector<Point3>* corners;
    /// As the camera sees them. The normal points outward, and is null for a line or a point.
    QVector3D normal;
    QVector3D middleOfSolid;
  };

  void add(const Solid& solid);
  void paintFace(Canvas& canvas, const std::vector<Point3>& corners, QColor fill,
                 QColor edge) const;

  const Space& space_;
  const Camera& camera_;
  std::vector<Face> hulls_;
  /// From back to front.
  std::vector<Face> tiles_;
};

} // namespace passwalk
