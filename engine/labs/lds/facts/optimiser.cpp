#include "engine/labs/lds/facts/optimiser.h"

#include "engine/compile/real_pipeline.h"
#include "engine/labs/lds/facts/makers.h"
#include "engine/passes/llvm_flags.h"
#include "engine/passes/remarks.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace passwalk::lds {

void optimise(Program& program, bool withSlp, bool internalises) {
  static const std::map<std::string, Maker> makers{{"loop-vectorize", Maker::LoopVectorizer},
                                                   {"slp-vectorizer", Maker::Slp}};
  llvm::Module& module = *program.module;
  const RemarkLog quiet(module.getContext());
  // An access that two branches share then keeps the place of one, and so its name.
  const ScopedFlags flags({{"amdgpu-internalize-symbols", internalises ? "true" : "false"},
                           {"pick-merged-source-locations", "true"}});
  llvm::stripNonLineTableDebugInfo(module);
  // Whatever has no maker before a vectorizer runs is not its work; whatever has none after, is.
  optimize(program, module,
           {.allows = [&](const PassRun& run) { return withSlp || run.name != "slp-vectorizer"; },
            .before =
                [](const PassRun& run) {
                  if (makers.contains(run.name))
                    creditNewAccesses(*run.function, Maker::Source);
                },
            .after =
                [](const PassRun& run, bool /*changed*/) {
                  if (makers.contains(run.name))
                    creditNewAccesses(*run.function, makers.at(run.name));
                }});
  for (llvm::Function& function : module)
    creditNewAccesses(function, Maker::Optimiser);
}

void dropAllBut(llvm::Function& kept) {
  llvm::Module& module = *kept.getParent();
  llvm::removeFromUsedLists(module, [&](llvm::Constant* used) {
    return llvm::isa<llvm::Function>(used) && used != &kept;
  });
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    function.removeDeadConstantUsers();
    if (&function != &kept && function.use_empty())
      function.eraseFromParent();
  }
}

} // namespace passwalk::lds
