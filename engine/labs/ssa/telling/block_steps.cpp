// What holds of the blocks, whatever the variables do: dominators and frontiers.

#include "engine/labs/ssa/telling/steps.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

namespace passwalk::ssa {
namespace {

using flow::Indices;

/// Of a long function's tree, above the block in hand.
constexpr int levelsAbove = 3;

template <typename Test>
Indices blocksThat(const flow::Code& flow, Test test) {
  Indices found;
  for (int block = 0; block < flow.blocks.size(); ++block)
    if (test(block))
      found.insert(block);
  return found;
}

/// A loop with two ways in has an arrow back to a block that does not dominate its start.
bool isIrreducible(const flow::Code& flow) {
  return !blocksThat(flow, [&](int from) {
            return flow.blocks[from].canRun() &&
                   std::ranges::any_of(flow.blocks[from].jumps, [&](const flow::Jump& jump) {
                     return flow.blocks[jump.to].rank <= flow.blocks[from].rank &&
                            !flow.dominates(jump.to, from);
                   });
          }).empty();
}

/// Best is a block at which the arms of a branch meet.
int mostTellingBlock(const flow::Code& flow) {
  return std::ranges::max(flow.treeOrder(), {}, [&](int block) {
    const Indices& from = flow.blocks[block].predecessors;
    return std::pair(
        std::min<std::ptrdiff_t>(2, std::ranges::count_if(from,
                                                          [&](int each) {
                                                            return flow.blocks[each].canRun() &&
                                                                   !flow.dominates(block, each);
                                                          })),
        block > 0);
  });
}

RawText printed(const Story& story, const std::string& pass) {
  RawText raw = story.before;
  raw.command = say("opt-22 -passes='print<{}>' -disable-output {}", pass, raw.file);
  return raw;
}

void tellWhy(const Story& story, int block, nlohmann::json& result) {
  const flow::Code& flow = story.flow;
  const int by = story.chooseBlock("by", std::max(flow.blocks[block].idom, 0));
  const bool dominates = flow.dominates(by, block);
  const Indices reached = flow.reachedWithout(by);
  const std::vector<int> way = by == block ? std::vector<int>() : flow.path(0, {block}, {by});
  Graph graph = story.draw({.inHand = block, .clickSets = "by"});
  for (const int each : flow.treeOrder())
    graph.nodes[each].tone = reached.contains(each) ? Tone::Green : Tone::Quiet;
  for (GraphEdge& edge : graph.edges)
    if (!reached.contains(edge.from) || !reached.contains(edge.to))
      edge.dash = Dash::Dotted;
  flow::markPath(graph, way, Tone::Green);
  graph.nodes[block].badge = dominates ? "cut off" : "reached";
  graph.nodes[by].tone = Tone::Red;
  graph.nodes[by].dash = Dash::Dashed;
  graph.nodes[by].badge = "closed";

  std::string text = say("Close {}, and see where the function can still go. ", story.name(by));
  if (by == block)
    text = say("Every path to {} ends in it, so each block dominates itself.", story.name(by));
  else if (dominates)
    text +=
        say("It can no longer get to {}. So every path there leads through {}: it dominates {}.",
            story.name(block), story.name(by), story.name(block));
  else
    text +=
        say("The thick path still gets to {}. One such path is enough: {} does not dominate {}.",
            story.name(block), story.name(by), story.name(block));
  result["asked"] = {
      {"block", flow.blocks[block].name}, {"by", flow.blocks[by].name}, {"dominates", dominates}};
  story.tell({{.id = "why",
               .title = dominates ? "No way round" : "A way round",
               .text = text,
               .evidence = dominates == way.empty() ? Evidence::Derived : Evidence::Unexplained,
               .group = "Dominance",
               .focus = {story.entity(block)},
               .controls = {"block", "by"},
               .raw = printed(story, "domtree"),
               .invitation = "Click another block to close that one."},
              std::move(graph),
              "green blocks can still be reached",
              {treeAround(story, block, "block")}});
}

} // namespace

Scene treeAround(const Story& story, int inHand, const std::string& option) {
  const flow::Code& flow = story.flow;
  int root = story.isLong() ? inHand : 0;
  for (int level = 0; level < levelsAbove && root > 0; ++level)
    root = flow.blocks[root].idom;
  Tree tree;
  std::map<int, int> depths{{flow.blocks[root].idom, -1}};
  const std::vector<int> order = flow.treeOrder();
  for (const int index : order) {
    const flow::Block& block = flow.blocks[index];
    if (story.isLong() && index != root &&
        !(flow.dominates(root, index) && flow.dominates(block.idom, inHand)))
      continue;
    depths[index] = depths[block.idom] + 1;
    tree.nodes.push_back(
        {.depth = depths[index],
         .text = story.name(index),
         .tone = flow.dominates(index, inHand) ? Tone::Orange : Tone::Quiet,
         .entity = story.entity(index),
         .action = option.empty() ? Action() : Action{.option = option, .value = block.name}});
  }
  const char* subtitle = tree.nodes.size() < order.size() ? "a part" : "";
  return {"Dominator tree", subtitle, std::move(tree)};
}

void tellBlocks(const Story& story) {
  const flow::Code& flow = story.flow;
  const Indices joins =
      blocksThat(flow, [&](int block) { return flow.blocks[block].predecessors.size() > 1; });
  const Indices dead = blocksThat(flow, [&](int block) { return !flow.blocks[block].canRun(); });
  std::string text =
      flow.blocks.size() == 1
          ? say("{} has no branch, so it is one basic block, which runs from top to bottom. No "
                "paths "
                "meet, so it needs no phi.",
                snippet(story.function))
          : say("{} has {} basic blocks. Each runs from top to bottom, and an arrow is a jump.",
                snippet(story.function), flow.blocks.size());
  if (!joins.empty())
    text += say(" Paths meet at {}. There, a variable's value may depend on the way taken.",
                story.names(joins, 3));
  if (!dead.empty())
    text += say(" No path leads to {}.", story.names(dead, 2));
  if (isIrreducible(flow))
    text += " A loop has two ways in, so the graph is irreducible.";
  const int hand = story.isLong() ? story.chooseBlock("block", mostTellingBlock(flow)) : 0;
  Graph graph = story.draw({.inHand = hand, .clickSets = story.isLong() ? "block" : ""});
  for (const int block : joins)
    if (flow.blocks[block].canRun())
      graph.nodes[block].tone = Tone::Blue;
  story.tell(
      {{.id = "blocks",
        .title = counted(std::ssize(flow.blocks), "basic block"),
        .text = text,
        .evidence = Evidence::Observed,
        .controls = story.isLong() ? std::vector<std::string>{"block"} : std::vector<std::string>(),
        .raw = story.before,
        .invitation = story.isLong() ? "Click a folded block to open it." : ""},
       std::move(graph),
       joins.empty() ? "" : "paths meet in the blue blocks"});
}

void tellDominators(const Story& story, nlohmann::json& result) {
  const flow::Code& flow = story.flow;
  const int block = story.chooseBlock("block", mostTellingBlock(flow));
  const Indices above =
      blocksThat(flow, [&](int each) { return each != block && flow.dominates(each, block); });
  Graph graph = story.draw({.inHand = block});
  for (const int each : above)
    graph.nodes[each].tone = Tone::Orange;
  const int idom = flow.blocks[block].idom;
  if (idom >= 0)
    graph.nodes[idom].badge = "nearest";
  story.tell(
      {{.id = "dominators",
        .title = "Blocks that must have run",
        .text = idom < 0 ? say("Every path starts at {}, so it dominates all the blocks that can "
                               "run. It is the root of the dominator tree.",
                               story.name(block))
                         : say("Every path to {} leads through {}: {} it. The nearest, {}, is its "
                               "immediate dominator, and its parent in the dominator tree.",
                               story.name(block), story.names(above),
                               above.size() == 1 ? "that block dominates" : "those blocks dominate",
                               story.name(idom)),
        .evidence = Evidence::Observed,
        .group = "Dominance",
        .focus = {story.entity(block)},
        .controls = {"block"},
        .raw = printed(story, "domtree"),
        .invitation = "Click any block."},
       std::move(graph),
       idom < 0 ? "" : "orange blocks dominate " + flow::clipped(flow.blocks[block].name, 20),
       {treeAround(story, block, "block")}});
  tellWhy(story, block, result);
}

void tellFrontier(const Story& story) {
  const flow::Code& flow = story.flow;
  const int block =
      story.chooseBlock("frontier", std::ranges::max(flow.treeOrder(), {}, [&](int each) {
                          const Indices& frontier = flow.blocks[each].frontier;
                          return frontier.empty() ? 0 : frontier.contains(each) ? 1 : 2;
                        }));
  const Indices& frontier = flow.blocks[block].frontier;
  const Indices ruled = blocksThat(flow, [&](int each) { return flow.dominates(block, each); });
  Graph graph = story.draw({.inHand = block, .clickSets = "frontier"});
  for (const int each : ruled)
    graph.nodes[each].tone = Tone::Orange;
  int arrows = 0;
  for (const GraphEdge& edge : std::vector(graph.edges))
    if (ruled.contains(edge.from) && frontier.contains(edge.to)) {
      flow::markEdge(graph, edge.from, edge.to, Tone::Purple);
      ++arrows;
    }
  for (const int each : frontier) {
    graph.nodes[each].tone = Tone::Purple;
    graph.nodes[each].badge = "frontier";
  }
  Table table{.headings = {"block", "frontier"}};
  for (const int each : flow.treeOrder())
    table.rows.push_back(
        {.cells = {story.name(each), flow.blocks[each].frontier.empty()
                                         ? "none"
                                         : story.names(flow.blocks[each].frontier, 2)},
         .entity = story.entity(each),
         .action = {.option = "frontier", .value = flow.blocks[each].name}});
  std::string text = ruled.size() == 1 ? say("{} dominates only itself. ", story.name(block))
                                       : say("{} dominates {} blocks, itself included. ",
                                             story.name(block), ruled.size());
  if (frontier.empty())
    text += "No arrow leaves them or comes back to it, so its dominance frontier is empty. A value "
            "that it writes never meets one from elsewhere.";
  else
    text += say("The thick {} on to {}, which can be reached without {}passing it. That is "
                "its dominance frontier: where a value that it writes may first meet another.",
                arrows == 1 ? "arrow leads" : "arrows lead", story.names(frontier, 3),
                frontier.contains(block) ? "first " : "");
  story.tell({{.id = "frontier",
               .title = "Where dominance ends",
               .text = text,
               .evidence = Evidence::Observed,
               .group = "Dominance",
               .focus = {story.entity(block)},
               .controls = {"frontier"},
               .raw = printed(story, "domfrontier"),
               .invitation = "Click any block."},
              std::move(graph),
              flow::clipped(flow.blocks[block].name, 20) + " dominates the orange blocks",
              {{"Frontiers", "", std::move(table)}}});
}

} // namespace passwalk::ssa
