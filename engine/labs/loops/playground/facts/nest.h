#pragma once

#include "engine/polyhedral/model/formulas.h"

namespace passwalk::loops {

/// One loop around one statement.
struct OrderedLoop {
  isl::pw_aff value;
  bool countsTiles = false;
  std::string name;
  /// A tile loop is cut along the loop of this name, whatever that loop comes to count.
  std::string follows;
  int tileSize = 0;
};

/// A statement runs at the time (position 0, loop 0, position 1, loop 1, …, last position).
struct Timing {
  std::vector<OrderedLoop> loops;
  std::vector<int> positions;

  /// Whether both statements are inside the loop at `depth`. All are inside depth -1.
  bool shares(const Timing& other, int depth) const {
    return depth < std::ssize(loops) && depth < std::ssize(other.loops) &&
           std::equal(positions.begin(), positions.begin() + depth + 1, other.positions.begin());
  }
};

/// By statement.
using Order = std::vector<Timing>;

/// The dependences of one kind between two statements, for all sizes.
struct Constraint {
  polyhedral::DependenceKind kind = polyhedral::DependenceKind::Raw;
  int from = 0;
  int to = 0;
  isl::map pairs;
};

struct NestStatement {
  isl::set domain;
  /// The points that are drawn, without parameters.
  isl::set shown;
  polyhedral::Vocabulary words;
  std::vector<isl::map> reads;
  std::vector<isl::map> writes;
};

/// A region in isl's terms and the user's names, whether it came from Polly or from an .isl file.
struct Nest {
  isl::ctx context() const { return shownSizes.ctx(); }

  const polyhedral::Region& region;
  std::vector<NestStatement> statements;
  std::vector<Constraint> constraints;
  /// The sizes that legality is judged for, and those shown.
  isl::set validSizes;
  isl::set shownSizes;
  Order original;
  /// What the automatic scheduler makes of it.
  Order automatic;
};

} // namespace passwalk::loops
