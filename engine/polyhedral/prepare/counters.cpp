#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace passwalk::polyhedral {
namespace {

constexpr int deepestSum = 6;

/// Null unless it is signed arithmetic, which gives the same number in a wider type.
llvm::BinaryOperator* asSignedArithmetic(llvm::Value* value) {
  auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
  return operation && llvm::isa<llvm::OverflowingBinaryOperator>(operation) &&
                 operation->hasNoSignedWrap()
             ? operation
             : nullptr;
}

bool isProduct(const llvm::Instruction& operation) {
  return operation.getOpcode() == llvm::Instruction::Mul &&
         llvm::none_of(operation.operand_values(), llvm::IsaPred<llvm::Constant>);
}

/// Redoes signed arithmetic in 64 bits. A product of two sizes stays whole, as it is in the bound
/// `i < w * h`, unless one of them is the length of a row.
class Widener {
public:
  Widener(llvm::Function& function, Pipeline& pipeline) {
    auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
    std::vector<llvm::Instruction*> products;
    llvm::SmallPtrSet<const llvm::SCEV*, 8> lengths;
    for (llvm::Instruction& each : llvm::instructions(function))
      if (isProduct(each) && each.getType()->isIntegerTy())
        products.push_back(&each);
    for (llvm::Instruction* product : products)
      for (const int side : {0, 1})
        if (evolution.containsAddRecurrence(evolution.getSCEV(product->getOperand(side))))
          lengths.insert(evolution.getSCEV(product->getOperand(1 - side)));
    for (llvm::Instruction* product : products)
      if (llvm::any_of(product->operands(), [&](llvm::Value* factor) {
            return lengths.contains(evolution.getSCEV(factor));
          }))
        rows_.insert(product);
  }

  bool countsRows(llvm::Value* value, int reach = deepestSum) const {
    const llvm::BinaryOperator* operation = reach > 0 ? asSignedArithmetic(value) : nullptr;
    return operation &&
           (rows_.contains(operation) || countsRows(operation->getOperand(0), reach - 1) ||
            countsRows(operation->getOperand(1), reach - 1));
  }

  llvm::Value* compute(llvm::Value* narrow, llvm::IRBuilder<>& builder,
                       int reach = deepestSum) const {
    llvm::BinaryOperator* operation = reach > 0 ? asSignedArithmetic(narrow) : nullptr;
    if (!operation || (isProduct(*operation) && !countsRows(operation)))
      return builder.CreateSExt(narrow, builder.getInt64Ty());
    llvm::Value* left = compute(operation->getOperand(0), builder, reach - 1);
    llvm::Value* right = compute(operation->getOperand(1), builder, reach - 1);
    return builder.Insert(llvm::BinaryOperator::CreateNSW(operation->getOpcode(), left, right));
  }

private:
  llvm::SmallPtrSet<const llvm::Value*, 8> rows_;
};

/// Clang widens the `int n` of `A[n][n]` as if it had no sign. A length is positive, so it is the
/// same number as the `n` of the bounds, which Polly cannot know.
void signRowLengths(llvm::Function& function) {
  // It names every conversion that the source asks for.
  if (function.getEntryBlock().hasName())
    for (llvm::Instruction& length : llvm::make_early_inc_range(llvm::instructions(function)))
      if (llvm::isa<llvm::ZExtInst>(length) && !length.hasName() &&
          length.getOperand(0)->getType()->isIntegerTy(32) &&
          llvm::any_of(length.getOperand(0)->users(), asSignedArithmetic))
        llvm::ReplaceInstWithInst(&length,
                                  new llvm::SExtInst(length.getOperand(0), length.getType()));
}

bool isNeverNegative(llvm::Value* value, llvm::ScalarEvolution& evolution) {
  const llvm::BinaryOperator* sum = asSignedArithmetic(value);
  return evolution.isKnownNonNegative(evolution.getSCEV(value)) ||
         (sum && sum->getOpcode() == llvm::Instruction::Add &&
          llvm::all_of(sum->operands(), [&](llvm::Value* part) {
            return evolution.isKnownNonNegative(evolution.getSCEV(part));
          }));
}

/// LLVM has a formula for `i % 2` and `i >> 1` only where they are unsigned, and for `2 * i | 1`
/// only where it is marked as a sum.
void showFormulas(llvm::Function& function, Pipeline& pipeline) {
  using namespace llvm::PatternMatch;
  auto& evolution = pipeline.get<llvm::ScalarEvolutionAnalysis>(function);
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Value* number = nullptr;
    if (match(&each, m_Or(m_Value(number), m_ConstantInt())) &&
        llvm::haveNoCommonBitsSet(number, each.getOperand(1), each.getDataLayout()))
      llvm::cast<llvm::PossiblyDisjointInst>(each).setIsDisjoint(true);
    else if (match(&each, m_CombineOr(m_SRem(m_Value(number), m_Power2()),
                                      m_AShr(m_Value(number), m_ConstantInt()))) &&
             evolution.containsAddRecurrence(evolution.getSCEV(number)) &&
             isNeverNegative(number, evolution))
      llvm::ReplaceInstWithInst(&each, llvm::BinaryOperator::Create(each.isShift()
                                                                        ? llvm::Instruction::LShr
                                                                        : llvm::Instruction::URem,
                                                                    number, each.getOperand(1)));
  }
  pipeline.forget(function);
}

