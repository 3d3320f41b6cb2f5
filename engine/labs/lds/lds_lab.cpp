#include "engine/labs/lds/lds_lab.h"

#include "engine/frontend/unseen_work.h"
#include "engine/gpu/cuda_arch.h"
#include "engine/gpu/sample_macros.h"
#include "engine/labs/lds/facts/compilation.h"
#include "engine/labs/lds/options.h"
#include "engine/labs/lds/telling/explorer.h"
#include "engine/labs/lds/telling/steps.h"

namespace passwalk::lds {
namespace {

/// The ways to bring LDS accesses into a function that lacks them, or some of them.
std::vector<Offer> tryToFindAccesses(const Story& story) {
  const Surroundings& around = story.surroundings;
  std::optional<Offer> offer;
  if (!around.calls.empty())
    offer = tryInlining(story.job, around.calls.front().callee, around.function);
  else if (around.mayReachLdsFlat && !around.kernels.empty())
    offer = tryInlining(story.job, around.function, around.kernels.front());
  else if (const std::optional<ArchGuard> guard = suspectGuard(story))
    offer = tryOtherArch(story.job, guard->values);
  return offer ? std::vector{*offer} : std::vector<Offer>{};
}

void run(Job& job) {
  std::optional<GpuProgram> loaded = loadGpuProgram(job);
  if (!loaded)
    return;
  const std::string symbol = symbolOf(*loaded);
  const Surroundings surroundings = surroundingsOf(*loaded->function);
  const std::vector<SharedArray> arrays = loaded->arraysOf(*loaded->function);
  WorkGroup group =
      settleWorkGroup(job, likelyWorkGroup(loaded->program, *loaded->function, arrays));
  settleArguments(job, scalingArguments(*loaded->function), group);
  if (job.report.failed())
    return;
  if (group.origin == WorkGroup::Origin::Set)
    LoadLog::noteWorkGroup(group.size);
  UnseenWork::noteIn(*loaded->function);
  isolateFunction(*loaded);
  job.report.file(inputFile, backEndInput(*loaded));
  job.report.phase("compiling for " + loaded->gpu);
  const Compilation compilation = compile(*loaded, group, Sides::Both);
  for (const Diagnostic& complaint : compilation.complaints)
    job.report.diagnostic(complaint);

  Assembly withoutPass;
  Story story{Teller(job, loaded->program, surroundings.function.name),
              compilation.kernel,
              withoutPass,
              surroundings,
              group,
              loaded->program.flags.level,
              samplesSentence(loaded->program)};
  const Step opening = tellPairing(story);
  job.report.phase("compiling without the pass");
  withoutPass = compilation.compileWithoutPass();
  reportResult(story, std::nullopt);
  linkToSource(story);
  tellEarlierWork(story);
  tellOtherMerges(story);
  tellAssembly(story);
  tellOneInstruction(story);

  const ExploredPair tried = settleExploredPair(story);
  job.report.phase("compiling the explorer's offsets");
  const Kernel explored =
      compileTwoAccesses(loaded->gpu, tried.writes, tried.width, tried.a, tried.b);
  tellExplorer(story, tried, explored);
  story.explorerPairs = !explored.merges.empty();
  reportResult(story, std::nullopt);
  if (loaded->program.isPrepared)
    return;

  // These compile the file again, so they follow the pictures.
  job.report.phase("trying changes to the source");
  const std::vector<Offer> fixes = tryToFindAccesses(story);
  job.report.phase("compiling as clang would");
  completeOpening(story, opening, fixes,
                  realCodeOf(job, *loaded, symbol, compilation.kernel.assembly));
  job.report.phase("trying paddings");
  tellPaddings(story, tryPaddings(job, compilation.kernel, group, arrays));
}

} // namespace

Lab lab() {
  return {{.name = "lds",
           .title = "GPU pairing",
           .summary = "How AMD's GPU back end makes one LDS instruction out of two",
           .options = declareOptions()},
          run};
}

} // namespace passwalk::lds
