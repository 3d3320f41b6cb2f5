#include "engine/polyhedral/prepare/steps.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::polyhedral {
namespace {

/// The `v.size()`, or the `(int)v.size()`, that is made from this difference of pointers.
llvm::Instruction* sizeFrom(llvm::Instruction& difference) {
  llvm::Instruction* size = &difference;
  for (const unsigned step : {llvm::Instruction::SDiv + 0U, llvm::Instruction::Trunc + 0U})
    if (size->hasOneUse() && size->user_back()->getOpcode() == step)
      size = size->user_back();
  return size;
}

/// The type in which the code counts the vector whose end this is. May be null.
llvm::Type* sizeTypeOf(llvm::Function& function, const llvm::SCEV* endsPlace,
                       llvm::ScalarEvolution& evolution) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& each : llvm::instructions(function))
    if (llvm::Value* place = nullptr;
        match(&each, m_Sub(m_PtrToInt(m_Load(m_Value(place))), m_PtrToInt(m_Value()))) &&
        evolution.getSCEV(place) == endsPlace)
      return sizeFrom(each)->getType();
  return nullptr;
}

bool leadsToAccess(const llvm::Value& address) {
  return llvm::any_of(address.users(), [&](const llvm::User* user) {
    return llvm::getLoadStorePointerOperand(user) == &address ||
           (llvm::isa<llvm::GetElementPtrInst>(user) && leadsToAccess(*user));
  });
}

/// `v.back()` starts from the vector's end, and to Polly that would be another array than `v[i]`.
void countFromStarts(llvm::Function& function, Pipeline& pipeline) {
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  std::map<const llvm::SCEV*, llvm::LoadInst*> loads;
  std::vector<llvm::GetElementPtrInst*> fromEnds;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&each); load && load->getType()->isPointerTy())
      loads.emplace(evolution.getSCEV(load->getPointerOperand()), load);
    auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&each);
    const auto* end = step ? llvm::dyn_cast<llvm::LoadInst>(step->getPointerOperand()) : nullptr;
    if (end && end->getPointerOperand()->getName().starts_with("_M_finish") &&
        step->getNumIndices() == 1 && leadsToAccess(*step))
      fromEnds.push_back(step);
  }
  const llvm::DataLayout& layout = function.getDataLayout();
  const auto before = -static_cast<std::int64_t>(layout.getPointerSize());
  for (llvm::GetElementPtrInst* step : fromEnds) {
    auto* end = llvm::cast<llvm::LoadInst>(step->getPointerOperand());
    llvm::Type* number = layout.getIntPtrType(end->getType());
    const auto model = loads.find(evolution.getAddExpr(
        evolution.getSCEV(end->getPointerOperand()), evolution.getConstant(number, before, true)));
    if (model == loads.end())
      continue;
    llvm::Type* counted =
        sizeTypeOf(function, evolution.getSCEV(end->getPointerOperand()), evolution);
    llvm::IRBuilder<> builder(end->getNextNode());
    llvm::Instruction* start = model->second->clone();
    if (llvm::isa<llvm::Instruction>(start->getOperand(0)) &&
        !llvm::isa<llvm::AllocaInst>(start->getOperand(0)))
      start->setOperand(0,
                        builder.CreateInBoundsPtrAdd(end->getPointerOperand(),
                                                     llvm::ConstantInt::getSigned(number, before)));
    builder.Insert(start);
    llvm::Type* element = step->getSourceElementType();
    llvm::Value* size = builder.CreateSub(builder.CreatePtrToInt(end, number),
                                          builder.CreatePtrToInt(start, number));
    if (const std::uint64_t bytes = layout.getTypeAllocSize(element); bytes > 1)
      size = builder.CreateExactSDiv(size, llvm::ConstantInt::get(number, bytes));
    // So that it becomes one size with the code's own `(int)v.size()`.
    if (counted)
      size = builder.CreateSExt(builder.CreateTrunc(size, counted), number);
    step->setOperand(0, builder.CreateInBoundsGEP(element, start, size));
  }
  if (!fromEnds.empty())
    pipeline.forget(function);
}

/// Each `v[i]` reads `v.data()` anew, and to Polly each such pointer would be another array.
void mergePointerLoads(llvm::Function& function, Pipeline& pipeline) {
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  const auto& dominators = pipeline.get<llvm::DominatorTreeAnalysis>(function);
  llvm::MemorySSAWalker& writes =
      *pipeline.get<llvm::MemorySSAAnalysis>(function).getMSSA().getWalker();
  std::map<std::pair<const llvm::SCEV*, const llvm::MemoryAccess*>, llvm::LoadInst*> firsts;
  std::vector<llvm::LoadInst*> repeats;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function))
    for (llvm::Instruction& instruction : *block) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      if (!load || !load->getType()->isPointerTy() || !llvm::isSafeToSpeculativelyExecute(load))
        continue;
      llvm::LoadInst*& first = firsts[{evolution.getSCEV(load->getPointerOperand()),
                                       writes.getClobberingMemoryAccess(load)}];
      if (first && first->getType() == load->getType() && dominators.dominates(first, load))
        repeats.emplace_back(load)->replaceAllUsesWith(first);
      else
        first = load;
    }
  pipeline.forget(function);
  for (llvm::LoadInst* load : repeats)
    load->eraseFromParent();
}

/// Out of as many loops as it does not change in. False if it changes in its own.
bool hoistFully(llvm::Instruction& instruction, const llvm::LoopInfo& loops) {
  const llvm::Loop* own = loops.getLoopFor(instruction.getParent());
  bool changed = false;
  for (const llvm::Loop* loop = own; loop && loop->makeLoopInvariant(&instruction, changed);)
    loop = loop->getParentLoop();
  return !own || !own->contains(&instruction);
}

/// `v.size()` is a difference of pointers, which Polly rejects. Frozen, it is just a number.
void freezeSizes(llvm::Function& function, Pipeline& pipeline) {
  using namespace llvm::PatternMatch;
  const auto& dominators = pipeline.get<llvm::DominatorTreeAnalysis>(function);
  std::vector<llvm::Instruction*> differences;
  for (llvm::Instruction& each : llvm::instructions(function))
    if (match(&each, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value()))))
      differences.push_back(&each);
  const auto pointerOf = [](llvm::Value* number) {
    return llvm::cast<llvm::User>(number)->getOperand(0);
  };
  // Two calls of `v.size()` must be one parameter, or Polly would take them to differ.
  std::map<std::tuple<llvm::Value*, llvm::Value*, llvm::Type*, bool>, llvm::Instruction*> known;
  for (llvm::Instruction* difference : differences) {
    llvm::Instruction* size = sizeFrom(*difference);
    if (!hoistFully(*size, pipeline.get<llvm::LoopAnalysis>(function)))
      continue;
    llvm::Instruction*& frozen =
        known[{pointerOf(difference->getOperand(0)), pointerOf(difference->getOperand(1)),
               size->getType(), size == difference}];
    if (frozen && dominators.dominates(frozen, size)) {
      size->replaceAllUsesWith(frozen);
      continue;
    }
    frozen = new llvm::FreezeInst(size, "size", std::next(size->getIterator()));
    frozen->setDebugLoc(size->getDebugLoc());
    size->replaceAllUsesWith(frozen);
    frozen->setOperand(0, size);
  }
}

} // namespace

void settleContainers(llvm::Function& function, Pipeline& pipeline) {
  countFromStarts(function, pipeline);
  mergePointerLoads(function, pipeline);
  freezeSizes(function, pipeline);
  pipeline.forget(function);
}

} // namespace passwalk::polyhedral
