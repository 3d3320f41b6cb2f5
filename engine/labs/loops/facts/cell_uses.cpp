#include "engine/labs/loops/facts/cell_uses.h"

#include "engine/frontend/lines.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <numeric>

namespace passwalk::loops {
namespace {

void addIndices(llvm::GEPOperator& address, const llvm::DataLayout& layout, Offset& offset) {
  const llvm::Type* outer = nullptr;
  for (auto step = llvm::gep_type_begin(address); step != llvm::gep_type_end(address); ++step) {
    const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(step.getOperand());
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      offset.constant += static_cast<std::int64_t>(
          layout.getStructLayout(record)->getElementOffset(fixed->getZExtValue()).getFixedValue());
    } else if (!fixed || !fixed->isZero()) {
      const std::uint64_t length = outer && outer->isArrayTy() ? outer->getArrayNumElements() : 0;
      offset.indices.push_back(
          {step.getOperand(),
           static_cast<std::int64_t>(step.getSequentialElementStride(layout).getKnownMinValue()),
           length > 1 ? static_cast<std::int64_t>(length) : 0});
    }
    outer = step.getIndexedType();
  }
}

class PathReader {
public:
  explicit PathReader(const llvm::Loop& loop)
      : loop_(loop), function_(*loop.getHeader()->getParent()), dominators_(function_) {}

  /// Nothing for memory that the iteration has allocated for itself. A `size` of 0 is unknown.
  std::optional<CellUse> read(llvm::Instruction& access, llvm::Value& pointer, bool writes,
                              std::int64_t size) const {
    CellUse use{&access, writes, &pointer, {{.size = size}}, size == 0};
    if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&access); block && size == 0)
      use.length = block->getLength();
    for (;;) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(use.root);
      if (auto* address = llvm::dyn_cast<llvm::GEPOperator>(use.root)) {
        addIndices(*address, function_.getDataLayout(), use.path.front());
        use.root = address->getPointerOperand();
      } else if (load && isCurrent(*load)) {
        use.path.insert(use.path.begin(), {.size = function_.getDataLayout().getPointerSize(),
                                           .holdsRow = isInContainer(*load)});
        use.root = load->getPointerOperand();
      } else {
        break;
      }
    }
    for (Offset& offset : llvm::drop_end(use.path))
      offset.holdsRow |= llvm::is_contained(
          llvm::map_range(offset.indices, std::mem_fn(&ScaledIndex::bytes)), offset.size);
    return isMadeInLoop(use.root) ? fromChosenPointer(std::move(use)) : use;
  }

private:
  static bool isInContainer(const llvm::LoadInst& load) {
    return load.getDebugLoc() && load.getDebugLoc().getInlinedAt();
  }

  bool isMadeInLoop(const llvm::Value* value) const { return !loop_.isLoopInvariant(value); }

  /// What it read is still there when the loop starts.
  bool isCurrent(const llvm::LoadInst& load) const {
    const llvm::Value* object = llvm::getUnderlyingObject(load.getPointerOperand());
    return loop_.contains(&load) ||
           llvm::none_of(llvm::instructions(function_), [&](const llvm::Instruction& each) {
             return llvm::isa<llvm::StoreInst>(each) && !loop_.contains(&each) &&
                    llvm::getUnderlyingObject(each.getOperand(1)) == object &&
                    dominators_.dominates(&load, &each) &&
                    dominators_.dominates(&each, loop_.getHeader());
           });
  }

  /// For a pointer that walks, or that a branch picks.
  std::optional<CellUse> fromChosenPointer(CellUse use) const {
    llvm::SmallVector<const llvm::Value*> objects;
    llvm::getUnderlyingObjects(use.root, objects);
    const auto isOwn = [&](const llvm::Value* each) {
      return llvm::isa<llvm::ConstantPointerNull>(each) ||
             (isMadeInLoop(each) &&
              (llvm::isNoAliasCall(each) || llvm::isa<llvm::AllocaInst>(each)));
    };
    if (use.path.size() == 1 && llvm::all_of(objects, isOwn))
      return std::nullopt;
    const bool isOneArray = use.path.size() == 1 && objects.size() == 1 &&
                            !isMadeInLoop(objects[0]) && !llvm::isa<llvm::LoadInst>(objects[0]);
    use.root = isOneArray ? const_cast<llvm::Value*>(objects[0]) : nullptr;
    use.isVague = true;
    use.length = nullptr;
    return use;
  }

  const llvm::Loop& loop_;
  llvm::Function& function_;
  llvm::DominatorTree dominators_;
};

std::int64_t bytesOf(const llvm::Instruction& access, llvm::Type* type) {
  return static_cast<std::int64_t>(
      access.getDataLayout().getTypeStoreSize(type).getKnownMinValue());
}

