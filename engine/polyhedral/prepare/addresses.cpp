#include "engine/polyhedral/prepare/steps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace passwalk::polyhedral {
namespace {

/// A load of `address` that always runs before `later`, with no store in between.
llvm::LoadInst* earlierLoad(llvm::LoadInst& later, llvm::Value* address,
                            llvm::ScalarEvolution& evolution) {
  llvm::BasicBlock* block = later.getParent();
  llvm::Instruction* cursor = later.getPrevNode();
  for (int blocks = 0; blocks < 8 && block; ++blocks) {
    for (; cursor; cursor = cursor->getPrevNode()) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(cursor);
      if (cursor->mayWriteToMemory())
        return nullptr;
      if (load && load->getType() == later.getType() &&
          evolution.getSCEV(load->getPointerOperand()) == evolution.getSCEV(address))
        return load;
    }
    block = block->getSinglePredecessor();
    cursor = block ? block->getTerminator() : nullptr;
  }
  return nullptr;
}

llvm::Value* knownValue(llvm::LoadInst& load, llvm::ScalarEvolution& evolution) {
  // std::max returns a reference to one of two values that it has just compared.
  if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(load.getPointerOperand())) {
    llvm::LoadInst* first = earlierLoad(load, choice->getTrueValue(), evolution);
    llvm::LoadInst* second = earlierLoad(load, choice->getFalseValue(), evolution);
    return first && second
               ? llvm::IRBuilder<>(&load).CreateSelect(choice->getCondition(), first, second)
               : nullptr;
  }
  return earlierLoad(load, load.getPointerOperand(), evolution);
}

bool mayChange(const llvm::LoadInst& load, const llvm::Loop& loop, llvm::AAResults& aliases) {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return aliases.canBasicBlockModify(*block, llvm::MemoryLocation::get(&load));
  });
}

void tidyExitTest(llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  auto* exit = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator());
  if (!exit || !exit->isConditional())
    return;
  // C++20 spells `it != end` as `!(it == end)`, and Polly wants a bare comparison.
  if (llvm::Value* negated = nullptr; match(exit->getCondition(), m_Not(m_Value(negated)))) {
    exit->setCondition(negated);
    exit->swapSuccessors();
  }
}

/// Whether the number is multiplied on its way into an address.
bool scalesSubscript(const llvm::Value& number, bool isMultiplied = false, int depth = 6) {
  return depth > 0 && llvm::any_of(number.users(), [&](const llvm::User* user) {
           if (llvm::isa<llvm::GetElementPtrInst>(user))
             return isMultiplied;
           return llvm::isa<llvm::BinaryOperator, llvm::CastInst>(user) &&
                  scalesSubscript(*user, isMultiplied || llvm::isa<llvm::MulOperator>(user),
                                  depth - 1);
         });
}

/// The loop's own test reads a member of the same struct, so that is there.
bool isInTestedStruct(const llvm::LoadInst& member, const llvm::Loop& loop) {
  const auto structOf = [](const llvm::Instruction& load) -> const llvm::Value* {
    const auto* place =
        llvm::dyn_cast_if_present<llvm::GEPOperator>(llvm::getLoadStorePointerOperand(&load));
    const llvm::Value* plain = llvm::getLoadStorePointerOperand(&load);
    return place && place->getSourceElementType()->isStructTy() && place->hasAllConstantIndices()
               ? place->getPointerOperand()
               : plain;
  };
  return llvm::any_of(*loop.getHeader(), [&](const llvm::Instruction& test) {
    return structOf(test) == structOf(member);
  });
}

/// In `cells[y * width + x]`, Polly sees rows only once the counters are widened, and they are not
/// while an `int` member `width` is loaded anew in each iteration.
void hoistRowLengths(llvm::Loop& loop, llvm::AAResults& aliases) {
  using Place = std::tuple<llvm::Value*, std::int64_t, llvm::Type*>;
  llvm::MapVector<Place, std::vector<llvm::LoadInst*>> loads;
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& instruction : *block) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (!load || !load->isSimple() || !load->getType()->isIntegerTy(32))
        continue;
      std::int64_t offset = 0;
      llvm::Value* object = llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(),
                                                                   offset, load->getDataLayout());
      loads[{object, offset, load->getType()}].push_back(load);
    }
  for (const auto& [place, all] : loads) {
    llvm::LoadInst* first = all.front();
    bool changed = false;
    if (!(llvm::isSafeToSpeculativelyExecute(first) || isInTestedStruct(*first, loop)) ||
        llvm::none_of(all, [](auto* load) { return scalesSubscript(*load); }) ||
        mayChange(*first, loop, aliases) ||
        !loop.makeLoopInvariant(first->getPointerOperand(), changed))
      continue;
    first->moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
    for (llvm::LoadInst* load : llvm::drop_begin(all)) {
      load->replaceAllUsesWith(first);
      load->eraseFromParent();
    }
  }
}

void hoistFrom(llvm::Loop& loop, llvm::AAResults& aliases) {
  bool changed = false;
  std::vector<llvm::LoadInst*> pointers;
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& instruction : *block)
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
          load && load->getType()->isPointerTy() && llvm::isSafeToSpeculativelyExecute(load))
        pointers.push_back(load);
  for (llvm::LoadInst* load : pointers)
    if (loop.makeLoopInvariant(load->getPointerOperand(), changed) &&
        !mayChange(*load, loop, aliases))
      load->moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());

  if (!loop.isInnermost())
    hoistRowLengths(loop, aliases);
  tidyExitTest(loop);
}

} // namespace

void joinSubscripts(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  llvm::SmallVector<llvm::WeakTrackingVH> replaced;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* cell = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
    auto* row = cell ? llvm::dyn_cast<llvm::GEPOperator>(cell->getPointerOperand()) : nullptr;
    if (!row || cell->getNumIndices() < 2 || !match(cell->getOperand(1), m_Zero()) ||
        row->getResultElementType() != cell->getSourceElementType())
      continue;
    llvm::SmallVector<llvm::Value*> indices(row->indices());
    indices.append(cell->idx_begin() + 1, cell->idx_end());
    auto* joined = llvm::GetElementPtrInst::Create(
        row->getSourceElementType(), row->getPointerOperand(), indices,
        row->getNoWrapFlags() & cell->getNoWrapFlags(), "", cell->getIterator());
    joined->takeName(cell);
    joined->setDebugLoc(cell->getDebugLoc());
    cell->replaceAllUsesWith(joined);
    replaced.emplace_back(cell);
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

bool mergeRepeatedLoads(llvm::Function& function, Pipeline& pipeline) {
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    llvm::Value* known = load && load->isSimple() ? knownValue(*load, evolution) : nullptr;
    if (!known)
      continue;
    load->replaceAllUsesWith(known);
    load->eraseFromParent();
    changed = true;
  }
  pipeline.forget(function);
  return changed;
}

void hoistPointersAndBounds(llvm::Function& function, Pipeline& pipeline) {
  llvm::AAResults& aliases = pipeline.get<llvm::AAManager>(function);
  for (llvm::Loop* loop : pipeline.get<llvm::LoopAnalysis>(function).getLoopsInPreorder())
    if (loop->getLoopPreheader())
      hoistFrom(*loop, aliases);
  pipeline.forget(function);
  settleContainers(function, pipeline);
}

} // namespace passwalk::polyhedral
