#include "engine/experiment/likeness/trials.h"

#include "engine/experiment/likeness/coverage.h"
#include "engine/experiment/likeness/interface.h"
#include "engine/experiment/likeness/trial_inputs.h"
#include "engine/trace/say.h"

#include <llvm/IR/Module.h>

#include <cmath>
#include <span>

namespace passwalk::likeness {
namespace {

using evaluate::Spread;
using evaluate::Stop;
using evaluate::Subscripts;
using Verdict = Likeness::Verdict;

constexpr std::int64_t stepsForOneRun = 3'000'000;
/// Once the original has run for this long, and in both orders of a work-group, no trial starts.
constexpr std::int64_t stepsForAllTrials = 1'500'000;
constexpr std::int64_t stepsForBriefTrials = 100'000;
constexpr std::int64_t stepsForAGlance = 40'000;
/// The same for runs that came to nothing.
constexpr std::int64_t stepsToWaste = 8'000'000;
/// The many trials with planted cells are made only if the first trial took no more than this.
constexpr std::int64_t stepsForOutliers = 10'000;

std::string stopText(const std::string& who, const Stop& stop, const std::string& setting = {}) {
  return say("{} stops{}{}: {}", who, stop.line > 0 ? say(" at line {}", stop.line) : "", setting,
             stop.message);
}

/// Foretells a run's steps from those at the two largest sizes so far.
class Growth {
public:
  void note(int size, std::int64_t steps) {
    if (size <= size_)
      return;
    if (size_ > 0)
      power_ = std::log(static_cast<double>(steps) / steps_) /
               std::log(static_cast<double>(size) / size_);
    size_ = size;
    steps_ = static_cast<double>(steps);
  }

  double stepsAt(int size) const {
    return size <= size_ ? 0 : steps_ * std::pow(static_cast<double>(size) / size_, power_);
  }

  /// A long trial of a nest would leave no time for the many short ones.
  void putLongOnesLast(std::span<Trial> trials) const {
    std::ranges::stable_partition(
        trials, [&](const Trial& each) { return 4 * stepsAt(each.size) <= stepsForAllTrials; });
  }

private:
  int size_ = 0;
  double steps_ = 0;
  double power_ = 0;
};

/// An edit that gets through the long runs in time, and not through the last, counts too narrowly.
bool outgrowsEdit(const Trial& trial, const evaluate::EditAgreement& result) {
  const std::optional<Stop>& stop = result.agreement.stop;
  return trial.size > largestUsualSize && stop &&
         (result.overranScratch ||
          (stop->kind == Stop::Kind::TooLong && trial.spread == Spread::Runs));
}

class Trials {
public:
  Trials(const CompiledVersion& original, const CompiledVersion& edited,
         std::vector<std::string> macros, Effort effort)
      : original_(*original.function), edited_(*edited.function), macros_(std::move(macros)),
        effort_(effort), hasSizeMacros_(!original.program.sizeMacros.empty()),
        conditions_(conditionsFor(original, edited)),
        inputs_(*original.function, edited_, conditions_), coverage_(original_),
        isRelaunched_(original.launch && edited.launch && original.launch != edited.launch),
        groupSizes_(groupSizes(original_, isRelaunched_ ? edited.launch : original.launch)) {}

  Finding run() {
    // A kernel is written for one size of group, which is taken to be the first that works.
    for (const std::array<int, 3>& size : groupSizes_) {
      conditions_.group.size = size;
      const std::optional<Likeness> likeness = runAllSizes();
      if (likeness && likeness->verdict == Verdict::Different && isRelaunched_)
        return {{Verdict::NotRun, "the two are launched in groups of different sizes, and can "
                                  "be compared only in one"}};
      if (likeness)
        return {*likeness};
    }
    if (!obstacle_)
      return {{Verdict::NotRun, "the original gives no output that could be compared"}};
    return {{Verdict::NotRun, stopText("the original", *obstacle_)},
            obstacle_->kind == Stop::Kind::TooLong};
  }

private:
  std::int64_t mostSteps() const {
    return effort_ == Effort::Glance ? stepsForAGlance : stepsForOneRun;
  }

