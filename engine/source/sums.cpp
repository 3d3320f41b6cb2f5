// Offsets and scalar evolutions as sums.

#include "engine/frontend/lines.h"
#include "engine/source/built_ins.h"
#include "engine/source/phrase.h"
#include "engine/source/speller.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::source {
namespace {

using llvm::dyn_cast;
using llvm::isa;

Linear scaled(const Linear& sum, std::int64_t factor) {
  return Linear().add(sum, factor);
}

Linear product(const Linear& first, const Linear& second) {
  if (first.terms.empty() || second.terms.empty())
    return first.terms.empty() ? scaled(second, first.constant) : scaled(first, second.constant);
  // The factor of a lone term stays outside, where it can be divided away.
  Linear::Term term;
  std::vector<std::string> parts;
  for (const Linear* side : {&first, &second}) {
    const bool isLone = side->terms.size() == 1 && side->constant == 0;
    parts.push_back(bracketed(isLone ? side->terms[0].text : side->text()));
    term.factor = scaled({.constant = term.factor}, isLone ? side->terms[0].factor : 1).constant;
  }
  term.text = join(parts, " * ");
  return Linear::of(term);
}

} // namespace

Linear Speller::address(const llvm::Value& pointer) {
  Target start = target(pointer);
  if (start.form == Target::Form::Inside)
    return Linear::of({value(pointer), 1, &pointer, 1});
  const Linear offset = std::exchange(start.offset, {});
  if (llvm::is_contained(llvm::map_range(offset.terms, std::mem_fn(&Linear::Term::text)), unknown))
    return Linear::of({value(pointer), 1, &pointer, std::max<std::int64_t>(start.type.bytes(), 1)});
  return Linear::of({addressText(start), 1, nullptr, std::max<std::int64_t>(start.type.bytes(), 1)})
      .add(offset);
}

std::optional<Linear> Speller::inCounterTerms(const llvm::Value& value) const {
  const std::optional<EarlyStep> early = earlyStepOf(index_, value);
  if (!early)
    return std::nullopt;
  return Linear{{{early->counter->name}}, isa<llvm::PHINode>(value) ? -early->step : 0};
}

Linear Speller::sum(const llvm::Value& value, int depth) {
  if (const auto* number = dyn_cast<llvm::ConstantInt>(&value);
      number && number->getBitWidth() <= 64)
    return {.constant = number->getSExtValue()};
  if (value.getType()->isPointerTy())
    return address(value);
  if (std::optional<Linear> counted = inCounterTerms(value))
    return *counted;
  if (const auto* phi = dyn_cast<llvm::PHINode>(&value); phi && spend())
    if (std::optional<Linear> counted = besideCounter(*phi))
      return *counted;
  const auto* instruction = dyn_cast<llvm::Instruction>(&value);
  if (const std::optional<Cell> held = isa<llvm::PHINode>(value) ? std::nullopt : heldCell(value))
    return Linear::of({held->text});
  if (instruction && depth > 0 && spend() && !builtInText(index_, value))
    if (std::optional<Linear> parts = sumOfParts(*instruction, depth))
      return *parts;
  return Linear::of({this->value(value, std::min(depth, 2)), 1, &value});
}

