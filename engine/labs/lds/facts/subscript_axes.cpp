#include "engine/labs/lds/facts/subscript_axes.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>

#include <bit>

namespace passwalk::lds {
namespace {

/// 0 to 2, or -1 for anything but a thread's id.
int axisOf(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  switch (call ? call->getIntrinsicID() : llvm::Intrinsic::not_intrinsic) {
  case llvm::Intrinsic::amdgcn_workitem_id_x:
    return 0;
  case llvm::Intrinsic::amdgcn_workitem_id_y:
    return 1;
  case llvm::Intrinsic::amdgcn_workitem_id_z:
    return 2;
  default:
    return -1;
  }
}

/// An offset into an array, as far as it is made of ids and constants.
struct IdSum {
  void add(const llvm::SCEV* term, std::int64_t scale) {
    if (const auto* number = llvm::dyn_cast<llvm::SCEVConstant>(term)) {
      constant += scale * number->getAPInt().getSExtValue();
    } else if (const auto* leaf = llvm::dyn_cast<llvm::SCEVUnknown>(term)) {
      if (const int axis = axisOf(*leaf->getValue()); axis >= 0)
        bytes.at(axis) += scale;
    } else if (llvm::isa<llvm::SCEVAddExpr, llvm::SCEVCastExpr>(term)) {
      for (const llvm::SCEV* part : term->operands())
        add(part, scale);
    } else if (const auto* steps = llvm::dyn_cast<llvm::SCEVAddRecExpr>(term)) {
      add(steps->getStart(), scale);
    } else if (const auto* product = llvm::dyn_cast<llvm::SCEVMulExpr>(term);
               product && product->getNumOperands() == 2) {
      if (const auto* factor = llvm::dyn_cast<llvm::SCEVConstant>(product->getOperand(0)))
        add(product->getOperand(1), scale * factor->getAPInt().getSExtValue());
    }
  }

  /// For a step of each id.
  std::array<std::int64_t, 3> bytes{};
  std::int64_t constant = 0;
};

/// As under `if (threadIdx.x < 2)`, where only a few threads fetch a halo.
bool testsAnId(const llvm::Value& condition, int depth = 4) {
  const auto* made = llvm::dyn_cast<llvm::Instruction>(&condition);
  return axisOf(condition) >= 0 ||
         (made && depth > 0 &&
          (made->getType()->isIntegerTy(1) || made->isCast() ||
           llvm::any_of(made->operand_values(), llvm::IsaPred<llvm::Constant>)) &&
          llvm::any_of(made->operand_values(),
                       [&](const llvm::Value* part) { return testsAnId(*part, depth - 1); }));
}

bool isForSomeThreads(const llvm::BasicBlock& block, const llvm::DominatorTree& dominators) {
  for (const auto* node = dominators.getNode(&block); node; node = node->getIDom())
    if (const llvm::BasicBlock* from = node->getBlock()->getSinglePredecessor();
        from && testsAnId(*from->getTerminator()->getOperand(0)))
      return true;
  return false;
}

/// Lowers each side in `size` to the room that this access leaves its id.
void fit(const IdSum& offset, const SharedArray& array, std::array<int, 3>& size) {
  std::int64_t stride = array.elementBytes;
  for (const int length : llvm::reverse(array.dimensions)) {
    const auto room = static_cast<int>(length - offset.constant / stride % length);
    for (int axis = 0; axis < 3; ++axis)
      if (offset.bytes.at(axis) == stride && offset.constant >= 0)
        size.at(axis) = std::min(size.at(axis), room);
    stride *= length;
  }
}

} // namespace

int sideFor(int length) {
  const auto round = static_cast<int>(std::bit_floor(static_cast<unsigned>(length)));
  return length - round <= round / 4 ? round : length;
}

std::optional<std::array<int, 3>> sizeThatFills(const llvm::Function& kernel,
                                                const SharedArray& array, int axes) {
  if (axes < 2 || array.dimensions.size() < 2 || array.symbol.empty() || array.elementBytes == 0 ||
      llvm::is_contained(array.dimensions, 0))
    return std::nullopt;
  // The analyses change nothing, but ask for the right to.
  auto& function = const_cast<llvm::Function&>(kernel);
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  llvm::AssumptionCache assumptions(function);
  const llvm::TargetLibraryInfoImpl known(function.getParent()->getTargetTriple());
  llvm::TargetLibraryInfo library(known);
  llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);

  std::array<int, 3> size{INT_MAX, INT_MAX, axes == 3 ? INT_MAX : 1};
  for (llvm::Instruction& access : llvm::instructions(function)) {
    llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
    if (!pointer || isForSomeThreads(*access.getParent(), dominators))
      continue;
    const llvm::SCEV* address = evolution.getSCEV(pointer);
    const auto* base = llvm::dyn_cast<llvm::SCEVUnknown>(evolution.getPointerBase(address));
    if (!base || base->getValue()->stripPointerCasts()->getName() != array.symbol)
      continue;
    IdSum offset;
    offset.add(evolution.removePointerBase(address), 1);
    fit(offset, array, size);
  }
  if (llvm::is_contained(size, INT_MAX))
    return std::nullopt;
  std::ranges::transform(size, size.begin(), sideFor);
  return size[0] * size[1] * size[2] >= 32 ? std::optional(size) : std::nullopt;
}

} // namespace passwalk::lds
