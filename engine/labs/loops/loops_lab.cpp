#include "engine/labs/loops/loops_lab.h"

#include "engine/labs/loops/facts/finders.h"
#include "engine/labs/loops/options.h"
#include "engine/labs/loops/playground/isl_playground.h"
#include "engine/labs/loops/playground/play.h"
#include "engine/labs/loops/pragma_fix.h"
#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/model/assumptions.h"
#include "engine/polyhedral/model/dependences.h"
#include "engine/polyhedral/model/instances.h"
#include "engine/polyhedral/model/sharing.h"
#include "engine/trace/words.h"

#include <nlohmann/json.hpp>

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Analysis = polly::DependenceAnalysis::Result;

/// Runs Polly phase by phase, and tells each phase as soon as it is done.
class Walk {
public:
  Walk(const Subject& subject, FunctionModel& model, PollyOptions& options)
      : subject_(subject), report_(subject.report), model_(model), options_(options),
        function_(model.detection->function), survey_(surveyFunction(model)),
        lines_(model.loopLines()) {
    for (const ScopView& view : model.views)
      regions_.push_back(&view.region);
  }

  void run(ScopView* view) {
    reportFindings();
    tellSurvey(subject_, survey_, regions_, view ? &view->region : nullptr);
    if (view && !view->statements.empty())
      walkRegion(*view);
    else
      judgePragmas();
    if (report_.failed())
      return;

    // What follows takes more compiles, and only adds to steps that are on show already.
    if (view)
      addFix(subject_, "assumptions",
             tryRestrict(subject_.job, subject_.program, subject_.mainLine, assumptions_));
    offerCures();
    tellRemedies(subject_, survey_,
                 tryRemedies(subject_.job, subject_.program, leftOutLoops(survey_), true));
    if (subject_.program.isPrepared)
      return;
    const RealPolly real = real_ ? real_->finish() : runRealPolly(subject_.job, function_, lines_);
    tellRealCompile(subject_, real,
                    differences(real, survey_, view ? &view->region : nullptr, schedule_), result_);
  }

private:
  void reportFindings() {
    result_ = describeFindings(regions_, survey_, pragmas_);
    if (subscripts_)
      result_["subscripts"] = describeSubscripts(*subscripts_);
    report_.result(result_);
  }

  void walkRegion(ScopView& view) {
    listAccesses(view);
    assumptions_ = findAssumptions(view, model_.detected(view));
    tellAssumptions(subject_, assumptions_, view.region.assumptionsHold);
    Story story(subject_, view.region);
    tellCuts(story, findCuts(view, story.focus, story.typicalCoordinates()));
    tellDomains(story, survey_);
    tellAccesses(story);
    tellOrder(story);
    if (refuseDependences(story)) {
      judgePragmas();
      return;
    }

    report_.phase("computing dependences");
    if (!subject_.program.isPrepared)
      real_.emplace(subject_.job, function_, lines_);
    Analysis analysis = findDependences(view, true);
    tellDependences(story);
    subscripts_ = testSubscripts(view, story.focus, subject_.settings);
    if (subscripts_)
      tellSubscripts(story, *subscripts_);
    for (ScopView& other : model_.views)
      if (&other != &view)
        findDependences(other, false);
    reportFindings();
    tellParallelLoops(story);
    judgePragmas();
    if (view.region.dependences.known)
      walkNewOrders(story, view, analysis);
  }

  Analysis findDependences(ScopView& view, bool isShown) const {
    Analysis analysis = polly::runDependenceAnalysis(view.scop);
    TaggedDependences tagged(view, analysis);
    view.region.dependences = listDependences(tagged, isShown);
    std::map<std::string, int> resized;
    for (const SizeMacro& macro : subject_.program.sizeMacros)
      if (const int shown = std::stoi(subject_.job.settings.text("param." + macro.name));
          shown != macro.value)
        resized[macro.name] = shown;
    view.region.sharing = findSharing(tagged, model_.variables, resized);
    return analysis;
  }

