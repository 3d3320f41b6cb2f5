#pragma once

#include "engine/compile/real_pipeline.h"
#include "engine/labs/vectorize/facts/loop_facts.h"

#include <set>

namespace llvm {
class DISubprogram;
} // namespace llvm

namespace passwalk::vectorize {

/// The first and last line of each loop that the source has.
using LoopLines = std::map<int, int>;
LoopLines loopLinesOf(const llvm::Function& function);

/// Nobody thinks of `std::min({a, b, c})` as a loop, and keeping it would hide the one around it.
bool walksBracedList(const llvm::DILocation* start);

/// Notes which pass removes each loop of the user's file. The pass to blame is often an earlier
/// one, which did the loop's work some other way and left it empty.
class LoopWatch {
public:
  void before(const PassRun& run);
  void after(const PassRun& run, bool changed);

  /// By line. Functions go by their debug information, which outlives a change of signature.
  const std::map<const llvm::DISubprogram*, std::map<int, LostLoop>>& lost() const { return lost_; }

private:
  void noteEmptied(const PassRun& run);

  std::map<const llvm::DISubprogram*, LoopLines> alive_;
  /// Where the latest pass began, if it is a loop pass. One that deletes its loop does not say.
  llvm::Function* roundLoop_ = nullptr;
  bool wasUsedAfter_ = false;
  std::map<int, LostLoop> emptied_;
  std::map<const llvm::DISubprogram*, std::map<int, LostLoop>> lost_;
};

} // namespace passwalk::vectorize
