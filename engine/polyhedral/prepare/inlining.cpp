#include "engine/frontend/function_names.h"
#include "engine/frontend/lines.h"
#include "engine/frontend/program.h"
#include "engine/polyhedral/prepare/prepare.h"
#include "engine/polyhedral/prepare/steps.h"
#include "engine/trace/words.h"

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
  /// It is, or lies within, a call whose loops count as the caller's own.
  bool bringsLoops = false;
};

/// Its stores would fall into the region of the loop after it, whose pointers Polly must trust.
bool buildsContainer(const llvm::Function& callee) {
  const llvm::DISubprogram* source = callee.getSubprogram();
  return source && !isInUserFile(*source) &&
         llvm::is_contained({"vector", "basic_string", "valarray"},
                            source->getName().split('<').first);
}

bool hasLoop(const llvm::Function& callee) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(callee, backEdges);
  return !backEdges.empty();
}

/// Outside loops, only accessors such as `begin()` matter. A helper with loops has its own trace.
bool isAccessor(const llvm::Function& callee) {
  return !hasLoop(callee) && callee.getInstructionCount() <= largestAccessor &&
         !buildsContainer(callee);
}

/// The standard algorithms that are one plain loop.
bool isAlgorithm(const llvm::Function& callee) {
  static const std::vector<std::string> names = split(
      "accumulate adjacent_difference adjacent_find all_of any_of copy copy_backward copy_if "
      "copy_n "
      "count count_if equal fill fill_n find find_if find_if_not for_each for_each_n generate "
      "generate_n inner_product iota max_element min_element minmax_element mismatch none_of "
      "partial_sum reduce replace replace_if reverse reverse_copy swap_ranges transform "
      "transform_reduce",
      ' ');
  const llvm::DISubprogram* source = callee.getSubprogram();
  if (!source || isInUserFile(*source))
    return false;
  // Those of std::ranges are objects, of a type such as `__for_each_fn`.
  llvm::StringRef name = source->getName().split('<').first;
  if (source->getScope() && source->getScope()->getName().starts_with("valarray<"))
    return name == "sum" || (name.starts_with("operator") && name.ends_with('='));
  if (source->getScope() && source->getScope()->getName().starts_with("array<"))
    return name == "fill";
  if (name == "operator()" && source->getScope()) {
    name = source->getScope()->getName();
    return name.consume_front("__") && name.consume_back("_fn") && llvm::is_contained(names, name);
  }
  return llvm::isa_and_nonnull<llvm::DINamespace>(source->getScope()) &&
         llvm::is_contained(names, name);
}

/// A template or a lambda is written to be part of its caller, and has no trace of its own.
bool isUsersPattern(const llvm::Function& callee) {
  const llvm::DISubprogram* source = callee.getSubprogram();
  const auto* owner =
      source ? llvm::dyn_cast_or_null<llvm::DICompositeType>(source->getScope()) : nullptr;
  return source && isInUserFile(*source) &&
         (!source->getTemplateParams().empty() ||
          (owner && (owner->getName().empty() || !owner->getTemplateParams().empty())));
}

bool bringsLoops(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  // A vector's constructor calls `std::fill_n` too, but that loop is not the user's.
  const llvm::DILocation* place = call.getDebugLoc().get();
  return callee &&
         ((isAlgorithm(*callee) && userLocation(place) == place) || isUsersPattern(*callee));
}

/// The loop of a random generator or of `std::sort`, which would be taught as the user's.
bool isLibraryLoop(const Call& site) {
  const llvm::Function& callee = *site.call->getCalledFunction();
  const llvm::DISubprogram* source = callee.getSubprogram();
  return !site.bringsLoops && source && isInSystemHeader(*source) && hasLoop(callee) &&
         !source->getName().starts_with("swap<");
}

/// The user says so, or it is a helper in an answer to a challenge.
bool isToBeInlined(const llvm::Function& callee) {
  return callee.hasFnAttribute(llvm::Attribute::AlwaysInline) && callee.getSubprogram() &&
         isInUserFile(*callee.getSubprogram());
}

bool shouldInline(const Call& site, const llvm::Function& caller) {
  llvm::Function* callee = site.call->getCalledFunction();
  return callee && !callee->isDeclaration() && callee != &caller && !site.call->isNoInline() &&
         site.nesting < deepestNesting && caller.getInstructionCount() < largestResult &&
         llvm::isInlineViable(*callee).isSuccess() &&
         (site.inLoop || site.bringsLoops || isAccessor(*callee) || isToBeInlined(*callee));
}

/// Polly takes the inliner's note of a `noalias` parameter for a call. What such a note promises in
/// a loop holds for one iteration only, so it goes too.
void dropScopes(llvm::Function& function, Pipeline& pipeline) {
  std::vector<llvm::Instruction*> notes;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::isa<llvm::NoAliasScopeDeclInst>(instruction))
      notes.push_back(&instruction);
  if (llvm::any_of(notes, [&](const llvm::Instruction* note) {
        return pipeline.get<llvm::LoopAnalysis>(function).getLoopFor(note->getParent());
      }))
    for (llvm::Instruction& instruction : llvm::instructions(function))
      instruction.setMetadata(llvm::LLVMContext::MD_noalias, nullptr);
  pipeline.forget(function);
  llvm::for_each(notes, std::mem_fn(&llvm::Instruction::eraseFromParent));
}

} // namespace

bool callsLoops(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && call->getCalledFunction() && isAlgorithm(*call->getCalledFunction());
  });
}

std::vector<std::string> inlineHelpers(llvm::Function& function, Pipeline& pipeline,
                                       bool opensLibraryLoops) {
  std::vector<Call> calls;
  const llvm::LoopInfo& loops = pipeline.get<llvm::LoopAnalysis>(function);
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      calls.push_back(
          {call, loops.getLoopFor(call->getParent()) != nullptr, 0, bringsLoops(*call)});
  pipeline.forget(function);

  std::vector<std::string> names;
  for (std::size_t next = 0; next < calls.size(); ++next) {
    const Call site = calls[next];
    if (!shouldInline(site, function) || (!opensLibraryLoops && isLibraryLoop(site)))
      continue;
    const llvm::Function& callee = *site.call->getCalledFunction();
    llvm::InlineFunctionInfo result;
    if (!llvm::InlineFunction(*site.call, result, false, nullptr, /*InsertLifetime=*/false)
             .isSuccess())
      continue;
    for (llvm::CallBase* inner : result.InlinedCallSites)
      calls.push_back(
          {inner, site.inLoop, site.nesting + 1, site.bringsLoops || bringsLoops(*inner)});
    const bool isUsers = callee.getSubprogram() && isInUserFile(*callee.getSubprogram());
    const std::string name = split(functionName(callee), '<').front();
    // The user wrote `v[i]` or a lambda, and never the name of its operator.
    if ((isUsers || ((site.inLoop || site.bringsLoops) && site.nesting == 0)) &&
        !name.starts_with("operator") && !isLambda(callee) && !llvm::is_contained(names, name))
      names.push_back(name);
  }
  dropScopes(function, pipeline);
  return names;
}

} // namespace passwalk::polyhedral
