#pragma once

#include "engine/compile/real_compile.h"
#include "engine/flow/code.h"

namespace passwalk::dataflow {

/// What is known of a value: its place in LLVM's lattice.
struct Cell {
  enum class Level { Unseen, Constant, Range, Any };
  Level level = Level::Unseen;
  /// "4", "0…9", "≥ 0".
  std::string text;

  bool operator==(const Cell&) const = default;
};

/// A visit of one block that taught the solver something.
struct Moment {
  /// -1 for the last sweep, which also decides what is still undefined.
  int block = 0;
  bool isFirstVisit = false;
  /// By version. A range that only grows gets no moment of its own, and is among the next one's.
  std::map<int, Cell> cells;
  std::vector<std::pair<int, int>> opened;
  /// Of the condition that ends the block.
  std::optional<Cell> test;
};

/// Where a value stops being known.
struct Cause {
  /// The likeliest to be mended first.
  enum class Kind {
    Global,
    Static,
    Volatile,
    Slot,
    Parameter,
    Memory,
    Call,
    Exception,
    Merge,
    Other
  };
  Kind kind = Kind::Other;
  std::string text;
};

struct Propagation {
  std::vector<Moment> moments;
  /// At the end, by version.
  std::vector<Cell> cells;
  std::set<std::pair<int, int>> open;
  /// For the versions that are no constants, and for the blocks that can be left in several ways.
  std::map<int, Cause> causes;
  std::map<int, Cause> undecided;
  /// Those that the function reads, and that nothing in the file writes, with their lines.
  std::map<std::string, int> quietGlobals;

  // What the real pass did.
  struct Constant {
    std::string name;
    std::string value;
    int line = 0;
    std::string type;
  };
  std::vector<Constant> constants;
  flow::Indices unreachable;
  /// If every `return` gives it.
  std::optional<std::string> returned;
  int instructionsBefore = 0;
  int instructionsAfter = 0;
  /// The replay found the same constants and the same blocks.
  bool agrees = true;
};

} // namespace passwalk::dataflow