  bool isWorthItsTime(const Trial& trial) const {
    if (trial.isForCoverage)
      return !coverage_.isWhole();
    if (trial.draw > 0 && (effort_ <= Effort::Brief || firstSteps_ > stepsForOutliers))
      return false;
    if (trial.leaderIsShort)
      return inputs_.sizeCount() > 2;
    if (trial.leader)
      return hasContainers_ || (inputs_.sizeCount() > 1 && *trial.leader >= 0 && !trial.rowLength);
    if (!trial.cells.empty())
      return firstSteps_ <= stepsForOutliers;
    if (trial.outlier || trial.lengthStride)
      return (!trial.outlier || firstSteps_ <= stepsForOutliers) &&
             (!trial.lengthStride || hasContainers_);
    if (trial.size <= UINT16_MAX || mayFailWhenLarge(original_, edited_))
      return true;
    return trial.size < sizeFor24Bits && (effort_ == Effort::Thorough || usesShorts(edited_));
  }

  bool provesNothing(const Trial& trial, const evaluate::EditAgreement& result) const {
    const std::optional<Stop>& stop = result.agreement.stop;
    // In a group of the wrong size, a kernel reads cells that nobody has written.
    return result.originalStopped || (isGpu() && result.undefinedResults > result.results) ||
           (!trial.numbers.empty() && stop && stop->kind == Stop::Kind::TooLong);
  }

  /// The runs that came to their end are then enough.
  bool isFirstToBeCut(const evaluate::EditAgreement& result) const {
    return cutLines_.empty() && !result.cutLines.empty() &&
           result.agreement.verdict != evaluate::Agreement::Verdict::Different;
  }

  bool isEnough(int done, std::int64_t steps) const {
    // The third trial is the first in another work-group.
    constexpr int trialsToReachAll = 3;
    if (effort_ > Effort::Brief)
      return done >= 2 && steps > stepsForAllTrials;
    return steps > std::min(stepsForBriefTrials, mostSteps()) &&
           (effort_ != Effort::Brief || coverage_.isWhole() || done >= trialsToReachAll);
  }

  /// Of trials that all agreed.
  Likeness agreement() const {
    // Only sizes at which a loop makes no trip were left.
    if (obstacle_ && obstacle_->kind != Stop::Kind::TooLong && coverage_.missesLoop())
      return {Verdict::NotRun, stopText("the original", *obstacle_)};
    return {Verdict::Same, whatRan(), coverage_.unreachedLines()};
  }

  std::optional<int> sizeThatIsTooLong(const Trial& trial,
                                       const evaluate::EditAgreement& result) const {
    if (!result.originalStopped || result.agreement.stop->kind != Stop::Kind::TooLong ||
        trial.isPlanted())
      return std::nullopt;
    return sizes_.empty() && hasSizeMacros_ ? 0 : trial.size;
  }

  std::vector<Trial> plannedTrials() const {
    // A kernel mostly compares its ids.
    return isGpu() ? planTrials(original_, edited_, inputs_.roles, {}, -1)
                   : planTrials(original_, edited_, inputs_.roles, inputs_.thresholds,
                                inputs_.sizeCount());
  }

  /// Nothing if the original gave no output in any trial.
  std::optional<Likeness> runAllSizes() {
    std::optional<Likeness> difference;
    int tooLong = INT_MAX;
    int done = 0;
    std::int64_t steps = 0;
    Growth growth;
    std::vector<Trial> plan = plannedTrials();
    for (auto next = plan.begin();
         next != plan.end() && (done == 0 || (!difference && !isEnough(done, steps))); ++next) {
      if (done == 2 && !isGpu())
        growth.putLongOnesLast({next, plan.end()});
      const Trial& trial = *next;
      if (trial.size >= tooLong || !isWorthItsTime(trial) || wasted_ > stepsToWaste ||
          growth.stepsAt(trial.size) > mostSteps())
        continue;
      conditions_.group.isReversed = done % 2 == 1;
      const evaluate::EditAgreement result = runTrial(trial);
      tooLong = sizeThatIsTooLong(trial, result).value_or(tooLong);
      const bool wasCut = done > 0 && isFirstToBeCut(result);
      if (wasCut)
        tooLong = trial.size;
      if (wasCut || provesNothing(trial, result))
        continue;
      if (outgrowsEdit(trial, result))
        break;
      hasContainers_ |= !result.containers.empty();
      firstSteps_ = firstSteps_.value_or(result.steps);
      if (!difference && result.agreement.verdict != evaluate::Agreement::Verdict::Same)
        difference = describe(result);
      done += result.results > 0;
      steps += result.steps;
      if (!trial.isPlanted())
        growth.note(trial.size, result.steps);
      noteWhatRan(result);
      coverage_.add(result.blocks);
    }
    if (done == 0)
      return std::nullopt;
    return difference ? *difference : agreement();
  }

