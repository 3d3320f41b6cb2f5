#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace passwalk::polyhedral {
namespace {

/// A length or an offset such as `w / 2` must be one value, from before the loops.
void hoistQuotients(llvm::Function& function, Pipeline& pipeline) {
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  const auto goesIntoSum = [](const llvm::User* user) {
    return llvm::isa<llvm::SExtInst, llvm::AddOperator, llvm::SubOperator>(user);
  };
  std::vector<llvm::Instruction*> hoisted;
  for (llvm::Instruction& length : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (length.getOpcode() != llvm::Instruction::SDiv || !loops.getLoopFor(length.getParent()) ||
        !llvm::isa<llvm::Argument>(length.getOperand(0)) ||
        !llvm::isSafeToSpeculativelyExecute(&length) || llvm::none_of(length.users(), goesIntoSum))
      continue;
    const auto twin = llvm::find_if(
        hoisted, [&](const llvm::Instruction* each) { return each->isIdenticalTo(&length); });
    if (twin != hoisted.end()) {
      length.replaceAllUsesWith(*twin);
      length.eraseFromParent();
    } else {
      length.moveBefore(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      hoisted.push_back(&length);
    }
  }
  pipeline.forget(function);
}

/// After `scanf("%d", &n)`, each nest loads `n` for itself.
void mergeSizesBetweenLoops(llvm::Function& function, Pipeline& pipeline) {
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  std::vector<llvm::LoadInst*> sizes;
  for (llvm::Instruction& each : llvm::instructions(function))
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&each);
        load && load->isSimple() && load->getType()->isIntegerTy() &&
        !loops.getLoopFor(load->getParent()) &&
        llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(load->getPointerOperand()) &&
        llvm::any_of(load->users(), llvm::IsaPred<llvm::SExtInst>))
      sizes.push_back(load);
  if (sizes.size() < 2)
    return;
  llvm::MemorySSA& memory = pipeline.get<llvm::MemorySSAAnalysis>(function).getMSSA();
  const auto writerOf = [&](const llvm::LoadInst* load) {
    return memory.getWalker()->getClobberingMemoryAccess(load);
  };
  std::vector<llvm::LoadInst*> repeats;
  for (llvm::LoadInst* later : sizes)
    for (llvm::LoadInst* first : sizes)
      if (first->isIdenticalTo(later) && memory.getDomTree().dominates(first, later) &&
          writerOf(first) == writerOf(later) && !llvm::is_contained(repeats, first) &&
          !llvm::is_contained(repeats, later)) {
        later->replaceAllUsesWith(first);
        repeats.push_back(later);
      }
  pipeline.forget(function);
  llvm::for_each(repeats, std::mem_fn(&llvm::Instruction::eraseFromParent));
}

} // namespace

void unifySizes(llvm::Function& function, Pipeline& pipeline) {
  hoistQuotients(function, pipeline);
  mergeSizesBetweenLoops(function, pipeline);
}

} // namespace passwalk::polyhedral
