#include "engine/labs/alias/telling/pointer_graph.h"

#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

constexpr std::size_t mostCandidates = 4;

} // namespace

int findOrAdd(Graph& graph, const std::string& title, const std::vector<std::string>& lines) {
  const std::string shown = shortCode(title, 28);
  const auto found = std::ranges::find(graph.nodes, shown, &GraphNode::title);
  if (found != graph.nodes.end())
    return static_cast<int>(found - graph.nodes.begin());
  graph.nodes.push_back({.title = shown, .lines = lines});
  return static_cast<int>(graph.nodes.size()) - 1;
}

int addAccess(Graph& graph, const Access& access, Tone tone) {
  graph.nodes.push_back({.title = shortCode(access.verb + " " + access.name, 24), .tone = tone});
  return static_cast<int>(graph.nodes.size()) - 1;
}

int addPointer(Graph& graph, const Access& access, Tone tone) {
  const int from = addAccess(graph, access, tone);
  const std::size_t count = access.candidates.size();
  for (std::size_t index = 0; index < std::min(count, mostCandidates); ++index) {
    const Object& object = access.candidates[index];
    const int to = index + 1 == mostCandidates && count > mostCandidates
                       ? findOrAdd(graph, say("{} more", count - index))
                       : findOrAdd(graph, object.name, {describe(object)});
    graph.edges.push_back(
        {.from = from, .to = to, .tone = tone, .dash = count > 1 ? Dash::Dashed : Dash::Solid});
  }
  return from;
}

} // namespace passwalk::alias
