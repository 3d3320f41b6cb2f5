#include "engine/labs/alias/telling/pointer_graph.h"
#include "engine/labs/alias/telling/reasons.h"
#include "engine/layout/graph_layout.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <ranges>

namespace passwalk::alias {
namespace {

/// The types from the root of the tree down to the access, which is the badge of the last.
std::vector<TreeNode> branchOf(const QueryView& s, const Access& access) {
  std::vector<TreeNode> branch;
  for (const TypeStop& stop : std::views::reverse(access.typePath)) {
    const std::string type = typeText(stop.type, 24);
    branch.push_back({.depth = static_cast<int>(branch.size()),
                      .text = branch.empty()  ? "the root"
                              : stop.isStruct ? say("at byte {} of {}", stop.offset, type)
                                              : type,
                      .note = stop.type == "char" ? "may overlap any type" : ""});
  }
  branch.back().badge = shortCode(access.verb + " " + access.name, 24);
  branch.back().tone = s.toneOf(access);
  return branch;
}

Scene typeTree(const QueryView& s) {
  Tree tree{branchOf(s, s.first)};
  const std::vector<TreeNode> second = branchOf(s, s.second);
  const auto fork =
      std::ranges::mismatch(tree.nodes, second, {}, &TreeNode::text, &TreeNode::text).in2;
  tree.nodes.insert(tree.nodes.end(), std::min(fork, second.end() - 1), second.end());
  return {"The type tree", "accesses on different branches are independent", tree};
}

Scene scopeGrid(const QueryView& s) {
  Grid grid{.values = {{"inside", "in", "it belongs to the scope", Tone::Blue},
                       {"noalias", "no", "it is independent of the scope", Tone::Green},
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
Scene escapeRoute(const QueryView& s) {
  const std::optional<int> line = s.own.object.escapeLine;
  const Dash dash = line ? Dash::Solid : Dash::Dotted;
  Graph graph{.nodes = {{.title = shortCode(s.own.object.name, 20),
                         .lines = {line ? "known outside" : "private"},
                         .tone = s.toneOf(s.own)},
                        {.title = "outside", .lines = {"memory and calls"}},
                        {.title = shortCode(s.other.object.name, 20),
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

Scene candidates(const QueryView& s) {
  Graph graph;
  addPointer(graph, s.first, firstTone);
  const int second = addPointer(graph, s.second, secondTone);
  if (walksFromUnknownPlace(s)) {
    const bool isFirst = &s.own == &s.first;
    graph.edges.push_back({.from = isFirst ? 0 : second,
                           .to = graph.edges[isFirst ? 1 : 0].to,
                           .label = "may reach",
                           .tone = Tone::Red,
                           .dash = Dash::Dashed});
  }
  return {.title = "Where each can point", .content = layOut(graph)};
}

} // namespace

Scene drawReason(const QueryView& view) {
  switch (view.reason.rule) {
  case Rule::Types:
    return typeTree(view);
  case Rule::Scopes:
    return scopeGrid(view);
  case Rule::NotEscaped:
    return view.own.object.kind == ObjectKind::RestrictParameter ? drawBytes(view)
                                                                 : escapeRoute(view);
  case Rule::Escaped:
  case Rule::PrivateGlobal:
    return escapeRoute(view);
  case Rule::EveryCase:
  case Rule::MixedCases:
    return candidates(view);
  default:
    return drawBytes(view);
  }
}

} // namespace passwalk::alias
