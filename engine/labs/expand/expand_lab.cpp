#include "engine/labs/expand/expand_lab.h"

#include "engine/labs/expand/facts/finders.h"
#include "engine/labs/expand/options.h"
#include "engine/labs/expand/telling/steps.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/storage/missing_region.h"
#include "engine/polyhedral/storage/model/rewrites.h"
#include "engine/polyhedral/storage/model/trial.h"

#include <nlohmann/json.hpp>

namespace passwalk::expand {
namespace {

using namespace polyhedral;
using namespace storage;

void tellRegion(const Subject& subject, FunctionModel& model, ScopView& view,
                const Constants& constants, nlohmann::json& result) {
  Report& report = subject.report;
  report.phase("computing dependences");
  refreshAccesses(view);
  refreshDependences(view);
  std::vector<Storage> storage = describeStorage(view);
  if (!subject.usesIrNames)
    nameScalars(view, storage);
  const Story story(subject, view.region, storage, "mse");
  tellConstants(story, constants);
  if (!story.region().dependences.known) {
    report.fail(
        {Failure::Kind::Limit, "isl gave up on this region's dependences; try fewer loops"});
    return;
  }

  report.phase("expanding arrays");
  const Expansion expansion = runPass(model, view);
  addRewrites(result, story, expansion.rewrites);
  addRefusals(result, story, expansion);
  report.result(result);
  const int focus = settleFocus(story, expansion);
  tellReuse(story, expansion, focus);
  tellConditions(story, expansion);
  noteLoopAround(subject, "arrays", model.loopAround(view));

  report.phase("computing the new dependences");
  const Snapshot after(report, snapshot(view), "after:");
  if (!expansion.rewrites.empty()) {
    tellUnfolding(story, expansion, after, focus);
    tellPayoff(story, after);
    tellPrice(story, expansion, after);
  }
  addPayoff(result, story, after);
  addPrice(result, story, expansion);
  const evaluate::Agreement run = generateAndCompare(report, model, view);
  const std::vector<Cause> causes = findCauses(story, expansion, run);
  addRun(result, run, causes);
  report.result(result);
  tellRun(story, run, causes);
}

void walkThrough(Job& job) {
  std::optional<Program> program = loadAtSmallSizes(job);
  if (!program)
    return;
  PollyOptions options = settlePollyOptions(job.settings, *program, true);
  // The pass looks for the write of every scalar, and crashes on one that the loops only read.
  addFlag(options, {"polly-analyze-read-only-scalars", "false"});
  const bool wantsConstants =
      job.settings.settle("constants", options.isPrepared ? "off" : "on") == "on";
  llvm::Function* function = choosePollyFunction(job, *program, options);
  if (!function)
    return;
  nlohmann::json result = emptyResult();
  job.report.result(result);

  FunctionModel model(job, *program, *function, options);
  preferSizesInBounds(model);
  ScopView* view = model.chooseRegion();
  Constants constants;
  // Constants can let Polly model an outer loop too, which has bounds of its own.
  while (view && wantsConstants && hasOpenBounds(*view)) {
    const int firstLine = view->region.firstLine;
    const Constants more = makeSizesConstant(model, *view);
    if (more.empty())
      break;
    constants.insert(constants.end(), more.begin(), more.end());
    view = model.chooseRegion();
    if (view && view->region.firstLine >= firstLine)
      break;
  }
  if (view && !options.isPrepared && sinkEscapingLoads(model, *view))
    view = model.chooseRegion();
  if (job.report.failed())
    return;
  const std::vector<int> lines = model.loopLines();
  const Subject subject(job, *program, functionName(*function), options,
                        view ? &view->region : nullptr);
  if (!explainMissingRegion(subject, model, view))
    tellRegion(subject, model, *view, constants, result);
  if (!options.isPrepared && !job.report.failed())
    tellRealCompile(subject, runRealPolly(job, *function, lines),
                    differences(!result["rewritten"].empty()), result);
}

} // namespace

Lab lab() {
  return {
      {"expand", "Expansion", "Each write gets a cell of its own, at a price in memory", options()},
      walkThrough};
}

} // namespace passwalk::expand
