// The order that Polly picks: new places, tiles, and the tree.

#include "engine/labs/loops/telling/story.h"
#include "engine/layout/graph_layout.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <set>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// In the order of the schedule tree's leaves. Statements that share a loop share its axis name.
std::vector<PlottedStatement> movedStatements(const Story& story, const NewSchedule& schedule) {
  std::map<int, std::string> axisNames;
  for (const NewPlaces& moved : schedule.statements)
    for (std::size_t depth = 0; depth < moved.loops.size(); ++depth)
      if (std::string& name = axisNames[moved.loops[depth]]; name.empty() || parseInteger(name))
        name = moved.axes[depth];

  std::vector<PlottedStatement> statements;
  for (const ScheduleNode& node : schedule.tree) {
    if (node.statement < 0)
      continue;
    const NewPlaces& moved = schedule.statements[node.statement];
    PlottedStatement& statement = statements.emplace_back(story.plotted[node.statement]);
    statement.places = statement.marks + ":new";
    statement.loops = moved.loops;
    statement.points = moved.places;
    statement.tiles = moved.tiles;
    statement.axes.clear();
    for (const int loop : moved.loops)
      statement.axes.push_back(axisNames.at(loop));
    story.report().marks(statement.places, markSet(statement.name, statement.axes, moved.places));
  }
  return statements;
}

/// Whether each two statements share as many loops as they did.
std::pair<bool, bool> splitsAndFuses(const Region& region, const NewSchedule& schedule) {
  const auto shared = [](const std::vector<int>& first, const std::vector<int>& second) {
    return std::ranges::mismatch(first, second).in1 - first.begin();
  };
  std::pair<bool, bool> found;
  for (std::size_t first = 0; first < region.statements.size(); ++first)
    for (std::size_t second = 0; second < first; ++second) {
      const auto before = shared(region.statements[first].loops, region.statements[second].loops);
      const auto after =
          shared(schedule.statements[first].loops, schedule.statements[second].loops);
      found.first |= after < before;
      found.second |= after > before;
    }
  return found;
}

/// New coordinates need not be a new order: skewing alone changes none.
bool keepsOrder(const Region& region, const NewSchedule& schedule) {
  for (std::size_t index = 0; index < region.statements.size(); ++index) {
    const std::vector<Coordinates>& places = schedule.statements[index].places;
    std::map<int, Coordinates> byRank;
    for (std::size_t point = 0; point < places.size(); ++point)
      byRank[region.statements[index].ranks[point]] = places[point];
    if (!std::ranges::is_sorted(byRank, {}, &decltype(byRank)::value_type::second))
      return false;
  }
  return splitsAndFuses(region, schedule) == std::pair(false, false);
}

/// Empty if the loops are arranged as they were.
std::string describeChanges(const Story& story, const NewSchedule& schedule) {
  std::string text;
  const auto [splits, fuses] = splitsAndFuses(story.region, schedule);
  if (splits)
    text += "Polly splits a loop, so that its statements get loops of their own. ";
  if (fuses)
    text += "Polly fuses loops that were apart. ";
  for (int offset = 0; offset < schedule.statements.size(); ++offset) {
    const std::size_t index = (story.focus + offset) % schedule.statements.size();
    const Statement& statement = story.region.statements[index];
    const std::vector<std::string>& axes = schedule.statements[index].axes;
    if (!axes.empty() && axes != story.region.iterators(statement))
      return text +
             say("The run {} moves to {}. ",
                 code(say("{}[{}]", statement.name, join(story.region.iterators(statement), ", "))),
                 code(say("({})", join(axes, ", "))));
  }
  return text;
}

/// Where there are many kinds of arrow, just those that carry values.
std::vector<std::string> arrowsToKeep(const Story& story) {
  const std::vector<Dependence>& all = story.region.dependences.all;
  std::vector<std::string> flows;
  for (std::size_t index = 0; index < all.size(); ++index)
    if (all[index].kind == DependenceKind::Raw)
      flows.push_back(story.dependenceLinks[index]);
  return all.size() <= 3 || flows.empty() ? story.dependenceLinks : flows;
}

Graph treeOf(const Story& story, const NewSchedule& schedule) {
  Graph graph;
  for (const ScheduleNode& source : schedule.tree) {
    GraphNode node{source.kind, source.lines};
    if (node.lines.size() > 4) {
      node.lines.resize(4);
      node.lines.back() = say("and {} more", source.lines.size() - 3);
    }
    if (source.statement >= 0) {
      node.entity = statementId(story.region.statements[source.statement]);
      node.tone = statementTone(source.statement);
    } else if (source.kind.find("tile") != std::string::npos) {
      node.tone = Tone::Orange;
    }
    if (source.parent >= 0)
      graph.edges.push_back({source.parent, static_cast<int>(graph.nodes.size())});
    graph.nodes.push_back(node);
  }
  return graph;
}

