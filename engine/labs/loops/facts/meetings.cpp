// Walks a loop's first iterations with its integers alone, to find two that touch one cell.

#include "engine/frontend/lines.h"
#include "engine/labs/loops/facts/cell_uses.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/model/source_names.h"
#include "engine/polyhedral/prepare/rows.h"
#include "engine/trace/say.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::loops {
namespace {

constexpr int mostBlocksWalked = 40'000;
/// At which `i % 1024` has come round.
constexpr int largeSize = 2000;
constexpr int fewRows = 4;
constexpr int mostInnerTrips = 40;
/// Of a loop that ends on data.
constexpr int guessedTrips = 2;

class DryRun {
public:
  /// Where data decides an `if`, the walk takes its `side`. With `repeatsData`, every integer that
  /// comes from data is 1.
  DryRun(const CellUses& uses, llvm::ArrayRef<const CellUse*> writes, const Directive& directive,
         const source::Names& names, unsigned side, bool repeatsData,
         int size = polyhedral::usualShownSize)
      : uses_(uses), loop_(*uses.shared.front()), writes_(writes), directive_(directive),
        names_(names), side_(side), repeatsData_(repeatsData), size_(size) {
    for (const llvm::Loop* each : loop_.getLoopsInPreorder())
      for (const llvm::BasicBlock* block : each->blocks())
        innermost_[block] = each;
    for (const CellUse& use : uses.all)
      if ((!use.isVague || use.length) &&
          llvm::any_of(writes, [&](auto* each) { return each->sharesArrayWith(use); }))
        watched_[use.instruction].push_back(&use);
    findBounds();
  }

  /// The sizes that bound the shared loop are then shorter than all others.
  DryRun& withFewRows() {
    llvm::SetVector<const llvm::Value*> parts;
    if (const llvm::BasicBlock* test = loop_.getExitingBlock())
      parts.insert(test->getTerminator());
    for (std::size_t next = 0; next < parts.size(); ++next)
      if (llvm::isa<llvm::Argument, llvm::LoadInst, llvm::CallBase>(parts[next]))
        shortSizes_.insert(names_.value(*parts[next]));
      else if (llvm::isa<llvm::Instruction>(parts[next]) && !llvm::isa<llvm::PHINode>(parts[next]))
        parts.insert_range(llvm::cast<llvm::User>(parts[next])->operand_values());
    return *this;
  }

  std::optional<SharingFinding> run() {
    llvm::BasicBlock* from = loop_.getLoopPredecessor();
    llvm::BasicBlock* block = from ? loop_.getHeader() : nullptr;
    for (int walked = 0; block && loop_.contains(block) && walked < mostBlocksWalked; ++walked) {
      enter(*block, *from);
      for (llvm::Instruction& instruction :
           llvm::make_range(block->getFirstNonPHIIt(), block->end())) {
        values_[&instruction] = compute(instruction);
        for (const CellUse* use : watched_.lookup(&instruction))
          if (std::optional<SharingFinding> race = visit(*use))
            return race;
      }
      from = std::exchange(block, successor(*block));
    }
    return std::nullopt;
  }

private:
  using Number = llvm::ConstantInt*;
  using Cell = std::pair<const llvm::Value*, std::vector<std::int64_t>>;
  struct Visit {
    const CellUse* use = nullptr;
    long turn = 0;
    std::string iteration;
    bool isConditional = false;
  };

  /// With `start[u]` and `start[u + 1]` both 1, a loop from the one to the other would not run.
  void findBounds() {
    for (const auto [block, loop] : innermost_)
      if (loop != uses_.shared.back() && loop->isLoopExiting(block))
        bounds_.insert(block->getTerminator());
    for (std::size_t next = 0; next < bounds_.size(); ++next)
      if (const auto* made = llvm::dyn_cast<llvm::Instruction>(bounds_[next]);
          made && !llvm::isa<llvm::LoadInst, llvm::PHINode>(made))
        bounds_.insert_range(made->operand_values());
  }

  void enter(llvm::BasicBlock& block, const llvm::BasicBlock& from) {
    llvm::SmallVector<std::pair<const llvm::Value*, Number>> arriving;
    for (llvm::PHINode& phi : block.phis())
      arriving.emplace_back(&phi, valueOf(*phi.getIncomingValueForBlock(&from)));
    for (const auto& [phi, number] : arriving)
      values_[phi] = number;
    const llvm::Loop* loop = innermost_.lookup(&block);
    if (loop->getHeader() != &block)
      return;
    trips_[loop] = loop->contains(&from) ? trips_[loop] + 1 : 0;
    if (loop == uses_.shared.back()) {
      ++iteration_;
      hasGuessed_ = false;
    }
  }

  /// Null if data decides it.
  Number valueOf(llvm::Value& value) {
    if (llvm::isa<llvm::Constant>(value) || !value.getType()->isIntegerTy())
      return llvm::dyn_cast<llvm::ConstantInt>(&value);
    if (!values_.contains(&value) && loop_.isLoopInvariant(&value)) {
      values_[&value] = nullptr;
      Number found = fromOutside(value);
      values_[&value] = found;
    }
    return values_.lookup(&value);
  }

