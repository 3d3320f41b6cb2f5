#include "engine/labs/loops/telling/dependence_graph.h"

#include "engine/labs/loops/telling/code_layout.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <set>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// Without its label, and with the lines that it runs on to.
std::string sourceOf(const Story& story, const Statement& statement) {
  const SourceLines& source = story.subject.source;
  std::string text = trimmed(source.at(statement.line));
  for (int line = statement.line + 1;
       text.find(';') == std::string::npos && std::ranges::count(statement.lines, line) > 0 &&
       !story.subject.usesIrNames;
       ++line)
    text += " " + trimmed(source.at(line));
  return text.starts_with(statement.name + ":") ? trimmed(text.substr(statement.name.size() + 1))
                                                : text;
}

GraphNode nodeFor(const Story& story, int index) {
  constexpr std::size_t width = 42;
  const std::vector<Statement>& statements = story.region.statements;
  const Statement& statement = statements[index];
  GraphNode node{
      .title = statement.name, .entity = statementId(statement), .tone = statementTone(index)};
  const std::string text = sourceOf(story, statement);
  if (statements.size() <= 3)
    node.lines = wrappedCode(shortCode(text, (5 - statements.size()) * width), width);
  else if (statements.size() <= 6)
    node.lines = {shortCode(text, 36)};
  return node;
}

GraphEdge edgeFor(const Region& region, const std::vector<int>& members, bool namesArrays) {
  std::set<std::string> kinds;
  std::set<std::string> arrays;
  for (const int index : members) {
    const Dependence& dependence = region.dependences.all[index];
    kinds.insert(abbreviation(dependence.kind));
    arrays.insert(region.arrays[dependence.array].name);
  }
  const Dependence& first = region.dependences.all[members.front()];
  const MarkLinks look = linksOf(region, first);
  return {.from = first.from,
          .to = first.to,
          .label = join({kinds.begin(), kinds.end()}, "/") +
                   (namesArrays ? " on " + listed({arrays.begin(), arrays.end()}, 3) : ""),
          .tone = look.tone,
          .dash = look.dash,
          .backward = first.to < first.from};
}

} // namespace

Graph dependenceGraph(const Story& story, const std::vector<int>& chosen) {
  const Region& region = story.region;
  Graph graph;
  for (int index = 0; index < region.statements.size(); ++index)
    graph.nodes.push_back(nodeFor(story, index));
  // Separate arrows for each kind would crowd a larger graph, and overlap on a self-loop.
  std::map<std::tuple<int, int, int>, std::vector<int>> edges;
  for (const int index : chosen) {
    const Dependence& dependence = region.dependences.all[index];
    const bool apart = region.statements.size() <= 2 && dependence.from != dependence.to;
    edges[{dependence.from, dependence.to, apart ? static_cast<int>(dependence.kind) : 0}]
        .push_back(index);
  }
  // Many long labels make the graph too wide to read. The `array` filter brings them back.
  constexpr std::size_t mostLabelled = 8;
  for (const auto& [ends, members] : edges)
    graph.edges.push_back(edgeFor(region, members, edges.size() <= mostLabelled));
  return graph;
}

Grid dependenceMatrix(const Story& story, const std::vector<int>& chosen) {
  const Region& region = story.region;
  Grid grid{.values = {{"RAW", "R", "a value flows", Tone::Blue},
                       {"WAR", "A", "no value flows", Tone::Red},
                       {"WAW", "W", "only overwriting", Tone::Orange}}};
  for (const Statement& statement : region.statements)
    grid.rows.push_back(
        {.label = statement.name, .key = statement.name, .entity = statementId(statement)});
  grid.columns = grid.rows;
  grid.cells.assign(grid.rows.size() * grid.rows.size(), -1);
  for (const int index : chosen) {
    const Dependence& dependence = region.dependences.all[index];
    int& cell = grid.cells[dependence.from * grid.rows.size() + dependence.to];
    if (const int kind = static_cast<int>(dependence.kind); cell < 0 || kind < cell)
      cell = kind;
  }
  return grid;
}

} // namespace passwalk::loops
