#pragma once

#include "engine/trace/action.h"
#include "engine/trace/style.h"

#include <array>

namespace passwalk {

using Point3 = std::array<int, 3>;

/// A convex body, by the corners of each face in order. A flat one has a single face.
struct Solid {
  std::vector<std::vector<Point3>> faces;
  Tone tone = Tone::Blue;
  /// One of many, and so drawn more densely than a hull.
  bool isTile = false;
};

/// One mark set, and a set of equal length that gives three coordinates for each mark.
struct SpaceLayer {
  std::string marks;
  std::string places;
};

/// Marks in three dimensions. Arrows come from the step's mark links.
struct Space {
  /// Seen from the front, the first runs into the depth, the second down and the third across.
  std::array<std::string, 3> axes;
  std::vector<SpaceLayer> layers;
  std::vector<Solid> solids;
  /// In degrees: about the upright axis, and then towards the viewer.
  int turn = 0;
  int tilt = 0;
  /// Marks off the slice fade, and cannot be picked. -1 for no slice.
  int slicedAxis = -1;
  int slice = 0;
  /// A drag fills in "turn,tilt".
  Action turned;
};

} // namespace passwalk
