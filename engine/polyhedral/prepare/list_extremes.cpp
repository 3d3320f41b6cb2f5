#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

namespace passwalk::polyhedral {
namespace {

/// The array behind an `initializer_list`, whose address clang stores in it just before the call.
llvm::AllocaInst* elementsOf(const llvm::CallBase& call) {
  const llvm::Value* list = llvm::getLoadStorePointerOperand(call.getArgOperand(0));
  for (const llvm::Instruction* at = &call; list && at; at = at->getPrevNode())
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(at);
        store &&
        llvm::getUnderlyingObject(store->getPointerOperand()) == llvm::getUnderlyingObject(list))
      if (auto* array =
              llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(store->getOperand(0)));
          array && array->getAllocatedType()->isArrayTy())
        return array;
  return nullptr;
}

void spellOut(llvm::CallBase& call, llvm::AllocaInst& array, bool seeksLeast, bool isUnsigned) {
  llvm::IRBuilder<> builder(&call);
  llvm::Type* whole = array.getAllocatedType();
  const auto element = [&](unsigned index) -> llvm::Value* {
    return builder.CreateLoad(call.getType(),
                              builder.CreateConstInBoundsGEP2_32(whole, &array, 0, index));
  };
  const llvm::CmpInst::Predicate less = call.getType()->isFloatingPointTy()
                                            ? llvm::CmpInst::FCMP_OLT
                                        : isUnsigned ? llvm::CmpInst::ICMP_ULT
                                                     : llvm::CmpInst::ICMP_SLT;
  llvm::Value* best = element(0);
  for (unsigned index = 1; index < whole->getArrayNumElements(); ++index) {
    llvm::Value* next = element(index);
    best = builder.CreateSelect(seeksLeast ? builder.CreateCmp(less, next, best)
                                           : builder.CreateCmp(less, best, next),
                                next, best);
  }
  call.replaceAllUsesWith(best);
  if (const auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&call)) {
    invoke->getUnwindDest()->removePredecessor(call.getParent());
    builder.CreateBr(invoke->getNormalDest());
  }
  call.eraseFromParent();
}

} // namespace

void spellOutListExtremes(llvm::Function& function, Pipeline& pipeline) {
  // The letter is that of a built-in type of number.
  static const llvm::Regex symbol("^_ZSt3(min|max)I([ahstijlmxyfd])ET_St16initializer_listIS0_E$");
  std::vector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      calls.push_back(call);
  for (llvm::CallBase* call : calls)
    if (llvm::SmallVector<llvm::StringRef> parts;
        symbol.match(call->getCalledOperand()->getName(), &parts))
      if (llvm::AllocaInst* array = elementsOf(*call)) {
        pipeline.forget(function);
        spellOut(*call, *array, parts[1] == "min", llvm::StringRef("htjmy").contains(parts[2]));
      }
}

} // namespace passwalk::polyhedral
