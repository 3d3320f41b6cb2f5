#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace passwalk::polyhedral {
namespace {

/// A pointer that moves in equal steps until it meets `end`.
struct Walk {
  llvm::BranchInst* exit = nullptr;
  llvm::PHINode* pointer = nullptr;
  llvm::Value* end = nullptr;
  llvm::ConstantInt* step = nullptr;
  /// The test is `<`, and so it may step over the end.
  bool mayPass = false;
  /// The 1 of `it + 1 != end`.
  std::int64_t lead = 0;
};

std::optional<Walk> walkOf(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  auto* exit = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  auto* test = exit && exit->isConditional() ? llvm::dyn_cast<llvm::ICmpInst>(exit->getCondition())
                                             : nullptr;
  if (!test || !loop.isLoopSimplifyForm() || !loop.isLoopExiting(loop.getHeader()) ||
      !test->getOperand(0)->getType()->isPointerTy())
    return std::nullopt;
  const llvm::CmpInst::Predicate goesOn =
      loop.contains(exit->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
  std::int64_t ahead = 0;
  auto* pointer = llvm::dyn_cast<llvm::PHINode>(
      llvm::GetPointerBaseWithConstantOffset(test->getOperand(0), ahead, test->getDataLayout()));
  const auto* steps = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(test->getOperand(0)));
  const auto* step = steps && steps->getLoop() == &loop
                         ? llvm::dyn_cast<llvm::SCEVConstant>(steps->getOperand(1))
                         : nullptr;
  bool changed = false;
  const bool mayPass = goesOn == llvm::CmpInst::ICMP_ULT;
  if ((goesOn != llvm::CmpInst::ICMP_NE && !mayPass) || !pointer ||
      pointer->getParent() != loop.getHeader() || !step || step->isZero() ||
      (step->getAPInt().isNegative() && (mayPass || ahead != 0)) ||
      ahead % step->getValue()->getSExtValue() != 0 ||
      !loop.makeLoopInvariant(test->getOperand(1), changed))
    return std::nullopt;
  return Walk{exit,
              pointer,
              test->getOperand(1),
              step->getValue(),
              mayPass,
              ahead / step->getValue()->getSExtValue()};
}

/// `n`, if the walk goes cell by cell from `a` to `a + n`. Otherwise null.
llvm::Value* lengthGiven(const llvm::Value* first, const Walk& walk) {
  auto* end = llvm::dyn_cast<llvm::GetElementPtrInst>(walk.end);
  const bool isPlain =
      end && end->getPointerOperand() == first && end->getNumIndices() == 1 &&
      end->getOperand(1)->getType() == walk.step->getType() &&
      walk.step->equalsInt(end->getDataLayout().getTypeAllocSize(end->getSourceElementType()));
  return isPlain ? end->getOperand(1) : nullptr;
}

/// It then meets an end of its own type exactly, if at all.
bool goesCellByCell(const llvm::Loop& loop, const Walk& walk) {
  const auto* next = llvm::dyn_cast<llvm::GetElementPtrInst>(
      walk.pointer->getIncomingValueForBlock(loop.getLoopLatch()));
  return next &&
         walk.step->equalsInt(next->getDataLayout().getTypeAllocSize(next->getSourceElementType()));
}

llvm::Value* measure(llvm::Loop& loop, llvm::Value* first, const Walk& walk) {
  // In front of all the loops that leave both ends alone, it is one size for the whole nest.
  llvm::Loop* outermost = &loop;
  for (bool changed = false; llvm::Loop* outer = outermost->getParentLoop(); outermost = outer)
    if (!outer->getLoopPreheader() || !outer->makeLoopInvariant(first, changed) ||
        !outer->makeLoopInvariant(walk.end, changed))
      break;
  llvm::IRBuilder<> builder(outermost->getLoopPreheader()->getTerminator());
  builder.SetCurrentDebugLocation(walk.exit->getDebugLoc());
  const auto [low, high] =
      walk.step->isNegative() ? std::pair(walk.end, first) : std::pair(first, walk.end);
  llvm::Value* last = builder.CreatePtrToInt(high, walk.step->getType());
  // Without a flag that can make it poison, a count of bytes would lose the freeze that hides it.
  llvm::Value* bytes =
      builder.CreateNSWSub(last, builder.CreatePtrToInt(low, walk.step->getType()));
  return builder.CreateFreeze(
      builder.CreateExactSDiv(bytes, builder.getInt(walk.step->getValue().abs())), "size");
}

void count(llvm::Loop& loop, const Walk& walk, llvm::ScalarEvolution& evolution) {
  llvm::Value* first = walk.pointer->getIncomingValueForBlock(loop.getLoopPreheader());
  llvm::Value* size = lengthGiven(first, walk);
  // Between other places in one array, Polly knows the distance by itself.
  if (!size && (!walk.mayPass || goesCellByCell(loop, walk)) &&
      evolution.getPointerBase(evolution.getSCEV(first)) !=
          evolution.getPointerBase(evolution.getSCEV(walk.end)))
    size = measure(loop, first, walk);
  if (!size)
    return;

  llvm::IRBuilder<> builder(walk.exit);
  llvm::Type* type = walk.step->getType();
  llvm::PHINode* trip = llvm::PHINode::Create(type, 2, "trip", loop.getHeader()->begin());
  trip->addIncoming(llvm::ConstantInt::get(type, 0), loop.getLoopPreheader());
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  trip->addIncoming(builder.CreateNSWAdd(trip, llvm::ConstantInt::get(type, 1), "trip.next"),
                    loop.getLoopLatch());
  builder.SetInsertPoint(walk.exit);
  llvm::Value* reached =
      walk.lead == 0 ? trip
                     : builder.CreateNSWAdd(trip, llvm::ConstantInt::getSigned(type, walk.lead));
  walk.exit->setCondition(loop.contains(walk.exit->getSuccessor(0))
                              ? builder.CreateICmpSLT(reached, size)
                              : builder.CreateICmpSGE(reached, size));
  if (!walk.step->isNegative())
    return;
  // Cells are counted from the array's start, which is where a walk backwards ends.
  builder.SetInsertPoint(loop.getHeader()->getFirstNonPHIIt());
  walk.pointer->replaceAllUsesWith(builder.CreateInBoundsPtrAdd(
      walk.end, builder.CreateNSWMul(builder.CreateNSWSub(trip, size), walk.step)));
}

} // namespace

