#include "engine/evaluate/routine.h"

#include <llvm/IR/BasicBlock.h>

namespace passwalk::evaluate {

Step& Routine::firstStepOf(const llvm::BasicBlock& block) {
  Step*& first = firstSteps_[&block];
  if (first)
    return *first;
  Step** link = &first;
  for (const llvm::Instruction& instruction : block) {
    Step& step = steps_.emplace_back();
    step.instruction = &instruction;
    step.slot = slotOf(instruction);
    step.hasLine = instruction.getDebugLoc() && instruction.getDebugLoc().getLine() > 0;
    step.operands.resize(instruction.getNumOperands());
    *std::exchange(link, &step.next) = &step;
  }
  return *first;
}

} // namespace passwalk::evaluate