void addUsesOf(llvm::Instruction& instruction, const PathReader& reader, CellUses& uses) {
  const auto add = [&](llvm::Value* pointer, bool writes, std::int64_t size) {
    if (std::optional<CellUse> use = reader.read(instruction, *pointer, writes, size))
      uses.all.push_back(*std::move(use));
  };
  if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
    add(pointer, llvm::isa<llvm::StoreInst>(instruction),
        bytesOf(instruction, llvm::getLoadStoreType(&instruction)));
  } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
    add(instruction.getOperand(0), true,
        bytesOf(instruction, instruction.getOperand(1)->getType()));
  } else if (const auto* block = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(block->getLength());
    add(block->getRawDest(), true, length ? length->getSExtValue() : 0);
    if (const auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(block))
      add(copy->getRawSource(), false, length ? length->getSExtValue() : 0);
  } else if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
             call && !call->doesNotAccessMemory() && !call->doesNotReturn() &&
             !llvm::isa<llvm::IntrinsicInst>(call)) {
    uses.calls.push_back(call);
  }
}

/// Whether the loop may write the cell that one offset of the path leads to.
bool isWritten(const CellUses& uses, const CellUse& use, std::size_t level) {
  // A call may fill in a local whose address it was given.
  if (llvm::isa_and_present<llvm::AllocaInst>(use.root) && !uses.calls.empty())
    return true;
  return llvm::any_of(uses.all, [&](const CellUse& other) {
    return other.writes && other.root == use.root && other.path.size() == level + 1 &&
           (other.isVague || !areDifferentParts(other.path[level], use.path[level]));
  });
}

void findSteadyLoads(CellUses& uses) {
  const auto isFixed = [&](const Offset& offset) {
    return llvm::all_of(offset.indices, [&](const ScaledIndex& each) {
      return uses.shared.front()->isLoopInvariant(each.index);
    });
  };
  for (const CellUse& use : uses.all)
    if (llvm::isa<llvm::LoadInst>(use.instruction) && !use.isVague &&
        llvm::all_of(use.path, isFixed) && !isWritten(uses, use, use.path.size() - 1))
      uses.steady[use.instruction] = llvm::find_if(uses.all, [&](const CellUse& first) {
                                       return first.root == use.root && first.path == use.path;
                                     })->instruction;
}

} // namespace

CellUses::CellUses(const llvm::Loop& loop, int collapse, llvm::ScalarEvolution& evolution)
    : shared{&loop}, evolution(evolution) {
  while (std::ssize(shared) < collapse && !shared.back()->isInnermost())
    shared.push_back(shared.back()->getSubLoops().front());
  const PathReader reader(loop);
  for (llvm::Instruction& instruction : llvm::instructions(loop.getHeader()->getParent()))
    if (loop.contains(&instruction))
      addUsesOf(instruction, reader, *this);
  for (CellUse& use : all)
    for (std::size_t level = 0; level + 1 < use.path.size(); ++level)
      if (isWritten(*this, use, level))
        std::tie(use.isVague, use.length) = std::pair(true, nullptr);
  findSteadyLoads(*this);
  for (CellUse& use : all)
    if (use.length && fillsItsRow(*this, use)) {
      use.isVague = false;
      use.path.back().size = use.path.back().indices.front().bytes;
    }
}

bool areDifferentParts(const Offset& one, const Offset& other) {
  if (one.size == 0 || other.size == 0)
    return false;
  // Two members of a struct, where the types keep each subscript within its own array.
  const auto endsBefore = [](const Offset& first, const Offset& second) {
    std::int64_t end = first.constant + first.size;
    for (const ScaledIndex& each : first.indices)
      end += each.bytes * (each.length - 1);
    return end <= second.constant;
  };
  const auto isBounded = [](const ScaledIndex& each) { return each.length > 0; };
  if (llvm::all_of(llvm::concat<const ScaledIndex>(one.indices, other.indices), isBounded) &&
      (endsBefore(one, other) || endsBefore(other, one)))
    return true;
  std::int64_t period = 0;
  for (const Offset* offset : {&one, &other})
    for (const ScaledIndex& each : offset->indices)
      period = std::gcd(period, each.bytes);
  const std::int64_t gap = other.constant - one.constant;
  if (period == 0)
    return gap >= one.size || -gap >= other.size;
  const std::int64_t ahead = (gap % period + period) % period;
  return ahead >= one.size && period - ahead >= other.size;
}

std::string lockOf(const CellUse& use, const Directive& directive) {
  return use.instruction->isAtomic() ? "atomic" : directive.lockAt(userLine(*use.instruction));
}

} // namespace passwalk::loops
