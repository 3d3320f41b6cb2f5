// Polly finds the row of `a[row * length + column]` by dividing the subscript by the length. LLVM
// merges what the three parts have in common, as in `n * (r + 1)`, after which that division gives
// a wrong row. So the row's parts become copies that LLVM cannot see through, and an `assume` tells
// Polly what they equal.

#include "engine/polyhedral/prepare/rows.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace passwalk::polyhedral {
namespace {

constexpr llvm::StringLiteral rowPartName = "row.part";

using Leaves = llvm::SmallSetVector<llvm::Value*, 4>;

void addLeaves(const llvm::SCEV* expression, Leaves& variables) {
  llvm::SCEVExprContains(expression, [&](const llvm::SCEV* part) {
    if (const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part))
      variables.insert(unknown->getValue());
    return false;
  });
}

/// The terms that are added up on the way to an address.
struct Terms {
  std::vector<llvm::Instruction*> products;
  std::vector<llvm::Value*> others;

  void add(llvm::Value* value, int reach = 8) {
    auto* made = reach > 0 ? llvm::dyn_cast<llvm::Instruction>(value) : nullptr;
    const unsigned opcode = made ? made->getOpcode() : 0;
    if (opcode == llvm::Instruction::Mul &&
        llvm::none_of(made->operand_values(), llvm::IsaPred<llvm::Constant>))
      products.push_back(made);
    else if (llvm::is_contained<unsigned>({llvm::Instruction::GetElementPtr, llvm::Instruction::Add,
                                           llvm::Instruction::Sub, llvm::Instruction::Mul},
                                          opcode))
      for (llvm::Value* operand : made->operand_values())
        add(operand, reach - 1);
    else if (value->getType()->isIntegerTy())
      others.push_back(value);
  }
};

class RowSeparator {
public:
  RowSeparator(llvm::Function& function, Pipeline& pipeline)
      : function_(function), loops_(pipeline.get<llvm::LoopAnalysis>(function)),
        dominators_(pipeline.get<llvm::DominatorTreeAnalysis>(function)),
        evolution_(pipeline.get<llvm::ScalarEvolutionAnalysis>(function)) {}

  void run() {
    for (llvm::Instruction& access : llvm::instructions(function_))
      if (llvm::Value* address = llvm::getLoadStorePointerOperand(&access);
          address && loops_.getLoopFor(access.getParent()))
        collect(address);
    for (const Terms& sum : sums_)
      for (const llvm::Instruction* product : sum.products)
        for (const int side : {0, 1})
          if (isFixed(of(product, side)) && !isFixed(of(product, 1 - side)))
            lengths_.insert(of(product, side));
    llvm::SmallPtrSet<const llvm::SCEV*, 4> merged;
    llvm::MapVector<llvm::Instruction*, Row> rows;
    for (const Terms& sum : sums_)
      for (llvm::Instruction* product : sum.products)
        if (const std::optional<Row> row = rowOf(*product)) {
          rows.insert({product, *row});
          if (isMerged(*row, sum))
            merged.insert(row->length);
        }
    for (const auto& [product, row] : rows)
      if (merged.contains(row.length))
        separate(*product, row);
  }

private:
  struct Row {
    int lengthSide = 0;
    const llvm::SCEV* length = nullptr;
    /// The row in the first trip of every loop, less any constant.
    const llvm::SCEV* first = nullptr;
  };

  const llvm::SCEV* of(const llvm::Instruction* product, int side) const {
    return evolution_.getSCEV(product->getOperand(side));
  }

