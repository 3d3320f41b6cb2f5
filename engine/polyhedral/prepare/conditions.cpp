#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace passwalk::polyhedral {
namespace {

bool dependsOnMemory(llvm::Value* condition) {
  llvm::SetVector<llvm::Value*> sources;
  sources.insert(condition);
  for (std::size_t next = 0; next < sources.size(); ++next) {
    auto* source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    if (source && source->mayReadFromMemory())
      return true;
    if (source && !llvm::isa<llvm::PHINode>(source))
      sources.insert(source->op_begin(), source->op_end());
  }
  return false;
}

/// Reads both sides before the branch. Polly would count the reads of both anyway.
bool readBothSides(llvm::BasicBlock& join, llvm::BranchInst& branch) {
  const auto onlyReads = [](const llvm::Instruction& instruction) {
    return !instruction.mayHaveSideEffects() && !instruction.isIntDivRem() &&
           !llvm::isa<llvm::PHINode>(instruction);
  };
  bool changed = false;
  for (llvm::BasicBlock* side : llvm::predecessors(&join)) {
    if (side == branch.getParent() || side->size() == 1 || !llvm::all_of(*side, onlyReads))
      continue;
    branch.getParent()->splice(branch.getIterator(), side, side->begin(), std::prev(side->end()));
    changed = true;
  }
  return changed;
}

/// Moves the assignment into both sides, which then each have an exact domain.
bool assignOnBothSides(llvm::BasicBlock& join) {
  const auto store = llvm::find_if(join, std::mem_fn(&llvm::Instruction::mayWriteToMemory));
  if (store == join.end() || !llvm::isa<llvm::StoreInst>(*store))
    return false;
  const auto assignment = llvm::make_range(join.begin(), std::next(store));
  for (llvm::Instruction& instruction : assignment)
    for (llvm::User* user : instruction.users())
      if (auto* later = llvm::cast<llvm::Instruction>(user);
          later->getParent() != &join || store->comesBefore(later))
        return false;
  llvm::DomTreeUpdater noTrees(llvm::DomTreeUpdater::UpdateStrategy::Lazy);
  for (llvm::BasicBlock* side : llvm::to_vector(llvm::predecessors(&join))) {
    llvm::ValueToValueMapTy copies;
    llvm::DuplicateInstructionsInSplitBetween(&join, side, store->getNextNode(), copies, noTrees);
  }
  store->eraseFromParent();
  return true;
}

} // namespace

bool dissolveTernaries(llvm::Function& function, Pipeline& pipeline) {
  bool changed = false;
  for (llvm::BasicBlock& join : function) {
    const auto* value = llvm::dyn_cast<llvm::PHINode>(join.begin());
    llvm::BasicBlock* whenTrue = nullptr;
    llvm::BasicBlock* whenFalse = nullptr;
    llvm::BranchInst* branch = value && !value->getType()->isIntegerTy(1)
                                   ? llvm::GetIfCondition(&join, whenTrue, whenFalse)
                                   : nullptr;
    if (branch && branch->getParent() != &join)
      changed |= dependsOnMemory(branch->getCondition()) ? readBothSides(join, *branch)
                                                         : assignOnBothSides(join);
  }
  pipeline.forget(function);
  return changed;
}

void freezeTestsOfVariables(llvm::Function& function, Pipeline& pipeline) {
  using namespace llvm::PatternMatch;
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  for (llvm::BasicBlock& block : function) {
    const llvm::Loop* loop = loops.getLoopFor(&block);
    llvm::Instruction& branch = *block.getTerminator();
    llvm::Value* variable = nullptr;
    llvm::BasicBlock* side = nullptr;
    if (!loop || loop->isLoopExiting(&block) ||
        !match(&branch, m_Br(m_c_ICmp(m_Load(m_Value(variable)), m_Constant()), side, side)) ||
        !llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(variable))
      continue;
    if (llvm::any_of(variable->users(), [&](const llvm::User* user) {
          return llvm::isa<llvm::StoreInst>(user) &&
                 loop->getOutermostLoop()->contains(llvm::cast<llvm::Instruction>(user));
        }))
      branch.setOperand(0, llvm::IRBuilder<>(&branch).CreateFreeze(branch.getOperand(0)));
  }
}

void nameExtremes(llvm::Function& function, Pipeline& pipeline) {
  // `std::min` takes a `constexpr` size by reference.
  for (llvm::Instruction& each : llvm::instructions(function))
    if (llvm::Constant* number =
            llvm::isa<llvm::LoadInst>(each) && each.getType()->isIntegerTy()
                ? llvm::ConstantFoldInstruction(&each, function.getDataLayout())
                : nullptr)
      each.replaceAllUsesWith(number);
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  const auto areEqual = [&](llvm::Value* one, llvm::Value* other) {
    return evolution.getSCEV(one) == evolution.getSCEV(other);
  };
  for (llvm::Instruction& choice : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* test = llvm::isa<llvm::SelectInst>(choice)
                     ? llvm::dyn_cast<llvm::ICmpInst>(choice.getOperand(0))
                     : nullptr;
    if (!test || !test->isSigned() || !choice.getType()->isIntegerTy() ||
        test->getOperand(0)->getType() != choice.getType() || dependsOnMemory(test))
      continue;
    llvm::Value* left = test->getOperand(0);
    llvm::Value* right = test->getOperand(1);
    const bool picksLeft =
        areEqual(left, choice.getOperand(1)) && areEqual(right, choice.getOperand(2));
    if (!picksLeft &&
        !(areEqual(right, choice.getOperand(1)) && areEqual(left, choice.getOperand(2))))
      continue;
    const bool isLess =
        llvm::ICmpInst::isLT(test->getPredicate()) || llvm::ICmpInst::isLE(test->getPredicate());
    choice.replaceAllUsesWith(llvm::IRBuilder<>(&choice).CreateBinaryIntrinsic(
        isLess == picksLeft ? llvm::Intrinsic::smin : llvm::Intrinsic::smax, left, right));
    llvm::RecursivelyDeleteTriviallyDeadInstructions(&choice);
  }
  pipeline.forget(function);
}

void spellOutLogic(llvm::Function& function) {
  using namespace llvm::PatternMatch;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (!llvm::isa<llvm::SelectInst>(instruction) ||
        !match(&instruction, m_LogicalOp(m_Value(left), m_Value(right))))
      continue;
    const auto operation =
        match(&instruction, m_LogicalAnd()) ? llvm::Instruction::And : llvm::Instruction::Or;
    llvm::ReplaceInstWithInst(&instruction, llvm::BinaryOperator::Create(operation, left, right));
  }
}

} // namespace passwalk::polyhedral
