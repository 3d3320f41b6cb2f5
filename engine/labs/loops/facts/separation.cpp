// Proves from two subscripts that different iterations touch different cells.

#include "engine/labs/loops/facts/cell_uses.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include <numeric>

namespace passwalk::loops {
namespace {

/// A product of values that the loop leaves alone, and perhaps of the trips that one loop has made.
struct Product {
  const llvm::Loop* trips = nullptr;
  std::multiset<const void*> sizes;

  auto operator<=>(const Product&) const = default;
};
using Polynomial = std::map<Product, std::int64_t>;

/// Sums and products of a few such numbers still fit in 64 bits.
constexpr std::int64_t largestFactor = 1 << 28;

std::int64_t factorOf(const Polynomial& sum, const Product& product) {
  return sum.contains(product) ? sum.at(product) : 0;
}

/// Adds `left × right`, unless that multiplies two counters.
bool addProduct(Polynomial& sum, const Polynomial& left, const Polynomial& right) {
  for (const auto& [first, one] : left)
    for (const auto& [second, other] : right) {
      Product both{first.trips ? first.trips : second.trips, first.sizes};
      both.sizes.insert(second.sizes.begin(), second.sizes.end());
      sum[both] += one * other;
      if ((first.trips && second.trips) || std::abs(sum[both]) > largestFactor)
        return false;
    }
  std::erase_if(sum, [](const auto& term) { return term.second == 0; });
  return true;
}

/// Nothing for what depends on data, or is no polynomial. Subscripts are taken not to overflow.
std::optional<Polynomial> polynomialOf(const llvm::SCEV* value, const CellUses& uses) {
  const Polynomial unit{{{}, 1}};
  if (const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(value))
    return constant->getAPInt().isSignedIntN(28)
               ? std::optional(Polynomial{{{}, constant->getAPInt().getSExtValue()}})
               : std::nullopt;
  if (const auto* cast = llvm::dyn_cast<llvm::SCEVIntegralCastExpr>(value);
      cast && cast->getType()->getIntegerBitWidth() >= 32 &&
      cast->getOperand()->getType()->getIntegerBitWidth() >= 32)
    return polynomialOf(cast->getOperand(), uses);
  if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(value);
      unknown && uses.steady.contains(unknown->getValue()))
    return Polynomial{{{nullptr, {uses.steady.at(unknown->getValue())}}, 1}};
  const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
  if (!llvm::isa<llvm::SCEVAddExpr, llvm::SCEVMulExpr>(value) && !(walk && walk->isAffine()))
    return uses.evolution.isLoopInvariant(value, uses.shared.front())
               ? std::optional(Polynomial{{{nullptr, {value}}, 1}})
               : std::nullopt;

  const bool multiplies = llvm::isa<llvm::SCEVMulExpr>(value);
  Polynomial result = multiplies ? unit : Polynomial{};
  for (const auto [index, operand] : llvm::enumerate(value->operands())) {
    Polynomial factor = multiplies ? std::exchange(result, {}) : unit;
    if (walk && index == 1)
      factor = uses.shared.front()->contains(walk->getLoop())
                   ? Polynomial{{{walk->getLoop()}, 1}}
                   : Polynomial{{{nullptr, {walk->getLoop()}}, 1}};
    std::optional<Polynomial> part = polynomialOf(operand, uses);
    // A sieve's step is an outer loop's counter, which is one size and not its start plus its
    // trips.
    if (part && walk && index == 1 && llvm::isa<llvm::SCEVAddRecExpr>(operand) &&
        uses.evolution.isLoopInvariant(operand, uses.shared.front()))
      part = Polynomial{{{nullptr, {operand}}, 1}};
    if (!part || !addProduct(result, *part, factor))
      return std::nullopt;
  }
  return result;
}

/// One subscript of an offset, in elements of `bytes`.
struct Subscript {
  Polynomial value;
  std::int64_t bytes = 0;
  /// Of its array, where the type gives one. Otherwise `value` covers the whole offset.
  std::int64_t length = 0;
};

/// Leaves out the subscripts that the type keeps within an element, or that pick a whole row.
std::optional<Subscript> subscriptAt(const Offset& offset, const ScaledIndex& focus,
                                     const CellUses& uses) {
  Subscript subscript{{}, focus.bytes, focus.length};
  for (const ScaledIndex& each : offset.indices)
    if (each.length == 0 && each.bytes < subscript.bytes)
      subscript = {{}, each.bytes, 0};
  if (subscript.bytes <= 0 || subscript.bytes > largestFactor)
    return std::nullopt;
  std::int64_t reach = offset.size + (subscript.length > 0 ? 0 : offset.constant);
  for (const ScaledIndex& each : offset.indices) {
    if (each.bytes < subscript.bytes) {
      reach += each.bytes * (each.length - 1);
    } else if (subscript.length == 0 || each.bytes < subscript.bytes * subscript.length) {
      const std::optional<Polynomial> part = polynomialOf(uses.evolution.getSCEV(each.index), uses);
      if (!part || each.bytes % subscript.bytes != 0 || each.bytes > largestFactor ||
          !addProduct(subscript.value, *part, {{{}, each.bytes / subscript.bytes}}))
        return std::nullopt;
    }
  }
  return reach <= subscript.bytes ? std::optional(subscript) : std::nullopt;
}

/// Two accesses' subscripts in one dimension.
class SubscriptPair {
public:
  SubscriptPair(Polynomial one, Polynomial other, const CellUses& uses)
      : sides_{std::move(one), std::move(other)}, evolution_(uses.evolution) {
    addProduct(gap_, sides_[0], {{{}, 1}});
    addProduct(gap_, sides_[1], {{{}, -1}});
  }