  void collect(llvm::Value* value) {
    Terms sum;
    sum.add(value);
    for (llvm::Instruction* product : sum.products)
      if (product->getType()->isIntegerTy(64))
        llvm::for_each(product->operand_values(), [&](llvm::Value* factor) { collect(factor); });
    sums_.push_back(std::move(sum));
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
    if (!product.getType()->isIntegerTy(64) || !lengths_.contains(of(&product, side)))
      return std::nullopt;
    const llvm::SCEV* first = of(&product, 1 - side);
    while (const auto* steps = llvm::dyn_cast<llvm::SCEVAddRecExpr>(first))
      first = steps->getStart();
    if (llvm::isa<llvm::SCEVAddExpr>(first) &&
        llvm::isa<llvm::SCEVConstant>(first->operands().front()))
      first = evolution_.getMinusSCEV(first, first->operands().front());
    const bool isProduct = llvm::SCEVExprContains(first, [](const llvm::SCEV* part) {
      return llvm::isa<llvm::SCEVMulExpr>(part) &&
             llvm::count_if(part->operands(), std::not_fn(llvm::IsaPred<llvm::SCEVConstant>)) > 1;
    });
    return Row{side, of(&product, side),
               isProduct || !isFixed(first) || llvm::isa<llvm::SCEVConstant>(first) ? nullptr
                                                                                    : first};
  }

  bool isMerged(const Row& row, const Terms& sum) const {
    Leaves inRow;
    Leaves inColumn;
    addLeaves(row.length, inRow);
    if (row.first)
      addLeaves(row.first, inRow);
    for (llvm::Value* term : sum.others)
      addLeaves(evolution_.getSCEV(term), inColumn);
    return llvm::SCEVExprContains(row.length, llvm::IsaPred<llvm::SCEVAddExpr>) ||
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

  void separate(llvm::Instruction& product, const Row& row) {
    product.setOperand(row.lengthSide, copyOf(row.length).second);
    if (!row.first)
      return;
    const auto [plain, copy] = copyOf(row.first);
    llvm::IRBuilder<> builder(&product);
    llvm::Use& index = product.getOperandUse(1 - row.lengthSide);
    index = builder.CreateNSWAdd(builder.CreateNSWSub(index, plain), copy);
  }

  llvm::Function& function_;
  const llvm::LoopInfo& loops_;
  const llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  std::vector<Terms> sums_;
  llvm::SmallPtrSet<const llvm::SCEV*, 4> lengths_;
  std::map<const llvm::SCEV*, std::pair<llvm::Value*, llvm::Value*>> copies_;
};

/// A length or an offset such as `w / 2` must be one value, from before the loops.
void hoistQuotients(llvm::Function& function, Pipeline& pipeline) {
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  const auto goesIntoSum = [](const llvm::User* user) {
    return llvm::isa<llvm::SExtInst, llvm::AddOperator, llvm::SubOperator>(user);
  };
  std::vector<llvm::Instruction*> hoisted;
  for (llvm::Instruction& length : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (length.getOpcode() != llvm::Instruction::SDiv || !loops.getLoopFor(length.getParent()) ||
        !llvm::isa<llvm::Argument>(length.getOperand(0)) ||
        !llvm::isSafeToSpeculativelyExecute(&length) || llvm::none_of(length.users(), goesIntoSum))
      continue;
    const auto twin = llvm::find_if(
        hoisted, [&](const llvm::Instruction* each) { return each->isIdenticalTo(&length); });
    if (twin != hoisted.end()) {
      length.replaceAllUsesWith(*twin);
      length.eraseFromParent();
    } else {
      length.moveBefore(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      hoisted.push_back(&length);
    }
  }
  pipeline.forget(function);
}

} // namespace

void separateRows(llvm::Function& function, Pipeline& pipeline) {
  hoistQuotients(function, pipeline);
  RowSeparator(function, pipeline).run();
  pipeline.forget(function);
}

llvm::Value* behindRowPart(const llvm::SCEV* copy) {
  const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(copy);
  const auto* frozen = unknown ? llvm::dyn_cast<llvm::FreezeInst>(unknown->getValue()) : nullptr;
  return frozen && frozen->getName().starts_with(rowPartName) ? frozen->getOperand(0) : nullptr;
}

} // namespace passwalk::polyhedral
