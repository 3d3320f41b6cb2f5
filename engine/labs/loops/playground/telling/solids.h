#pragma once

#include "engine/trace/scenes/space.h"

#include <set>

namespace passwalk::loops {

/// The faces of the points' convex hull. None if it has too many corners to find quickly.
std::vector<std::vector<Point3>> hullFaces(const std::set<Point3>& points);

} // namespace passwalk::loops
