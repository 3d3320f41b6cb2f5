// An array unfolds, its accesses follow, and memory pays for it.

#include "engine/labs/expand/telling/steps.h"
#include "engine/polyhedral/storage/telling/lifelines.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace passwalk::expand {
namespace {

using namespace polyhedral;
using namespace storage;

/// The first cell of the old array on top, and under it the new cell of each of its values.
Timeline unfolding(const Region& before, const Region& after, const Decision& decision) {
  constexpr std::size_t valuesShown = 4;
  std::vector<Life> old = livesOf(before, decision.array);
  const std::vector<int> cells = firstWrittenCells(old, 1);
  if (cells.empty())
    return {};
  std::erase_if(old, [&](const Life& life) { return !life.write || life.cell != cells.front(); });
  old.resize(std::min(old.size(), valuesShown));
  std::vector<Instance> writes;
  std::ranges::transform(old, std::back_inserter(writes),
                         [](const Life& life) { return *life.write; });
  const int last = old.back().reads.empty() ? writes.back().time : old.back().reads.back().time;
  Timeline timeline{timeAxis(before, writes.front().time, last, writes),
                    {{cellLabel(before.arrays[decision.array], cells.front())}}};
  const std::vector<Life> fresh = livesOf(after, decision.expanded);
  for (std::size_t index = 0; index < old.size(); ++index) {
    TimelineSpan span = liveSpan(before, old[index], index % 2 == 0 ? Tone::Orange : Tone::Blue);
    span.label = say("value {}", index + 1);
    const auto moved = std::ranges::find_if(fresh, [&](const Life& life) {
      return life.write && life.write->time == writes[index].time;
    });
    if (moved != fresh.end()) {
      const double middle = (span.from + span.to) / 2;
      timeline.arrows.push_back(
          {0, static_cast<int>(timeline.tracks.size()), middle, middle, span.tone});
      timeline.tracks.push_back({cellLabel(after.arrays[decision.expanded], moved->cell)});
      addSpan(timeline.tracks.back(), span, timeline.axis);
    }
    span.fill = TimelineSpan::Fill::Tint;
    addSpan(timeline.tracks.front(), span, timeline.axis);
  }
  return timeline;
}

void tellUnfold(const Story& story, const Snapshot& after, const Decision& decision, int focus) {
  const std::string detour = decision.array == focus
                                 ? ""
                                 : say("`{}` is refused, so we follow `{}`. ", story.name(focus),
                                       story.name(decision.array));
  const bool isPhi = story.storage[decision.array].kind == Kind::Phi;
  const std::string& name = story.name(decision.array);
  const std::string& newName = after.region.arrays[decision.expanded].name;
  story.subject.tell(
      {.id = "unfold",
       .title = say("{} unfolds", name),
       .text =
           detour +
           (isPhi ? say("A phi has several writes but one read, so here the read of `{}` gets a "
                        "cell for each of its iterations, in the new array `{}`. No value "
                        "overwrites another any more.",
                        name, newName)
                  : say("The write to `{}` gets a cell for each of its iterations, in the new "
                        "array `{}`. The subscripts simply count the trips of the loops around "
                        "it. Any values that took turns in one cell now lie side by side.",
                        name, newName)),
       .evidence = Evidence::Observed,
       .group = rewriteGroup,
       .columns = {{{story.report().scene({say("{} becomes {}", name, newName),
                                           "the first values of one cell",
                                           unfolding(story.region(), after.region, decision)})}}},
       .focus = {lineEntity(story.storage[decision.array].line)},
       .controls = {"array"}});
}

void tellRedirection(const Story& story, const Expansion& expansion, const Snapshot& after,
                     const Decision& decision) {
  const bool isPhi = story.storage[decision.array].kind == Kind::Phi;
  Step step = story.arrowStep(after, [&](const Dependence& dependence) {
    // Polly files a dependence under the array that the access began with.
    return dependence.array == decision.array && !isReuse(dependence);
  });
  step.id = "redirect";
  step.group = rewriteGroup;
  step.title = isPhi ? "Writes follow their arrows" : "Reads follow their arrows";
  step.text = isPhi ? "For a phi, each write follows its RAW arrow "
                      "forwards, and goes to the cell of the run that will read it."
                    : "Each read follows its RAW arrow back to the run that wrote the value, and "
                      "takes that run's cell.";
  const std::vector<Life> lives = livesOf(after.region, decision.expanded);
  const auto used = std::ranges::find_if(lives.rbegin(), lives.rend(), [](const Life& life) {
    return life.write && !life.reads.empty();
  });
  if (std::ranges::any_of(expansion.rewrites, [&](const Rewrite& each) {
        return each.isAmbiguous && each.oldArray == decision.array;
      })) {
    step.text += " Here that fails: where one statement reads several cells, the pass gives each "
                 "read the cells of them all.";
  } else if (used == lives.rend()) {
    if (std::ranges::none_of(expansion.rewrites, [&](const Rewrite& each) {
          return !each.writes && each.oldArray == decision.array;
        }))
      step.text += " Here nothing in the loops reads it.";
  } else {
    step.example =
        say("So `{}` {} in `{}` what `{}` wrote.", labelOf(after.region, used->reads.front()),
            expansion.hasOpenBounds ? "should find" : "finds",
            cellLabel(after.region.arrays[decision.expanded], used->cell),
            labelOf(after.region, *used->write));
    step.invitation = "Click a point to see its cell.";
    step.text += " " + step.example;
    step.selection = entityOf(after.region, used->reads.front());
  }
  Report& report = story.report();
  const std::string cells = report.scene(
      {"The new array", "", plotArrays(report, after.region, {decision.expanded}, after.prefix)});
  step.columns.push_back({{cells}, 2});
  step.controls.insert(step.controls.begin(), "array");
  step.raw = story.rawRewrites(expansion.rewrites);
  story.subject.tell(step);
}

/// Stops growing long before it could overflow.
std::int64_t bytesOf(const Storage& array) {
  constexpr double most = 1e18;
  auto bytes = static_cast<double>(array.elementBytes);
  for (const std::int64_t size : array.sizes)
    bytes *= static_cast<double>(size);
  return static_cast<std::int64_t>(std::clamp(bytes, 0.0, most));
}

} // namespace

