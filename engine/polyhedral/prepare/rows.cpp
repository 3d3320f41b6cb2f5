// Polly finds the row of `a[row * length + column]` by dividing the subscript by the length. LLVM
// merges what the three parts have in common, as in `n * (r + 1)`, after which that division gives
// a wrong row. So the row's parts become copies that LLVM cannot see through, and an `assume` tells
// Polly what they equal.

#include "engine/polyhedral/prepare/rows.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace passwalk::polyhedral {
namespace {

constexpr int deepestTerm = 8;
constexpr llvm::StringLiteral rowPartName = "row.part";

using Leaves = llvm::SmallSetVector<llvm::Value*, 4>;

void addLeaves(const llvm::SCEV* expression, Leaves& variables) {
  llvm::SCEVExprContains(expression, [&](const llvm::SCEV* part) {
    if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part))
      variables.insert(unknown->getValue());
    return false;
  });
}

const llvm::SCEV* inFirstTrip(const llvm::SCEV* expression) {
  while (const auto* steps = llvm::dyn_cast<llvm::SCEVAddRecExpr>(expression))
    expression = steps->getStart();
  return expression;
}

/// As `-1 - m` does.
bool onlySubtracts(const llvm::SCEV* expression) {
  if (const auto* number = llvm::dyn_cast<llvm::SCEVConstant>(expression))
    return number->getAPInt().isNegative();
  return llvm::isa<llvm::SCEVAddExpr>(expression)
             ? llvm::all_of(expression->operands(), onlySubtracts)
             : expression->isNonConstantNegative();
}

/// What is added up on the way to an address, or to the number of a row.
struct Sum {
  /// The last subscript, or the factor.
  llvm::Use* whole = nullptr;
  /// Each with the constant that it is multiplied by.
  std::vector<std::pair<llvm::Instruction*, std::int64_t>> products;
  const llvm::SCEV* column = nullptr;
};

class RowSeparator {
public:
  RowSeparator(llvm::Function& function, Pipeline& pipeline)
      : function_(function), loops_(pipeline.get<llvm::LoopAnalysis>(function)),
        dominators_(pipeline.get<llvm::DominatorTreeAnalysis>(function)),
        evolution_(pipeline.get<llvm::ScalarEvolutionAnalysis>(function)) {}

  void run() {
    for (const Sum& sum : findSums())
      for (const llvm::Instruction* product : llvm::make_first_range(sum.products))
        for (const int side : {0, 1})
          if (isFixed(of(product, side)) && !isFixed(of(product, 1 - side)))
            lengths_.insert(of(product, side));
    bool isAnyMerged = false;
    llvm::MapVector<llvm::Instruction*, Row> rows;
    llvm::MapVector<std::pair<llvm::Use*, const llvm::SCEV*>, std::int64_t> shifts;
    for (Sum& sum : findSums())
      for (const auto& [product, scale] : sum.products)
        if (const std::optional<Row> row = rowOf(*product)) {
          rows.insert({product, *row});
          if (const std::int64_t count = takeWholeRows(sum, row->length, scale))
            shifts.insert({{sum.whole, row->length}, count});
          isAnyMerged |= isMerged(*row, sum);
        }
    if (!isAnyMerged)
      return;
    for (const auto& [place, count] : shifts)
      shift(*place.first, place.second, count);
    for (const auto& [product, row] : rows)
      separate(*product, row);
  }

private:
  struct Row {
    int lengthSide = 0;
    const llvm::SCEV* length = nullptr;
    /// The row in the first trip of every loop, less any constant. Null if nothing is left.
    const llvm::SCEV* first = nullptr;
  };

  const llvm::SCEV* of(const llvm::Instruction* product, int side) const {
    return evolution_.getSCEV(product->getOperand(side));
  }

  std::vector<Sum> findSums() {
    std::vector<Sum> sums;
    opened_.clear();
    for (llvm::Instruction& access : llvm::instructions(function_))
      if (auto* cell = llvm::dyn_cast_if_present<llvm::GetElementPtrInst>(
              llvm::getLoadStorePointerOperand(&access));
          cell && loops_.getLoopFor(access.getParent()))
        addSum(*cell, cell->getOperandUse(cell->getNumIndices()), sums);
    return sums;
  }

  void addSum(llvm::Value& value, llvm::Use& whole, std::vector<Sum>& sums) {
    Sum sum{.whole = &whole,
            .column = evolution_.getZero(llvm::Type::getInt64Ty(function_.getContext()))};
    addTerm(&value, 1, deepestTerm, sum);
    for (llvm::Instruction* product : llvm::make_first_range(sum.products))
      for (llvm::Use& factor : product->operands())
        if (!isFixed(evolution_.getSCEV(factor)) && opened_.insert(&factor).second)
          addSum(*factor, factor, sums);
    sums.push_back(std::move(sum));
  }

