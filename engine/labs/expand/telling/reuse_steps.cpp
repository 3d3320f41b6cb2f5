// The region before the pass: its sizes, and the cells that it uses again and again.

#include "engine/labs/expand/telling/steps.h"
#include "engine/polyhedral/storage/telling/lifelines.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::expand {
namespace {

using namespace polyhedral;
using namespace storage;

bool isOldValueRead(const Life& life) {
  return !life.write && !life.reads.empty();
}

/// The first few cells that are written, after one whose old value is read.
std::vector<int> cellsToShow(const std::vector<Life>& lives) {
  constexpr std::size_t most = 4;
  std::vector<int> cells = firstWrittenCells(lives, most);
  const auto old = std::ranges::find_if(lives, isOldValueRead);
  if (old != lives.end() && std::ranges::count(cells, old->cell) == 0)
    cells.insert(cells.begin(), old->cell);
  cells.resize(std::min(cells.size(), most));
  return cells;
}

/// The first values of a few cells.
Timeline overwrites(const Region& region, int array, const std::vector<Life>& lives) {
  constexpr int valuesShown = 4;
  std::vector<TimelineTrack> tracks;
  std::vector<Instance> writes;
  int last = 0;
  for (const int cell : cellsToShow(lives)) {
    TimelineTrack& track =
        tracks.emplace_back(TimelineTrack{cellLabel(region.arrays[array], cell)});
    // Marks for the writes of every cell would crowd the axis.
    const bool isMarked = writes.size() < valuesShown;
    int number = 0;
    for (const Life& life : lives) {
      if (life.cell != cell || number == valuesShown || !(life.write || isOldValueRead(life)))
        continue;
      const Tone tone = !life.write ? Tone::Purple : number % 2 == 0 ? Tone::Orange : Tone::Blue;
      track.spans.push_back(liveSpan(region, life, tone));
      track.spans.back().label = life.write ? say("value {}", ++number) : "old";
      last = std::max(last, life.reads.empty() ? life.write->time : life.reads.back().time);
      if (life.write && isMarked)
        writes.push_back(*life.write);
    }
  }
  return {timeAxis(region, 0, last, writes), tracks};
}

void tellOverwrites(const Story& story, int focus) {
  const Region& region = story.region();
  const std::vector<Life> lives = livesOf(region, focus);
  const auto isLost = [](const Life& life) { return life.write && life.overwrite; };
  // In `s += x` a value flows too, so that order would stay with a cell for each write.
  auto lost = std::ranges::find_if(lives, [&](const Life& life) {
    return isLost(life) && life.write->time != life.overwrite->time &&
           std::ranges::count(life.reads, life.overwrite->time, &Instance::time) == 0;
  });
  const bool onlyFlows = lost == lives.end();
  if (onlyFlows)
    lost = std::ranges::find_if(lives, isLost);
  const bool isScattered = std::ranges::any_of(region.statements, [&](const Statement& statement) {
    return std::ranges::any_of(statement.accesses, [&](const Access& access) {
      return access.array == focus && access.writes && access.touchesAnyCell;
    });
  });
  Step step{.id = "overwrites",
            .title = isScattered           ? "Any cell may be written"
                     : lost == lives.end() ? "Each cell is written once"
                                           : "One cell, many values",
            .evidence = Evidence::Observed,
            .columns = {{{story.sourceScene(),
                          story.report().scene({.content = overwrites(region, focus, lives)})}}},
            .focus = {lineEntity(story.storage[focus].line)},
            .controls = {"array"}};
  if (lives.empty())
    step.columns[0].scenes.pop_back();
  else
    step.text = "Each bar is one value, from its write to its last read. ";
  if (story.storage[focus].kind == Kind::Phi)
    step.text.insert(0, say("`{}` is a phi: it holds {}. ", story.name(focus), story.role(focus)));
  if (isScattered)
    step.text += say("A subscript of `{}` is not affine, so Polly cannot tell which cell it picks, "
                     "and those values are not drawn.",
                     story.name(focus));
  else if (lost == lives.end())
    step.text += say("No cell of `{}` is written twice, so expanding it has little to gain.",
                     story.name(focus));
  else if (lost->write->time == lost->overwrite->time)
    step.text += say("{} may write `{}` more than once, within that one run.",
                     introduce(region, *lost->write), cellLabel(region.arrays[focus], lost->cell));
  else
    step.text += say("{} writes `{}`, and `{}` overwrites it. {}", introduce(region, *lost->write),
                     cellLabel(region.arrays[focus], lost->cell), labelOf(region, *lost->overwrite),
                     onlyFlows ? "It reads that cell too, and Polly takes the read to come first. "
                                 "So the two would keep this order even in separate cells."
                               : "The values only take turns in one cell, and that alone forces "
                                 "them into this order.");
  story.subject.tell(step);
}

} // namespace

