#pragma once

// What the user's OpenMP pragmas ask for, as clang reads them.

#include "engine/frontend/program.h"

#include <set>

namespace passwalk::loops {

/// How a variable is shared among the threads. Those that nothing names are shared.
struct Clause {
  enum class Kind {
    Counter,
    /// The loop's own counter, whose last value no clause hands back.
    LostCounter,
    /// Declared in the parallel region around the loop, private to that, or thread-local.
    PerThread,
    Private,
    FirstPrivate,
    LastPrivate,
    Linear,
    Reduction
  };
  struct Section {
    std::int64_t first = 0;
    std::int64_t last = 0;
  };
  Kind kind = Kind::Private;
  /// Of a reduction: "+", "max".
  std::string operation;
  /// It stands on the parallel region around the loop, so the copy outlives the loop.
  bool isOfRegion = false;
  /// Of `reduction(+: a[2:4])`, where both are constants.
  std::optional<Section> section;
  /// Of `linear`, if it is a constant.
  std::optional<long> step;
  /// `lastprivate(conditional: x)`.
  bool isConditional = false;
  /// `reduction(inscan, +: x)`, whose running value the loop may use.
  bool isScan = false;
  /// Each thread's `std::vector` has cells of its own. Under the loop's `private`, it has none yet.
  bool isVector = false;
  bool startsEmpty = false;
};

/// Lines that one thread at a time runs. Those with the same lock exclude each other.
struct Guard {
  int firstLine = 0;
  int lastLine = 0;
  /// "atomic", "critical", "critical(name)" or "ordered".
  std::string lock;
};

/// A loop whose iterations are shared out among threads.
struct Directive {
  /// Empty outside all guards.
  std::string lockAt(int at) const;

  int line = 0;
  int loopLine = 0;
  int collapse = 1;
  /// So many iterations in a row stay on one thread.
  int chunk = 1;
  std::map<std::string, Clause> clauses;
  std::vector<Guard> guards;
  /// A bare `omp parallel` over the loop, which shares nothing out.
  bool lacksFor = false;
  /// Under `nowait`, the variables that the rest of the parallel region names, and on which lines.
  std::map<std::string, std::set<int>> usedWithoutWaiting;
  /// Of a `parallel for` that every thread of a region around it reaches: what those threads share.
  std::set<std::string> sharedByOuterTeam;
  /// The counter of a loop around this one that all threads run, if they share it, and its line.
  std::string sharedCounter;
  int sharedCounterLine = 0;
  /// A shared variable of the loop's that every thread swaps or moves on outside it, and where.
  std::string changedByAll;
  int changedByAllLine = 0;
  /// The code asks which thread it is on, or takes locks by itself.
  bool asksForThread = false;
  bool takesLocks = false;
};

/// `program` is compiled with `-fopenmp-simd`, under which clang parses all directives.
std::vector<Directive> directivesIn(const Program& program);

} // namespace passwalk::loops
