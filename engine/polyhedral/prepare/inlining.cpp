#include "engine/frontend/lines.h"
#include "engine/frontend/program.h"
#include "engine/polyhedral/prepare/steps.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace passwalk::polyhedral {
namespace {

constexpr unsigned largestAccessor = 60;
constexpr unsigned largestResult = 20'000;
constexpr int deepestNesting = 12;

struct Call {
  llvm::CallBase* call;
  bool inLoop;
  int nesting = 0;
};

/// Outside loops, only accessors such as `begin()` matter. A helper with loops has its own trace.
bool isAccessor(const llvm::Function& callee) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(callee, backEdges);
  return backEdges.empty() && callee.getInstructionCount() <= largestAccessor;
}

bool shouldInline(const Call& site, const llvm::Function& caller) {
  llvm::Function* callee = site.call->getCalledFunction();
  return callee && !callee->isDeclaration() && callee != &caller && !site.call->isNoInline() &&
         site.nesting < deepestNesting && caller.getInstructionCount() < largestResult &&
         llvm::isInlineViable(*callee).isSuccess() && (site.inLoop || isAccessor(*callee));
}

} // namespace

std::vector<std::string> inlineHelpers(llvm::Function& function, Pipeline& pipeline) {
  std::vector<Call> calls;
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      calls.push_back({call, loops.getLoopFor(call->getParent()) != nullptr});
  pipeline.forget(function);

  std::vector<std::string> names;
  for (std::size_t next = 0; next < calls.size(); ++next) {
    const Call site = calls[next];
    if (!shouldInline(site, function))
      continue;
    const llvm::Function& callee = *site.call->getCalledFunction();
    llvm::InlineFunctionInfo result;
    if (!llvm::InlineFunction(*site.call, result, false, nullptr, /*InsertLifetime=*/false)
             .isSuccess())
      continue;
    for (llvm::CallBase* inner : result.InlinedCallSites)
      calls.push_back({inner, site.inLoop, site.nesting + 1});
    const bool isUsers = callee.getSubprogram() && isInUserFile(*callee.getSubprogram());
    const std::string name = functionName(callee);
    if ((isUsers || (site.inLoop && site.nesting == 0)) && !llvm::is_contained(names, name))
      names.push_back(name);
  }
  return names;
}

} // namespace passwalk::polyhedral
