#pragma once

#include "engine/labs/lds/model/kernel.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace passwalk::lds {

/// Works out an LDS pointer for each lane of the first wave of the first work-group, with every
/// enclosing loop in its first iteration.
class LaneEvaluator {
public:
  /// Lanes fill the work-group's rows of `rowLength` one after another.
  LaneEvaluator(llvm::Function& function, int waveSize, int rowLength);

  /// For an access in `block`, at `offset` bytes from `pointer`.
  LaneAddresses addressesOf(const llvm::Value& pointer, int offset,
                            const llvm::BasicBlock* block) const;

private:
  llvm::Function& function_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  int waveSize_;
  int rowLength_;
};

} // namespace passwalk::lds