std::optional<Linear> Speller::sumOfParts(const llvm::Instruction& instruction, int depth) {
  using namespace llvm::PatternMatch;
  const auto part = [&](unsigned index) { return sum(*instruction.getOperand(index), depth - 1); };
  if (isa<llvm::ZExtInst, llvm::SExtInst, llvm::TruncInst, llvm::PtrToIntInst, llvm::FreezeInst>(
          instruction))
    return sum(*instruction.getOperand(0), depth);
  if (match(&instruction, m_And(m_Value(), m_SpecificInt(UINT32_MAX))))
    return part(0);
  // What is left of `(int)v.size()` where LLVM knows it to be positive.
  if (match(&instruction, m_And(m_Value(), m_SpecificInt(INT32_MAX))))
    if (Linear size = part(0).withDifferences(); size.text().ends_with(".size()"))
      return size;
  // This is how LLVM cuts a number to an `int` and widens it again.
  if (match(&instruction, m_AShr(m_Value(), m_SpecificInt(32))))
    return part(0).dividedBy(std::int64_t{1} << 32);
  if (match(&instruction, m_AddLike(m_Value(), m_Value())))
    return part(0).add(part(1));
  if (instruction.getOpcode() == llvm::Instruction::Sub)
    return part(0).add(part(1), -1);
  if (match(&instruction, m_Xor(m_Value(), m_AllOnes())))
    return Linear{.constant = -1}.add(part(0), -1);
  if (instruction.getOpcode() == llvm::Instruction::Mul)
    return product(part(0), part(1));
  std::uint64_t amount = 0;
  if (match(&instruction, m_Shl(m_Value(), m_ConstantInt(amount))) && amount < 32)
    return scaled(part(0), std::int64_t{1} << amount);
  if (match(&instruction, m_Exact(m_Shr(m_Value(), m_ConstantInt(amount)))) && amount < 63)
    return part(0).dividedBy(std::int64_t{1} << amount);
  if (match(&instruction, m_Exact(m_IDiv(m_Value(), m_ConstantInt(amount)))))
    return part(0).dividedBy(static_cast<std::int64_t>(amount));
  return std::nullopt;
}

/// A minimum or maximum. An address that all its operands share is taken out, so that it can
/// cancel.
Linear Speller::extreme(const llvm::SCEV& evolution) {
  std::vector<Linear> operands;
  for (const llvm::SCEV* operand : evolution.operands())
    operands.push_back(sum(*operand));
  Linear shared;
  for (const Linear::Term& term : operands.front().terms)
    if (term.pointeeBytes > 0)
      shared.add(Linear::of(term));
  const std::int64_t unit = shared.terms.size() == 1 ? shared.terms[0].pointeeBytes : 1;
  std::vector<std::string> texts;
  for (Linear& operand : operands) {
    const std::optional<Linear> elements = operand.add(shared, -1).dividedBy(unit);
    isInBytes_ = isInBytes_ || !elements || elements->hasAddress();
    texts.push_back(elements.value_or(operand).text());
  }
  const bool isMaximum = isa<llvm::SCEVSMaxExpr, llvm::SCEVUMaxExpr>(evolution);
  return shared.add(
      Linear::of({say("{}({})", isMaximum ? "max" : "min", join(texts, ", ")), unit, &evolution}));
}

Linear Speller::sum(const llvm::SCEV& evolution) {
  if (const auto* constant = dyn_cast<llvm::SCEVConstant>(&evolution))
    return sum(*constant->getValue());
  if (const auto* leaf = dyn_cast<llvm::SCEVUnknown>(&evolution))
    return sum(*leaf->getValue());
  if (isa<llvm::SCEVCastExpr>(evolution))
    return sum(*evolution.operands().front());
  if (isa<llvm::SCEVMinMaxExpr, llvm::SCEVSequentialMinMaxExpr>(evolution))
    return extreme(evolution);
  if (const auto* walk = dyn_cast<llvm::SCEVAddRecExpr>(&evolution))
    return recurrence(*walk);
  if (const auto* quotient = dyn_cast<llvm::SCEVUDivExpr>(&evolution)) {
    const Linear dividend = sum(*quotient->getLHS());
    const Linear divisor = sum(*quotient->getRHS());
    if (const auto exact =
            divisor.terms.empty() ? dividend.dividedBy(divisor.constant) : std::nullopt)
      return *exact;
    isInBytes_ =
        isInBytes_ || llvm::SCEVExprContains(quotient, llvm::IsaPred<llvm::SCEVPtrToIntExpr>);
    return Linear::of(
        {say("{} / {}", bracketed(dividend.text()), bracketed(divisor.text())), 1, &evolution});
  }
  if (isa<llvm::SCEVVScale>(evolution))
    return Linear::of({"vscale"});
  const bool isProduct = isa<llvm::SCEVMulExpr>(evolution);
  Linear result{.constant = isProduct};
  for (const llvm::SCEV* operand : evolution.operands())
    result = isProduct ? product(result, sum(*operand)) : sum(*operand).add(result);
  return result;
}