bool countPointerLoops(llvm::Function& function, Pipeline& pipeline) {
  const unsigned before = function.getInstructionCount();
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  for (llvm::Loop* loop : pipeline.get<llvm::LoopAnalysis>(function).getLoopsInPreorder())
    if (const std::optional<Walk> walk = walkOf(*loop, evolution))
      count(*loop, *walk, evolution);
  pipeline.forget(function);
  return function.getInstructionCount() != before;
}

void compareOffsets(llvm::Function& function, Pipeline& pipeline) {
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  llvm::SCEVExpander expander(evolution, "offset");
  for (llvm::Loop* loop : pipeline.get<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    const llvm::BasicBlock* exiting = loop->getExitingBlock();
    auto* test =
        exiting ? llvm::dyn_cast<llvm::ICmpInst>(exiting->getTerminator()->getOperand(0)) : nullptr;
    if (!test || !test->isUnsigned() || !test->getOperand(0)->getType()->isPointerTy())
      continue;
    const llvm::SCEV* lead = evolution.getMinusSCEV(evolution.getSCEV(test->getOperand(0)),
                                                    evolution.getSCEV(test->getOperand(1)));
    if (!llvm::isa<llvm::SCEVAddRecExpr>(lead) || !expander.isSafeToExpandAt(lead, test))
      continue;
    test->setPredicate(test->getSignedPredicate());
    test->setOperand(0, expander.expandCodeFor(lead, nullptr, test));
    test->setOperand(1, llvm::Constant::getNullValue(lead->getType()));
  }
  expander.clear();
  pipeline.forget(function);
}

} // namespace passwalk::polyhedral