  /// The loops around stand at their first iteration.
  Number fromOutside(llvm::Value& value) {
    if (llvm::Value* number = polyhedral::behindRowPart(uses_.evolution.getSCEV(&value)))
      return valueOf(*number);
    if (llvm::isa<llvm::Argument, llvm::LoadInst, llvm::CallBase, llvm::FreezeInst>(value))
      return sizeFor(value);
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(&value);
    if (!phi)
      return compute(llvm::cast<llvm::Instruction>(value));
    for (const llvm::Loop* outer = loop_.getParentLoop(); outer; outer = outer->getParentLoop())
      if (outer->getHeader() == phi->getParent() && outer->getLoopPredecessor())
        return noted(value, valueOf(*phi->getIncomingValueForBlock(outer->getLoopPredecessor())));
    return nullptr;
  }

  Number sizeFor(const llvm::Value& value) {
    auto* type = llvm::cast<llvm::IntegerType>(value.getType());
    const bool isShort = !shortSizes_.empty() && shortSizes_.contains(names_.value(value));
    return type->getBitWidth() < 16
               ? nullptr
               : noted(value, llvm::ConstantInt::get(type, isShort ? fewRows : size_));
  }

  Number noted(const llvm::Value& value, Number number) {
    if (number)
      sizes_.insert({&value, number});
    return number;
  }

  Number compute(llvm::Instruction& instruction) {
    if (!instruction.getType()->isIntegerTy())
      return nullptr;
    if (uses_.steady.contains(&instruction))
      return sizeFor(instruction);
    if (repeatsData_ && !watched_.contains(&instruction) && !bounds_.contains(&instruction) &&
        llvm::isa<llvm::LoadInst, llvm::FPToSIInst, llvm::FPToUIInst>(instruction))
      return llvm::ConstantInt::get(llvm::cast<llvm::IntegerType>(instruction.getType()), 1);
    if (instruction.mayReadOrWriteMemory())
      return nullptr;
    llvm::SmallVector<llvm::Constant*> operands;
    for (llvm::Value* operand : instruction.operand_values()) {
      llvm::Constant* callee = llvm::dyn_cast<llvm::Function>(operand);
      if (!operands.emplace_back(callee ? callee : valueOf(*operand)))
        return nullptr;
    }
    return llvm::dyn_cast_if_present<llvm::ConstantInt>(
        llvm::ConstantFoldInstOperands(&instruction, operands, instruction.getDataLayout()));
  }