  /// A quick look at the text, to spare most functions two compiles.
  bool mayHavePragmas() const {
    if (subject_.program.isPrepared || lines_.empty())
      return false;
    bool found = subject_.job.request.source.find("_Pragma") != std::string::npos;
    // The loop of an inlined helper may lie above the function, under a pragma of several lines.
    const int first = std::min(survey_.firstLine, std::ranges::min(lines_) - 10);
    for (int line = first; line < std::ranges::max(lines_); ++line)
      found |= subject_.source.at(line).find("omp") != std::string::npos &&
               subject_.source.at(line).find("pragma") != std::string::npos;
    return found;
  }

  void judgePragmas() {
    if (!mayHavePragmas())
      return;
    pragmas_ = judgeParallelLoops(subject_.job, function_);
    reportFindings();
    tellPragmas(subject_, pragmas_);
  }

  /// Each trial judges all of the function's pragmas again, so only the first few get one.
  void offerCures() const {
    int trials = 2;
    for (std::size_t index = 0; index < pragmas_.size(); ++index)
      if (hasCureToTry(subject_.job, pragmas_[index]) && trials-- > 0)
        addFix(subject_, pragmaStep(index), tryCure(subject_.job, function_, pragmas_[index]));
  }

  void walkNewOrders(Story& story, ScopView& view, Analysis& analysis) {
    Nest nest = nestOf(view, analysis);
    const int tileSize = settleTileSize(story);
    addFlag(options_, {"polly-default-tile-size", asText(tileSize)});
    // Polly's special route for matrix products takes seconds, and adds statements of its own.
    addFlag(options_, {"polly-pattern-matching-based-opts", "false"});
    addFlag(options_, {"polly-ast-detect-parallel", "true"});
    if (!options_.isPrepared)
      addFlag(options_, {"polly-schedule-computeout", "3000000"});
    report_.phase("finding a new schedule");
    schedule_ = reschedule(view, model_.pipeline, analysis, tileSize);
    tellSchedule(story, *schedule_);
    report_.phase("generating loops");
    tellGeneratedLoops(story, generateLoops(view, analysis));

    if (refusePlayground(story, nest.constraints.size()))
      return;
    nest.automatic = scheduledOrder(view, nest);
    play({subject_, view.region, story.focus, tileSize, "Polly"}, nest, result_,
         runnerFor(model_, view, analysis, nest));
  }

  const Subject& subject_;
  Report& report_;
  FunctionModel& model_;
  PollyOptions& options_;
  const llvm::Function& function_;
  Survey survey_;
  std::vector<int> lines_;
  std::vector<const Region*> regions_;
  Assumptions assumptions_;
  std::vector<PragmaVerdict> pragmas_;
  std::optional<SubscriptTest> subscripts_;
  std::optional<NewSchedule> schedule_;
  std::optional<RealPollyErrand> real_;
  nlohmann::json result_;
};

void walkThrough(Job& job) {
  if (languageOf(job.request.path) == Language::Isl) {
    walkThroughIslFile(job);
    return;
  }
  std::optional<Program> program = loadAtSmallSizes(job);
  if (!program)
    return;
  PollyOptions options = settlePollyOptions(job.settings, *program, true);
  if (job.settings.text("dependences") == "memory")
    addFlag(options, {"polly-dependences-analysis-type", "memory-based"});
  llvm::Function* function = choosePollyFunction(job, *program, options);
  if (!function)
    return;
  FunctionModel model(job, *program, *function, options);
  for (ScopView& each : model.views)
    each.showsMembers = true;
  ScopView* view = model.chooseRegion();
  if (job.report.failed())
    return;
  const Subject subject(job, *program, functionName(*function), options,
                        view ? &view->region : nullptr);
  Walk(subject, model, options).run(view);
}

} // namespace

Lab lab() {
  return {{"loops", "Loops", "Iteration domains, dependences and the order that Polly picks",
           options()},
          walkThrough};
}

} // namespace passwalk::loops
