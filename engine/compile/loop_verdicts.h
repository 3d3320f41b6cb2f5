#pragma once

// What the real pipeline does to each loop, as `-Rpass=loop-vectorize` and its like report it.

#include "engine/frontend/program.h"
#include "engine/passes/remarks.h"

namespace passwalk {

/// One copy of a loop as the vectorizer met it, or the removal of one before that.
struct LoopVerdict {
  enum class Fate { Vectorized, Scalar, HoldsLoops, Unrolled, LibraryCall, Deleted };

  /// The symbol of the function in which this copy lies.
  std::string symbol;
  /// The symbol of the user's function that it was written in, which tells a template's instances
  /// apart.
  std::string origin;
  /// Where the loop starts in the user's file. For a library's loop, the user's call.
  int line = 0;
  int column = 0;
  /// Otherwise that place is one in its body.
  bool knowsItsStart = true;
  /// The line of each call through which the loop was inlined, innermost first.
  std::vector<int> callLines;
  /// It lies in the library's constructor or destructor of one of the user's objects.
  bool buildsOrDestroys = false;
  bool isLibrarys = false;
  Fate fate = Fate::Scalar;
  int width = 1;
  bool isScalable = false;
  int interleave = 1;
  /// The vectorizer's, in order, or that of the pass that removed it.
  std::vector<Remark> remarks;
};

/// Optimises the program's module as far as the vectorizer and through it. Given a function, the
/// passes skip all that it cannot reach, which is quicker but hides what its callers would tell.
std::vector<LoopVerdict> judgeLoops(Program& program, const llvm::Function* only = nullptr);

} // namespace passwalk