void tellConstants(const Story& story, const Constants& constants) {
  if (constants.empty())
    return;
  Table table{{"Parameter", "Becomes"}};
  std::vector<std::string> equations;
  for (const auto& [name, value] : constants) {
    table.rows.push_back({{code(name), code(asText(value))}});
    equations.push_back(say("`{} = {}`", name, value));
  }
  story.subject.tell(
      {.id = "constants",
       .title = "First, fix the sizes",
       .text = say(
           "Expansion gives each iteration a cell of its own, and can count the cells only if the "
           "loop bounds are constants. So we put {} into the IR before Polly sees it.",
           listed(equations, 4)),
       .evidence = Evidence::Observed,
       .columns = {{{story.sourceScene(), story.report().scene({.content = table})}}},
       .offers = {{"Try without fixed sizes",
                   {.option = "constants", .value = "off", .step = "run"}}},
       .invitation = "Move a slider, and it all happens again with the new value."});
}

int settleFocus(const Story& story, const Expansion& expansion) {
  std::vector<int> written;
  std::vector<Choice> choices;
  for (int array = 0; array < story.storage.size(); ++array)
    if (story.storage[array].isWritten) {
      written.push_back(array);
      choices.push_back({story.key(array), story.name(array)});
    }
  if (written.empty())
    return -1;
  const int busiest = std::ranges::max(written, {}, [&](int array) {
    const auto onArray = [&](const Dependence& each) {
      return each.array == array && isReuse(each);
    };
    const std::size_t arrows = story.before.count(onArray);
    return std::tuple(arrows > 0, expansion.decisions[array].expanded >= 0, arrows);
  });
  const std::string name = story.subject.settings.settle("array", story.key(busiest), choices);
  return written[std::ranges::find(choices, name, &Choice::value) - choices.begin()];
}

void tellReuse(const Story& story, const Expansion& expansion, int focus) {
  if (focus < 0)
    return;
  tellOverwrites(story, focus);
  const Filter onFocus = [&](const Dependence& each) {
    return each.array == focus && isReuse(each);
  };
  const std::size_t arrows = story.before.count(onFocus);
  Step step = story.reuseStep(onFocus);
  step.id = "reuse";
  step.title = arrows == 0 ? "No reuse, no arrows" : "Reuse forces an order";
  step.text +=
      arrows == 0
          ? say("An arrow would join two runs that must keep their order because the second "
                "overwrites a cell. `{}` causes no such WAR or WAW dependence at these sizes.",
                story.name(focus))
          : say("`{}` causes {} such WAR and WAW arrows. If each write had a cell of its own, all "
                "would go.",
                story.name(focus), arrows);
  if (expansion.decisions[focus].expanded < 0)
    step.text +=
        say(" The pass will refuse to expand `{}`; the next steps say why.", story.name(focus));
  step.controls.insert(step.controls.begin(), "array");
  story.subject.tell(step);
}

} // namespace passwalk::expand
