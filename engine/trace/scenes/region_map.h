#pragma once

#include "engine/trace/scenes/lattice.h"

namespace passwalk {

struct MapAxis {
  std::string name;
  int first = 0;
  int last = 0;
  int tickStep = 1;
  /// Where the marker stands.
  int value = 0;
  /// While a ruler's pin for this option is being dragged, the marker follows it.
  std::string option;
};

struct MapRegion {
  std::string label;
  Tone tone = Tone::Blue;
  /// Each is a dot (one point), a line (two) or a convex area, edges included.
  std::vector<std::vector<Point>> shapes;
};

/// A plane of two values, coloured by what holds where. Of overlapping regions, the first wins.
struct RegionMap {
  MapAxis across;
  MapAxis up;
  std::vector<MapRegion> regions;

  /// Null outside every region.
  const MapRegion* regionAt(Point point) const;
};

} // namespace passwalk
