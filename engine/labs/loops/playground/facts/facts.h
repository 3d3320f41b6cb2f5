#pragma once

// What the playground finds out about an order, as plain data.

#include "engine/labs/loops/facts/facts.h"
#include "engine/labs/loops/playground/script.h"

#include <algorithm>

namespace passwalk::loops {

using Sizes = std::vector<std::pair<std::string, int>>;

/// One of the loops around a statement.
struct Level {
  /// The same for all statements in the loop.
  int id = 0;
  /// As transformations name it. Empty for an axis that only tells simultaneous runs apart.
  std::string name;
  /// What it counts, in the statement's own iterators.
  std::string formula;
  bool countsTiles = false;
  bool isParallel = false;
  /// Its count is added to that of the loop outside it, to number a wavefront.
  bool joinsFront = false;

  /// The name, with a prime once the loop counts something else.
  std::string label() const { return name + (countsTiles || formula == name ? "" : "′"); }
};

/// Where and when one statement's points run.
struct Placement {
  std::vector<Level> loops;
  /// The coordinates of `places`.
  std::vector<Level> axes;
  std::vector<Coordinates> places;
  /// Empty unless the statement is tiled.
  std::vector<Coordinates> tiles;
  std::vector<Coordinates> times;
  std::vector<int> ranks;
  /// Runs, or whole tiles, of one beat can go at once.
  std::vector<int> beats;

  /// Of tiles if the statement is tiled, and otherwise of points.
  bool hasWavefronts() const {
    return std::ranges::any_of(loops, [&](const Level& loop) {
      return loop.joinsFront && loop.countsTiles != tiles.empty();
    });
  }
};

struct Arrangement {
  std::vector<Placement> statements;
  /// The statements as the new loops list them.
  std::vector<int> sequence;
  int beatCount = 0;
  std::string schedule;
};

struct Instance {
  int statement = 0;
  Coordinates point;
};

/// Two runs that must go in this order, and do not.
struct Counterexample {
  polyhedral::DependenceKind kind = polyhedral::DependenceKind::Raw;
  Instance first;
  Instance second;
  polyhedral::Array array;
  bool isTie = false;
  /// Set if the pair is not among the points shown: the sizes that differ from those shown.
  std::optional<Sizes> elsewhere;
};

struct Legality {
  bool isLegal = true;
  /// Pairs of runs, among the points shown.
  long violations = 0;
  std::optional<Counterexample> counterexample;
};

/// An entry of the script that could be carried out.
struct Attempt {
  std::string description;
  bool isLegal = true;
};

/// All that the steps tell about the user's order.
struct Experiment {
  /// Only the entries that could be carried out count as done.
  Script script;
  std::vector<Attempt> attempts;
  /// What is wrong with the entry after those.
  std::string error;
  Legality legality;
  Arrangement arrangement;
  std::vector<GeneratedLine> code;
};

} // namespace passwalk::loops
