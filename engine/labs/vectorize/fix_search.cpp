#include "engine/labs/vectorize/fix_search.h"

#include "engine/labs/vectorize/facts/sample_choice.h"
#include "engine/labs/vectorize/verdict.h"
#include "engine/source/edits/narrowing.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace passwalk::vectorize {
namespace {

constexpr std::size_t mostFixes = 2;
constexpr int mostRemediesTogether = 3;
/// By how much of itself a float may differ when only its rounding has changed.
constexpr double roundingSlack = 1e-3;

/// A remedy that waits for its trial.
struct Candidate {
  Remedy remedy;
  /// What it is up against.
  std::vector<Refusal> refusals;
  std::vector<Refusal> uncovered;
  int parts = 1;
};

/// What the judge saw of the loop in the latest trial.
struct Sighting {
  /// Of the first loop that was vectorized, or 0.
  int vectorizedLine = 0;
  std::string gain;
  /// Of the first that was not.
  std::vector<Refusal> refusals;
  std::vector<Remedy> remedies;
};

bool isGain(const Outcome& outcome) {
  return outcome.isVectorized() && !outcome.neverRuns;
}

bool holds(const LineRange& lines, int line) {
  return lines.first <= line && line <= lines.last;
}

/// What is dear about a loop may change, while the refusal stays one of cost.
bool hasLike(const std::vector<Refusal>& refusals, const Refusal& model) {
  const auto isGuardedValue = [](const Refusal& each) {
    return each.obstacle && each.obstacle->kind == Obstacle::Kind::GuardedValue;
  };
  return std::ranges::any_of(refusals, [&](const Refusal& each) {
    return each.cause == model.cause && isGuardedValue(each) == isGuardedValue(model) &&
           (each.cause != Cause::Call || each.obstacle->kind == model.obstacle->kind) &&
           (each.cause != Cause::ReloadedValue ||
            each.obstacle->subject == model.obstacle->subject);
  });
}

Remedy together(const std::string& source, const Remedy& first, const Remedy& second) {
  std::string label = second.change.label;
  label[0] = static_cast<char>(std::tolower(label[0]));
  return {{say("{}, and {}", first.change.label, label),
           experiment::followedBy(source, first.change.action, second.change.action),
           std::max(first.change.caveat, second.change.caveat),
           first.change.onlyAnnotates && second.change.onlyAnnotates},
          say("{}, and {}", first.state, second.state),
          first.warning == second.warning ? first.warning
                                          : trimmed(first.warning + " " + second.warning),
          second.lines,
          second.isLastResort,
          second.family,
          {},
          first.swapsLoops || second.swapsLoops};
}

void restoreNames(std::string& text, const Remedy& remedy) {
  for (const auto& [local, original] : remedy.locals)
    for (std::size_t at = 0; (at = text.find(local, at)) != std::string::npos;) {
      const char next = text[at + local.size()];
      // `local_s` is also how `local_size` starts.
      if (isOfName(next) && !text.substr(at + local.size()).starts_with("…")) {
        at += local.size();
        continue;
      }
      // A subscript of `v.data()` was one of `v`.
      const bool isCells =
          next == '[' && (original.ends_with(".data()") || original.ends_with(".get()"));
      const std::string name = isCells ? original.substr(0, original.rfind('.')) : original;
      text.replace(at, local.size(), name);
      at += name.size();
    }
  // A long quote may end in the middle of such a name.
  for (const auto& [local, original] : remedy.locals)
    for (std::size_t length = local.size() - 1; length > 0; --length)
      if (const std::size_t at = text.find(local.substr(0, length) + "…");
          at != std::string::npos && at > 0 && !isOfName(text[at - 1])) {
        const auto start = text.begin() + static_cast<std::ptrdiff_t>(at);
        const auto tail = start + std::ssize(local.substr(0, length) + "…");
        text.replace(start, std::find_if_not(tail, text.end(), isOfName), "…");
      }
}

bool roundsAlike(const std::string& original, const std::string& transformed) {
  const double before = std::strtod(original.c_str(), nullptr);
  const double after = std::strtod(transformed.c_str(), nullptr);
  return original == transformed ||
         (before != after &&
          std::abs(before - after) <= roundingSlack * std::max(std::abs(before), 1.0));
}

bool differsOnlyInRounding(const evaluate::Agreement& agreement) {
  // A struct that is returned, and a line that is printed, hold several numbers.
  const auto isClose = [](const evaluate::Cell& cell) {
    return !cell.differs ||
           std::ranges::equal(split(cell.original, ','), split(cell.transformed, ','), roundsAlike);
  };
  return !agreement.stop && agreement.firstDifference && isClose(*agreement.firstDifference) &&
         std::ranges::all_of(agreement.written, [&](const evaluate::Written& array) {
           return std::ranges::all_of(array.cells, isClose);
         });
}

/// The vector loop against the scalar one. The indices in the sample all differ.
Likeness runBoth(const Attempt& attempt, bool mayRound) {
  const evaluate::Agreement agreement = chooseSample(attempt).execution.comparison;
  if (mayRound && differsOnlyInRounding(agreement))
    return {Likeness::Verdict::Same};
  switch (agreement.verdict) {
  case evaluate::Agreement::Verdict::Same:
    return {Likeness::Verdict::Same};
  case evaluate::Agreement::Verdict::Different:
    return {Likeness::Verdict::Different, agreement.reason};
  case evaluate::Agreement::Verdict::NotRun:
    break;
  }
  return {Likeness::Verdict::NotRun, agreement.reason};
}

class Search {
public:
  Search(const Story& story, PreparedFunction& function)
      : story_(story),
        experiment_(story.job, [this](Job& trial, const Action&) { return judge(trial); }) {
    for (const LoopOutcome& copy : verdictsOn(function, story.place.line, story.place.lastLine))
      vectorizedBefore_ += isGain(copy.outcome);
    experiment_.narrow(
        edits::withoutUnrelatedBodies(story.program, story.place.surroundings.back().first));
  }

