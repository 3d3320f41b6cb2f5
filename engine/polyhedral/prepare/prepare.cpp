#include "engine/polyhedral/prepare/prepare.h"

#include "engine/passes/llvm_flags.h"
#include "engine/polyhedral/prepare/steps.h"

#include <llvm/IR/Instructions.h>

namespace passwalk::polyhedral {
namespace {

void prepareAsWritten(llvm::Function& function, Pipeline& pipeline, Preparation& preparation) {
  applyFlags({// A conditional assignment must not become an unconditional one.
              {"simplifycfg-hoist-cond-stores", "false"},
              {"simplifycfg-merge-cond-stores", "false"},
              {"two-entry-phi-node-folding-threshold", "40"},
              // Of indvars, only the widening of counters is wanted. It rescues A[i*n + k].
              {"disable-lftr", "true"},
              {"replexitval", "never"}});
  const std::vector<llvm::Instruction*> pins = pinDataScalars(function, pipeline, preparation);
  pipeline.run(function, "sroa");
  for (llvm::Instruction* pin : pins)
    pin->eraseFromParent();
  pipeline.forget(function);
  do
    pipeline.run(function, "dce,simplifycfg");
  while (mergeRepeatedLoads(function, pipeline) || dissolveTernaries(function, pipeline));
  spellOutLogic(function);
  pipeline.forget(function);
  pipeline.run(function, "loop-simplify");
  hoistPointersAndBounds(function, pipeline);
  pipeline.run(function, "loop(indvars),instsimplify,simplifycfg");
  hoistOuterIncrements(function, pipeline);
  spellOutLogic(function);
}

void prepareForOptimiser(llvm::Function& function, Pipeline& pipeline, Preparation& preparation) {
  pipeline.run(function, "sroa,simplifycfg,loop-simplify");
  hoistPointersAndBounds(function, pipeline);
  pipeline.run(function, "loop(loop-rotate,indvars),instsimplify,simplifycfg");
  preparation.rotated = true;
}

} // namespace

Preparation prepare(llvm::Function& function, Pipeline& pipeline, bool scalarsInMemory) {
  Preparation preparation{.inlined = inlineHelpers(function, pipeline)};
  (scalarsInMemory ? prepareAsWritten : prepareForOptimiser)(function, pipeline, preparation);
  joinSubscripts(function);
  pipeline.forget(function);
  return preparation;
}

} // namespace passwalk::polyhedral