std::string describeTree(const NewSchedule& schedule) {
  const auto has = [&](std::string_view kind) {
    return std::ranges::count(schedule.tree, kind, &ScheduleNode::kind) > 0;
  };
  return say(
      "Polly keeps the order as a schedule tree, with your statements as its leaves. A box "
      "of loops says what they count for each statement below it.{}{}",
      has("sequence") ? " A sequence runs its children in turn." : "",
      has("loops over tiles")
          ? say(" `⌊x/{}⌋` divides and rounds down, which numbers the tiles.", schedule.tileSize)
          : "");
}

std::size_t countTiles(const std::vector<PlottedStatement>& statements) {
  std::set<std::pair<std::vector<int>, Coordinates>> tiles;
  for (const PlottedStatement& statement : statements)
    for (std::size_t point = 0; point < statement.tiles.size(); ++point) {
      // A tile is run once for each trip of the loops outside the tiled ones.
      Coordinates tile = statement.points[point];
      std::ranges::copy_backward(statement.tiles[point], tile.end());
      tiles.emplace(statement.loops, tile);
    }
  return tiles.size();
}

} // namespace

bool splitsLoops(const Region& region, const NewSchedule& schedule) {
  return splitsAndFuses(region, schedule).first;
}

int settleTileSize(const Story& story) {
  std::size_t longest = 0;
  for (const Statement& statement : story.region.statements)
    for (std::size_t depth = 0; depth < statement.loops.size(); ++depth) {
      std::set<int> values;
      for (const Coordinates& point : statement.points.all())
        values.insert(point[depth]);
      longest = std::max(longest, values.size());
    }
  const std::size_t fitting =
      std::max<std::size_t>(2, longest <= 8 ? (longest + 1) / 2 : (longest + 7) / 4);
  return std::stoi(
      story.subject.settings.settle("tile", asText(std::min<std::size_t>(fitting, 64))));
}

void tellSchedule(const Story& story, const NewSchedule& schedule) {
  Report& report = story.report();
  const std::vector<PlottedStatement> moved = movedStatements(story, schedule);
  const Viewpoint viewpoint = settleViewpoint(moved, story.subject.settings, Axes::Fixed);
  const std::string changes = describeChanges(story, schedule);
  const std::size_t tiles = countTiles(moved);
  const RawText raw = story.raw("isl schedule", schedule.raw, "opt-isl", "-polly-print-opt-isl");
  const auto picture = [&](Outline outline) {
    return std::vector<Column>{
        {{report.scene(plotScene("Iterations, in Polly's order", moved, viewpoint, outline))}}};
  };

  story.subject.tell(
      {.id = "schedule",
       .title = changes.empty()                      ? "Polly keeps your loops in order"
                : keepsOrder(story.region, schedule) ? "Polly gives the points new places"
                                                     : "Polly picks a new order",
       .text = changes.empty()
                   ? say("Polly seeks an order that keeps every arrow pointing forward, with its "
                         "ends close together. Here it settles on yours, so no point moves.{}",
                         tiles > 0 ? " It will still cut the loops into tiles." : "")
                   : changes + "The plot shows the new places, to be run row by row. Every "
                               "arrow still points forward in time.",
       .evidence = Evidence::Observed,
       .columns = picture(Outline::Hulls),
       .links = arrowsToKeep(story),
       .controls = viewpoint.controls,
       .raw = raw});
  if (tiles > 0) {
    std::vector<std::string> controls = viewpoint.controls;
    controls.insert(controls.begin(), "tile");
    story.subject.tell(
        {.id = "tiles",
         .title = "Polly cuts it into tiles",
         .text = say("No arrow points backward along a tiled axis, so Polly may finish one "
                     "tile before it starts the next, and reuse its data while that is in "
                     "the cache. Here that makes {}{}, up to {} points on a side; a real compile "
                     "uses 32.",
                     counted(tiles, "tile"), viewpoint.slices.empty() ? "" : " over all slices",
                     schedule.tileSize),
         .evidence = Evidence::Observed,
         .columns = picture(Outline::Tiles),
         .links = arrowsToKeep(story),
         .controls = controls,
         .raw = raw});
  }
  story.subject.tell({.id = "schedule-tree",
                      .title = "The schedule as a tree",
                      .text = describeTree(schedule),
                      .evidence = Evidence::Observed,
                      .columns = {{{report.scene({.content = layOut(treeOf(story, schedule))})}}},
                      .raw = raw});
}

} // namespace passwalk::loops