  Findings run() {
    const std::vector<Refusal> refusals =
        explainRemarks(story_.loop, story_.outcome, story_.configuration);
    for (Remedy& remedy : remediesFor({story_.job.request, story_.program, story_.configuration,
                                       story_.place, story_.loop, refusals}))
      waiting_.push_back({std::move(remedy), refusals});
    if (refusals.size() == 1 && refusals.front().cause == Cause::Cost)
      testCost(refusals.front());
    while (!waiting_.empty() && !isContent() && !experiment_.isSpent()) {
      auto next = std::ranges::find(waiting_, false,
                                    [](const Candidate& each) { return each.remedy.isLastResort; });
      next = next == waiting_.end() ? waiting_.begin() : next;
      next = targetAlone(next);
      const Candidate candidate = std::move(*next);
      waiting_.erase(next);
      if (fixes_ == 0 || (candidate.parts == 1 && !candidate.remedy.isLastResort))
        attempt(candidate);
    }
    findings_.isCutShort = fixes_ == 0 && !waiting_.empty();
    if (fixes_ == 0)
      findCulprits();
    return std::move(findings_);
  }

private:
  /// A second fix is a luxury, which a file that is slow to compile does without.
  bool isContent() const { return fixes_ >= (experiment_.isCheap() ? mostFixes : 1); }

  /// An edit that needs a wider target too is no fix if that target does it alone.
  std::deque<Candidate>::iterator targetAlone(const std::deque<Candidate>::iterator& both) {
    const auto alone = std::ranges::find_if(waiting_, [&](const Candidate& each) {
      return each.parts == 1 && each.remedy.family == "target" && both->remedy.family == "target" &&
             both->remedy.state.ends_with(each.remedy.state);
    });
    return alone == waiting_.end() ? both : alone;
  }

  void attempt(const Candidate& candidate) {
    remedy_ = &candidate.remedy;
    isProbe_ = false;
    sighting_ = {};
    experiment::Trial trial = experiment_.attempt(candidate.remedy.change);
    if (trial.works()) {
      ++fixes_;
      stayOnLoop(trial.change.action);
      if (const std::string& family = candidate.remedy.family; !family.empty())
        std::erase_if(waiting_,
                      [&](const Candidate& each) { return each.remedy.family == family; });
    } else if (trial.result == experiment::Trial::Result::NoGain) {
      buildOn(candidate);
    }
    findings_.tried.push_back(
        {candidate.remedy, std::move(trial), candidate.uncovered, sighting_.gain});
  }

