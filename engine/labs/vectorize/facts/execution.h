#pragma once

// The values seen while a loop ran in the evaluator.

#include "engine/evaluate/outcome.h"
#include "engine/labs/vectorize/facts/outcome.h"

#include <cstdint>
#include <map>

namespace passwalk::vectorize {

/// An integer that a run is given.
struct Size {
  std::string name;
  int value = 0;
  /// It sets the trip count at run time.
  bool bounds = false;
  /// In the user's words.
  std::string label;
};

/// The lanes of all interleaved parts, one after another.
using Numbers = std::vector<std::string>;

/// One load or store of the source, in one iteration. Idle lanes are empty.
struct Access {
  bool writes = false;
  int line = 0;
  std::vector<std::string> cells;
  Numbers values;
};

struct Iteration {
  /// From 1.
  std::int64_t number = 0;
  /// By phi: a reduction's value at the end of the iteration, any other's value during it.
  std::map<int, Numbers> phis;
  std::vector<Access> accesses;
};

/// How the lanes of a reduction became one value.
struct Finish {
  /// The parts as one vector; empty if the loop reduces as it goes.
  Numbers combined;
  std::string reduced;
  /// What the code after the loop gets, which for a search is not `reduced`.
  std::string result;
};

/// One loop, from entry to exit.
struct LoopRun {
  std::int64_t count = 0;
  /// The first few and the last.
  std::vector<Iteration> iterations;
  /// By phi.
  std::map<int, Numbers> starts;
  std::map<int, Finish> finishes;
  /// The start of each induction that was widened into a vector.
  std::vector<Numbers> counters;
};

/// The original function, run just far enough to show how the loop begins.
struct Preview {
  LoopRun loop;
  /// How the arrays of `LoopFacts::parameters` begin, by name.
  std::map<std::string, Numbers> data;
  std::optional<evaluate::Stop> stop;
};

struct Execution {
  bool failsMemoryCheck() const {
    return !std::ranges::search(path, std::array{Role::MemoryCheck, Role::ScalarPreheader}).empty();
  }

  /// One visit to the skeleton: the first that reaches the vector loop, or else the longest.
  std::vector<Role> path;
  LoopRun main;
  LoopRun epilogue;
  LoopRun remainder;
  evaluate::Agreement comparison;
  /// The scalar loop multiplies and adds with one rounding, and the vector loop with two.
  bool unfuses = false;
};

} // namespace passwalk::vectorize
