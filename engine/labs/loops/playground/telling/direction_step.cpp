// The direction matrix of the loops as written, beside that of the user's order.

#include "engine/labs/loops/playground/telling/playground.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <array>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// One of `<=>` for each loop around the statement in focus that holds both ends.
using Signs = std::string;

char signOf(int first, int second) {
  return first < second ? '<' : first == second ? '=' : '>';
}

/// The arrows that point the same way, both before and after.
struct DirectionRow {
  Signs before;
  Signs after;
  bool isBroken = false;
  std::set<DependenceKind> kinds;
  std::set<std::string> arrays;
};

/// How many of the outermost loops in `own` are around the two others too.
template <typename Loops, typename Id = std::identity>
std::size_t sharedDepth(const Loops& own, const Loops& from, const Loops& to, Id id = {}) {
  return std::min(std::ranges::mismatch(own, from, {}, id, id).in1,
                  std::ranges::mismatch(own, to, {}, id, id).in1) -
         own.begin();
}

std::vector<DirectionRow> directionRows(const Playground& playground) {
  const Region& region = playground.played.region;
  const std::vector<int>& loops = region.statements[playground.played.focus].loops;
  std::map<std::tuple<Signs, Signs, bool>, DirectionRow> found;
  for (const Dependence& dependence : region.dependences.all) {
    const Statement& from = region.statements[dependence.from];
    const Statement& to = region.statements[dependence.to];
    const Placement& newFrom = playground.experiment.arrangement.statements[dependence.from];
    const Placement& newTo = playground.experiment.arrangement.statements[dependence.to];
    const std::size_t oldDepth = sharedDepth(loops, from.loops, to.loops);
    const std::size_t newDepth =
        sharedDepth(playground.focused().loops, newFrom.loops, newTo.loops, &Level::id);
    for (std::size_t pair = 0; pair < dependence.pairs.size(); pair += 2) {
      const int first = dependence.pairs[pair];
      const int second = dependence.pairs[pair + 1];
      DirectionRow row{.isBroken = newFrom.times[first] >= newTo.times[second]};
      for (std::size_t depth = 0; depth < oldDepth; ++depth) {
        const int start = from.points[first][depth];
        const int end = to.points[second][depth];
        row.before +=
            region.loops[loops[depth]].countsDown ? signOf(end, start) : signOf(start, end);
      }
      // A time holds each loop's count between two positions.
      for (std::size_t depth = 0; depth < newDepth; ++depth)
        row.after +=
            signOf(newFrom.times[first][2 * depth + 1], newTo.times[second][2 * depth + 1]);
      if ((row.before + row.after).find_first_not_of('=') == std::string::npos && !row.isBroken)
        continue;
      DirectionRow& known =
          found.try_emplace({row.before, row.after, row.isBroken}, row).first->second;
      known.kinds.insert(dependence.kind);
      known.arrays.insert(code(shortened(region.arrays[dependence.array].name, 16)));
    }
  }
  std::vector<DirectionRow> rows;
  rows.reserve(found.size());
  for (const auto& [key, row] : found)
    rows.push_back(row);
  return rows;
}

/// "(<, >)"
std::string spelledSigns(const Signs& signs) {
  std::vector<std::string> each;
  for (const char sign : signs)
    each.emplace_back(1, sign);
  return code(say("({})", join(each, ", ")));
}

/// A loop's column keeps its colour wherever it goes.
Tone columnTone(const std::vector<std::string>& iterators, const std::string& loop) {
  constexpr std::array tones{Tone::Sky, Tone::Purple, Tone::Green, Tone::Blue};
  const auto found = std::ranges::find(iterators, loop);
  return found == iterators.end() ? Tone::Plain
                                  : tones.at((found - iterators.begin()) % tones.size());
}

