#include "engine/labs/loops/facts/calls.h"

#include "engine/frontend/lines.h"
#include "engine/source/names.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::loops {
namespace {

/// It and all that it calls touch nothing but their own local variables.
bool keepsToItself(const llvm::Function* callee) {
  llvm::SetVector<const llvm::Function*> reached;
  reached.insert(callee);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (!reached[next] || reached[next]->isDeclaration())
      return false;
    for (const llvm::Instruction& each : llvm::instructions(*reached[next])) {
      if (!each.mayReadOrWriteMemory() || each.isLifetimeStartOrEnd())
        continue;
      const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&each);
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&each))
        reached.insert(call->getCalledFunction());
      else if (!pointer || !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer)))
        return false;
    }
  }
  return true;
}

} // namespace

std::optional<SharingFinding> judgeCall(const llvm::CallBase& call,
                                        llvm::function_ref<bool(const llvm::Value&)> isOwn) {
  using Kind = SharingFinding::Kind;
  const std::string name = call.getCalledFunction() ? source::operationName(call) : "";
  const llvm::StringRef symbol = call.getCalledOperand()->getName();
  const int line = userLine(call);
  if (llvm::is_contained({"rand", "random", "drand48", "lrand48", "mrand48", "strtok"}, symbol))
    return {{Kind::HiddenState, name, "", line}};
  if (llvm::is_contained({"printf", "fprintf", "puts", "putchar", "fflush"}, symbol))
    return {{Kind::Guarded, source::phrase("the output"), name, line}};
  if (llvm::is_contained({"rand_r", "erand48", "nrand48"}, symbol) && call.arg_size() == 1 &&
      llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(call.getArgOperand(0)))
    return isOwn(*call.getArgOperand(0))
               ? std::nullopt
               : std::optional<SharingFinding>({Kind::SharedSeed, name, "", line});
  // Clang multiplies and divides complex numbers with these.
  const bool isComplex =
      (symbol.starts_with("__mul") || symbol.starts_with("__div")) && symbol.ends_with("c3");
  if (symbol.starts_with("omp_") || isComplex || keepsToItself(call.getCalledFunction()) ||
      llvm::is_contained(
          {"malloc", "calloc", "free", "_Znwm", "_Znam", "_ZdlPv", "_ZdlPvm", "_ZdaPv"}, symbol))
    return std::nullopt;
  return {{Kind::UnknownCall, name.empty() ? source::phrase("a pointer") : name, "", line}};
}

} // namespace passwalk::loops
