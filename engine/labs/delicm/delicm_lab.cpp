#include "engine/labs/delicm/delicm_lab.h"

#include "engine/labs/delicm/facts/finders.h"
#include "engine/labs/delicm/options.h"
#include "engine/labs/delicm/telling/steps.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/storage/missing_region.h"
#include "engine/polyhedral/storage/model/rewrites.h"
#include "engine/polyhedral/storage/model/trial.h"
#include "engine/polyhedral/storage/telling/outcome_steps.h"

#include <nlohmann/json.hpp>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;

void tellRegion(const Subject& subject, FunctionModel& model, ScopView& view,
                const Promotion& promotion, nlohmann::json& result) {
  Report& report = subject.report;
  refreshAccesses(view);
  std::vector<Storage> storage = describeStorage(view);
  if (!subject.usesIrNames)
    nameScalars(view, storage, promotion.copies);
  Story story(subject, view.region, storage, "delicm");
  const std::optional<LeftOutLoop> around = model.loopAround(view);
  if (!tellScalars(story, promotion)) {
    noteLoopAround(subject, "origin", around);
    if (promotion.ran && !subject.options.scalarsInMemory)
      addFix(subject, "origin", tryRestrictForLicm(subject.job, subject.program, subject.mainLine),
             "LICM would make one, if it knew that the arrays do not overlap.");
    // An edit that has got rid of every scalar is still asked whether its loops are parallel.
    if (!subject.job.request.reference.empty()) {
      story.before.region.dependences = refreshDependences(view);
      addPayoff(result, story, story.before);
      report.result(result);
    }
    return;
  }
  report.phase("computing dependences");
  story.before.region.dependences = refreshDependences(view);
  tellScalarDependences(story);

  report.phase("finding idle cells");
  Findings findings = predictFates(view);
  report.phase("running DeLICM");
  const std::vector<Rewrite> rewrites = moveScalars(view, model.log, findings);
  addRewrites(result, story, rewrites);
  addFindings(result, story, findings);
  report.result(result);
  tellStores(story, findings);
  if (rewrites.empty())
    noteLoopAround(subject, "stores", around);
  tellFates(story, findings);
  if (!rewrites.empty())
    tellRewrites(story, rewrites, refreshAccesses(view));

  report.phase("simplifying");
  const std::vector<SimplifiedAccess> accesses = simplify(view);
  const auto removed = std::ranges::count_if(accesses, &SimplifiedAccess::isRemoved);
  const Snapshot after(report, snapshot(view), "after:");
  if (!rewrites.empty() || removed > 0) {
    tellRemovals(story, accesses, after.region);
    tellPayoff(story, after);
  }
  addPayoff(result, story, after);
  result["removed"] = removed;
  result["removed_statements"] = statementsGone(story, after.region);
  const evaluate::Agreement run = generateAndCompare(report, model, view);
  addRun(result, run, {});
  report.result(result);
  tellRun(story, run, {});
}

void walkThrough(Job& job) {
  std::optional<Program> program = loadAtSmallSizes(job, shownSize);
  if (!program)
    return;
  const PollyOptions options = settlePollyOptions(job.settings, *program, false);
  llvm::Function* function = choosePollyFunction(job, *program, options);
  if (!function)
    return;
  nlohmann::json result = emptyResult();
  job.report.result(result);

  Promotion promotion;
  FunctionModel model(job, *program, *function, options, [&](Pipeline& pipeline) {
    const std::string& licm = job.settings.text("licm");
    if (!options.isPrepared && (licm == "on" || (licm == "auto" && !options.scalarsInMemory &&
                                                 !carriesScalar(*function, pipeline))))
      promotion = promote(source::Names(*program), *function, pipeline);
  });
  preferSizesInBounds(model);
  ScopView* view = model.chooseRegion();
  if (job.report.failed())
    return;
  const std::vector<int> lines = model.loopLines();
  const Region* shown = view ? &view->region : nullptr;
  const Subject subject(job, *program, functionName(*function), options, shown);
  if (explainMissingRegion(subject, model, view))
    shown = nullptr;
  else
    tellRegion(subject, model, *view, promotion, result);
  if (options.isPrepared || job.report.failed())
    return;
  const RealPolly real = runRealPolly(job, *function, lines);
  tellRealCompile(subject, real, differences(real, shown, !result["rewritten"].empty()), result);
}

} // namespace

Lab lab() {
  return {{"delicm", "DeLICM", "Scalars move into idle array cells, and false dependences go",
           options()},
          walkThrough};
}

} // namespace passwalk::delicm
