#include "engine/labs/overview/facts/whole_file.h"

#include "engine/compile/real_compile.h"
#include "engine/frontend/load_log.h"
#include "engine/frontend/opencl.h"
#include "engine/gpu/gpu_source.h"
#include "engine/gpu/sample_macros.h"
#include "engine/trace/say.h"

#include <llvm/IR/Module.h>

namespace passwalk::overview {
namespace {

std::optional<WholeFile> load(Job& job) {
  const bool isForGpu = isGpuSource(job.request);
  const CompileOptions options{.flags = {"-O2"}, .isExact = true};
  std::optional<Program> program =
      isForGpu ? loadGpuSource(job, defaultGpu(job.request)) : loadProgram(job, options);
  if (!program)
    return std::nullopt;
  std::string command =
      isForGpu || program->isPrepared ? "" : realCommand(job.request, {}, false, &*program);
  return WholeFile{std::move(*program), std::move(command), isForGpu};
}

/// The option changes no row, but it lists the functions, goes along to the next lab, and says what
/// is compared with a reference.
void settleBusiest(Job& job, const WholeFile& file) {
  if (file.functions.empty()) {
    job.report.fail(nothingToShow(file.program));
    return;
  }
  const Rows& rows = file.rows;
  const std::string busiest = !rows.kernels.empty() ? rows.kernels.front().function
                              : !rows.loops.empty() ? rows.loops.front().function
                                                    : file.functions.front().name;
  const UserFunction* requested = requestedFunction(job, file.functions);
  const std::string chosen = requested ? requested->name : busiest;
  settleFunction(job, file.functions, chosen);
  if (const auto found = std::ranges::find(file.functions, chosen, &UserFunction::name);
      found != file.functions.end())
    LoadLog::noteFunction(*found->function);
}

/// After a space. Such a function is ours to keep; see `keepUnusedFunctions`.
std::string uncalledSentence(const WholeFile& file) {
  llvm::SmallVector<llvm::GlobalValue*> kept;
  llvm::collectUsedGlobalVariables(*file.program.module, kept, /*CompilerUsed=*/true);
  std::vector<std::string> names;
  for (const UserFunction& each : file.functions)
    if (each.function->hasLocalLinkage() && each.function->hasOneUse() &&
        llvm::is_contained(kept, each.function) &&
        std::ranges::count(file.rows.loops, each.name, &LoopRow::function) > 0)
      names.push_back(code(each.name));
  return names.empty() ? ""
                       : say(" Nothing calls {}, so a real compile may leave that code out.",
                             listed(names, 3));
}

} // namespace

std::optional<WholeFile> loadWholeFile(Job& job) {
  std::optional<WholeFile> file = load(job);
  if (!file)
    return std::nullopt;
  const Program& program = file->program;
  file->functions =
      userFunctions(program, [](const llvm::Function& each) { return !isKernelBody(each); });
  for (const UserFunction& each : file->functions) {
    if (isKernel(*each.function))
      file->rows.kernels.push_back({each.name, each.firstLine, each.header});
    if (const std::optional<Failure> excess = excessOf(each))
      job.report.fail(*excess);
  }
  file->isForGpu |= !file->rows.kernels.empty();
  file->rows.loops = findLoops(*file);
  file->rows.caveat = samplesSentence(program) + leftOutSentence(program) + uncalledSentence(*file);
  settleBusiest(job, *file);
  return job.report.failed() ? std::nullopt : std::move(file);
}

} // namespace passwalk::overview
