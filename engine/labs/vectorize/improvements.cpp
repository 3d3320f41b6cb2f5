#include "engine/labs/vectorize/improvements.h"

#include "engine/experiment/experiment.h"
#include "engine/labs/vectorize/facts/sample_choice.h"
#include "engine/labs/vectorize/remedies.h"
#include "engine/labs/vectorize/verdict.h"
#include "engine/source/edits/restrict.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

/// A qualifier leaves the scalar loop as it was, so that stands for the original. Where
/// the vector loop differs from it, the change need not be to blame.
Likeness runOf(const Attempt& attempt) {
  const bool agrees =
      chooseSample(attempt).execution.comparison.verdict == evaluate::Agreement::Verdict::Same;
  return {agrees ? Likeness::Verdict::Same : Likeness::Verdict::NotAsked};
}

/// Whether the same copy of the loop is still vectorized after the change, and `isBetter`.
std::optional<Offer> tryOut(const Story& story, experiment::Change change, const std::string& gain,
                            bool (*isBetter)(const Outcome&)) {
  const auto judge = [&](Job& trial, const Action& action) -> std::optional<experiment::Gain> {
    const std::unique_ptr<PreparedFile> file = prepare(trial);
    const int line = experiment::lineAfter(action.edits, story.place.line);
    for (std::size_t loop = 0; file && loop < file->function->places().size(); ++loop) {
      const LoopPlace& place = file->function->places()[loop];
      if (place.line != line || place.copy != story.place.copy)
        continue;
      const Attempt attempt = file->function->vectorize(loop);
      if (attempt.outcome().isVectorized() && isBetter(attempt.outcome()))
        return experiment::Gain{say("{} lanes, {}", widthOf(attempt.outcome()), gain),
                                action.edits.empty() ? Likeness{} : runOf(attempt)};
    }
    return std::nullopt;
  };
  return experiment::Experiment(story.job, judge).offer(std::move(change));
}

using Betterment = std::function<std::optional<std::string>(PreparedFunction&, std::size_t loop)>;

/// The same for a rewrite, which may move the loop. `gainOf` says how it got better, if it did.
std::optional<Offer> tryOut(const Story& story, const Remedy& remedy, const Betterment& gainOf) {
  const auto judge = [&](Job& trial, const Action&) -> std::optional<experiment::Gain> {
    const std::unique_ptr<PreparedFile> file = prepare(trial);
    for (std::size_t loop = 0; file && loop < file->function->places().size(); ++loop)
      if (const LoopPlace& place = file->function->places()[loop];
          place.line >= remedy.lines.first && place.line <= remedy.lines.last &&
          place.copy == story.place.copy)
        if (std::optional<std::string> gain = gainOf(*file->function, loop))
          return experiment::Gain{*std::move(gain)};
    return std::nullopt;
  };
  return experiment::Experiment(story.job, judge).offer(remedy.change);
}

/// At the width that LLVM chose. May be null.
const WidthCost* chosenCost(const Costs& costs, const Outcome& outcome) {
  const auto found = std::ranges::find(costs.widths, outcome.width, &WidthCost::width);
  return found == costs.widths.end() || !outcome.isVectorized() ? nullptr : &*found;
}

} // namespace

void offerRestrict(const Story& story, Step memoryStep) {
  const std::vector<AddressCheck>& checks = story.checks.addresses;
  if (story.program.isPrepared || std::ranges::any_of(checks, &AddressCheck::isOneArray))
    return;
  std::vector<std::string> names = edits::restrictableParameters(story.program, story.place.line);
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(checks, [&](const AddressCheck& check) {
      return check.first.array == name || check.second.array == name;
    });
  });
  std::vector<Edit> edits = edits::addRestrict(story.program, story.place.line, names);
  if (edits.empty())
    return;
  story.report.phase("trying restrict");
  std::optional<Offer> offer = tryOut(
      story,
      {say("Make {} restrict", listed(names, 3)),
       {.edits = std::move(edits)},
       experiment::Caveat::Promise,
       true},
      "no memory check", [](const Outcome& outcome) { return !outcome.find(Role::MemoryCheck); });
  if (!offer)
    return;
  memoryStep.text += " With `restrict`, your promise that the arrays lie apart, the check goes.";
  memoryStep.offers.push_back(*std::move(offer));
  story.report.step(std::move(memoryStep));
}