  llvm::BasicBlock* successor(llvm::BasicBlock& block) {
    llvm::Instruction& end = *block.getTerminator();
    if (end.getNumSuccessors() < 2 || llvm::isa<llvm::InvokeInst>(end))
      return end.getNumSuccessors() == 0 ? nullptr : end.getSuccessor(0);
    Number test = valueOf(*end.getOperand(0));
    hasGuessed_ |= !test && &block != uses_.shared.back()->getHeader();
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&end))
      return test ? choice->findCaseValue(test)->getCaseSuccessor() : end.getSuccessor(side_);
    const llvm::Loop& loop = *innermost_.lookup(&block);
    const unsigned stay = loop.contains(end.getSuccessor(0)) ? 0 : 1;
    if (!loop.isLoopExiting(&block))
      return end.getSuccessor(test ? unsigned{test->isZero()} : side_);
    const bool isInner = &loop != uses_.shared.back();
    if (isInner && trips_[&loop] >= (test ? mostInnerTrips : guessedTrips)) {
      // What the loop would have left behind is not known.
      for (const llvm::BasicBlock* each : loop.blocks())
        for (const llvm::Instruction& instruction : *each)
          values_.erase(&instruction);
      return end.getSuccessor(1 - stay);
    }
    if (!test && !isInner && trips_[&loop] > directive_.chunk)
      return end.getSuccessor(1 - stay);
    return end.getSuccessor(test ? unsigned{test->isZero()} : stay);
  }

  std::optional<Cell> cellOf(const CellUse& use) {
    Cell cell{use.root, {}};
    for (const Offset& offset : use.path) {
      std::int64_t& bytes = cell.second.emplace_back(offset.constant);
      for (const ScaledIndex& each : offset.indices) {
        Number index = valueOf(*each.index);
        if (!index || !index->getValue().isSignedIntN(32))
          return std::nullopt;
        bytes += index->getSExtValue() * each.bytes;
      }
    }
    return cell;
  }

  std::string iteration() {
    if (counters_.empty())
      for (const llvm::Loop* loop : uses_.shared)
        counters_.push_back(polyhedral::counterOf(names_, *loop, uses_.evolution));
    std::vector<std::string> parts;
    for (const polyhedral::Counter& counter : counters_) {
      Number number = counter.phi ? valueOf(*counter.phi) : nullptr;
      if (!number)
        return {};
      parts.push_back(say("{} = {}", counter.name, number->getSExtValue()));
    }
    return join(parts, ", ");
  }

  std::optional<SharingFinding> visit(const CellUse& use) {
    const std::optional<Cell> cell = cellOf(use);
    if (!cell)
      return std::nullopt;
    const Visit now{&use, iteration_ / directive_.chunk, iteration(), hasGuessed_};
    const std::string lock = lockOf(use, directive_);
    std::vector<Visit>& earlier = visits_[*cell];
    for (const Visit& before : earlier)
      if (before.turn != now.turn &&
          (llvm::is_contained(writes_, &use) || llvm::is_contained(writes_, before.use)) &&
          (lock.empty() || lock != lockOf(*before.use, directive_)))
        return describe(before, now);
    if (std::ranges::count(earlier, &use, &Visit::use) == 0)
      earlier.push_back(now);
    return std::nullopt;
  }

  RacingAccess sideOf(const Visit& visit) const {
    const CellUse& use = *visit.use;
    return {visit.iteration, use.writes, userLine(*use.instruction),
            names_
                .access(*use.instruction,
                        use.writes ? source::Direction::Write : source::Direction::Read)
                .text};
  }

  SharingFinding describe(const Visit& first, const Visit& second) const {
    SharingFinding race{.kind = SharingFinding::Kind::Race,
                        .first = sideOf(first),
                        .second = sideOf(second),
                        .isConditional = first.isConditional || second.isConditional,
                        .needsEqualData = repeatsData_};
    race.cell = race.first.text;
    race.line = race.first.writes ? race.first.line : race.second.line;
    for (const auto& [value, number] : sizes_)
      if (const std::string size = say("{} = {}", names_.value(*value), number->getSExtValue());
          !source::hasPhrase(size) && !llvm::is_contained(race.sizes, size))
        race.sizes.push_back(size);
    return race;
  }

  const CellUses& uses_;
  const llvm::Loop& loop_;
  llvm::ArrayRef<const CellUse*> writes_;
  const Directive& directive_;
  const source::Names& names_;
  unsigned side_;
  bool repeatsData_;
  int size_;
  std::set<std::string> shortSizes_;
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::Loop*> innermost_;
  llvm::DenseMap<const llvm::Instruction*, llvm::SmallVector<const CellUse*, 2>> watched_;
  llvm::SetVector<const llvm::Value*> bounds_;
  std::vector<polyhedral::Counter> counters_;
  llvm::DenseMap<const llvm::Value*, Number> values_;
  llvm::MapVector<const llvm::Value*, Number> sizes_;
  std::map<const llvm::Loop*, int> trips_;
  std::map<Cell, std::vector<Visit>> visits_;
  long iteration_ = -1;
  bool hasGuessed_ = false;
};

/// Code outside the loop, such as `if (k > n) return;`, may rule some pairs of sizes out.
bool relatesSizes(const llvm::Loop& loop) {
  const auto isSize = [](const llvm::Value* value) {
    return value->getType()->isIntegerTy() && !llvm::isa<llvm::Constant, llvm::PHINode>(value);
  };
  return llvm::any_of(llvm::instructions(loop.getHeader()->getParent()), [&](const auto& each) {
    return llvm::isa<llvm::ICmpInst, llvm::MinMaxIntrinsic>(each) && !loop.contains(&each) &&
           isSize(each.getOperand(0)) && isSize(each.getOperand(1));
  });
}

} // namespace

std::optional<SharingFinding> findMeeting(const CellUses& uses,
                                          llvm::ArrayRef<const CellUse*> writes,
                                          const Directive& directive, const source::Names& names) {
  for (const unsigned side : {0, 1})
    if (auto race = DryRun(uses, writes, directive, names, side, false).run())
      return race;
  // `n / 2` and `(n + 1) / 2` differ only at an odd size.
  if (auto race =
          DryRun(uses, writes, directive, names, 0, false, polyhedral::usualShownSize - 1).run())
    return race;
  // `a[i * rows + j]`, with `j < columns`, is right for a square.
  if (!relatesSizes(*uses.shared.front()))
    if (auto race = DryRun(uses, writes, directive, names, 0, false).withFewRows().run();
        race && race->first.text == race->second.text) {
      race->hasShortStride = true;
      return race;
    }
  const auto meetsItself = [&](const CellUse* write) { return !keepApart(uses, *write, *write); };
  if (llvm::any_of(writes, meetsItself))
    if (auto race = DryRun(uses, writes, directive, names, 0, false, largeSize).run())
      return race;
  // Data that picks a cell to be set may well be a permutation. One that picks a cell to be added
  // to, as in a histogram, is there to repeat.
  const bool updates = llvm::any_of(writes, [&](const CellUse* write) {
    return llvm::any_of(uses.all, [&](const CellUse& read) {
      return !read.writes && read.root == write->root && read.path == write->path;
    });
  });
  return updates ? DryRun(uses, writes, directive, names, 0, true).run() : std::nullopt;
}

} // namespace passwalk::loops