  /// One starts beyond the other, and they only move apart: `i` from `k + 1` on, against `k`.
  bool neverMeet() const {
    const std::int64_t lead = factorOf(gap_, {});
    // The GCD test, which keeps `now` from `1 - now`.
    std::int64_t divisor = 0;
    for (const auto& [product, factor] :
         llvm::concat<const Polynomial::value_type>(sides_[0], sides_[1]))
      if (product != Product{})
        divisor = std::gcd(divisor, product.trips ? factor : factorOf(gap_, product));
    if (divisor > 0 && lead % divisor != 0)
      return true;
    for (const int side : {0, 1})
      for (const auto& [product, factor] : sides_[side])
        if (product.trips ? !product.sizes.empty() || (factor > 0) != ((lead > 0) == (side == 0))
                          : !product.sizes.empty() && gap_.contains(product))
          return false;
    return lead != 0;
  }

  /// They are equal only in the same trip of the loop.
  bool pin(const llvm::Loop& loop) const {
    const auto isOwn = [&](const auto& term) { return term.first.trips == &loop; };
    if (llvm::count_if(sides_[0], isOwn) != 1 || llvm::any_of(gap_, isOwn))
      return false;
    const auto& [own, step] = *llvm::find_if(sides_[0], isOwn);
    return own.sizes.empty() ? pinByRange(own, std::abs(step)) : pinByRow(own);
  }

private:
  /// `i * n + j`: the multiples of `n` are the row, and the rest stays within it.
  bool pinByRow(const Product& own) const {
    for (const Polynomial& side : sides_)
      for (const auto& [product, factor] : side)
        if (product != own && std::ranges::includes(product.sizes, own.sizes) &&
            (product.trips ? product.sizes == own.sizes
                           : gap_.contains(product) && !isPartOfStep(product, own)))
          return false;
    return true;
  }

  /// `i + d` and `i + 2 * d`, where `i` steps by `2 * d`.
  bool isPartOfStep(const Product& product, const Product& own) const {
    return gap_.size() == 1 && product.sizes == own.sizes &&
           std::abs(gap_.at(product)) < std::abs(sides_[0].at(own));
  }

  bool isRowLength(const Product& product) const {
    return llvm::any_of(llvm::concat<const Polynomial::value_type>(sides_[0], sides_[1]),
                        [&](const Polynomial::value_type& term) {
                          return term.first.trips && !term.first.sizes.empty() &&
                                 std::ranges::includes(product.sizes, term.first.sizes);
                        });
  }