  /// If the remedy took one cause away, whatever helps against the rest is tried on top of it.
  void buildOn(const Candidate& base) {
    const auto isGone = [&](const Refusal& each) { return !hasLike(sighting_.refusals, each); };
    if (base.parts == mostRemediesTogether || std::ranges::none_of(base.refusals, isGone))
      return;
    std::vector<Refusal> uncovered = base.uncovered;
    std::ranges::copy_if(sighting_.refusals, std::back_inserter(uncovered),
                         [&](const Refusal& each) { return !hasLike(base.refusals, each); });
    // The user has not seen the edited source yet.
    for (Refusal& refusal : uncovered) {
      restoreNames(refusal.text, base.remedy);
      if (refusal.obstacle)
        restoreNames(refusal.obstacle->other, base.remedy);
    }
    const bool isRewritten = !base.remedy.change.onlyAnnotates && base.remedy.locals.empty();
    // A line that is named would be one of the edited source.
    const bool namesMovedLine = !base.remedy.change.onlyAnnotates && !uncovered.empty() &&
                                uncovered.front().text.find("from line") != std::string::npos;
    // What lies behind a new order that nobody has checked may be another program's obstacle.
    if (!findings_.behind && !uncovered.empty() && !namesMovedLine && !isRewritten &&
        (uncovered.front().obstacle || uncovered.front().cause == Cause::Carried))
      findings_.behind = {base.remedy.state, uncovered.front()};
    // A wider target on its own may hide the cause, so it waits.
    auto place = std::ranges::find_if(waiting_, [](const Candidate& each) {
      return each.parts == 1 && each.remedy.family == "target";
    });
    for (const Remedy& more : sighting_.remedies) {
      Remedy both = together(story_.job.request.source, base.remedy, more);
      if ((more.family.empty() || more.family != base.remedy.family) &&
          seen_.insert(fingerprint(both.change.action)).second)
        place = waiting_.insert(place,
                                {std::move(both), sighting_.refusals, uncovered, base.parts + 1}) +
                1;
    }
  }

  /// The same for two orders of the same remedies.
  std::string fingerprint(const Action& action) const {
    const Request request = applyAction(story_.job.request, action);
    std::string text = request.source + request.flags;
    for (const auto& [name, value] : request.options)
      text += name + value;
    return text;
  }

  /// LLVM gives its remark on cost also when it could not plan any vector code.
  void testCost(const Refusal& refusal) {
    const auto isReduction = [](const Phi& phi) {
      return phi.category == Phi::Category::Reduction;
    };
    if (story_.configuration.width > 0 || !story_.loop.hasVectorRegisters ||
        (refusal.obstacle && std::ranges::none_of(story_.loop.phis, isReduction)))
      return;
    findings_.hasNoPlan =
        !probe({{.action = {"width", "4"}}, "", "", {story_.place.line, story_.place.lastLine}});
    if (findings_.hasNoPlan)
      std::erase_if(waiting_, [](const Candidate& each) {
        return each.remedy.change.onlyAnnotates && each.remedy.family != "fast-math";
      });
  }

  bool probe(const Remedy& remedy) {
    remedy_ = &remedy;
    isProbe_ = true;
    return experiment_.probe(remedy.change.action).has_value();
  }

  void findCulprits() {
    for (const edits::Rewrite& rewrite :
         edits::rewritesOf(story_.program, story_.place.line, edits::Rewrite::Kind::TakeOut))
      if (probe(remedyFrom(rewrite)))
        findings_.culprits.push_back(rewrite);
  }

  /// Where a line or its interest picked the loop, the change could make it another.
  void stayOnLoop(Action& action) const {
    const Request& request = story_.job.request;
    if (request.line == 0 && (!request.startsOnMostTelling || request.options.contains("loop")))
      return;
    action.line = sighting_.vectorizedLine;
    action.options[functionOption] = story_.place.function;
  }

