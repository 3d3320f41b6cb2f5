#include "engine/frontend/lines.h"
#include "engine/labs/vectorize/facts/analysis.h"
#include "engine/passes/pipeline.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>

namespace passwalk::vectorize {
namespace {

using llvm::InductionDescriptor;
using llvm::RecurrenceDescriptor;

std::string recurKindName(llvm::RecurKind kind) {
  static constexpr auto names = std::to_array<const char*>({"None",
                                                            "Add",
                                                            "Sub",
                                                            "AddChainWithSubs",
                                                            "Mul",
                                                            "Or",
                                                            "And",
                                                            "Xor",
                                                            "SMin",
                                                            "SMax",
                                                            "UMin",
                                                            "UMax",
                                                            "FAdd",
                                                            "FMul",
                                                            "FMin",
                                                            "FMax",
                                                            "FMinNum",
                                                            "FMaxNum",
                                                            "FMinimum",
                                                            "FMaximum",
                                                            "FMinimumNum",
                                                            "FMaximumNum",
                                                            "FMulAdd",
                                                            "AnyOf",
                                                            "FindFirstIVSMin",
                                                            "FindFirstIVUMin",
                                                            "FindLastIVSMax",
                                                            "FindLastIVUMax"});
  static_assert(names.size() == static_cast<std::size_t>(llvm::RecurKind::FindLastIVUMax) + 1);
  return names.at(static_cast<std::size_t>(kind));
}

void noteInduction(Phi& facts, const llvm::PHINode& phi, InductionDescriptor& induction,
                   const source::Names& names) {
  facts.category = Phi::Category::Induction;
  facts.step = names.value(*induction.getStep());
  facts.needsExactMath = induction.getExactFPMathInst() != nullptr;
  if (induction.getKind() == InductionDescriptor::IK_FpInduction) {
    facts.kind = "floating-point induction";
    if (induction.getInductionOpcode() == llvm::Instruction::FSub)
      facts.step = "-(" + facts.step + ")";
    return;
  }
  const llvm::ConstantInt* step = induction.getConstIntStepValue();
  if (step && step->isNegative())
    facts.kind = "reverse ";
  if (!induction.getCastInsts().empty() ||
      llvm::any_of(phi.users(), llvm::IsaPred<llvm::TruncInst>))
    facts.kind += "truncated ";
  if (induction.getKind() == InductionDescriptor::IK_PtrInduction) {
    facts.kind += "pointer induction";
    facts.step += " bytes";
  } else {
    facts.kind += "integer induction";
  }
}

/// The tests, and their order, are those of LoopVectorizationLegality.
void classify(Phi& facts, llvm::PHINode& phi, llvm::Loop& loop, Pipeline& pipeline,
              llvm::PredicatedScalarEvolution& evolution, const source::Names& names) {
  llvm::Function& function = *phi.getFunction();
  auto& dominators = pipeline.get<llvm::DominatorTreeAnalysis>(function);
  RecurrenceDescriptor reduction;
  InductionDescriptor induction;
  const auto isInduction = [&](bool assuming) {
    return InductionDescriptor::isInductionPHI(&phi, &loop, evolution, induction, assuming);
  };
  if (RecurrenceDescriptor::isReductionPHI(
          &phi, &loop, reduction, &pipeline.get<llvm::DemandedBitsAnalysis>(function),
          &pipeline.get<llvm::AssumptionAnalysis>(function), &dominators, evolution.getSE())) {
    facts.category = Phi::Category::Reduction;
    facts.recurKind = recurKindName(reduction.getRecurrenceKind());
    facts.kind = facts.recurKind + " reduction";
    facts.needsExactMath = reduction.hasExactFPMath();
    return;
  }
  if (!isInduction(false) &&
      RecurrenceDescriptor::isFixedOrderRecurrence(&phi, &loop, &dominators)) {
    facts.category = Phi::Category::Recurrence;
    facts.kind = "fixed-order recurrence";
  } else if (isInduction(true)) {
    if (induction.getKind() == InductionDescriptor::IK_PtrInduction &&
        !induction.getConstIntStepValue())
      facts.chain.breakage = Breakage::Strided;
    else
      noteInduction(facts, phi, induction, names);
  }
}

/// A variable that an earlier loop has moved on would be said to start at itself.
std::string startText(const llvm::PHINode& phi, const llvm::Use& start,
                      const source::Names& names) {
  std::string text = names.operand(start);
  if (text == names.value(phi) && llvm::isa<llvm::Argument>(start))
    return source::phrase("the value passed in");
  if (text != names.value(phi) || !llvm::isa<llvm::PHINode, llvm::BinaryOperator>(start))
    return text;
  const std::string formula = names.formula(*start);
  return formula != text ? formula : source::phrase("its value before the loop");
}

bool isPlainCount(const llvm::Value& next, const llvm::PHINode& phi, const llvm::Loop& loop) {
  const auto* step = llvm::dyn_cast<llvm::BinaryOperator>(&next);
  return step && llvm::all_of(step->operand_values(), [&](const llvm::Value* operand) {
           return operand == &phi || loop.isLoopInvariant(operand);
         });
}

} // namespace

std::vector<Phi> classifyPhis(llvm::Loop& loop, Pipeline& pipeline, const source::Names& names) {
  std::vector<Phi> phis;
  if (!loop.getLoopPreheader() || !loop.getLoopLatch())
    return phis;
  llvm::PredicatedScalarEvolution evolution(
      pipeline.get<llvm::ScalarEvolutionAnalysis>(*loop.getHeader()->getParent()), loop);
  for (llvm::PHINode& phi : loop.getHeader()->phis()) {
    const llvm::Value& next = *phi.getIncomingValueForBlock(loop.getLoopLatch());
    const auto* update = llvm::dyn_cast<llvm::Instruction>(&next);
    const llvm::Use& start = phi.getOperandUse(phi.getBasicBlockIndex(loop.getLoopPreheader()));
    Phi facts{.name = names.value(phi),
              .start = startText(phi, start, names),
              .startsFromLoad = llvm::isa<llvm::LoadInst>(start),
              .next = names.formula(next),
              .takesData = !isPlainCount(next, phi, loop),
              .line = update ? userLine(*update) : 0,
              .isUnsigned = names.isUnsigned(phi)};
    if (phi.getType()->isIntOrPtrTy() || phi.getType()->isFloatingPointTy())
      classify(facts, phi, loop, pipeline, evolution, names);
    if (facts.category == Phi::Category::None)
      facts.kind = "none";
    const bool isStrided = facts.chain.breakage == Breakage::Strided;
    facts.chain = followChain(phi, loop, facts.category == Phi::Category::None, names);
    if (isStrided) {
      facts.chain.breakage = Breakage::Strided;
      facts.chain.brokenLink = facts.chain.last;
    }
    phis.push_back(std::move(facts));
  }
  return phis;
}

} // namespace passwalk::vectorize
