#include "engine/frontend/unseen_work.h"

#include "engine/frontend/lines.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace passwalk {
namespace {

UnseenWork*& currentUnseenWork() {
  thread_local UnseenWork* work = nullptr;
  return work;
}

auto backEdgesOf(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> edges;
  llvm::FindFunctionBackedges(function, edges);
  return edges;
}

/// Straight arithmetic on its arguments hides nothing.
bool isOnlyArithmetic(const llvm::Function& function) {
  const auto isArithmetic = [](const llvm::Instruction& each) {
    const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&each);
    if (pointer)
      return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
    if (llvm::isa<llvm::CallBase>(each) && !llvm::isa<llvm::IntrinsicInst>(each))
      return false;
    return each.isLifetimeStartOrEnd() || !each.mayReadOrWriteMemory();
  };
  return backEdgesOf(function).empty() && llvm::all_of(llvm::instructions(function), isArithmetic);
}

} // namespace

UnseenWork::UnseenWork(const LoadLog& loads) : load_(loads.latest()) {
  currentUnseenWork() = this;
}

UnseenWork::~UnseenWork() {
  currentUnseenWork() = nullptr;
}

UnseenWork* UnseenWork::listener() {
  UnseenWork* work = currentUnseenWork();
  return work && &LoadLog::latestLoad() == &work->load_ && !work->load_.symbol.empty() ? work
                                                                                       : nullptr;
}

void UnseenWork::noteIn(llvm::Function& prepared, BlockCopies copies) {
  UnseenWork* work = listener();
  if (!work)
    return;
  if (prepared.hasOptNone())
    work->items_.insert({"unoptimised", 0});
  for (const llvm::Instruction& instruction : llvm::instructions(prepared)) {
    const int line = userLine(instruction);
    if (instruction.isVolatile() ||
        (instruction.isAtomic() && !llvm::isa<llvm::FenceInst>(instruction)))
      work->items_.insert({"volatile", line});
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (!call || call->isInlineAsm())
      continue;
    const llvm::Function* callee = call->getCalledFunction();
    if (!callee || (!callee->isDeclaration() && !isOnlyArithmetic(*callee)))
      work->items_.insert({"call", line, callee ? functionName(*callee) : ""});
    else if (copies == BlockCopies::Unseen && llvm::isa<llvm::MemIntrinsic>(call))
      work->items_.insert(
          {"call", line, callee->getName().split('.').second.split('.').first.str()});
  }
  // A cycle with two ways in is no loop to LLVM.
  const llvm::DominatorTree dominators(prepared);
  for (const auto& [from, to] : backEdgesOf(prepared))
    if (!dominators.dominates(to, from))
      work->items_.insert({"jump", userLine(*from->getTerminator())});
}

void UnseenWork::noteLoop(int line) {
  if (UnseenWork* work = listener())
    work->items_.insert({"loop", line});
}

void inlineNewHelpers(const Request& request, llvm::Module& module) {
  if (!request.sealed || request.reference.empty())
    return;
  for (llvm::Function& function : module)
    if (!function.isDeclaration() && !function.hasFnAttribute(llvm::Attribute::NoInline) &&
        !llvm::Regex("[^[:alnum:]_]" + llvm::Regex::escape(functionName(function)) + " *\\(")
             .match(' ' + request.reference))
      function.addFnAttr(llvm::Attribute::AlwaysInline);
}

} // namespace passwalk
