#include "engine/labs/alias/facts/preparation.h"

#include "engine/labs/alias/facts/debug_names.h"
#include "engine/passes/pipeline.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace passwalk::alias {
namespace {

/// One round only. The mem2reg pass would go on to promote `x` once `p = &x` had gone.
Preparation promoteOnce(llvm::Function& function) {
  Preparation preparation;
  std::vector<llvm::AllocaInst*> promotable;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!local)
      continue;
    const bool promotes = llvm::isAllocaPromotable(local);
    if (promotes)
      promotable.push_back(local);
    auto& names = promotes ? preparation.promoted : preparation.keptInMemory;
    const llvm::DIVariable* variable = sourceVariable(*local);
    if (variable && !variable->getName().empty() && !variable->getName().starts_with("__") &&
        !llvm::is_contained(names, variable->getName()))
      names.push_back(variable->getName().str());
  }
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(promotable, dominators);
  return preparation;
}

/// BasicAA reads `i * 2` but not `2 * i`, since in a real pipeline InstCombine has swapped that.
void putConstantsLast(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction);
        operation && operation->isCommutative() &&
        llvm::isa<llvm::Constant>(operation->getOperand(0)))
      operation->swapOperands();
}

/// The inliner adds these. They would crowd the mod/ref matrix.
void dropLifetimeMarkers(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
    if (instruction.isLifetimeStartOrEnd())
      instruction.eraseFromParent();
}

} // namespace

Interest interestOf(llvm::Function& function) {
  int accesses = 0;
  bool writes = false;
  std::map<const llvm::AllocaInst*, bool> promotes;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* local =
        llvm::dyn_cast_or_null<llvm::AllocaInst>(llvm::getLoadStorePointerOperand(&instruction));
    if (local && !promotes.contains(local))
      promotes[local] = llvm::isAllocaPromotable(local);
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !promotes[local]) {
      ++accesses;
      writes |= instruction.mayWriteToMemory();
    }
  }
  if (accesses > 1 && writes && function.getName() != "main")
    return Interest::Plenty;
  return accesses > 0 ? Interest::Something : Interest::Nothing;
}

Preparation prepare(llvm::Function& function, bool inlineAll) {
  llvm::Module& module = *function.getParent();
  for (llvm::Function& other : module)
    if (&other != &function && !other.isDeclaration())
      promoteOnce(other);
  const Preparation preparation = promoteOnce(function);

  // The inliner deletes a function that it has inlined everywhere.
  llvm::appendToCompilerUsed(module, {&function});
  Pipeline(module).run(inlineAll ? "inferattrs,cgscc(inline,function-attrs)"
                                 : "inferattrs,always-inline,cgscc(function-attrs)");
  // Being on a `used` list looks to GlobalsAA like having one's address taken.
  llvm::removeFromUsedLists(module, llvm::IsaPred<llvm::Function>);
  dropLifetimeMarkers(function);
  putConstantsLast(function);
  return preparation;
}

} // namespace passwalk::alias