  std::optional<experiment::Gain> judge(Job& trial) {
    const std::unique_ptr<PreparedFile> file = prepare(trial);
    if (!file)
      return std::nullopt;
    PreparedFunction& function = *file->function;
    std::vector<std::size_t> vectorized;
    std::vector<std::size_t> scalar;
    for (std::size_t loop = 0; loop < function.places().size(); ++loop)
      if (holds(remedy_->lines, function.places()[loop].line))
        (isGain(function.decide(loop)) ? vectorized : scalar).push_back(loop);
    if (vectorized.size() > vectorizedBefore_) {
      const Attempt attempt = function.vectorize(vectorized.front());
      const Outcome& outcome = attempt.outcome();
      const RunTimeChecks checks = !isProbe_ && outcome.find(Role::AssumptionCheck)
                                       ? function.checks(vectorized.front())
                                       : RunTimeChecks{};
      if (!function.configuration().foldsTail &&
          checks.shutsOut(std::uint64_t{1} * outcome.width * outcome.interleave))
        return std::nullopt;
      // Walking down the columns is far slower, and their stride is 1 only in a single column.
      if (remedy_->swapsLoops &&
          std::ranges::count(checks.assumptions, Assumption::Kind::Equality, &Assumption::kind) > 0)
        return std::nullopt;
      experiment::Gain gain = gainOf(attempt, vectorized.size(), scalar.size());
      addConditions(checks, gain);
      if (!isProbe_ && isUnrolledForReal(trial.request, function.configuration(), attempt.loop())) {
        gain.outcome = "vectorized here, but -O2 unrolls it";
        sighting_.gain += ", but only here: plain `-O2` unrolls it first";
      }
      return gain;
    }
    if (!scalar.empty() && !isProbe_) {
      const Attempt attempt = function.vectorize(scalar.front());
      sighting_.refusals =
          explainRemarks(attempt.loop(), attempt.outcome(), function.configuration());
      sighting_.remedies =
          remediesFor({trial.request, file->program, function.configuration(),
                       function.places()[scalar.front()], attempt.loop(), sighting_.refusals});
    }
    return std::nullopt;
  }

  /// LLVM may build its vector loop for a stride of 1 alone.
  void addConditions(const RunTimeChecks& checks, experiment::Gain& gain) {
    std::vector<std::string> conditions;
    for (const Assumption& each : checks.assumptions)
      if (each.kind == Assumption::Kind::Equality && !each.subject.empty())
        restoreNames(conditions.emplace_back(say("{} is {}", quoted(each.subject), each.value)),
                     *remedy_);
    if (conditions.empty())
      return;
    sighting_.gain += ", but only if " + listed(conditions);
    gain.outcome += ", if " + listed(conditions);
    std::erase(gain.outcome, '`');
  }

  /// Without a level, the lab keeps short loops that the user's own compile would not.
  bool isUnrolledForReal(const Request& request, const Configuration& configuration,
                         const LoopFacts& loop) const {
    if (!configuration.level.empty() || story_.program.isPrepared || loop.tripCount.size() > 2 ||
        loop.tripCount.empty() || !std::isdigit(loop.tripCount.front()))
      return false;
    const auto real = verdictsOn(applyAction(request, {.flags = flagsWith(request, "-O2")}),
                                 story_.place.function, loop.line, loop.line);
    // Of a helper that was inlined, not even the lost loop is listed.
    return real && std::ranges::all_of(*real, [](const LoopOutcome& each) {
             return each.lost && each.lost->fate == LostLoop::Fate::Unrolled;
           });
  }

  experiment::Gain gainOf(const Attempt& attempt, std::size_t vectorized, std::size_t scalar) {
    // A rewrite is run against the original in any case, and LLVM can only be misled by a promise.
    const experiment::Change& change = remedy_->change;
    const bool needsRun =
        !isProbe_ && (change.onlyAnnotates || change.caveat != experiment::Caveat::None);
    sighting_.vectorizedLine = attempt.loop().line;
    const std::string share =
        scalar == 0 ? "" : say("{} of {} loops ", vectorized, vectorized + scalar);
    sighting_.gain = say("{}{} vectorized, {} lanes wide",
                         scalar == 0 && vectorized == 1 ? "the loop "
                         : scalar == 0                  ? "the loops "
                                                        : share,
                         vectorized == 1 ? "is" : "are", widthOf(attempt.outcome()));
    const std::vector<std::string>& calls = attempt.outcome().laneCalls;
    if (!calls.empty())
      sighting_.gain += say(", though each lane still calls the scalar {}", snippets(calls, 2));
    return {say("{}vectorized, {} lanes{}", share, widthOf(attempt.outcome()),
                calls.empty() ? "" : ", with a call for each"),
            needsRun ? runBoth(attempt, change.caveat == experiment::Caveat::Rounding ||
                                            story_.configuration.fastMath)
                     : Likeness{}};
  }

  const Story& story_;
  experiment::Experiment experiment_;
  std::size_t vectorizedBefore_ = 0;
  std::deque<Candidate> waiting_;
  std::set<std::string> seen_;
  Findings findings_;
  std::size_t fixes_ = 0;
  // What passes to the judge and back.
  const Remedy* remedy_ = nullptr;
  bool isProbe_ = false;
  Sighting sighting_;
};

} // namespace

Findings searchForFixes(const Story& story, PreparedFunction& function) {
  story.report.phase("trying changes that might let the loop vectorize");
  return Search(story, function).run();
}

} // namespace passwalk::vectorize
