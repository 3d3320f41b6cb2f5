#pragma once

// Compares a function with a person's edit of it. Unlike a transform, an edit may rename things,
// keep scratch memory of its own, and be a GPU kernel.

#include "engine/evaluate/evaluator.h"

#include <array>
#include <set>

namespace passwalk::evaluate {

/// One work-group of a GPU launch. Its work-items take turns, each as far as its next barrier.
struct WorkGroup {
  std::array<int, 3> size{1, 1, 1};
  /// Along every axis in use. It is the launch's last group.
  int id = 0;
  /// Code that lacks a barrier goes wrong in one order or the other.
  bool isReversed = false;

  int count() const { return size[0] * size[1] * size[2]; }
};

/// What `Inputs` leaves open. The defaults are those of `run` and `compare`.
struct Conditions {
  /// For both versions' parameters, by position, in place of `inputName`.
  std::vector<std::string> parameterNames;
  /// Globals that get no sample data. They hold what the source gives them, if anything.
  std::set<std::string> unsampled;
  /// Memory that is no result.
  std::set<std::string> scratchGlobals;
  std::set<std::string> scratchParameters;
  /// Whether blocks from `malloc` are results. They then correspond by order, not by line.
  std::optional<bool> heapIsResult;
  /// Calls of another file's functions must match, and do not stop the run.
  bool comparesOutsideCalls = false;
  /// A signed overflow in the original has no value. Otherwise it wraps, as it does in the edit.
  bool excusesOverflow = false;
  /// The original stops at a subscript past an array that other members of its struct follow.
  bool guardsMembers = false;
  WorkGroup group;
  /// Variables and blocks start with leftovers in them, as on a real machine, and not unset.
  bool hasLeftovers = false;
  /// If set, no loop is cut short, which optimised code would not survive. Past this many steps,
  /// both runs end at the next outside call that is in a loop.
  std::optional<std::int64_t> stepsToLastCall;
};

/// A load of a variable, or of a cell of a block, that nothing has written.
struct UnsetRead {
  std::string cell;
  int line = 0;
};

struct ContainerSize {
  std::string name;
  std::int64_t size = 0;
};

struct EditAgreement {
  Agreement agreement;
  bool originalStopped = false;
  /// The edit stopped past the end of a variable of its own.
  bool overranScratch = false;
  /// These describe the original's run.
  std::int64_t steps = 0;
  int results = 0;
  int undefinedResults = 0;
  /// Those of the function itself that ran to their end.
  std::set<const llvm::BasicBlock*> blocks;
  /// The functions of other files that it called, and the loops around them that were cut short.
  std::vector<std::string> outsideCalls;
  std::set<int> cutLines;
  /// The outside call at which `stepsToLastCall` ended the runs.
  std::string lastCall;
  /// The first of each. An overflow is noted only where it is excused.
  std::optional<UnsetRead> unsetRead;
  std::optional<int> overflowLine;
  /// The vectors and strings that came from outside.
  std::vector<ContainerSize> containers;
  /// If the two differ: the integer members that the original read, as they started: "r->pos = 3".
  std::vector<std::string> members;
};

/// An edit may take this many times `Inputs::mostSteps`.
inline constexpr int editSlack = 3;

EditAgreement compareEdit(const llvm::Function& original, const llvm::Function& edited,
                          const Inputs& inputs, const Conditions& conditions);

} // namespace passwalk::evaluate
