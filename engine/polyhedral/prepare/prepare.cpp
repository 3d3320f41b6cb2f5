#include "engine/polyhedral/prepare/prepare.h"

#include "engine/passes/llvm_flags.h"
#include "engine/polyhedral/prepare/rows.h"
#include "engine/polyhedral/prepare/steps.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace passwalk::polyhedral {
namespace {

/// A small struct that a helper returns is packed into one register, member by member. Each
/// iteration then seems to start from the last one's packet, of which it keeps nothing.
void promoteLocals(llvm::Function& function, Pipeline& pipeline) {
  pipeline.run(function, "sroa");
  const auto startsUnset = [](const llvm::Instruction& instruction) {
    return llvm::isa<llvm::PHINode>(instruction) && instruction.getName().contains(".sroa.") &&
           llvm::any_of(instruction.operand_values(), llvm::IsaPred<llvm::UndefValue>);
  };
  if (llvm::any_of(llvm::instructions(function), startsUnset))
    pipeline.run(function, "scalarizer,bdce");
}

bool promoteWhatCan(const std::vector<llvm::WeakVH>& slots, llvm::Function& function,
                    Pipeline& pipeline) {
  std::vector<llvm::AllocaInst*> ready;
  for (llvm::Value* each : slots)
    if (auto* slot = llvm::cast_if_present<llvm::AllocaInst>(each);
        slot && llvm::isAllocaPromotable(slot))
      ready.push_back(slot);
  if (!ready.empty())
    llvm::PromoteMemToReg(ready, pipeline.get<llvm::DominatorTreeAnalysis>(function));
  pipeline.forget(function);
  return !ready.empty();
}

void prepareAsWritten(llvm::Function& function, Pipeline& pipeline, Preparation& preparation) {
  // Of indvars, only the widening of counters is wanted. It rescues A[i*n + k].
  applyFlags({{"disable-lftr", "true"}, {"replexitval", "never"}});
  tidyStatements(function, pipeline, pinDataScalars(function, pipeline, preparation));
  hoistPointersAndBounds(function, pipeline);
  preparation.countedPointers = countPointerLoops(function, pipeline);
  compareOffsets(function, pipeline);
  nameExtremes(function, pipeline);
  widenCounters(function, pipeline);
  pipeline.run(function, "instsimplify,simplifycfg");
  hoistOuterIncrements(function, pipeline);
  spellOutLogic(function);
  freezeTestsOfVariables(function, pipeline);
}

void prepareForOptimiser(llvm::Function& function, Pipeline& pipeline, Preparation& preparation) {
  promoteLocals(function, pipeline);
  pipeline.run(function, "simplifycfg,loop-simplify");
  // std::min and std::max choose between addresses, which an optimiser has long since undone.
  const auto readsChoice = [](const llvm::Instruction& instruction) {
    return llvm::isa<llvm::LoadInst>(instruction) &&
           llvm::isa<llvm::SelectInst>(instruction.getOperand(0));
  };
  if (llvm::any_of(llvm::instructions(function), readsChoice))
    mergeRepeatedLoads(function, pipeline);
  hoistPointersAndBounds(function, pipeline);
  preparation.countedPointers = countPointerLoops(function, pipeline);
  nameExtremes(function, pipeline);
  widenProducts(function, pipeline);
  pipeline.run(function, "loop(loop-rotate,indvars),instsimplify,simplifycfg");
  preparation.rotated = true;
}

} // namespace

void tidyStatements(llvm::Function& function, Pipeline& pipeline,
                    const std::vector<llvm::Instruction*>& pins) {
  // A conditional assignment must not become an unconditional one.
  applyFlags({{"simplifycfg-hoist-cond-stores", "false"},
              {"simplifycfg-merge-cond-stores", "false"},
              {"two-entry-phi-node-folding-threshold", "40"}});
  promoteLocals(function, pipeline);
  // A temporary whose address `std::max` picks is free to go only once that choice is undone.
  std::vector<llvm::WeakVH> temporaries;
  for (llvm::Instruction& slot : function.getEntryBlock())
    if (llvm::isa<llvm::AllocaInst>(slot) && llvm::none_of(slot.users(), [&](llvm::User* user) {
          return llvm::is_contained(pins, user);
        }))
      temporaries.emplace_back(&slot);
  for (llvm::Instruction* pin : pins)
    pin->eraseFromParent();
  pipeline.forget(function);
  do
    pipeline.run(function, "dce,simplifycfg");
  while (mergeRepeatedLoads(function, pipeline) || dissolveTernaries(function, pipeline) ||
         promoteWhatCan(temporaries, function, pipeline));
  spellOutLogic(function);
  pipeline.forget(function);
  pipeline.run(function, "loop-simplify");
}

Preparation prepare(llvm::Function& function, Pipeline& pipeline, const PollyOptions& options,
                    Variables& variables) {
  spellOutListExtremes(function, pipeline);
  Preparation preparation{.inlined = inlineHelpers(function, pipeline, options.opensLibraryLoops)};
  if (options.scalarsInMemory)
    variables = Variables(function, pipeline);
  (options.scalarsInMemory ? prepareAsWritten : prepareForOptimiser)(function, pipeline,
                                                                     preparation);
  joinSubscripts(function);
  pipeline.forget(function);
  unifySizes(function, pipeline);
  separateRows(function, pipeline);
  return preparation;
}

} // namespace passwalk::polyhedral
