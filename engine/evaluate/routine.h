#pragma once

// What a run would otherwise look up anew each time it comes to an instruction.

#include "engine/evaluate/value.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instruction.h>

#include <deque>

namespace passwalk::evaluate {

struct Step {
  /// Filled in when it is first read.
  struct Operand {
    const Value* constant = nullptr;
    int slot = -1;
  };
  /// An address is its base, plus an offset, plus each of some operands times its stride.
  struct Address {
    std::int64_t offset = 0;
    llvm::SmallVector<std::pair<unsigned, std::int64_t>, 2> strides;
    /// See `memberLength`.
    std::optional<std::uint64_t> length;
  };

  const llvm::Instruction* instruction = nullptr;
  /// Where a frame keeps its result.
  int slot = 0;
  bool hasLine = false;
  llvm::SmallVector<Operand, 3> operands;
  std::optional<Address> address;
  Step* next = nullptr;
};

/// The steps of one function, as far as a run has come.
class Routine {
public:
  int slotOf(const llvm::Value& value) {
    return slots_.try_emplace(&value, slots_.size()).first->second;
  }
  int slotCount() const { return static_cast<int>(slots_.size()); }

  /// The rest of the block hangs on it.
  Step& firstStepOf(const llvm::BasicBlock& block);

private:
  llvm::DenseMap<const llvm::Value*, int> slots_;
  llvm::DenseMap<const llvm::BasicBlock*, Step*> firstSteps_;
  std::deque<Step> steps_;
};

} // namespace passwalk::evaluate
