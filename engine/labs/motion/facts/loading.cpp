#include "engine/compile/own_compile.h"
#include "engine/compile/real_pipeline.h"
#include "engine/frontend/unseen_work.h"
#include "engine/labs/motion/facts/finders.h"
#include "engine/passes/keeping.h"
#include "engine/trace/midway.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Module.h>

namespace passwalk::motion {
namespace {

Interest interestOf(llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  if (backEdges.empty())
    return Interest::Nothing;
  return function.getName() == "main" ? Interest::Something : Interest::Plenty;
}

/// It leaves out the passes that would rewrite the user's arithmetic, or do GVN's work first.
void prepare(Program& program, llvm::Function& function) {
  const char* tidy = "function(lower-expect,sroa,instsimplify,simplifycfg<no-speculate-blocks>)";
  whileKeeping(function, [&] {
    Pipeline(*program.module, hooksLikeClang(program))
        .run(say("inferattrs,{},always-inline,cgscc(inline,{},function-attrs)", tidy, tidy));
  });
}

} // namespace

Loaded::Loaded(Program compiled, llvm::Function& chosen, const Request& request)
    : program(std::move(compiled)), function(chosen), describer(program),
      pipeline(*program.module, hooksLikeClang(program)) {
  if (function.hasOptNone())
    return;
  const std::string start = startOf(request).substr(0, startOf(request).find(','));
  gvn = "gvn";
  // As in clang's pipeline, the first run spares what may not be needed, and rotation follows.
  licm = !program.isPrepared        ? "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm)"
         : start == "licm.1"        ? "loop-mssa(licm<no-allowspeculation>)"
         : start.starts_with("gvn") ? ""
                                    : "loop-mssa(licm)";
  if (!program.usesIrNames)
    pipeline.run("require<globals-aa>");
}

void prepareForLicm(Loaded& loaded) {
  if (!loaded.program.isPrepared && !loaded.licm.empty())
    loaded.pipeline.run(loaded.function, "early-cse<memssa>");
}

std::unique_ptr<Loaded> loadFunction(Job& job) {
  // To end a local's lifetime, clang leads a `break` or `return` back through the loop's last
  // block. A real compile has undone that long before LICM.
  CompileOptions options{.flags = {"-O2"},
                         .forcedFlags = {"-Xclang", "-disable-lifetime-markers"},
                         .keepsOpenMpInline = true};
  if (readFlags(job.request).level == "-O0")
    options.forcedFlags.emplace_back("-O2");
  std::optional<Program> program = loadForTarget(job, options);
  if (!program)
    return nullptr;
  // Clang emits an OpenCL kernel as a stub that calls its body.
  llvm::Function* function = chooseFunction(job, *program, interestOf, [&](const auto& each) {
    return program->isPrepared || program->language != Language::OpenCl ||
           !each.hasKernelCallingConv();
  });
  if (!function)
    return nullptr;
  if (!program->isPrepared) {
    job.report.phase("moving variables into registers");
    prepare(*program, *function);
  }
  UnseenWork::noteIn(*function);
  return std::make_unique<Loaded>(std::move(*program), *function, job.request);
}

} // namespace passwalk::motion