  /// `i * 64 + j`: all else adds up to less than a step, or moves by more than all the steps.
  bool pinByRange(const Product& own, std::int64_t step) const {
    std::array<std::int64_t, 2> range{factorOf(gap_, {}), factorOf(gap_, {})};
    std::int64_t period = 0;
    for (const int side : {0, 1})
      for (const auto& [product, factor] : sides_[side]) {
        if (product == own || product == Product{} || isRowLength(product) ||
            (!product.trips && !gap_.contains(product)))
          continue;
        const std::optional<std::int64_t> last = product.trips ? lastTrip(*product.trips) : 0;
        if (!product.trips || (std::abs(factor) <= step && !last))
          return false;
        if (std::abs(factor) > step)
          period = std::gcd(period, factor);
        else
          range[(factor > 0) == (side == 0)] += (side == 0 ? factor : -factor) * *last;
      }
    const std::int64_t spread = std::max(-range[0], range[1]);
    const std::optional<std::int64_t> last = lastTrip(*own.trips);
    return spread < step && (period == 0 || (last && step * *last + spread < period));
  }

  /// Counted from 0. These loops test at the top, and the last test runs no body.
  std::optional<std::int64_t> lastTrip(const llvm::Loop& loop) const {
    const llvm::BasicBlock* top = loop.getHeader();
    const auto* most = llvm::dyn_cast<llvm::SCEVConstant>(
        loop.isLoopExiting(top)
            ? evolution_.getExitCount(&loop, top, llvm::ScalarEvolution::ConstantMaximum)
            : evolution_.getConstantMaxBackedgeTakenCount(&loop));
    if (!most || !most->getAPInt().isIntN(28))
      return std::nullopt;
    const bool onlyTests =
        loop.isLoopExiting(top) &&
        llvm::none_of(*top, std::mem_fn(&llvm::Instruction::mayReadOrWriteMemory));
    return most->getAPInt().getSExtValue() - std::int64_t{onlyTests};
  }

  std::array<Polynomial, 2> sides_;
  Polynomial gap_;
  llvm::ScalarEvolution& evolution_;
};

std::vector<SubscriptPair> pairsOf(const Offset& one, const Offset& other, const CellUses& uses) {
  std::vector<SubscriptPair> pairs;
  for (const ScaledIndex& focus : llvm::concat<const ScaledIndex>(one.indices, other.indices)) {
    const std::optional<Subscript> first = subscriptAt(one, focus, uses);
    const std::optional<Subscript> second = subscriptAt(other, focus, uses);
    if (first && second && first->bytes == second->bytes && first->length == second->length &&
        (first->length == 0 || one.constant == other.constant))
      pairs.emplace_back(first->value, second->value, uses);
  }
  return pairs;
}

} // namespace

bool fillsItsRow(const CellUses& uses, const CellUse& block) {
  const Offset& offset = block.path.back();
  if (offset.indices.size() != 1 || offset.constant != 0 ||
      offset.indices.front().bytes > largestFactor)
    return false;
  const auto start = polynomialOf(uses.evolution.getSCEV(offset.indices.front().index), uses);
  const auto length = polynomialOf(uses.evolution.getSCEV(block.length), uses);
  return start && length && llvm::any_of(*start, [&](const auto& term) {
           return term.first.trips && !term.first.sizes.empty() &&
                  *length == Polynomial{{{nullptr, term.first.sizes},
                                         std::abs(term.second) * offset.indices.front().bytes}};
         });
}

bool keepApart(const CellUses& uses, const CellUse& one, const CellUse& other) {
  if (!one.root || !other.root)
    return false;
  if (!one.sharesArrayWith(other))
    return true;
  std::set<const llvm::Loop*> pinned;
  const std::size_t last = one.path.size() - 1;
  for (std::size_t level = 0; level + std::size_t{one.isVague || other.isVague} <= last; ++level) {
    const Offset& first = one.path[level];
    if (areDifferentParts(first, other.path[level]))
      return true;
    // Two elements may well point to one object, as two edges do to one node.
    if (level < last && !first.holdsRow && one.path[last].indices.empty())
      continue;
    for (const SubscriptPair& pair : pairsOf(first, other.path[level], uses)) {
      if (pair.neverMeet())
        return true;
      for (const llvm::Loop* loop : uses.shared)
        if (pair.pin(*loop))
          pinned.insert(loop);
    }
  }
  return pinned.size() == uses.shared.size();
}

} // namespace passwalk::loops