void tellUnfolding(const Story& story, const Expansion& expansion, const Snapshot& after,
                   int focus) {
  // The pictures stay with an expanded array even if the one in focus was refused.
  const Decision decision = std::ranges::max(expansion.decisions, {}, [&](const Decision& each) {
    return std::pair(each.expanded >= 0, each.array == focus);
  });
  tellUnfold(story, after, decision, focus);
  tellRedirection(story, expansion, after, decision);
  story.subject.tell(
      {.id = "relations",
       .title = "The accesses, before and after",
       .text = say("The pass changes no instruction and no order. It only gives {} "
                   "a new access relation, which points into a new array.{}",
                   counted(expansion.rewrites.size(), "access", "accesses"),
                   std::ranges::any_of(expansion.rewrites, &Rewrite::isAmbiguous)
                       ? " Where it says “or”, the pass has given one access "
                         "several cells, and cannot tell which is right."
                       : ""),
       .evidence = Evidence::Observed,
       .group = rewriteGroup,
       .columns = {story.underSource({.content = story.rewritesTable(expansion.rewrites)},
                                     expansion.rewrites.size() + 1)},
       .raw = story.rawRewrites(expansion.rewrites)});
}

void tellPrice(const Story& story, const Expansion& expansion, const Snapshot& after) {
  Timeline bars;
  std::int64_t total = 0;
  const auto addBar = [&](const std::string& label, std::int64_t bytes, Tone tone) {
    bars.tracks.push_back({say("{}: {}", label, counted(bytes, "byte")),
                           {{0, static_cast<double>(bytes), "", tone}}});
    bars.axis.to = std::max(bars.axis.to, static_cast<double>(bytes));
  };
  for (const Decision& decision : expansion.decisions) {
    if (decision.expanded < 0)
      continue;
    const Array& old = story.region().arrays[decision.array];
    const Storage& fresh = expansion.storage[decision.expanded];
    addBar(wholeName(old), old.cells.size() * fresh.elementBytes, Tone::Blue);
    std::string declaration = after.region.arrays[decision.expanded].name;
    // The bar above says what was expanded, and there is no room to say it twice.
    if (!declaration.ends_with("_exp"))
      declaration = "‹expanded›";
    for (const std::int64_t size : fresh.sizes)
      declaration += say("[{}]", size);
    addBar(declaration, bytesOf(fresh), Tone::Orange);
    total += bytesOf(fresh);
  }
  story.subject.tell(
      {.id = "price",
       .title = "The price in memory",
       .text =
           say("Expansion costs {} on the heap.{} {} DeLICM, by contrast, borrows cells that "
               "already exist.",
               counted(total, "byte"), story.subject.sizesNote(),
               expansion.hasOpenBounds
                   ? "It should take a cell for each iteration, but the pass cannot count them "
                     "where a bound is no constant."
                   : "That grows with the number of iterations, "
                     "not with the data: double both bounds of two nested loops, and their array "
                     "takes four times as much."),
       .evidence = Evidence::Observed,
       .group = outcomeGroup,
       .columns = {
           {{story.report().scene({"Bytes before and after",
                                   "blue: the old cells in use; orange: the new array", bars})}}}});
}

void addPrice(nlohmann::json& result, const Story& story, const Expansion& expansion) {
  result["expanded"] = nlohmann::json::array();
  for (const Decision& decision : expansion.decisions)
    if (decision.expanded >= 0)
      result["expanded"].push_back({{"array", story.key(decision.array)},
                                    {"sizes", expansion.storage[decision.expanded].sizes},
                                    {"bytes", bytesOf(expansion.storage[decision.expanded])}});
}

} // namespace passwalk::expand
