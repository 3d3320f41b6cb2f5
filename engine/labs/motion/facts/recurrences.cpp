#include "engine/frontend/lines.h"
#include "engine/labs/motion/facts/finders.h"
#include "engine/passes/loop_memory.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::motion {
namespace {

constexpr unsigned mostIterations = 4;
constexpr std::size_t mostRecurrences = 40;

void addTerms(Recurrence& found, const llvm::SCEVAddRecExpr& walk, Loaded& loaded) {
  llvm::ScalarEvolution& evolution = loaded.get<llvm::ScalarEvolutionAnalysis>();
  const source::Names& names = loaded.describer.names;
  llvm::SmallVector<const llvm::SCEV*> terms(walk.operands());
  if (walk.getType()->isPointerTy()) {
    found.base = names.value(*terms[0]);
    terms[0] = evolution.getZero(terms[1]->getType());
  }
  const unsigned trips = evolution.getSmallConstantMaxTripCount(walk.getLoop());
  for (unsigned iteration = 0;
       iteration < std::min(trips > 0 ? trips : mostIterations, mostIterations); ++iteration) {
    std::vector<std::string>& texts = found.values.emplace_back();
    for (std::size_t term = 0; term < terms.size(); ++term)
      texts.push_back(names.value(*llvm::SCEVAddRecExpr::evaluateAtIteration(
          llvm::ArrayRef(terms).drop_front(term),
          evolution.getConstant(terms[term]->getType(), iteration), evolution)));
  }
  found.terms = found.values.front();
}

/// A variable that the loop carries, or arithmetic or an address that is a recurrence.
void addUpdate(Recurrence& found, llvm::Instruction& next, const Describer& describer) {
  found.work.line = userLine(next);
  // After `if (c) x *= 3; x++`, the `x` of the last step is not the one that the trip began with.
  const auto isChoice = [&](const llvm::Value* value) {
    const auto* merge = llvm::dyn_cast<llvm::PHINode>(value);
    return (llvm::isa<llvm::SelectInst>(value) ||
            (merge && !llvm::is_contained(merge->incoming_values(), &next))) &&
           describer.names.variable(*value) == found.work.text;
  };
  const auto restsOnChoice = [&](const llvm::Value* value) {
    const auto* step = llvm::dyn_cast<llvm::BinaryOperator>(value);
    return isChoice(value) || (step && llvm::any_of(step->operand_values(), isChoice));
  };
  found.update =
      llvm::isa<llvm::PHINode>(next) || llvm::any_of(next.operand_values(), restsOnChoice)
          ? ""
          : describer.work(next).text;
  if (const auto* narrow = llvm::isa<llvm::SExtInst, llvm::ZExtInst>(next)
                               ? llvm::dyn_cast<llvm::TruncInst>(next.getOperand(0))
                               : nullptr)
    found.narrowBits = static_cast<int>(narrow->getType()->getScalarSizeInBits());
  // A cell that is read again for the next iteration has no formula.
  if (found.update == found.work.text)
    found.update.clear();
}

/// As the test of a rotated loop does, which the first iteration makes with the second's counter.
bool usesNextValue(const llvm::Instruction& instruction, const llvm::Loop& loop) {
  return llvm::any_of(loop.getHeader()->phis(), [&](const llvm::PHINode& phi) {
    return loop.getLoopLatch() &&
           llvm::is_contained(instruction.operand_values(),
                              phi.getIncomingValueForBlock(loop.getLoopLatch()));
  });
}

bool isPartOfLoop(const llvm::Loop& loop, const Describer& describer) {
  if (!loop.getParentLoop() || describer.usesIrNames())
    return false;
  const source::Loop outer = describer.names.loop(*loop.getParentLoop());
  const source::Loop inner = describer.names.loop(loop);
  return outer.line == inner.line && outer.header == inner.header;
}

std::optional<Recurrence> recurrenceOf(Loaded& loaded, const llvm::Loop& loop,
                                       llvm::Instruction& instruction) {
  llvm::ScalarEvolution& evolution = loaded.get<llvm::ScalarEvolutionAnalysis>();
  const Describer& describer = loaded.describer;
  auto* phi = instruction.getParent() == loop.getHeader()
                  ? llvm::dyn_cast<llvm::PHINode>(&instruction)
                  : nullptr;
  llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
  llvm::Value* value = pointer ? pointer : &instruction;
  // The next value of a variable says nothing new.
  const bool isUpdate = !pointer && llvm::any_of(value->users(), llvm::IsaPred<llvm::PHINode>);
  if (!phi && !pointer && (!instruction.isBinaryOp() || isUpdate))
    return std::nullopt;
  const auto* walk = evolution.isSCEVable(value->getType())
                         ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(value))
                         : nullptr;
  if (walk && walk->getLoop() != &loop)
    walk = nullptr;
  // A pass has moved a load to the end of the iteration before. That makes it no variable.
  const auto isReload = [&](const llvm::Value* each) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(each);
    return load && isSteady(*load->getPointerOperand(), loop) &&
           llvm::none_of(load->getPointerOperand()->users(), llvm::IsaPred<llvm::StoreInst>) &&
           describer.value(*load) == describer.value(*phi);
  };
  if (!walk &&
      (!phi || (!describer.usesIrNames() && llvm::all_of(phi->incoming_values(), isReload))))
    return std::nullopt;
  Recurrence found{.work = describer.work(instruction), .isVariable = phi != nullptr};
  if (phi || describer.usesIrNames())
    found.work.text = describer.value(*value);
  else if (pointer)
    found.work.text = "&" + found.work.text;
  else if (usesNextValue(instruction, loop))
    found.work.text = describer.names.formula(instruction);
  found.isNextTest = !phi && !pointer && usesNextValue(instruction, loop) &&
                     llvm::is_contained(instruction.users(), loop.getLatchCmpInst());
  if (phi && loop.getLoopLatch())
    if (auto* next =
            llvm::dyn_cast<llvm::Instruction>(phi->getIncomingValueForBlock(loop.getLoopLatch())))
      addUpdate(found, *next, describer);
  found.isOfPart = isPartOfLoop(loop, describer);
  if (walk)
    addTerms(found, *walk, loaded);
  // Of the phis that no variable stands for, only a pointer that walks is of interest.
  const bool isMadeUp = source::hasPhrase(found.work.text) || found.work.text.ends_with("()");
  const bool isReadable = (phi ? !isMadeUp || !found.base.empty() : !found.work.isMinor) &&
                          llvm::none_of(found.terms, source::hasPhrase);
  return isReadable ? std::optional(found) : std::nullopt;
}

} // namespace

std::vector<Recurrence> findRecurrences(Loaded& loaded, const LicmFacts& licm, int nest) {
  const llvm::LoopInfo& loops = loaded.get<llvm::LoopAnalysis>();
  std::vector<Recurrence> all;
  for (const auto [index, loop] : llvm::enumerate(loops.getLoopsInPreorder()))
    for (llvm::BasicBlock* block : loop->blocks())
      for (llvm::Instruction& instruction : *block) {
        if (licm.loops[index].nest != nest || loops.getLoopFor(block) != loop ||
            all.size() == mostRecurrences)
          break;
        std::optional<Recurrence> found = recurrenceOf(loaded, *loop, instruction);
        if (!found)
          continue;
        found->loop = static_cast<int>(index);
        if (llvm::none_of(all, [&](const Recurrence& each) {
              return each.loop == found->loop && each.work.text == found->work.text;
            }))
          all.push_back(*std::move(found));
      }
  return all;
}

} // namespace passwalk::motion
