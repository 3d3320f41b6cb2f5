#include "engine/labs/alias/facts/offsets.h"

#include "engine/trace/words.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::alias {
namespace {

/// Unreachable code may define a value in terms of itself.
constexpr int longestWalk = 32;

/// Whether extending the operands of `operation` gives the same as extending its result.
bool survivesExtension(const llvm::BinaryOperator& operation, const Term& term) {
  if (const auto* either = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&operation))
    return either->isDisjoint();
  if (!llvm::isa<llvm::OverflowingBinaryOperator>(operation))
    return false;
  if (operation.getType()->getScalarSizeInBits() >= term.scale.getBitWidth())
    return true;
  return term.isUnsigned ? operation.hasNoUnsignedWrap() : operation.hasNoSignedWrap();
}

llvm::APInt extended(const llvm::APInt& number, const Term& term) {
  const unsigned width = term.scale.getBitWidth();
  return term.isUnsigned ? number.zextOrTrunc(width) : number.sextOrTrunc(width);
}

/// Moves the outermost operation of the term's value into its scale or into `constant`.
bool peel(Term& term, llvm::APInt& constant) {
  using namespace llvm::PatternMatch;
  if (llvm::isa<llvm::ZExtInst>(term.value) ||
      (llvm::isa<llvm::SExtInst>(term.value) && !term.isUnsigned)) {
    term.isUnsigned = llvm::isa<llvm::ZExtInst>(term.value);
    term.value = llvm::cast<llvm::CastInst>(term.value)->getOperand(0);
    return true;
  }
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(term.value);
  if (!operation || !survivesExtension(*operation, term))
    return false;
  const bool isSwapped =
      operation->isCommutative() && llvm::isa<llvm::ConstantInt>(operation->getOperand(0));
  const llvm::APInt* number = nullptr;
  if (!match(operation->getOperand(isSwapped ? 0 : 1), m_APInt(number)))
    return false;
  if (operation->getOpcode() == llvm::Instruction::Mul)
    term.scale *= extended(*number, term);
  else if (operation->getOpcode() == llvm::Instruction::Shl)
    term.scale <<= *number;
  else if (operation->getOpcode() == llvm::Instruction::Sub)
    constant -= term.scale * extended(*number, term);
  else
    constant += term.scale * extended(*number, term);
  term.value = operation->getOperand(isSwapped ? 1 : 0);
  return true;
}

bool absorb(Address& address, const llvm::GEPOperator& gep, const llvm::DataLayout& layout) {
  const unsigned width = address.offset.constant.getBitWidth();
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indices;
  llvm::APInt constant(width, 0);
  if (layout.getIndexTypeSizeInBits(gep.getType()) != width ||
      !gep.collectOffset(layout, width, indices, constant))
    return false;
  for (const auto& [index, scale] : indices) {
    Term term{.value = index, .scale = scale};
    for (int step = 0; step < longestWalk && peel(term, constant);)
      ++step;
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(term.value))
      constant += term.scale * extended(number->getValue(), term);
    else
      address.offset.add(term);
  }
  address.offset.constant += constant;
  address.inBounds &= gep.isInBounds();
  address.onlyAscends &= gep.hasNoUnsignedWrap() || gep.hasAllZeroIndices();
  return true;
}

} // namespace

void Offset::add(const Term& term) {
  const auto same = llvm::find_if(terms, [&](const Term& other) {
    return other.value == term.value && other.isUnsigned == term.isUnsigned;
  });
  if (same == terms.end())
    terms.push_back(term);
  else
    same->scale += term.scale;
  std::erase_if(terms, [](const Term& each) { return each.scale.isZero(); });
}

std::optional<Bytes> Offset::asConstant() const {
  return terms.empty() ? constant.trySExtValue() : std::nullopt;
}

