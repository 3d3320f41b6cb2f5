#include "engine/labs/loops/playground/telling/counterexample.h"
#include "engine/polyhedral/geometry.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// Statements that share a loop share its axis, under the first formula that is not just a number.
std::map<int, std::string> axisNames(const Arrangement& arrangement) {
  std::map<int, std::string> names;
  for (const int index : arrangement.sequence)
    for (const Level& axis : arrangement.statements[index].axes)
      if (std::string& name = names[axis.id]; name.empty() || parseInteger(name))
        name = axis.formula;
  return names;
}

void labelAxis(LatticeAxis& axis, const Placement& placement, int depth) {
  if (depth < 0 || placement.axes[depth].name.empty())
    return;
  const Level& loop = placement.axes[depth];
  // Statements that share a loop may each count something else with it.
  if (!parseInteger(loop.formula))
    axis.name = loop.formula;
  if (loop.name != axis.name)
    axis.name = say("{}′ = {}", loop.name, axis.name);
  if (loop.isParallel)
    axis.name += " ∥";
}

/// A line through the runs of each beat, or for tiles, a colour that alternates from beat to beat.
void markFronts(const Drawing& drawing, LatticePanel& panel) {
  std::map<std::pair<int, Coordinates>, std::vector<Point>> groups;
  for (const LatticeLayer& layer : panel.layers) {
    const int index = drawing.statementOf(layer);
    const Placement& placement = drawing.arrangement.statements[index];
    const auto value = [&](const Coordinates& place, int depth) -> double {
      return depth < 0 ? layer.fixedTick : place[depth];
    };
    for (std::size_t point = 0; point < placement.places.size(); ++point)
      if (const Coordinates& place = placement.places[point];
          drawing.viewpoint.shows(drawing.of(index), place))
        groups[{placement.beats[point],
                placement.tiles.empty() ? Coordinates{} : placement.tiles[point]}]
            .push_back({value(place, layer.across), value(place, layer.down)});
  }
  std::erase_if(panel.shapes,
                [](const LatticeShape& shape) { return shape.kind == LatticeShape::Kind::Tile; });
  for (const auto& [key, points] : groups) {
    const auto& [beat, tile] = key;
    const std::vector<Point> hull = convexHull(points);
    if (!tile.empty())
      panel.shapes.push_back(
          {LatticeShape::Kind::Tile, hull, beat % 2 == 0 ? Tone::Orange : Tone::Green});
    else if (hull.size() == 2)
      panel.shapes.push_back({LatticeShape::Kind::Line, hull, Tone::Green});
  }
}

MarkLinks arrows(const Drawing& drawing, int from, int to, bool isBroken) {
  return {.from = drawing.of(from).marks,
          .to = drawing.of(to).marks,
          .fromEnd = {isBroken ? "runs too late for" : "must precede"},
          .toEnd = {isBroken ? "runs too early for" : "must follow"},
          .tone = isBroken ? Tone::Red : Tone::Quiet,
          .dash = isBroken ? Dash::Dashed : Dash::Solid,
          .legend = isBroken ? "violated" : "dependence kept"};
}

} // namespace

Drawing::Drawing(const PlayedNest& played, const Arrangement& arrangement,
                 const std::string& prefix)
    : played(played), arrangement(arrangement), prefix(prefix) {
  const std::vector<PlottedStatement> written = plottedStatements(played.region);
  const std::map<int, std::string> names = axisNames(arrangement);
  for (const int index : arrangement.sequence) {
    const Placement& placement = arrangement.statements[index];
    PlottedStatement& statement = statements.emplace_back(written[index]);
    statement.places = say("{}:places:{}", prefix, statement.name);
    statement.points = placement.places;
    statement.tiles = placement.tiles;
    statement.loops.clear();
    statement.axes.clear();
    for (const Level& axis : placement.axes) {
      statement.loops.push_back(axis.id);
      statement.axes.push_back(names.at(axis.id));
    }
    played.subject.report.marks(statement.places,
                                markSet(statement.name, statement.axes, statement.points));
  }
  viewpoint = settleViewpoint(statements, played.subject.settings, Axes::Fixed);
}

