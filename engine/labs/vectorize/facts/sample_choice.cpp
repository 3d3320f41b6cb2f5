#include "engine/labs/vectorize/facts/sample_choice.h"

#include "engine/labs/vectorize/facts/loop_runner.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

using evaluate::Inputs;
using evaluate::Stop;
using ParameterKind = Parameter::Kind;
using Sizes = std::map<std::string, int>;

constexpr std::int64_t trialSteps = 40'000;
/// Sample data runs from 1 to 9.
constexpr int middleOfData = 5;

std::int64_t sizeIn(const Inputs& inputs, const SizeInput& size) {
  if (size.kind == ParameterKind::EndPointer)
    return inputs.overlaps.at(size.name).offset;
  return size.kind == ParameterKind::Integer ? inputs.numbers.at(size.name) : inputs.defaultNumber;
}

void setSizes(Inputs& inputs, const std::vector<SizeInput>& known, const Sizes& sizes) {
  for (const SizeInput& size : known) {
    const auto given = sizes.find(size.name);
    if (given == sizes.end())
      continue;
    if (size.kind == ParameterKind::EndPointer)
      inputs.overlaps[size.name] = {size.array, given->second};
    else
      (size.kind == ParameterKind::Integer ? inputs.numbers[size.name] : inputs.defaultNumber) =
          given->second;
    for (const llvm::Value* source : size.sources)
      inputs.fetched[source] = given->second;
  }
}

/// Two vector iterations, one of the epilogue if there is one, and two scalar ones.
int tellingCount(const Outcome& outcome) {
  if (!outcome.transformed)
    return 10;
  const int lanes = outcome.width * (outcome.isScalable ? Inputs().vscale : 1);
  const Block* epilogue = outcome.find(Role::EpilogueCheck);
  return 2 * lanes * outcome.interleave + (epilogue ? epilogue->leastCount : 0) + 2;
}

/// The likeliest first. A bound may be a lower one, and a stride may have to be 1.
std::vector<Sizes> candidateSizes(const LoopFacts& loop, const std::vector<SizeInput>& known,
                                  int count) {
  const bool knowsBounds =
      !loop.tripCount.empty() || std::ranges::any_of(known, &Parameter::bounds);
  std::vector<Sizes> candidates;
  const auto add = [&](int large, int small, const auto& isLarge) {
    Sizes sizes;
    for (const SizeInput& size : known)
      sizes[size.name] = size.isThreshold ? middleOfData : isLarge(size) ? large : small;
    if (std::ranges::count(candidates, sizes) == 0)
      candidates.push_back(std::move(sizes));
  };
  const auto isBound = [&](const SizeInput& size) { return size.bounds || !knowsBounds; };
  for (const int large : {count, 4 * count}) {
    add(large, 3, isBound);
    add(large, 1, isBound);
    for (const SizeInput& only : known)
      if (only.matters)
        add(large, 1, [&](const SizeInput& size) { return &size == &only; });
    add(large, large, [](const SizeInput&) { return true; });
  }
  // From `d` to `n`, with `a[i - d]`: the start, too, must be a whole vector away from 0.
  for (const SizeInput& only : known)
    if (only.matters && known.size() > 1)
      add(2 * count, count, [&](const SizeInput& size) { return &size == &only; });
  for (const SizeInput& only : known)
    if (only.matters && known.size() > 1) {
      // The same, where all that `a[i - d]` reaches must lie apart from `a[i]`.
      add(3 * count, 2 * count, [&](const SizeInput& size) { return &size == &only; });
      // Its check may pay off only in a longer loop.
      add(12 * count, 8 * count, [&](const SizeInput& size) { return &size == &only; });
      // From `k` to `n`, with other sizes that must be large too.
      add(count, 1, [&](const SizeInput& size) { return &size != &only; });
    }
  add(1, 1, isBound);
  return candidates;
}

Inputs forTrial(Inputs inputs) {
  inputs.mostSteps = trialSteps;
  return inputs;
}

enum class Worth { Nothing, ShowsScalarLoop, ShowsAstray, ShowsFailedCheck, ShowsThenFails, Shows };

/// Also notes what the vector code did.
Worth tryOut(const Attempt& attempt, SampleChoice& trial, std::optional<Stop>& stop) {
  bool shows = false;
  if (attempt.outcome().transformed) {
    trial.typical = attempt.runner().execute(forTrial(trial.inputs), trial.isAlone);
    shows = trial.typical.main.count > 0;
    stop = trial.typical.comparison.stop;
  } else {
    const Preview preview = attempt.runner().preview(forTrial(trial.inputs), trial.isAlone);
    shows = preview.loop.count > 1;
    stop = preview.stop;
  }
  if (!shows && trial.typical.failsMemoryCheck())
    return Worth::ShowsFailedCheck;
  if (!shows)
    return trial.typical.remainder.count > 1 ? Worth::ShowsScalarLoop : Worth::Nothing;
  // A loop that was not meant to run at these sizes runs past its end.
  if (const auto& alone = trial.typical.comparison.alone; stop && alone && alone->brokeGuard)
    return Worth::ShowsAstray;
  return stop && stop->kind == Stop::Kind::Error ? Worth::ShowsThenFails : Worth::Shows;
}