llvm::APInt Offset::period() const {
  llvm::APInt divisor(constant.getBitWidth(), 0);
  for (const Term& term : terms)
    divisor = llvm::APIntOps::GreatestCommonDivisor(divisor, term.scale.abs());
  return divisor;
}

llvm::ConstantRange Offset::range(const llvm::SimplifyQuery& facts) const {
  const unsigned width = constant.getBitWidth();
  llvm::ConstantRange sum(constant);
  for (const Term& term : terms) {
    const llvm::ConstantRange own =
        llvm::computeConstantRangeIncludingKnownBits(term.value, !term.isUnsigned, facts)
            .intersectWith(llvm::computeConstantRange(term.value, !term.isUnsigned, true, facts.AC,
                                                      facts.CxtI, facts.DT));
    const llvm::ConstantRange wide =
        term.isUnsigned ? own.zextOrTrunc(width) : own.sextOrTrunc(width);
    sum = sum.sadd_sat(wide.smul_sat(term.scale));
  }
  return sum;
}

std::string Offset::text(Speller& speller) const {
  std::string text;
  const auto append = [&](const llvm::APInt& number, const std::string& factor) {
    const std::string digits = llvm::toString(number.abs(), 10, false);
    text += number.isNegative() ? (text.empty() ? "-" : " - ") : (text.empty() ? "" : " + ");
    text += factor.empty() ? digits : digits == "1" ? factor : digits + "·" + factor;
  };
  std::map<std::string, std::string> primes;
  for (const Term& term : terms) {
    const std::string name = speller.variable(*term.value);
    append(
        term.scale,
        (name.find(' ') == std::string::npos && !name.starts_with('-') ? name : "(" + name + ")") +
            primes[name]);
    primes[name] += "′";
  }
  if (terms.empty() || !constant.isZero())
    append(constant, "");
  return text;
}

Address decompose(const llvm::Value& pointer, const llvm::DataLayout& layout) {
  Address address{&pointer, {llvm::APInt(layout.getIndexTypeSizeInBits(pointer.getType()), 0)}};
  for (int step = 0; step < longestWalk; ++step) {
    const auto* gep = llvm::dyn_cast<llvm::GEPOperator>(address.base);
    if (gep && !absorb(address, *gep, layout))
      break;
    const llvm::Value* next = llvm::getUnderlyingObject(address.base, /*MaxLookup=*/1);
    address.isHardToFollow |=
        next != address.base &&
        (step + 1 >= llvm::MaxLookupSearchDepth ||
         layout.getIndexTypeSizeInBits(next->getType()) != address.offset.constant.getBitWidth());
    address.base = next;
  }
  return address;
}

std::optional<Bytes> leastGap(const llvm::Value& one, const llvm::Value& other) {
  if (one.getType() != other.getType() || !one.getType()->isIntegerTy())
    return std::nullopt;
  // At the integers' own width, nothing is extended, so every operation peels.
  const auto linear = [](const llvm::Value& value) {
    const unsigned width = value.getType()->getIntegerBitWidth();
    std::pair sum{Term{.value = &value, .scale = llvm::APInt(width, 1)}, llvm::APInt(width, 0)};
    for (int step = 0; step < longestWalk && peel(sum.first, sum.second);)
      ++step;
    return sum;
  };
  const auto [oneTerm, oneConstant] = linear(one);
  const auto [otherTerm, otherConstant] = linear(other);
  if (oneTerm.value != otherTerm.value || oneTerm.scale != otherTerm.scale)
    return std::nullopt;
  return (oneConstant - otherConstant).abs().trySExtValue();
}

std::optional<Offset> difference(const Address& from, const Address& to) {
  if (from.offset.constant.getBitWidth() != to.offset.constant.getBitWidth())
    return std::nullopt;
  Offset distance = to.offset;
  distance.constant -= from.offset.constant;
  for (const Term& term : from.offset.terms)
    distance.add({term.value, term.isUnsigned, -term.scale});
  return distance;
}

} // namespace passwalk::alias
