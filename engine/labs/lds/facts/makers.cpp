#include "engine/labs/lds/facts/makers.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::lds {
namespace {

constexpr const char* creditKind = "passwalk.maker";

} // namespace

void creditNewAccesses(llvm::Function& function, Maker maker) {
  llvm::LLVMContext& context = function.getContext();
  llvm::MDNode* credit =
      llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                                     llvm::Type::getInt8Ty(context), static_cast<int>(maker))));
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::getLoadStorePointerOperand(&instruction) && !instruction.hasMetadata(creditKind))
      instruction.setMetadata(creditKind, credit);
}

Maker makerOf(const llvm::Instruction& access) {
  const llvm::MDNode* credit = access.getMetadata(creditKind);
  const auto* number =
      credit && credit->getNumOperands() == 1
          ? llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(credit->getOperand(0))
          : nullptr;
  const auto last = static_cast<int>(Maker::Selection);
  return number ? static_cast<Maker>(number->getLimitedValue(last)) : Maker::Selection;
}

} // namespace passwalk::lds
