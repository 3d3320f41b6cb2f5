#include "engine/labs/loops/facts/thread_numbers.h"

#include <llvm/IR/Module.h>

namespace passwalk::loops {

bool goesByThread(const llvm::Function& function) {
  const llvm::Function* ask = function.getParent()->getFunction("omp_get_thread_num");
  const auto prints = [](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    return call && call->getCalledOperand()->getName().ends_with("printf");
  };
  return !ask || llvm::any_of(ask->users(), [&](const llvm::User* asking) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(asking);
    return !call || (call->getFunction() == &function && !llvm::all_of(call->users(), prints));
  });
}

bool isPickedByThread(llvm::ArrayRef<llvm::Instruction*> accesses, const llvm::Loop& loop,
                      const CellUses& cells) {
  const auto isThread = [&](const ScaledIndex& each) {
    const auto* widened = llvm::dyn_cast<llvm::CastInst>(each.index);
    const auto* call =
        llvm::dyn_cast<llvm::CallBase>(widened ? widened->getOperand(0) : each.index);
    return call && loop.contains(call) &&
           call->getCalledOperand()->getName() == "omp_get_thread_num";
  };
  std::set<std::int64_t> strides;
  for (const llvm::Instruction* access : accesses) {
    const auto use =
        llvm::find_if(cells.all, [&](const CellUse& each) { return each.instruction == access; });
    if (use == cells.all.end() || use->isVague || use->path.size() != 1)
      return false;
    const Offset& offset = use->path.front();
    if (offset.indices.empty() || !isThread(offset.indices.front()) || offset.constant < 0 ||
        offset.constant + offset.size > offset.indices.front().bytes ||
        llvm::any_of(llvm::drop_begin(offset.indices), [](auto& each) { return each.length == 0; }))
      return false;
    strides.insert(offset.indices.front().bytes);
  }
  return strides.size() == 1;
}

} // namespace passwalk::loops
