#include "engine/labs/vectorize/telling/check_words.h"

#include "engine/source/phrase.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

std::string named(const std::string& text) {
  return source::isPhrase(text) ? source::inSentence(text) : snippet(text, 28);
}

std::string conditionOf(const Assumption& assumption, const LoopFacts& loop) {
  if (assumption.kind == Assumption::Kind::Equality)
    return say("{} is {}", named(assumption.subject), assumption.value);
  const std::string subject = assumption.kind == Assumption::Kind::SubscriptStaysInRange
                                  ? "the subscript of " + named(assumption.subject)
                              : assumption.subject.empty() ? "a counter"
                                                           : named(assumption.subject);
  if (assumption.mostTrips)
    return say("{} ≤ {}, so that {} does not wrap round",
               loop.tripCount.empty() || loop.tripCount.size() > 16 ? "the trip count"
                                                                    : named(loop.tripCount),
               *assumption.mostTrips, subject);
  return assumption.bits > 0 ? say("{} does not wrap round at {} bits", subject, assumption.bits)
                             : say("{} fits the narrower type that it is cut to", subject);
}

std::string conditionOf(const AddressCheck& check, const Story& story) {
  const std::string first = named(check.first.text);
  const std::string second = named(check.second.text);
  if (!check.comparesStarts)
    return say("the cells that {} and {} reach do not overlap", first, second);
  if (!check.distance.empty())
    return say("{}, the distance from {} to {}, is negative or at least {}", named(check.distance),
               first, second, story.stride());
  return say("{} lies before {}, or at least {} elements after it", second, first, story.stride());
}

std::string firstOf(const std::vector<std::string>& conditions) {
  if (conditions.size() <= 2)
    return join(conditions, ", and ");
  return say("{}, and {} more conditions hold", conditions.front(), conditions.size() - 1);
}

std::vector<std::string> distinct(std::vector<std::string> texts) {
  std::vector<std::string> kept;
  for (std::string& text : texts)
    if (std::ranges::count(kept, text) == 0)
      kept.push_back(std::move(text));
  return kept;
}

} // namespace

std::vector<std::string> assumedConditions(const Story& story) {
  std::vector<std::string> conditions;
  conditions.reserve(story.checks.assumptions.size());
  for (const Assumption& assumption : story.checks.assumptions)
    conditions.push_back(conditionOf(assumption, story.loop));
  return distinct(std::move(conditions));
}

std::vector<std::string> addressConditions(const Story& story) {
  std::vector<std::string> conditions;
  conditions.reserve(story.checks.addresses.size());
  for (const AddressCheck& check : story.checks.addresses)
    conditions.push_back(conditionOf(check, story));
  return distinct(std::move(conditions));
}

std::string assumptionCaption(const Story& story) {
  const std::vector<std::string> conditions = assumedConditions(story);
  return say("To make sense of the loop, LLVM assumed something that it cannot prove, and this "
             "block tests it. {} Otherwise the scalar loop does all the work.",
             conditions.empty() ? "PassWalk cannot tell what, but the block's IR does."
                                : say("The vector loop runs only if {}.", firstOf(conditions)));
}

std::string shutOutWords(const Story& story) {
  const Outcome& outcome = story.outcome;
  const Assumption* limit =
      outcome.find(Role::AssumptionCheck) && !story.configuration.foldsTail
          ? story.checks.shutsOut(std::uint64_t{1} * outcome.width * outcome.interleave)
          : nullptr;
  return limit ? say(" But that loop can never run: it needs {} iterations, and LLVM lets it start "
                     "only if {}.",
                     story.stride(), conditionOf(*limit, story.loop))
               : "";
}

std::string ownOverlapWords(const Story& story, const Execution& best) {
  const std::vector<AddressCheck>& checks = story.checks.addresses;
  if (checks.empty() || best.main.count > 0 || !best.failsMemoryCheck() ||
      !std::ranges::all_of(checks, &AddressCheck::isOneArray))
    return "";
  return say(" But that loop ran at no size that we tried: its check finds that the accesses to {} "
             "overlap.",
             named(checks.front().first.array));
}

std::string memoryCaption(const Story& story) {
  const std::vector<AddressCheck>& checks = story.checks.addresses;
  std::string text = "Lanes that run together must not depend on each other's cells, so this block "
                     "compares addresses.";
  if (checks.empty())
    return text;
  text += say(" The vector loop runs only if {}.", firstOf(addressConditions(story)));
  if (std::ranges::any_of(checks, &AddressCheck::coversOuterLoop))
    text += " It takes the cells of the whole outer loop at once.";
  if (std::ranges::all_of(checks, &AddressCheck::isOneArray))
    return text + " That is within one array, so `restrict` has no bearing on it.";
  for (const AddressCheck& check : checks)
    for (const CheckedAccess* access : {&check.first, &check.second})
      if (access->hasIdleRestrict && !check.isOneArray)
        return text + say(" {} is declared `restrict`, but clang heeds that only on a parameter.",
                          named(access->array));
  return text;
}

} // namespace passwalk::vectorize
