#pragma once

// Lays statements of any depth out in panels of two axes. Neighbouring statements in the same
// loops share a panel, so reading a row across the panels follows the order of execution.

#include "engine/polyhedral/facts.h"
#include "engine/trace/settings.h"

namespace passwalk::polyhedral {

struct PlottedStatement {
  std::string name;
  std::string marks;
  /// Set when the points have moved; see `LatticeLayer`.
  std::string places;
  Tone tone = Tone::Blue;
  /// Any numbers that tell loops apart, outermost first, and a name for each.
  std::vector<int> loops;
  std::vector<std::string> axes;
  std::vector<Coordinates> points;
  /// If the points are tiled, each one's tile.
  std::vector<Coordinates> tiles;
};

std::vector<PlottedStatement> plottedStatements(const Region& region);

/// Which two loops of a deep nest are the axes, and where the others stand.
struct Viewpoint {
  /// The depths of the down and across axes, for each nest by its outermost loop.
  std::map<int, std::pair<int, int>> depths;
  /// By the name of the axis.
  std::map<std::string, int> slices;
  /// The options that change this viewpoint.
  std::vector<std::string> controls;

  /// "where t = 2", or nothing.
  std::string describe(const std::vector<PlottedStatement>& statements) const;
  /// -1 where the statement lacks that axis.
  std::pair<int, int> axesOf(const PlottedStatement& statement) const;
  bool shows(const PlottedStatement& statement, const Coordinates& point) const;
};

/// The option that moves the slice along this axis.
std::string sliceOption(std::string axis);

enum class Axes {
  /// The two innermost loops, with no option.
  Fixed,
  /// The same, unless `rows` and `columns` say otherwise.
  Innermost,
  /// By default the rows are the innermost loop around the whole nest's statements.
  AroundAll
};

/// Settles `slice.*`, `rows` and `columns`. By default each slice is one with many points.
Viewpoint settleViewpoint(const std::vector<PlottedStatement>& statements, Settings& settings,
                          Axes choice = Axes::Innermost);

enum class Outline { None, Hulls, Tiles };
Lattice plot(const std::vector<PlottedStatement>& statements, const Viewpoint& viewpoint,
             Outline outline = Outline::Hulls);

/// The same as a scene, whose subtitle names the slice.
Scene plotScene(std::string title, const std::vector<PlottedStatement>& statements,
                const Viewpoint& viewpoint, Outline outline = Outline::Hulls);

/// The shown point nearest the middle, which has neighbours on all sides. -1 if none is shown.
int typicalPoint(const PlottedStatement& statement, const Viewpoint& viewpoint);

/// The cells of some reads, or of some writes, to one array.
LatticeShade shadeOf(const std::string& marks, const std::vector<const Access*>& accesses);

/// The arrays as grids of cells, shaded where they are read and written. Reports the extra marks
/// that folding a long array into rows needs.
Lattice plotArrays(Report& report, const Region& region, const std::vector<int>& arrays,
                   const std::string& prefix = {});

} // namespace passwalk::polyhedral