/// In terms of a counter of its loop that moves in steps of one.
Linear Speller::recurrence(const llvm::SCEVAddRecExpr& walk) {
  using namespace llvm::PatternMatch;
  const llvm::Loop& loop = *walk.getLoop();
  const llvm::BasicBlock* entry = loop.getLoopPredecessor();
  const llvm::BasicBlock* latch = loop.getLoopLatch();
  for (const llvm::PHINode& phi : loop.getHeader()->phis()) {
    const llvm::APInt* step = nullptr;
    if (!walk.isAffine() || !entry || !latch || variable(phi).empty() ||
        !match(phi.getIncomingValueForBlock(latch), m_Add(m_Specific(&phi), m_APInt(step))) ||
        !step->abs().isOne())
      continue;
    const Linear trips = sum(phi).add(sum(*phi.getIncomingValueForBlock(entry)), -1);
    return sum(*walk.getStart())
        .add(product(trips, sum(*walk.getOperand(1))), step->getSExtValue());
  }
  return Linear::of(
      {phrase(say("a value of the loop at line {}", userLine(loop.getStartLoc().get()))), 1,
       &walk});
}

std::string Speller::value(const llvm::SCEV& evolution) {
  if (const auto* leaf = dyn_cast<llvm::SCEVUnknown>(&evolution))
    return value(*leaf->getValue());
  if (evolution.getType()->isPointerTy())
    return pointerSum(evolution);
  if (index_.hasSource() && llvm::SCEVExprContains(&evolution, [](const llvm::SCEV* part) {
        const auto* leaf = dyn_cast<llvm::SCEVUnknown>(part);
        return leaf && isThreadsBound(*leaf->getValue());
      }))
    return phrase("a number worked out from the thread's share");
  const Linear total = sum(evolution).withDifferences();
  std::string text = total.text();
  const bool isTangled =
      llvm::StringRef(text).count("min(") + llvm::StringRef(text).count("max(") > 2 ||
      (!isPhrase(text) && text.find("‹a value of the loop") != std::string::npos);
  if (!index_.hasSource() ||
      (!isInBytes_ && !isTangled && !total.hasAddress() && wholeIn(text).empty()))
    return text;
  const std::vector<std::string> names = ingredients(evolution);
  return phrase("a number worked out from " + (names.empty() ? "addresses" : listed(names, 3)));
}

std::string Speller::pointerSum(const llvm::SCEV& evolution) {
  const llvm::Value* base = nullptr;
  llvm::SCEVExprContains(&evolution, [&](const llvm::SCEV* part) {
    if (const auto* leaf = dyn_cast<llvm::SCEVUnknown>(part);
        leaf && leaf->getType()->isPointerTy())
      base = leaf->getValue();
    return base != nullptr;
  });
  if (!base)
    return phrase("an address");
  Target found = target(*base);
  found.offset.add(sum(evolution)).add(address(*base), -1);
  return addressText(found);
}

/// What a count depends on. Where an array starts does not matter, if anything else does.
std::vector<std::string> Speller::ingredients(const llvm::SCEV& evolution) {
  std::vector<std::string> numbers;
  std::vector<std::string> starts;
  llvm::SCEVExprContains(&evolution, [&](const llvm::SCEV* part) {
    if (const auto* leaf = dyn_cast<llvm::SCEVUnknown>(part))
      for (const Linear::Term& term : sum(*leaf->getValue()).terms) {
        const std::string name = wholeIn(term.text).empty() ? term.text : wholeIn(term.text);
        auto& names = term.pointeeBytes > 0 && name == term.text ? starts : numbers;
        if (!hasPhrase(name) && name != unknown && !llvm::is_contained(names, name))
          names.push_back(name);
      }
    return false;
  });
  return numbers.empty() ? starts : numbers;
}

} // namespace passwalk::source
