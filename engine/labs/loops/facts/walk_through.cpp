#include "engine/labs/loops/facts/walk_through.h"

#include "engine/labs/loops/facts/finders.h"
#include "engine/labs/loops/playground/facts/isl_playground.h"
#include "engine/labs/loops/playground/facts/scop_playground.h"
#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/model/assumptions.h"
#include "engine/polyhedral/model/dependences.h"
#include "engine/polyhedral/model/instances.h"
#include "engine/trace/words.h"

#include <nlohmann/json.hpp>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

void tellNewOrder(Story& story, FunctionModel& model, ScopView& view, PollyOptions& options,
                  polly::DependenceAnalysis::Result& dependences) {
  Report& report = story.setting.job.report;
  const int tileSize = settleTileSize(story);
  addFlag(options, {"polly-default-tile-size", asText(tileSize)});
  // Polly's special route for matrix products takes seconds, and adds statements of its own.
  addFlag(options, {"polly-pattern-matching-based-opts", "false"});
  addFlag(options, {"polly-ast-detect-parallel", "true"});
  if (!options.isIr)
    addFlag(options, {"polly-schedule-computeout", "3000000"});
  report.phase("finding a new schedule");
  tellSchedule(story, reschedule(view, model.pipeline, dependences, tileSize));
  report.phase("generating loops");
  tellGeneratedLoops(story, generateLoops(view, dependences));
}

std::vector<const Region*> regionsOf(const FunctionModel& model) {
  std::vector<const Region*> regions;
  regions.reserve(model.views.size());
  for (const ScopView& view : model.views)
    regions.push_back(&view.region);
  return regions;
}

void tellRegion(const Setting& setting, FunctionModel& model, ScopView& view, PollyOptions& options,
                const Survey& survey) {
  Report& report = setting.job.report;
  listAccesses(view);
  tellAssumptions(setting, view.region, findAssumptions(view, model.detected(view)));
  Story story(setting, view.region);
  tellCuts(story, findCuts(view, story.focus, story.typicalCoordinates()));
  tellDomains(story, survey);
  tellAccesses(story);
  tellOrder(story);

  report.phase("computing dependences");
  polly::DependenceAnalysis::Result dependences = polly::runDependenceAnalysis(view.scop);
  view.region.dependences = listDependences(view, dependences);
  tellDependences(story);
  for (ScopView& other : model.views) {
    if (&other == &view)
      continue;
    polly::DependenceAnalysis::Result its = polly::runDependenceAnalysis(other.scop);
    other.region.dependences = summariseDependences(other, its);
  }
  reportResult(report, regionsOf(model), survey);
  if (!view.region.dependences.known)
    return;
  tellParallelLoops(story);
  const Nest nest = nestOf(view, dependences);
  tellNewOrder(story, model, view, options, dependences);
  playWithRegion(story, model, view, dependences, nest, describeFindings(regionsOf(model), survey));
}

} // namespace

void walkThrough(Job& job) {
  if (languageOf(job.request.path) == Language::Isl) {
    walkThroughIslFile(job);
    return;
  }
  std::optional<Program> program = loadAtSmallSizes(job);
  if (!program)
    return;
  PollyOptions options = settlePollyOptions(job.settings, program->isIr(), true);
  if (job.settings.text("dependences") == "memory")
    addFlag(options, {"polly-dependences-analysis-type", "memory-based"});
  llvm::Function* function = choosePollyFunction(job, *program, options);
  if (!function)
    return;

  FunctionModel model(job, *program, *function, options);
  ScopView* view = model.chooseRegion();
  if (job.report.failed())
    return;
  const Survey survey = surveyFunction(model);
  const Setting setting{job, program->source, functionName(*function), options,
                        program->sizeMacros};
  reportResult(job.report, regionsOf(model), survey);
  tellSurvey(setting, survey, regionsOf(model), view ? &view->region : nullptr);
  if (view && !view->statements.empty())
    tellRegion(setting, model, *view, options, survey);
}

} // namespace passwalk::loops
