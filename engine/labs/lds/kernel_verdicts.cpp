#include "engine/labs/lds/kernel_verdicts.h"

#include "engine/frontend/functions.h"
#include "engine/gpu/gpu_source.h"
#include "engine/labs/lds/facts/access_lists.h"
#include "engine/labs/lds/facts/banks.h"
#include "engine/labs/lds/facts/compilation.h"
#include "engine/labs/lds/facts/surroundings.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace passwalk::lds {
namespace {

/// Works on a copy of the module, and leaves `loaded` as it was.
void countAccesses(GpuProgram& loaded, const llvm::Function& function, KernelVerdict& verdict) {
  const WorkGroup group = likelyWorkGroup(loaded.program, function, loaded.arraysOf(function));
  auto whole = std::exchange(loaded.program.module, llvm::CloneModule(*function.getParent()));
  loaded.function = loaded.program.module->getFunction(function.getName());
  isolateFunction(loaded);
  const Kernel kernel = compile(loaded, group, Sides::WithPass).kernel;
  loaded.program.module = std::move(whole);

  verdict.accesses = static_cast<int>(ldsAccesses(kernel).size());
  verdict.pairs = pairCount(kernel);
  verdict.isGuess = group.isGuess();
  if (const std::vector<BankRow> rows = bankRows(kernel); !rows.empty()) {
    // An unknown address may hide a conflict.
    verdict.ways = rows.front().ways > 1 ? rows.front().ways : rows.back().ways;
    verdict.worstLine = kernel[rows.front().access].line;
  }
}

} // namespace

void judgeKernels(Job& job, const std::function<void(const KernelVerdict&)>& hear) {
  std::optional<GpuProgram> loaded = loadOptimised(job, defaultGpu(job.request), {}, true);
  if (!loaded)
    return;
  for (const UserFunction& kernel : userFunctions(loaded->program, isKernel)) {
    const llvm::Function* function = kernel.function;
    KernelVerdict verdict{.function = kernel.name,
                          .line = kernel.firstLine,
                          .isInUserFile = kernel.header.empty(),
                          .isTooLong = function->getInstructionCount() > mostInstructions};
    job.report.phase("compiling " + verdict.function);
    if (!verdict.isTooLong && countLdsAccesses(*function) > 0)
      countAccesses(*loaded, *function, verdict);
    hear(verdict);
  }
}

} // namespace passwalk::lds