bool offerAgainstLaneCalls(const Story& story, Step& verdictStep) {
  if (story.outcome.laneCalls.empty() || story.program.isPrepared)
    return false;
  story.report.phase("trying to get rid of the call in each lane");
  const auto offer = [&](experiment::Change change, const std::string& gain,
                         const std::string& sentence) {
    std::optional<Offer> found = tryOut(story, std::move(change), gain, [](const Outcome& outcome) {
      return outcome.laneCalls.empty();
    });
    if (!found)
      return false;
    verdictStep.text += " " + sentence;
    verdictStep.offers.push_back(*std::move(found));
    return true;
  };
  const std::string flag = "-fveclib=libmvec";
  return offer({"Compile with " + flag,
                {.flags = flagsWith(story.job.request, flag)},
                experiment::Caveat::Rounding,
                true},
               "one call for all of them",
               say("With {} it calls glibc's vector version, which may round differently.",
                   code(flag))) ||
         (story.configuration.target.name == "sse2" &&
          offer({"Compile for AVX2", {"target", "avx2"}, experiment::Caveat::None, true}, "no call",
                "SSE2 has no instruction for it. A processor with AVX2 needs no call."));
}

bool offerAgainstGuardedStore(const Story& story, Step& verdictStep) {
  const WidthCost* before = chosenCost(story.costs, story.outcome);
  if (story.program.isPrepared || !before ||
      std::ranges::count(before->items, Manner::Guarded, &ItemCost::manner) == 0)
    return false;
  const std::vector<edits::Rewrite> rewrites =
      edits::rewritesOf(story.program, story.place.line, edits::Rewrite::Kind::StoreAlways);
  if (rewrites.empty())
    return false;
  story.report.phase("trying a store in every iteration");
  const Remedy remedy = remedyFrom(rewrites.front());
  std::optional<Offer> offer =
      tryOut(story, remedy,
             [&](PreparedFunction& function, std::size_t loop) -> std::optional<std::string> {
               const Outcome outcome = function.decide(loop);
               const Costs costs = function.costs(loop, outcome);
               const WidthCost* after = chosenCost(costs, outcome);
               if (!after || after->total() >= before->total())
                 return std::nullopt;
               return fmt::format("{} lanes, an element costs {:.2g} in place of {:.2g}",
                                  widthOf(outcome), after->total(), before->total());
             });
  if (!offer)
    return false;
  verdictStep.text += say(" Each lane takes a branch of its own; it is cheaper with {}. {}",
                          remedy.state, remedy.warning);
  verdictStep.offers.push_back(*std::move(offer));
  return true;
}

bool offerAgainstOwnOverlap(const Story& story, Step& verdictStep) {
  if (story.program.isPrepared)
    return false;
  const auto runs = [](PreparedFunction& function, std::size_t loop) -> std::optional<std::string> {
    const Attempt attempt = function.vectorize(loop);
    if (!attempt.outcome().isVectorized() || chooseSample(attempt).typical.main.count == 0)
      return std::nullopt;
    return say("{} lanes, and the vector loop runs", widthOf(attempt.outcome()));
  };
  story.report.phase("trying to get past the memory check");
  for (const auto kind : {edits::Rewrite::Kind::CopyInvariants, edits::Rewrite::Kind::KeepInLocal})
    for (const edits::Rewrite& rewrite : edits::rewritesOf(story.program, story.place.line, kind))
      if (const Remedy remedy = remedyFrom(rewrite);
          std::optional<Offer> offer = tryOut(story, remedy, runs)) {
        verdictStep.text += say(" It does run with {}. {}", remedy.state, remedy.warning);
        verdictStep.offers.push_back(*std::move(offer));
        return true;
      }
  return false;
}

} // namespace passwalk::vectorize
