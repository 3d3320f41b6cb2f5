#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace passwalk::polyhedral {
namespace {

/// It goes into a subscript, or into a loop's start or test.
bool shapesLoop(const llvm::Value& number, const llvm::LoopInfo& loops, int reach = 6) {
  return reach > 0 && llvm::any_of(number.users(), [&](const llvm::User* user) {
           const llvm::BasicBlock* block = llvm::cast<llvm::Instruction>(user)->getParent();
           const llvm::Loop* loop = loops.getLoopFor(block);
           if (llvm::isa<llvm::BranchInst>(user))
             return loop && loop->isLoopExiting(block);
           return llvm::isa<llvm::GetElementPtrInst>(user) ||
                  (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst, llvm::PHINode>(
                       user) &&
                   shapesLoop(*user, loops, reach - 1));
         });
}

/// Out of as many loops as it can leave. A division that may trap leaves only the loop that it is
/// the test of.
void hoist(llvm::Instruction& size, const llvm::LoopInfo& loops) {
  bool changed = false;
  while (const llvm::Loop* loop = loops.getLoopFor(size.getParent())) {
    if (llvm::BasicBlock* before = loop->getLoopPredecessor();
        before && loop->makeLoopInvariant(&size, changed, before->getTerminator()))
      continue;
    if (size.getParent() != loop->getHeader() || !loop->getLoopPreheader() ||
        !llvm::isGuaranteedToExecuteForEveryIteration(&size, loop) ||
        !loop->hasLoopInvariantOperands(&size))
      return;
    size.moveBefore(loop->getLoopPreheader()->getTerminator()->getIterator());
  }
  if (llvm::all_of(size.operand_values(), llvm::IsaPred<llvm::Argument, llvm::Constant>) &&
      llvm::isSafeToSpeculativelyExecute(&size))
    size.moveBefore(size.getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
}

/// Polly takes `w / 2`, `n >> 1` or `1 << n` for a size only if it is one value, from before the
/// loops.
void hoistComputedSizes(llvm::Function& function, Pipeline& pipeline) {
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  std::vector<llvm::Instruction*> sizes;
  for (llvm::Instruction& each : llvm::instructions(function))
    if (each.isBinaryOp() && each.getType()->isIntegerTy() && !each.getType()->isIntegerTy(1) &&
        loops.getLoopFor(each.getParent()) &&
        llvm::isa<llvm::SCEVUnknown>(evolution.getSCEV(&each)) && shapesLoop(each, loops))
      sizes.push_back(&each);
  const auto& dominators = pipeline.get<llvm::DominatorTreeAnalysis>(function);
  std::vector<llvm::Instruction*> hoisted;
  for (llvm::Instruction* size : sizes) {
    const auto twin = llvm::find_if(hoisted, [&](const llvm::Instruction* each) {
      return each->isIdenticalTo(size) && dominators.dominates(each, size);
    });
    if (twin != hoisted.end()) {
      size->replaceAllUsesWith(*twin);
      size->eraseFromParent();
    } else if (const llvm::Loop* loop = loops.getLoopFor(size->getParent());
               loop && llvm::all_of(size->operands(), [&](llvm::Value* part) {
                 return evolution.isLoopInvariant(evolution.getSCEV(part), loop);
               })) {
      hoist(*size, loops);
      evolution.forgetBlockAndLoopDispositions();
      hoisted.push_back(size);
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
  hoistComputedSizes(function, pipeline);
  mergeSizesBetweenLoops(function, pipeline);
}

} // namespace passwalk::polyhedral