LaneRow laneRowOf(const DirectionRow& row, const std::vector<std::string>& iterators,
                  const std::vector<Level>& loops) {
  std::vector<std::string> kinds;
  for (const DependenceKind kind : row.kinds)
    kinds.push_back(abbreviation(kind));
  LaneRow lane{.text = say("{} on {}", join(kinds, ", "),
                           row.arrays.size() == 1 ? *row.arrays.begin()
                                                  : counted(std::ssize(row.arrays), "array"))};
  const std::size_t deciding = row.after.find_first_not_of('=');
  const auto add = [&](const Signs& signs, std::size_t depth, const std::string& loop) {
    const auto column = static_cast<double>(lane.cells.size());
    lane.cells.push_back({depth < signs.size() ? std::string(1, signs[depth]) : "",
                          column + (column >= static_cast<double>(iterators.size())),
                          depth < signs.size() ? columnTone(iterators, loop) : Tone::Quiet});
  };
  for (std::size_t depth = 0; depth < iterators.size(); ++depth)
    add(row.before, depth, iterators[depth]);
  for (std::size_t depth = 0; depth < loops.size(); ++depth) {
    add(row.after, depth, loops[depth].name);
    lane.cells.back().entity = "direction:" + loops[depth].name;
    if (row.isBroken && depth == deciding)
      lane.cells.back().tone = Tone::Red;
  }
  lane.badge = row.isBroken                    ? "violated"
               : deciding == std::string::npos ? "kept"
                                               : "carried by " + loops[deciding].label();
  lane.badgeTone = row.isBroken ? Tone::Red : Tone::Green;
  return lane;
}

std::string directionVerdict(const Playground& playground, const std::vector<DirectionRow>& rows) {
  if (playground.experiment.attempts.empty())
    return "An interchange swaps two columns, and a reversal flips one.";
  const auto broken = std::ranges::find(rows, true, &DirectionRow::isBroken);
  if (broken == rows.end())
    return playground.legality.isLegal
               ? "None of yours starts with `>`."
               : "These rows pass, but your order fails at other sizes or in other loops.";
  if (broken->after.find_first_not_of('=') == std::string::npos)
    return "In a violated row, none of these loops parts the two runs, and they come in the wrong "
           "order.";
  return broken->before.empty()
             ? say("In your order, a new row is {}.", spelledSigns(broken->after))
             : say("In your order, {} becomes {}.", spelledSigns(broken->before),
                   spelledSigns(broken->after));
}

} // namespace

void tellDirections(const Playground& playground, const std::vector<Offer>& moves) {
  constexpr std::size_t mostRows = 7;
  const PlayedNest& played = playground.played;
  const auto iterators = played.region.iterators(played.region.statements[played.focus]);
  const std::vector<Level>& loops = playground.focused().loops;
  std::vector<DirectionRow> rows = directionRows(playground);
  if (rows.empty() || iterators.size() < 2)
    return;
  const std::size_t hidden = rows.size() - std::min(rows.size(), mostRows);
  if (hidden > 0)
    std::ranges::stable_partition(rows, &DirectionRow::isBroken);
  rows.resize(rows.size() - hidden);

  Lanes matrix{iterators};
  matrix.headings.emplace_back("→");
  for (const Level& loop : loops)
    matrix.headings.push_back(loop.label());
  for (const DirectionRow& row : rows)
    matrix.rows.push_back(laneRowOf(row, iterators, loops));
  const bool hasBlanks = std::ranges::any_of(rows, [&](const DirectionRow& row) {
    return row.before.size() < iterators.size() || row.after.size() < loops.size();
  });
  Step step{
      .id = "directions",
      .title = "The direction matrix",
      .text = say("Each row is the direction vector of some of the arrows, and each column a loop. "
                  "A row's first sign that is not `=` decides: `<` points forward in time, and `>` "
                  "backward, which is illegal. {}",
                  directionVerdict(playground, rows)),
      .evidence = Evidence::Derived,
      .group = playgroundGroup,
      .columns = {{{playground.report().scene(
          {"As written → in your order",
           say("at these sizes{}{}", hasBlanks ? "; blank: the loop is not around both ends" : "",
               hidden > 0 ? say("; {} more left out", hidden) : ""),
           matrix})}}},
      .controls = {scheduleOption, "loop"},
      .offers = moves};
  if (loops.size() < 2)
    step.controls.pop_back();
  played.subject.tell(step);
}

} // namespace passwalk::loops