void Drawing::takeOwnMarks(std::vector<int> Placement::* ranks) {
  for (std::size_t position = 0; position < statements.size(); ++position) {
    const int index = arrangement.sequence[position];
    MarkSet marks = statementMarks(played.region, index);
    marks.ranks = arrangement.statements[index].*ranks;
    statements[position].marks = say("{}:{}", prefix, marks.name);
    played.subject.report.marks(statements[position].marks, std::move(marks));
    played.subject.report.group(
        {statements[position].marks, lineEntity(played.region.statements[index].line)});
  }
}

const PlottedStatement& Drawing::of(int statement) const {
  return statements[std::ranges::find(arrangement.sequence, statement) -
                    arrangement.sequence.begin()];
}

int Drawing::indexOf(const Instance& run) const {
  return played.region.statements[run.statement].points.find(run.point).value_or(0);
}

int Drawing::statementOf(const LatticeLayer& layer) const {
  return arrangement.sequence[std::ranges::find(statements, layer.marks, &PlottedStatement::marks) -
                              statements.begin()];
}

Lattice Drawing::lattice(Fronts fronts) const {
  const bool isTiled = std::ranges::any_of(
      statements, [](const PlottedStatement& statement) { return !statement.tiles.empty(); });
  Lattice lattice = plot(statements, viewpoint, isTiled ? Outline::Tiles : Outline::Hulls);
  for (LatticePanel& panel : lattice.panels) {
    const LatticeLayer& layer = panel.layers.front();
    const Placement& placement = arrangement.statements[statementOf(layer)];
    labelAxis(panel.across, placement, layer.across);
    labelAxis(panel.down, placement, layer.down);
    if (fronts == Fronts::All || (fronts == Fronts::Diagonal && placement.hasWavefronts()))
      markFronts(*this, panel);
  }
  return lattice;
}

std::string Drawing::slice() const {
  const std::string place = viewpoint.describe(statements);
  return place.empty() ? "" : "The slice " + place;
}

std::vector<std::string> Drawing::reportArrows(const Legality& legality) const {
  // By "is broken" and the two statements. A pair that several dependences share gets one arrow.
  std::map<std::tuple<bool, int, int>, std::set<std::pair<int, int>>> groups;
  for (const Dependence& dependence : played.region.dependences.all)
    for (std::size_t pair = 0; pair < dependence.pairs.size(); pair += 2) {
      const int first = dependence.pairs[pair];
      const int second = dependence.pairs[pair + 1];
      const bool isBroken = arrangement.statements[dependence.from].times[first] >=
                            arrangement.statements[dependence.to].times[second];
      groups[{isBroken, dependence.from, dependence.to}].emplace(first, second);
    }
  std::optional<MarkLinks> example;
  if (const auto& found = legality.counterexample; found && !found->elsewhere) {
    example = arrows(*this, found->first.statement, found->second.statement, true);
    example->pairs = {indexOf(found->first), indexOf(found->second)};
    groups[{true, found->first.statement, found->second.statement}].erase(
        {example->pairs[0], example->pairs[1]});
  }

  std::vector<std::string> ids;
  const auto report = [&](MarkLinks links) {
    ids.push_back(
        say("{}:{}:{}", prefix, links.tone == Tone::Red ? "violated" : "kept", ids.size()));
    played.subject.report.links(ids.back(), std::move(links));
  };
  for (const auto& [key, pairs] : groups) {
    MarkLinks links = arrows(*this, std::get<1>(key), std::get<2>(key), std::get<0>(key));
    for (const auto& [first, second] : pairs)
      links.pairs.insert(links.pairs.end(), {first, second});
    report(std::move(links));
  }
  if (example)
    report(*example);
  return ids;
}

Playground::Playground(const PlayedNest& played, const Experiment& experiment)
    : played(played), experiment(experiment), drawing(played, experiment.arrangement, "yours"),
      legality(seenIn(drawing, experiment.legality)), arrows(drawing.reportArrows(legality)) {}

bool Playground::followsTileOption() const {
  const Script& script = experiment.script;
  return std::ranges::any_of(std::span(script.entries).first(script.done),
                             [](const std::string& entry) {
                               const Move move = parseMove(entry);
                               return move.verb == "auto" || (move.verb == "tile" && !move.number);
                             });
}

} // namespace passwalk::loops
