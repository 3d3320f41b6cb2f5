#include "engine/evaluate/subscripts.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace passwalk::evaluate {
namespace {

constexpr int mostSteps = 4;

/// How many elements the first subscript can reach.
std::int64_t lengthBehind(const llvm::GetElementPtrInst& element) {
  const llvm::Value* base = element.getPointerOperand();
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(base);
  const auto* local = llvm::dyn_cast<llvm::AllocaInst>(base);
  llvm::Type* whole = global ? global->getValueType() : local ? local->getAllocatedType() : nullptr;
  if (!whole || !whole->isArrayTy())
    return INT64_MAX;
  const auto sizeOf = [&](llvm::Type* type) {
    return static_cast<std::int64_t>(
        element.getDataLayout().getTypeAllocSize(type).getKnownMinValue());
  };
  return sizeOf(whole) / std::max<std::int64_t>(sizeOf(element.getSourceElementType()), 1);
}

std::int64_t limitAt(const llvm::GetElementPtrInst& element, unsigned operand) {
  std::int64_t limit = 0;
  if (operand == 1) {
    limit = lengthBehind(element);
  } else {
    const llvm::SmallVector<llvm::Value*> before(element.idx_begin(),
                                                 element.idx_begin() + (operand - 1));
    const llvm::Type* type =
        llvm::GetElementPtrInst::getIndexedType(element.getSourceElementType(), before);
    limit = type->isArrayTy() ? static_cast<std::int64_t>(type->getArrayNumElements()) : 0;
  }
  // `extern int a[];` has no length.
  return limit > 0 ? limit : INT64_MAX;
}

void follow(const llvm::Value& value, int steps, std::optional<std::int64_t>& limit) {
  for (const llvm::Use& use : value.uses()) {
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user))
      limit = std::min(limit.value_or(INT64_MAX), limitAt(*element, use.getOperandNo()));
    else if (steps < mostSteps &&
             llvm::is_contained<unsigned>({llvm::Instruction::SExt, llvm::Instruction::ZExt,
                                           llvm::Instruction::Trunc, llvm::Instruction::Add,
                                           llvm::Instruction::Sub, llvm::Instruction::Mul,
                                           llvm::Instruction::Shl},
                                          user->getOpcode()))
      follow(*user, steps + 1, limit);
  }
}

/// The read of an array's cell that a number is, at whatever width. May be null.
const llvm::Value* cellBehind(const llvm::Value* number) {
  if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(number))
    number = cast->getOperand(0);
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(number);
  const auto* element = llvm::dyn_cast_if_present<llvm::GEPOperator>(pointer);
  return (element ? !element->hasAllConstantIndices()
                  : llvm::isa_and_present<llvm::CallBase>(pointer))
             ? number
             : nullptr;
}

} // namespace

bool delimitsRow(const llvm::LoadInst& load) {
  if (!cellBehind(&load))
    return false;
  return llvm::any_of(llvm::instructions(*load.getFunction()), [&](const llvm::Instruction& test) {
    const auto* counter = llvm::isa<llvm::ICmpInst>(test)
                              ? llvm::dyn_cast<llvm::PHINode>(test.getOperand(0))
                              : nullptr;
    if (!counter || counter->getParent() != test.getParent() ||
        !counter->getParent()->getName().contains(".cond"))
      return false;
    const llvm::Value* end = cellBehind(test.getOperand(1));
    return end && llvm::any_of(counter->incoming_values(), [&](const llvm::Value* way) {
             return cellBehind(way) && (cellBehind(way) == &load || end == &load);
           });
  });
}

std::optional<std::uint64_t> memberLength(const llvm::GEPOperator& element) {
  const auto* array = llvm::dyn_cast<llvm::ArrayType>(element.getSourceElementType());
  const auto* member = llvm::dyn_cast<llvm::GEPOperator>(element.getPointerOperand());
  if (!array || !member || element.getNumIndices() != 2 || member->getNumIndices() != 2 ||
      !member->getSourceElementType()->isStructTy() || member->getResultElementType() != array)
    return std::nullopt;
  const std::uint64_t position =
      llvm::cast<llvm::ConstantInt>(member->getOperand(2))->getZExtValue();
  const auto isAccess = [&](const llvm::User* user) {
    return llvm::getLoadStorePointerOperand(user) == &element;
  };
  if (position + 1 == member->getSourceElementType()->getStructNumElements() ||
      !llvm::isa<llvm::Instruction>(element) || llvm::none_of(element.users(), isAccess))
    return std::nullopt;
  return array->getNumElements();
}

std::optional<std::int64_t> subscriptLimit(const llvm::LoadInst& load) {
  std::optional<std::int64_t> limit;
  if (load.getType()->isIntegerTy())
    follow(load, 0, limit);
  return limit;
}

} // namespace passwalk::evaluate
