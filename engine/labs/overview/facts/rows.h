#pragma once

#include "engine/compile/loop_verdicts.h"

namespace passwalk::overview {

/// What Polly makes of a loop, prepared as the loops lab prepares it.
struct ModelVerdict {
  bool isModelled = false;
  /// Unknown where there is no model.
  std::optional<bool> isParallel;
  std::string reason;
};

/// A loop as the user wrote it, however many copies the compiler makes.
struct LoopRow {
  /// As the `function` option spells it.
  std::string function;
  /// Where clang's remarks put it, which for an OpenMP loop is the pragma.
  int line = 0;
  int column = 0;
  /// Of the `for`, `while` or call.
  int textLine = 0;
  int lastLine = 0;
  bool holdsLoops = false;
  /// See `workIn`.
  double work = 0;
  /// Nothing until the pipeline has run.
  std::optional<std::vector<LoopVerdict>> copies;
  std::optional<ModelVerdict> model;

  /// The widest vectorized copy, or else the one that says most. Null if there is none.
  const LoopVerdict* tellingCopy() const;
  bool isVectorized() const;
  /// Its copies come from several instances of a template.
  bool hasInstances() const;
};

struct KernelRow {
  std::string function;
  int line = 0;
  /// The header that holds it. Empty for the file itself.
  std::string header;
  /// The counts are known once the back end has run.
  bool isCounted = false;
  int accesses = 0;
  int pairs = 0;
  /// 1 with no conflict, and 0 if no address could be worked out.
  int worstConflict = 0;
  /// The work-group that the conflict was counted for is a guess.
  bool isGuess = false;
};

struct Rows {
  /// The busiest first.
  std::vector<LoopRow> loops;
  std::vector<KernelRow> kernels;
  /// What was assumed or left out to make the file compile, as sentences after a space.
  std::string caveat;
  bool isComplete = false;
};

} // namespace passwalk::overview
