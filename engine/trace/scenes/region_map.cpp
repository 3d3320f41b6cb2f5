#include "engine/trace/scenes/region_map.h"

#include <algorithm>

namespace passwalk {
namespace {

bool inBounds(const std::vector<Point>& shape, Point point) {
  const auto [left, right] = std::ranges::minmax(shape, {}, &Point::x);
  const auto [low, high] = std::ranges::minmax(shape, {}, &Point::y);
  return point.x >= left.x && point.x <= right.x && point.y >= low.y && point.y <= high.y;
}

/// A point is in a convex shape unless it lies left of one edge and right of another.
bool contains(const std::vector<Point>& shape, Point point) {
  bool left = false;
  bool right = false;
  for (std::size_t index = 0; index < shape.size(); ++index) {
    const Point from = shape[index];
    const Point to = shape[(index + 1) % shape.size()];
    const double side = (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
    left |= side > 0;
    right |= side < 0;
  }
  return (!left || !right) && inBounds(shape, point);
}

} // namespace

const MapRegion* RegionMap::regionAt(Point point) const {
  for (const MapRegion& region : regions)
    if (std::ranges::any_of(region.shapes, [&](auto& shape) { return contains(shape, point); }))
      return &region;
  return nullptr;
}

} // namespace passwalk
