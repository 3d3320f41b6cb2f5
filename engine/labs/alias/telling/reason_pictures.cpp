#include "engine/labs/alias/telling/pointer_graph.h"
#include "engine/labs/alias/telling/reasons.h"
#include "engine/layout/graph_layout.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

Scene typeTree(const Subjects& s) {
  Graph graph;
  for (const Access* access : {&s.first, &s.second}) {
    int from = addAccess(graph, *access, s.toneOf(*access));
    std::string label;
    for (const TypeStop& stop : access->typePath) {
      const int to = findOrAdd(graph, &stop == &access->typePath.back() ? "root" : stop.type);
      graph.edges.push_back({.from = from,
                             .to = to,
                             .label = label,
                             .tone = s.toneOf(*access),
                             .dash = access == &s.first ? Dash::Solid : Dash::Dashed});
      label = stop.isStruct ? say("at {}", stop.offset) : "";
      from = to;
    }
  }
  return {"The type tree", "each access's path to the root", layOut(graph, Flow::Rightward)};
}

Scene scopeGrid(const Subjects& s) {
  Grid grid{.values = {{"inside", "in", "the access belongs to the scope", Tone::Blue},
                       {"noalias", "no", "it overlaps nothing that does", Tone::Green},
                       {"no mark", "", "", Tone::Quiet}}};
  std::vector<std::string> scopes;
  for (const Access* access : {&s.first, &s.second}) {
    grid.columns.push_back({access->name, say("{}, line {}", access->verb, access->line)});
    for (const auto* list : {&access->scopes, &access->noaliasScopes})
      for (const std::string& scope : *list)
        if (std::ranges::count(scopes, scope) == 0)
          scopes.push_back(scope);
  }
  for (const std::string& scope : scopes) {
    grid.rows.push_back({scope, "scope"});
    for (const Access* access : {&s.first, &s.second})
      grid.cells.push_back(std::ranges::count(access->scopes, scope) > 0          ? 0
                           : std::ranges::count(access->noaliasScopes, scope) > 0 ? 1
                                                                                  : 2);
  }
  return {.title = "The scopes", .content = grid};
}

/// The way that an address would have to take from its object to the other pointer.
Scene escapeRoute(const Subjects& s) {
  const std::optional<int> line = s.own.object.escapeLine;
  const Dash dash = line ? Dash::Solid : Dash::Dotted;
  Graph graph{.nodes = {{.title = shortened(s.own.object.name, 20),
                         .lines = {line ? "known outside" : "private"},
                         .tone = s.toneOf(s.own)},
                        {.title = "outside", .lines = {"memory and calls"}},
                        {.title = shortened(s.other.object.name, 20),
                         .lines = {line ? "may point to it" : "cannot know it"},
                         .tone = s.toneOf(s.other)}},
              .edges = {{.from = 0,
                         .to = 1,
                         .label = !line       ? "never"
                                  : *line > 0 ? say("line {}", *line)
                                              : "perhaps",
                         .entity = line ? lineEntity(*line) : "",
                         .tone = line ? Tone::Red : Tone::Green,
                         .dash = dash},
                        {.from = 1, .to = 2}}};
  return {.title = "Can the address get there?", .content = layOut(graph, Flow::Rightward)};
}

Scene candidates(const Subjects& s) {
  Graph graph;
  addPointer(graph, s.first, firstTone);
  addPointer(graph, s.second, secondTone);
  return {.title = "Where each can point", .content = layOut(graph)};
}

} // namespace

Scene drawReason(const Subjects& subjects) {
  switch (subjects.reason.rule) {
  case Rule::Types:
    return typeTree(subjects);
  case Rule::Scopes:
    return scopeGrid(subjects);
  case Rule::NotEscaped:
  case Rule::Escaped:
  case Rule::PrivateGlobal:
    return escapeRoute(subjects);
  case Rule::EveryCase:
  case Rule::MixedCases:
    return candidates(subjects);
  default:
    return drawBytes(subjects);
  }
}

} // namespace passwalk::alias
