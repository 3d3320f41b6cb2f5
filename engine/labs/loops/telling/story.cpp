#include "engine/labs/loops/telling/story.h"

#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::loops {

using namespace polyhedral;

Story::Story(const Subject& subject, const Region& region)
    : subject(subject), region(region), plotted(plottedStatements(region)) {
  reportStatements(report(), region);
  std::vector<Choice> choices{{"all"}};
  for (const Statement& statement : region.statements)
    choices.push_back({statement.name, say("{}, line {}", statement.name, statement.line)});
  const std::string picked = subject.settings.settle("statement", "all", choices);

  const int line = subject.job.request.line;
  const auto holdsLine = [&](int loop) {
    return region.loops[loop].line <= line && line <= region.loops[loop].lastLine;
  };
  // A statement that only hands on registers may be the loop's test, which runs once more.
  const auto isInMemory = [&](const Access& access) {
    return region.arrays[access.array].dimensions > 0;
  };
  const auto weight = [&](const Statement& statement) {
    const bool touchesMemory = std::ranges::any_of(statement.accesses, isInMemory);
    return std::tuple(statement.points.size() > 0, line > 0 && statement.line == line,
                      std::ranges::count_if(statement.loops, holdsLine), statement.loops.size(),
                      touchesMemory, touchesMemory ? 0 : -statement.points.size());
  };
  auto found = std::ranges::find(region.statements, picked, &Statement::name);
  isPicked = found != region.statements.end();
  if (!isPicked)
    found = std::ranges::max_element(region.statements, {}, weight);
  focus = static_cast<int>(found - region.statements.begin());
  viewpoint = settleViewpoint(plotted, subject.settings);
  typicalPoint = polyhedral::typicalPoint(plotted[focus], viewpoint);
}

Coordinates Story::typicalCoordinates() const {
  if (focused().points.size() == 0)
    return Coordinates(focused().loops.size());
  return focused().points[std::max(typicalPoint, 0)];
}

std::string Story::typicalEntity() const {
  return typicalPoint < 0 ? "" : markEntity(statementId(focused()), typicalCoordinates());
}

std::vector<std::string> Story::controls(std::vector<std::string> more) const {
  if (region.statements.size() > 1)
    more.insert(more.begin(), "statement");
  more.insert(more.end(), viewpoint.controls.begin(), viewpoint.controls.end());
  return more;
}

std::vector<PlottedStatement> Story::shown(const std::vector<int>& partners) const {
  std::vector<PlottedStatement> statements;
  for (int index = 0; index < plotted.size(); ++index)
    if (!isPicked || index == focus || std::ranges::count(partners, index) > 0)
      statements.push_back(plotted[index]);
  return statements;
}

std::vector<Column> Story::withMemory(const std::string& plot) const {
  // The plot of one loop is wide and low, and so are a few arrays of one dimension.
  const bool isFlat =
      region.loops.size() == 1 && region.statements.size() == 1 && region.arrays.size() <= 3 &&
      std::ranges::all_of(region.arrays, [](const Array& array) { return array.dimensions <= 1; });
  if (isFlat)
    return {{{plot, memoryScene}, 3}, {{detailsScene}}};
  return {{{plot}, 3}, {{memoryScene, detailsScene}, 2.6}};
}

bool Story::isSliced(int loop) const {
  return viewpoint.slices.contains(region.loops[loop].iterator);
}

std::string Story::withSizes() const {
  std::vector<std::string> sizes;
  for (const SizeMacro& macro : subject.macros)
    if (const int shown = subject.settings.number("param." + macro.name); shown != macro.value)
      sizes.push_back(
          say("{} shown at {} (the file has {})", code(macro.name), shown, macro.value));
  for (const auto& [name, value] : region.sizes)
    sizes.push_back(code(say("{} = {}", region.spelled(name), value)));
  if (sizes.empty())
    return "Here, ";
  return sizes.size() > 2 ? "At these sizes, " : say("With {}, ", listed(sizes));
}

std::string Story::doubt() const {
  if (region.stuntedLoop >= 0)
    return say(" But Polly's model holds only while loop {} makes at most one trip, and says "
               "nothing of larger sizes.",
               code(region.loops[region.stuntedLoop].iterator));
  return region.assumptionsHold ? ""
                                : " Polly's assumptions fail at these sizes, so its model need not "
                                  "match your code here.";
}

std::string Story::caveat() const {
  if (!doubt().empty())
    return doubt();
  return region.truncated() ? " This is only a corner: the loops run on beyond the picture." : "";
}

RawText Story::raw(const std::string& name, const std::string& text, const std::string& phases,
                   const std::string& printers) const {
  return subject.raw(name, Syntax::Isl, text, phases, printers);
}

} // namespace passwalk::loops