  void addTerm(llvm::Value* term, std::int64_t scale, int reach, Sum& sum) {
    using namespace llvm::PatternMatch;
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    const llvm::APInt* factor = nullptr;
    if (auto* cell = llvm::dyn_cast<llvm::GetElementPtrInst>(term); cell && reach > 0) {
      for (llvm::Value* part : cell->operand_values())
        addTerm(part, scale, reach - 1, sum);
    } else if (!term->getType()->isIntegerTy(64)) {
      return;
    } else if (reach > 0 && match(term, m_c_Mul(m_Value(left), m_APInt(factor))) &&
               factor->isSignedIntN(6)) {
      addTerm(left, scale * factor->getSExtValue(), reach - 1, sum);
    } else if (auto* product = llvm::dyn_cast<llvm::Instruction>(term);
               product && match(term, m_Mul(m_Value(), m_Value())) && !isLength(term)) {
      sum.products.emplace_back(product, scale);
    } else if (reach > 0 && match(term, m_CombineOr(m_Add(m_Value(left), m_Value(right)),
                                                    m_Sub(m_Value(left), m_Value(right))))) {
      addTerm(left, scale, reach - 1, sum);
      addTerm(right, llvm::isa<llvm::SubOperator>(term) ? -scale : scale, reach - 1, sum);
    } else {
      sum.column = evolution_.getAddExpr(sum.column, times(scale, evolution_.getSCEV(term)));
    }
  }

  bool isLength(llvm::Value* term) const { return lengths_.contains(evolution_.getSCEV(term)); }

  const llvm::SCEV* times(std::int64_t count, const llvm::SCEV* number) const {
    return evolution_.getMulExpr(evolution_.getConstant(number->getType(), count, true), number);
  }

  /// Takes out of the column the lengths that lead to another row, as in `u[c + n]`, and counts
  /// them. In `a[y * w + w - 1 - x]` the second `w` stays, since the column would else be negative.
  std::int64_t takeWholeRows(Sum& sum, const llvm::SCEV* length, std::int64_t scale) const {
    const auto less = [&](std::int64_t rows) {
      return evolution_.getMinusSCEV(sum.column, times(rows * scale, length));
    };
    std::int64_t rows = std::ranges::min({0, 1, -1, 2, -2, 3, -3}, {}, [&](int count) {
      return inFirstTrip(less(count))->getExpressionSize();
    });
    const llvm::SCEV* start = inFirstTrip(less(rows));
    const bool falls = llvm::SCEVExprContains(sum.column, [&](const llvm::SCEV* part) {
      return llvm::isa<llvm::SCEVAddRecExpr>(part) &&
             evolution_.isKnownNegative(part->operands()[1]);
    });
    if (rows != 0 &&
        (start->isZero() ? falls : onlySubtracts(start) && (falls || start == less(rows))))
      --rows;
    sum.column = less(rows);
    return rows * scale;
  }