  evaluate::EditAgreement runTrial(const Trial& trial) {
    evaluate::Inputs inputs = inputs_.inputsFor(trial, mostSteps());
    sizes_ = inputs_.settingsOf(inputs);
    conditions_.group.id = trial.groupId;
    evaluate::EditAgreement result;
    // Data that serves as subscripts, divisors or strides must be tamer.
    for (const auto [spread, subscripts] : {std::pair{trial.spread, Subscripts::LikeOtherData},
                                            {trial.spread, Subscripts::InBounds},
                                            {Spread::Positive, Subscripts::InBounds},
                                            {Spread::Ones, Subscripts::InBounds}}) {
      inputs.spread = spread;
      inputs.subscripts = subscripts;
      conditions_.excusesOverflow =
          spread == Spread::Large || spread == Spread::Extreme || trial.size > largestUsualSize;
      result = evaluate::compareEdit(original_, edited_, inputs, conditions_);
      wasted_ += result.originalStopped || result.results == 0 ? result.steps : 0;
      if (!result.originalStopped || result.agreement.stop->kind != Stop::Kind::Error ||
          trial.isPlanted())
        break;
    }
    if (result.originalStopped && !obstacle_ && trial.numbers.empty())
      obstacle_ = result.agreement.stop;
    return result;
  }

  bool isGpu() const { return conditions_.group.count() > 1; }

  void noteWhatRan(const evaluate::EditAgreement& result) {
    for (const std::string& name : result.outsideCalls)
      if (!llvm::is_contained(outsideCalls_, code(name)))
        outsideCalls_.push_back(code(name));
    cutLines_.insert(result.cutLines.begin(), result.cutLines.end());
  }

  /// Empty if that was all of the code.
  std::string whatRan() const {
    if (outsideCalls_.empty()) {
      std::vector<std::string> lines;
      std::ranges::transform(coverage_.unreachedLines(), std::back_inserter(lines), asText<int>);
      return lines.empty() ? ""
                           : say("no sample reached all of line{} {}", lines.size() > 1 ? "s" : "",
                                 listed(lines, 4));
    }
    return say("the calls of {}, which this file does not define, were compared and not run{}",
               listed(outsideCalls_, 4),
               cutLines_.empty()
                   ? ""
                   : say("; the loop at line {} ran only its first rounds", *cutLines_.begin()));
  }

  Likeness describe(const evaluate::EditAgreement& result) const {
    const evaluate::Agreement& agreement = result.agreement;
    std::vector<std::string> sizes = sizes_;
    std::erase(sizes, "");
    llvm::append_range(sizes, llvm::ArrayRef(result.members).take_front(4));
    for (const auto& [name, size] : llvm::ArrayRef(result.containers).take_front(3))
      sizes.push_back(say("{}.size() = {}", name, size));
    sizes.insert(sizes.end(), macros_.begin(), macros_.end());
    std::string setting = sizes.empty() ? "" : " with " + listed(sizes);
    if (isGpu()) {
      const auto& [x, y, z] = conditions_.group.size;
      setting += say(" in a work-group of {}{}{}", x, y * z > 1 ? say("×{}", y) : "",
                     z > 1 ? say("×{}", z) : "");
    }
    if (agreement.verdict == evaluate::Agreement::Verdict::NotRun && !agreement.stop)
      return {Verdict::NotRun, agreement.reason};
    if (!agreement.stop)
      return {Verdict::Different, agreement.reason + setting};
    return {agreement.stop->kind == Stop::Kind::Error ? Verdict::Different : Verdict::NotRun,
            stopText("the code", *agreement.stop, setting)};
  }

  const llvm::Function& original_;
  const llvm::Function& edited_;
  std::vector<std::string> macros_;
  Effort effort_;
  bool hasSizeMacros_;
  evaluate::Conditions conditions_;
  TrialInputs inputs_;
  Coverage coverage_;
  /// The edit changes the size of the group in the launch.
  bool isRelaunched_;
  std::vector<std::array<int, 3>> groupSizes_;
  /// Of the latest trial: "n = 13".
  std::vector<std::string> sizes_;
  /// The first reason for which the original stopped.
  std::optional<Stop> obstacle_;
  std::vector<std::string> outsideCalls_;
  std::set<int> cutLines_;
  std::int64_t wasted_ = 0;
  std::optional<std::int64_t> firstSteps_;
  bool hasContainers_ = false;
};

} // namespace

Finding runTrials(const CompiledVersion& original, const CompiledVersion& edited,
                  const std::vector<std::string>& macros, Effort effort) {
  return Trials(original, edited, macros, effort).run();
}

} // namespace passwalk::likeness
