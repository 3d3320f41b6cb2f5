// The ways in which the real pass is known to go wrong.

#include "engine/labs/expand/telling/steps.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::expand {
namespace {

using namespace storage;

Cause lostResult(const Story& story, int array) {
  const std::string& name = story.name(array);
  const Storage& facts = story.storage[array];
  const std::string fresh = expandedName(story.region().arrays[array]);
  if (facts.kind == Kind::Array)
    return {say("Nothing copies `{}` back", name),
            say("The loops now write `{}`, which is freed when they end, so `{}` keeps its old "
                "contents.",
                fresh, name),
            facts.line};
  return {say("Nothing copies the last `{}` back", name),
          say("Later code reads the register, but the loops now write only `{}`.", fresh),
          facts.line};
}

} // namespace

std::vector<Cause> findCauses(const Story& story, const Expansion& expansion,
                              const evaluate::Agreement& run) {
  std::vector<Cause> causes;
  if (expansion.hasOpenBounds && !expansion.rewrites.empty() && run.stop)
    causes.push_back({"The new array is too small",
                      "A loop bound is not a constant, so the pass cannot count the iterations, "
                      "and allocates too few cells."});
  std::set<std::pair<int, int>> told;
  for (const Rewrite& rewrite : expansion.rewrites) {
    const polyhedral::Statement& statement = story.region().statements[rewrite.statement];
    if (rewrite.isAmbiguous && told.emplace(rewrite.statement, rewrite.oldArray).second)
      causes.push_back(
          {say("A read of `{}` has two sources", story.name(rewrite.oldArray)),
           say("`{}` reads several cells, and the pass gives each read the sources of them all: "
               "`{}`. The generated code picks the same one each time.",
               statement.name, rewrite.newCell),
           statement.line});
  }
  const std::string firstCell = run.firstDifference ? run.firstDifference->name : "";
  bool hasFirst = false;
  for (const Decision& decision : expansion.decisions) {
    if (decision.expanded < 0 || !story.storage[decision.array].outlivesRegion)
      continue;
    const bool isFirst = firstCell.substr(0, firstCell.find('[')) == story.name(decision.array);
    // The cell may be one of a struct's members, which go by a phrase together.
    const bool mayBeFirst = !hasFirst && source::isPhrase(story.name(decision.array));
    hasFirst |= isFirst;
    causes.insert(isFirst || mayBeFirst ? causes.begin() : causes.end(),
                  lostResult(story, decision.array));
  }
  return causes;
}

std::vector<polyhedral::Difference> differences(bool expands) {
  if (!expands)
    return {};
  return {
      {{"arrays", "run"}, "A real compile runs this pass only under `-mllvm -polly-enable-mse`."}};
}

} // namespace passwalk::expand
