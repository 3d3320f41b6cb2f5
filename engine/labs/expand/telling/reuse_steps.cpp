// The region before the pass: its sizes, and the cells that it uses again and again.

#include "engine/labs/expand/telling/steps.h"
#include "engine/polyhedral/storage/telling/lifelines.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::expand {
namespace {

using namespace polyhedral;
using namespace storage;

/// The first values of the first few cells.
Timeline overwrites(const Region& region, int array, const std::vector<Life>& lives) {
  constexpr std::size_t cellsShown = 4;
  constexpr std::size_t valuesShown = 4;
  const std::vector<int> cells = firstWrittenCells(lives, cellsShown);
  std::vector<Instance> writes;
  int last = 0;
  std::map<int, std::size_t> values;
  for (const Life& life : lives)
    if (life.write && std::ranges::count(cells, life.cell) > 0 &&
        ++values[life.cell] <= valuesShown) {
      writes.push_back(*life.write);
      last = std::max(last, life.reads.empty() ? life.write->time : life.reads.back().time);
    }
  Timeline timeline{timeAxis(region, 0, last, writes)};
  for (const int cell : cells) {
    TimelineTrack& track =
        timeline.tracks.emplace_back(TimelineTrack{cellLabel(region.arrays[array], cell)});
    int number = 0;
    for (const Life& life : lives)
      if (life.cell == cell && life.write) {
        TimelineSpan span = liveSpan(region, life, number % 2 == 0 ? Tone::Orange : Tone::Blue);
        span.label = say("value {}", ++number);
        addSpan(track, span, timeline.axis);
      }
  }
  return timeline;
}

void tellOverwrites(const Stage& stage, int focus) {
  const Region& region = stage.region();
  const std::vector<Life> lives = livesOf(region, focus);
  const auto lost =
      std::ranges::find_if(lives, [](const Life& life) { return life.write && life.overwrite; });
  Step step{.id = "overwrites",
            .title = lost == lives.end() ? "Each cell is written once" : "One cell, many values",
            .columns = {{{stage.sourceScene(),
                          stage.report().scene({.content = overwrites(region, focus, lives)})}}},
            .focus = {lineEntity(stage.storage[focus].line)},
            .controls = {"array"}};
  step.text = "Each bar is one value, from its write to its last read. ";
  if (lost == lives.end())
    step.text += say("No cell of `{}` is written twice, so expanding it has little to gain.",
                     stage.name(focus));
  else
    step.text += say("`{}` writes `{}`, and `{}` overwrites it. The values only take turns in one "
                     "cell, and that alone forces them into this order.",
                     labelOf(region, *lost->write), cellLabel(region.arrays[focus], lost->cell),
                     labelOf(region, *lost->overwrite));
  stage.report().step(step);
}

} // namespace

void tellConstants(const Stage& stage, const Constants& constants) {
  if (constants.empty())
    return;
  Table table{{"Parameter", "Becomes"}};
  std::vector<std::string> equations;
  for (const auto& [name, value] : constants) {
    table.rows.push_back({{code(name), code(asText(value))}});
    equations.push_back(say("`{} = {}`", name, value));
  }
  stage.report().step(
      {.id = "constants",
       .title = "First, fix the sizes",
       .text = say("The pass allocates one cell for each iteration, and can count them only if the "
                   "loop bounds are constants. So we put {} into the IR before Polly sees it. "
                   "Move a slider, and it all happens again with the new value.",
                   listed(equations, 4)),
       .columns = {{{stage.sourceScene(), stage.report().scene({.content = table})}}},
       .offers = {
           {"See what happens without", {.option = "constants", .value = "off", .step = "run"}}}});
}

int settleFocus(const Stage& stage) {
  std::vector<int> written;
  std::vector<Choice> choices;
  for (int array = 0; array < stage.storage.size(); ++array)
    if (stage.storage[array].isWritten) {
      written.push_back(array);
      choices.push_back({stage.name(array)});
    }
  if (written.empty())
    return -1;
  const int busiest = std::ranges::max(written, {}, [&](int array) {
    const auto onArray = [&](const Dependence& each) {
      return each.array == array && isReuse(each);
    };
    // An array that starts from its old contents cannot be expanded.
    const bool readsOld = std::ranges::any_of(livesOf(stage.region(), array), [](const Life& life) {
      return !life.write && !life.reads.empty();
    });
    return std::pair(!readsOld, stage.before.count(onArray));
  });
  const std::string name = stage.setting.job.settings.settle("array", stage.name(busiest), choices);
  return written[std::ranges::find(choices, name, &Choice::value) - choices.begin()];
}

void tellReuse(const Stage& stage, int focus) {
  if (focus < 0)
    return;
  tellOverwrites(stage, focus);
  const Filter onFocus = [&](const Dependence& each) {
    return each.array == focus && isReuse(each);
  };
  const std::size_t arrows = stage.before.count(onFocus);
  Step step = stage.arrowStep(stage.before, onFocus);
  step.id = "reuse";
  step.title = arrows == 0 ? "No reuse, no arrows" : "Reuse forces an order";
  step.text =
      arrows == 0
          ? say("`{}` causes no WAR and no WAW dependence at these sizes.", stage.name(focus))
          : say("{}No value passes between them, yet they cannot swap. `{}` causes {} such "
                "WAR and WAW arrows. If each write had a cell of its own, all would go.",
                stage.reuseExample(onFocus), stage.name(focus), arrows);
  step.controls.insert(step.controls.begin(), "array");
  stage.report().step(step);
}

} // namespace passwalk::expand