  /// It is known before any loop starts.
  bool isFixed(const llvm::SCEV* expression) const {
    return !llvm::SCEVExprContains(expression, [&](const llvm::SCEV* part) {
      const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part);
      const auto* made = unknown ? llvm::dyn_cast<llvm::Instruction>(unknown->getValue()) : nullptr;
      return llvm::isa<llvm::SCEVAddRecExpr>(part) ||
             (made && loops_.getLoopFor(made->getParent()));
    });
  }

  std::optional<Row> rowOf(const llvm::Instruction& product) const {
    const int side = lengths_.contains(of(&product, 1)) ? 1 : 0;
    if (!lengths_.contains(of(&product, side)))
      return std::nullopt;
    const llvm::SCEV* first = inFirstTrip(of(&product, 1 - side));
    if (llvm::isa<llvm::SCEVAddExpr>(first) &&
        llvm::isa<llvm::SCEVConstant>(first->operands().front()))
      first = evolution_.getMinusSCEV(first, first->operands().front());
    // The row of `(k * ny + j) * nx` has rows of its own.
    const bool holdsRows =
        llvm::SCEVExprContains(of(&product, 1 - side), [&](const llvm::SCEV* part) {
          return llvm::isa<llvm::SCEVAddRecExpr>(part)
                     ? !llvm::isa<llvm::SCEVConstant>(part->operands()[1])
                     : isProductOfVariables(part);
        });
    return Row{side, of(&product, side),
               holdsRows || !isFixed(first) || llvm::isa<llvm::SCEVConstant>(first) ? nullptr
                                                                                    : first};
  }

  bool isMerged(const Row& row, const Sum& sum) const {
    Leaves inRow;
    Leaves inColumn;
    addLeaves(row.length, inRow);
    if (row.first)
      addLeaves(row.first, inRow);
    addLeaves(sum.column, inColumn);
    // Beside rows of `n`, `a[i * (n + 1)]` and `a[i * (n - 1)]` are their diagonals.
    const llvm::SCEV* one = evolution_.getOne(row.length->getType());
    const bool isDiagonal =
        isFixed(sum.column) && (lengths_.contains(evolution_.getMinusSCEV(row.length, one)) ||
                                lengths_.contains(evolution_.getAddExpr(row.length, one)));
    return (!isDiagonal && llvm::SCEVExprContains(row.length, llvm::IsaPred<llvm::SCEVAddExpr>)) ||
           llvm::any_of(inColumn, [&](llvm::Value* each) { return inRow.contains(each); });
  }

  /// A number, and its copy. Both stand as early as they can, which is outside Polly's region.
  std::pair<llvm::Value*, llvm::Value*> copyOf(const llvm::SCEV* number) {
    if (copies_.contains(number))
      return copies_[number];
    Leaves variables;
    addLeaves(number, variables);
    llvm::Instruction* place = &*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    for (llvm::Value* variable : variables)
      if (auto* made = llvm::dyn_cast<llvm::Instruction>(variable);
          made && !dominators_.dominates(made, place))
        place = &**made->getInsertionPointAfterDef();
    llvm::Value* plain =
        llvm::SCEVExpander(evolution_, "row").expandCodeFor(number, nullptr, place);
    llvm::IRBuilder<> builder(place);
    llvm::Value* copy = builder.CreateFreeze(plain, rowPartName);
    llvm::Value* areEqual = builder.CreateICmpEQ(copy, plain);
    // Polly only learns of the copy from the first, and forgets what that one says.
    builder.CreateAssumption(areEqual);
    builder.CreateAssumption(areEqual);
    return copies_[number] = {plain, copy};
  }

  /// As `copyOf`. The length of a plane is a product, whose factors Polly must see.
  std::pair<llvm::Value*, llvm::Value*> copyOfLength(const llvm::SCEV* length,
                                                     llvm::IRBuilder<>& builder) {
    if (const auto* factor = llvm::dyn_cast<llvm::SCEVConstant>(length))
      return {factor->getValue(), factor->getValue()};
    if (!llvm::isa<llvm::SCEVMulExpr>(length))
      return copyOf(length);
    auto [plain, copy] = copyOfLength(length->operands().front(), builder);
    for (const llvm::SCEV* factor : length->operands().drop_front()) {
      const auto next = copyOfLength(factor, builder);
      plain = builder.CreateNSWMul(plain, next.first);
      copy = builder.CreateNSWMul(copy, next.second);
    }
    return {plain, copy};
  }

  /// Lets the copy stand in for `count` of the times that the number is in the sum.
  void shift(llvm::Use& sum, const llvm::SCEV* number, std::int64_t count) {
    if (!sum->getType()->isIntegerTy(64))
      return;
    llvm::IRBuilder<> builder(llvm::cast<llvm::Instruction>(sum.getUser()));
    const auto [plain, copy] = copyOfLength(number, builder);
    sum = builder.CreateNSWAdd(
        sum, builder.CreateNSWMul(builder.CreateNSWSub(copy, plain), builder.getInt64(count)));
  }

  void separate(llvm::Instruction& product, const Row& row) {
    llvm::IRBuilder<> builder(&product);
    product.setOperand(row.lengthSide, copyOfLength(row.length, builder).second);
    if (row.first)
      shift(product.getOperandUse(1 - row.lengthSide), row.first, 1);
  }

  llvm::Function& function_;
  const llvm::LoopInfo& loops_;
  const llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  llvm::SmallPtrSet<const llvm::SCEV*, 4> lengths_;
  /// The factors that have a `Sum` already.
  llvm::SmallPtrSet<const llvm::Use*, 8> opened_;
  std::map<const llvm::SCEV*, std::pair<llvm::Value*, llvm::Value*>> copies_;
};

} // namespace

void separateRows(llvm::Function& function, Pipeline& pipeline) {
  RowSeparator(function, pipeline).run();
  pipeline.forget(function);
}

bool isProductOfVariables(const llvm::SCEV* expression) {
  return llvm::isa<llvm::SCEVMulExpr>(expression) &&
         llvm::count_if(expression->operands(), std::not_fn(llvm::IsaPred<llvm::SCEVConstant>)) > 1;
}

llvm::Value* behindRowPart(const llvm::SCEV* copy) {
  const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(copy);
  const auto* frozen = unknown ? llvm::dyn_cast<llvm::FreezeInst>(unknown->getValue()) : nullptr;
  return frozen && frozen->getName().starts_with(rowPartName) ? frozen->getOperand(0) : nullptr;
}

} // namespace passwalk::polyhedral
