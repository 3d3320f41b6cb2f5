#pragma once

#include "engine/evaluate/evaluator.h"
#include "engine/labs/vectorize/facts/execution.h"
#include "engine/labs/vectorize/facts/stage_plan.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace passwalk::vectorize {

/// Watches one loop run once, and keeps its first iterations and its last.
class StageRecorder {
public:
  StageRecorder(const StagePlan& plan, std::size_t firstKept)
      : plan_(plan), firstKept_(firstKept) {}

  /// To be called at the end of every block of the function.
  void observe(const llvm::BasicBlock& block, evaluate::State& state);
  const Stage& stage() const { return stage_; }

private:
  void begin(evaluate::State& state);
  void keepIteration(evaluate::State& state);
  void keepFinishes(evaluate::State& state);
  Access accessOf(llvm::ArrayRef<const llvm::Instruction*> copies, evaluate::State& state) const;

  const StagePlan& plan_;
  std::size_t firstKept_;
  Stage stage_;
  /// The blocks that this iteration went through. The others hold stale values.
  llvm::SmallPtrSet<const llvm::BasicBlock*, 8> visited_;
  bool hasLeft_ = false;
};

} // namespace passwalk::vectorize