/// Works out each counter's start once more, in 64 bits. Returns the calls that keep those alive.
std::vector<llvm::WeakVH> pinWideStarts(llvm::Function& function, Pipeline& pipeline) {
  const Widener widener(function, pipeline);
  std::vector<llvm::WeakVH> pins;
  for (const llvm::Loop* loop : pipeline.get<llvm::LoopAnalysis>(function).getLoopsInPreorder())
    for (const llvm::PHINode& counter : loop->getHeader()->phis())
      if (llvm::BasicBlock* before = loop->getLoopPreheader();
          before && counter.getType()->isIntegerTy(32))
        if (llvm::Value* start = asSignedArithmetic(counter.getIncomingValueForBlock(before))) {
          llvm::IRBuilder<> builder(before->getTerminator());
          pins.emplace_back(builder.CreateIntrinsic(llvm::Intrinsic::fake_use,
                                                    {widener.compute(start, builder)}));
        }
  return pins;
}

/// Lets the widened counter that starts with this number take it from here.
void startFrom(llvm::Value& wide, llvm::BasicBlock& before, llvm::ScalarEvolution& evolution) {
  for (llvm::PHINode& counter : before.getSingleSuccessor()->phis())
    if (auto* start = llvm::dyn_cast<llvm::SExtInst>(counter.getIncomingValueForBlock(&before));
        start && start->getType() == wide.getType() &&
        evolution.getSCEV(start->getOperand(0)) ==
            evolution.getTruncateExpr(evolution.getSCEV(&wide), start->getSrcTy()))
      counter.setIncomingValueForBlock(&before, &wide);
}

} // namespace

void widenProducts(llvm::Function& function, Pipeline& pipeline) {
  const Widener widener(function, pipeline);
  llvm::SmallVector<llvm::WeakTrackingVH> replaced;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* subscript = llvm::dyn_cast<llvm::SExtInst>(&instruction);
        subscript && subscript->getType()->isIntegerTy(64) &&
        llvm::any_of(subscript->users(), llvm::IsaPred<llvm::GetElementPtrInst>) &&
        widener.countsRows(subscript->getOperand(0))) {
      llvm::IRBuilder<> builder(subscript);
      subscript->replaceAllUsesWith(widener.compute(subscript->getOperand(0), builder));
      replaced.emplace_back(subscript);
    }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
  pipeline.forget(function);
}

void widenCounters(llvm::Function& function, Pipeline& pipeline) {
  signRowLengths(function);
  widenProducts(function, pipeline);
  showFormulas(function, pipeline);
  // The pass drops the `nsw` that makes a wide start equal to the narrow one.
  const std::vector<llvm::WeakVH> pins = pinWideStarts(function, pipeline);
  pipeline.run(function, "loop(indvars)");
  for (llvm::Value* kept : pins)
    if (auto* pin = llvm::cast_if_present<llvm::CallInst>(kept)) {
      startFrom(*pin->getArgOperand(0), *pin->getParent(),
                pipeline.get<llvm::ScalarEvolutionAnalysis>(function));
      pin->eraseFromParent();
    }
  pipeline.forget(function);
  if (pins.empty())
    return;
  pipeline.run(function, "dce");
  for (llvm::BasicBlock& block : function)
    llvm::DeleteDeadPHIs(&block);
  pipeline.forget(function);
}

void hoistOuterIncrements(llvm::Function& function, Pipeline& pipeline) {
  using namespace llvm::PatternMatch;
  for (llvm::Loop* loop : pipeline.get<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    if (loop->isInnermost() || !loop->getLoopLatch())
      continue;
    for (llvm::PHINode& counter : loop->getHeader()->phis()) {
      auto* next =
          llvm::dyn_cast<llvm::Instruction>(counter.getIncomingValueForBlock(loop->getLoopLatch()));
      if (next && next->getParent() != loop->getHeader() &&
          (match(next, m_Add(m_Specific(&counter), m_ConstantInt())) ||
           match(next, m_GEP(m_Specific(&counter), m_ConstantInt()))))
        next->moveBefore(loop->getHeader()->getTerminator()->getIterator());
    }
  }
}

} // namespace passwalk::polyhedral
