#include "engine/labs/vectorize/vectorize_lab.h"

#include "engine/labs/vectorize/choices.h"
#include "engine/labs/vectorize/improvements.h"
#include "engine/labs/vectorize/options.h"
#include "engine/labs/vectorize/real_compile.h"
#include "engine/labs/vectorize/telling/check_words.h"
#include "engine/labs/vectorize/telling/refusal_steps.h"
#include "engine/labs/vectorize/telling/result.h"
#include "engine/labs/vectorize/telling/run_controls.h"
#include "engine/labs/vectorize/telling/steps.h"
#include "engine/telling/compile_notes.h"

namespace passwalk::vectorize {
namespace {

const std::string inputFile = "before.ll";

bool hasVectorCode(const Outcome& outcome) {
  return outcome.transformed && !outcome.neverRuns;
}

nlohmann::json summarize(Job& job, PreparedFunction& function, std::size_t loop) {
  job.report.phase("vectorizing the function's other loops");
  const Attempt attempt = function.vectorize(loop);
  std::optional<Execution> execution;
  if (hasVectorCode(attempt.outcome()))
    execution = chooseSample(attempt, requestedSample(job, attempt.loop())).execution;
  nlohmann::json result =
      loopResult(attempt.loop(), attempt.outcome(), execution ? &execution->comparison : nullptr);
  result["costs"] = costsResult(function.costs(loop, attempt.outcome()));
  return result;
}

/// What follows the pictures: the whole result, and how it stands to the user's own compile.
void conclude(Job& job, PreparedFile& file, std::size_t chosen, const nlohmann::json& told,
              Step verdictStep, RealComparison& comparison) {
  PreparedFunction& function = *file.function;
  nlohmann::json result{{"loops", nlohmann::json::array()}, {"restrict", function.usesRestrict()}};
  for (std::size_t loop = 0; loop < function.places().size(); ++loop)
    result["loops"].push_back(loop == chosen ? told : summarize(job, function, loop));
  for (const LostLoop& loop : function.lostLoops())
    result["loops"].push_back(lostLoopResult(loop));
  job.report.result(result);
  if (file.program.isPrepared)
    return;

  job.report.phase("comparing with your own compile");
  const RealVerdict real = comparison.finish();
  result["real_compile"] = toResult(real.compile);
  job.report.result(result);
  if (!real.compile.note.empty()) {
    noteRealCompile(verdictStep, {real.compile.command, false, real.compile.note}, real.show);
    job.report.step(std::move(verdictStep));
  }
}

/// Gives the loop's entry in the result.
nlohmann::json tellRun(const Story& story, const Attempt& attempt, const SampleChoice& sample) {
  const Execution& execution = sample.execution;
  const LoopRun& main = execution.main.count > 0 ? execution.main : sample.typical.main;
  tellStart(story, main);
  tellPath(story, execution);
  tellLanes(story, execution);
  tellResults(story, execution);
  nlohmann::json result = loopResult(attempt.loop(), attempt.outcome(), &execution.comparison);
  for (const auto& [phi, lanes] : main.starts)
    result["phis"][phi]["start_lanes"] = lanes;
  return result;
}

/// Beside the vector loop that LLVM chose, or else the one that came nearest.
void tellMachineCode(const Story& story, PreparedFunction& function, std::size_t loop,
                     Step& verdictStep) {
  if (story.costs.widths.empty())
    return;
  story.report.phase("taking the loop through the back end");
  const bool isVectorized = story.outcome.isVectorized();
  const WidthCost& nearest = story.costs.bestVector();
  const auto scalar = function.finish(loop, isVectorized ? &story.costs.widths.front() : nullptr);
  const auto vector = function.finish(loop, isVectorized ? nullptr : &nearest);
  const bool isDeleted = vector && vector->losesItsVectors;
  if (isDeleted && hasVectorCode(story.outcome) && isVectorized) {
    verdictStep.text += " But later passes delete the vector loop, and leave only scalar code.";
    story.report.step(verdictStep);
  }
  if (scalar && vector && !isDeleted)
    tellAssembly(story, *scalar, *vector,
                 isVectorized
                     ? story.width()
                     : widthOf({.width = nearest.width, .isScalable = nearest.isScalable}));
}

void walkThrough(Job& job, PreparedFile& file, std::size_t loop) {
  PreparedFunction& function = *file.function;
  job.report.phase("vectorizing the loop");
  const Attempt attempt = function.vectorize(loop);
  nlohmann::json told = loopResult(attempt.loop(), attempt.outcome(), nullptr);
  job.report.result({{"loops", {told}}});

  job.report.phase("running the loop on sample data");
  const SampleChoice sample = chooseSample(attempt, requestedSample(job, attempt.loop()));
  const Preview preview = previewOf(attempt, sample);
  const StockTool opt{"opt-22", inputFile};
  Story story{Teller(job, file.program, job.settings.text(functionOption)),
              file.program,
              function.configuration(),
              function.places()[loop],
              attempt.loop(),
              attempt.outcome(),
              preview.loop,
              settleControls(job, attempt, sample, preview, file.program, function.places()[loop]),
              choosePhi(job, attempt.loop().phis),
              opt.raw("IR", Syntax::Ir, function.ir(loop), "-S"),
              opt.raw("IR", Syntax::Ir, attempt.vectorizedIr(), function.optArguments() + " -S")};
  if (job.report.failed())
    return;
  Step verdictStep = tellLoop(story, function.lostLoops());
  RealComparison comparison(job, file, loop);
  job.report.file(inputFile, function.input(loop));
  job.report.phase("pricing the loop at each width");
  story.costs = function.costs(loop, attempt.outcome());
  if (story.outcome.transformed)
    story.checks = function.checks(loop);
  const std::string shutOut = shutOutWords(story);
  const std::string overlap = shutOut.empty() ? ownOverlapWords(story, sample.typical) : "";
  if (!shutOut.empty() || !overlap.empty()) {
    verdictStep.text += shutOut + overlap;
    job.report.step(verdictStep);
  }
  tellPhis(story);
  tellChain(story);
  tellRefusals(story);
  tellCost(story);
  const std::optional<Step> memoryStep = tellSkeleton(story);
  if (hasVectorCode(story.outcome))
    told = tellRun(story, attempt, sample);
  told["costs"] = costsResult(story.costs);
  if (shutOut.empty())
    tellMachineCode(story, function, loop, verdictStep);
  if (!overlap.empty() ? offerAgainstOwnOverlap(story, verdictStep)
                       : offerAgainstLaneCalls(story, verdictStep) ||
                             offerAgainstGuardedStore(story, verdictStep))
    job.report.step(verdictStep);
  conclude(job, file, loop, told, std::move(verdictStep), comparison);
  if (memoryStep && shutOut.empty())
    offerRestrict(story, *memoryStep);
  if (!attempt.outcome().isVectorized())
    tellFindings(story, searchForFixes(story, function));
}

void run(Job& job) {
  const std::unique_ptr<PreparedFile> file = prepare(job);
  if (!file)
    return;
  const PreparedFunction& function = *file->function;
  const std::vector<LostLoop>& lost = function.lostLoops();
  const std::size_t chosen = chooseLoop(job, function.places(), lost);
  if (job.report.failed())
    return;
  if (chosen < function.places().size()) {
    walkThrough(job, *file, chosen);
    return;
  }
  const Teller teller(job, file->program, job.settings.text(functionOption));
  const LostLoop* gone = lost.empty() ? nullptr : &lost.at(chosen - function.places().size());
  Step verdictStep = tellNoLoop(teller, gone, function.ir(chosen));
  RealComparison comparison(job, *file, chosen);
  conclude(job, *file, chosen, {}, std::move(verdictStep), comparison);
}

} // namespace

Lab lab() {
  return {{.name = "vectorize",
           .title = "Vectorize",
           .summary = "Reductions and inductions, with real values in every lane",
           .options = declareOptions()},
          run};
}

} // namespace passwalk::vectorize