/// The whole function if that gets to the loop. In a triangle, only a later visit has enough trips.
SampleChoice searchSizes(const Attempt& attempt) {
  const std::vector<SizeInput>& known = attempt.runner().sizeInputs();
  const int count = tellingCount(attempt.outcome());
  std::optional<SampleChoice> best;
  Worth bestWorth = Worth::Nothing;
  for (const int visits : {0, 1, 2 * count})
    for (const Sizes& sizes : candidateSizes(attempt.loop(), known, count)) {
      SampleChoice trial{.inputs = {.defaultNumber = count, .fusesLikeTarget = true},
                         .isAlone = visits > 0,
                         .tellingCount = count};
      trial.inputs.sought = attempt.loop().sought;
      trial.inputs.visits = std::max(visits, 1);
      // Where two subscripts are alike, a pragma that promises otherwise would give wrong results.
      if (attempt.outcome().transformed)
        trial.inputs.subscripts = evaluate::Subscripts::Distinct;
      setSizes(trial.inputs, known, sizes);
      std::optional<Stop> stop;
      const Worth worth = tryOut(attempt, trial, stop);
      if (worth == Worth::Shows)
        return trial;
      if (!best || worth > bestWorth)
        best = std::move(trial);
      bestWorth = std::max(bestWorth, worth);
      if (stop && stop->kind == Stop::Kind::Unsupported)
        break;
    }
  return *best;
}

/// Whether some store under a condition is made in no lane that was seen.
bool hasIdleStore(const LoopRun& run) {
  if (run.iterations.empty())
    return false;
  for (std::size_t access = 0; access < run.iterations.front().accesses.size(); ++access)
    if (std::ranges::all_of(run.iterations, [&](const Iteration& iteration) {
          const Access& made = iteration.accesses[access];
          return made.writes && std::ranges::all_of(made.cells, &std::string::empty);
        }))
      return true;
  return false;
}

/// `if (a[i] < 0)` needs negative numbers.
void wakeIdleStores(const Attempt& attempt, SampleChoice& sample) {
  if (!hasIdleStore(sample.typical.main))
    return;
  SampleChoice trial = sample;
  trial.inputs.spread = evaluate::Spread::Signed;
  std::optional<Stop> stop;
  if (tryOut(attempt, trial, stop) == Worth::Shows && !hasIdleStore(trial.typical.main))
    sample = std::move(trial);
}

/// Reordered floats round differently on most data, but not on all. Prefers data that shows it.
unsigned tellingSeed(const Attempt& attempt, const SampleChoice& sample) {
  if (!attempt.outcome().transformed ||
      (!sample.typical.unfuses && std::ranges::none_of(attempt.loop().phis, &Phi::regroupsFloats)))
    return 1;
  for (Inputs inputs = forTrial(sample.inputs); inputs.seed <= seedsTried; ++inputs.seed)
    if (attempt.runner().execute(inputs, sample.isAlone).comparison.verdict !=
        evaluate::Agreement::Verdict::Same)
      return inputs.seed;
  return 1;
}

Execution wholeOrAlone(const Attempt& attempt, const Inputs& inputs) {
  std::array<Execution, 2> executions;
  evaluate::Agreement agreement = evaluate::wholeOrAlone([&](bool isAlone) {
    return (executions[isAlone] = attempt.runner().execute(inputs, isAlone)).comparison;
  });
  Execution& execution = executions[agreement.alone.has_value()];
  execution.comparison = std::move(agreement);
  return execution;
}

void runInFull(const Attempt& attempt, SampleChoice& sample) {
  sample.execution = wholeOrAlone(attempt, sample.inputs);
  // Small subscripts leave room for `index[i] - 1` and `index[i] + 1`.
  if (const std::optional<Stop>& stop = sample.execution.comparison.stop;
      stop && stop->kind == Stop::Kind::Error) {
    sample.inputs.subscripts = evaluate::Subscripts::InBounds;
    sample.execution = wholeOrAlone(attempt, sample.inputs);
  }
  sample.isAlone = sample.execution.comparison.alone.has_value();
}

} // namespace

SampleChoice chooseSample(const Attempt& attempt, const SampleRequest& request) {
  const std::vector<SizeInput>& known = attempt.runner().sizeInputs();
  SampleChoice sample = searchSizes(attempt);
  wakeIdleStores(attempt, sample);
  setSizes(sample.inputs, known, request.sizes);
  sample.inputs.data = request.data;
  sample.inputs.overlaps.insert(request.overlaps.begin(), request.overlaps.end());
  sample.inputs.seed = request.seed ? *request.seed : tellingSeed(attempt, sample);
  if (attempt.outcome().transformed)
    runInFull(attempt, sample);
  for (const SizeInput& size : known)
    if ((size.matters && (!sample.isAlone || !size.onlyGuards)) ||
        request.sizes.contains(size.name))
      sample.sizes.emplace_back(size.name, sizeIn(sample.inputs, size), size.bounds, size.label);
  return sample;
}

Preview previewOf(const Attempt& attempt, const SampleChoice& sample) {
  const Preview preview = attempt.runner().preview(forTrial(sample.inputs), sample.isAlone);
  return preview.loop.count > 0 ? preview : attempt.runner().preview(sample.inputs, sample.isAlone);
}

} // namespace passwalk::vectorize
