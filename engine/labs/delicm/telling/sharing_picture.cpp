// Which iterations keep a variable in which cell.

#include "engine/labs/delicm/telling/steps.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <set>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;

bool holdsSameVariable(const Story& story, int array, int scalar) {
  return story.storage[array].family == story.storage[scalar].family;
}

/// By iteration of the outermost `depth` loops.
std::map<Coordinates, std::set<std::string>> homesOf(const Story& story, int scalar,
                                                     const Region& now, std::size_t depth) {
  std::map<Coordinates, std::set<std::string>> homes;
  for (std::size_t index = 0; index < now.statements.size(); ++index) {
    const Statement& statement = story.region().statements[index];
    // The pass only redirects accesses, so each keeps its place in its statement.
    for (std::size_t place = 0; place < statement.accesses.size(); ++place) {
      const Access& access = now.statements[index].accesses[place];
      if (!holdsSameVariable(story, statement.accesses[place].array, scalar))
        continue;
      for (std::size_t pair = 0; pair < access.pairs.size(); pair += 2) {
        const Coordinates& point = statement.points[access.pairs[pair]];
        homes[{point.begin(), point.begin() + depth}].insert(
            story.storage[access.array].kind == Kind::Array
                ? cellLabel(now.arrays[access.array], access.pairs[pair + 1])
                : story.variable(scalar));
      }
    }
  }
  return homes;
}

} // namespace

std::vector<int> sharingLoops(const Story& story, int scalar) {
  std::optional<std::vector<int>> loops;
  for (const Statement& statement : story.region().statements)
    for (const Access& access : statement.accesses)
      if (holdsSameVariable(story, access.array, scalar)) {
        loops = loops.value_or(statement.loops);
        loops->erase(std::ranges::mismatch(*loops, statement.loops).in1, loops->end());
      }
  if (!loops)
    return {};
  // Iterations that hand the variable on could not each have their own.
  for (const Dependence& each : story.region().dependences.all)
    if (!isReuse(each) && holdsSameVariable(story, each.array, scalar))
      loops->erase(std::ranges::find(*loops, each.carrier), loops->end());
  return *loops;
}

Lanes sharingPicture(const Story& story, int scalar, const Region& now) {
  constexpr std::size_t iterationsShown = 3;
  const std::vector<int> loops = sharingLoops(story, scalar);
  LaneRow iterations{.text = code(iteratorsOf(now, loops))};
  LaneRow cells{.text = "cell"};
  for (const auto& [iteration, homes] : homesOf(story, scalar, now, loops.size())) {
    const int column = static_cast<int>(iterations.cells.size());
    if (column == iterationsShown)
      break;
    std::vector<std::string> values;
    std::ranges::transform(iteration, std::back_inserter(values), asText<int>);
    iterations.cells.push_back({join(values, ", "), 1.0 * column});
    for (const std::string& home : homes) {
      auto cell = std::ranges::find(cells.cells, home, &LaneCell::text);
      if (cell == cells.cells.end() && cells.cells.size() > iterationsShown)
        continue;
      if (cell == cells.cells.end())
        cell = cells.cells.insert(cell, LaneCell{home});
      cell->sources.push_back(column);
    }
  }
  const double indent = std::max<double>(std::ssize(iterations.cells) - std::ssize(cells.cells), 0);
  for (double column = indent / 2; LaneCell& cell : cells.cells) {
    cell.column = column++;
    cell.tone = cell.sources.size() > 1 ? Tone::Red : Tone::Green;
  }
  return {.rows = {iterations, cells}};
}

} // namespace passwalk::delicm
