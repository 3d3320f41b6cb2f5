#include "engine/flow/telling/flow_story.h"

#include "engine/trace/abridged.h"
#include "engine/trace/limits.h"
#include "engine/trace/say.h"

namespace passwalk::flow {
namespace {

constexpr std::size_t widestLine = 31;
constexpr std::size_t widestPhi = 40;
constexpr std::size_t mostLines = 7;
/// A function with more blocks shows code only in those nearest to the block in hand.
constexpr std::size_t mostUnfolded = 14;
constexpr std::size_t unfoldedInWhole = 7;
constexpr std::size_t unfoldedNearby = 4;
constexpr std::size_t mostDrawnNearby = 10;
constexpr std::size_t mostDrawn = 80;
static_assert(mostDrawn <= mostGraphNodes);

/// A phi's inputs all bear its own name, so they are the first to be cut.
std::string lineFor(const std::string& text) {
  const std::size_t inputs = text.find(" = phi(");
  if (inputs == std::string::npos)
    return clipped(text, widestLine);
  return clipped(text.substr(0, inputs) +
                     abridged(text.substr(inputs), widestPhi - std::min(inputs, widestPhi)),
                 widestPhi);
}

/// Keeps the lines with a tone, then the last, then the first ones.
void cutShort(std::vector<NodeLine>& lines) {
  if (lines.size() <= mostLines)
    return;
  Indices kept;
  for (int index = 0; index < lines.size() && kept.size() < mostLines - 2; ++index)
    if (lines[index].style.tone != Tone::Plain && lines[index].style.tone != Tone::Quiet)
      kept.insert(index);
  kept.insert(static_cast<int>(lines.size()) - 1);
  for (int index = 0; kept.size() < mostLines - 1; ++index)
    kept.insert(index);
  std::vector<NodeLine> few;
  for (const int index : kept)
    few.push_back(lines[index]);
  few.insert(few.end() - 1, {say("‹{} more›", lines.size() - kept.size()), {Tone::Quiet}});
  lines = std::move(few);
}

/// Leaves only the first write that the step is about, or else the first phi or constant.
void fold(GraphNode& node) {
  auto stressed = std::ranges::find_if(node.styles, [](const GraphLineStyle& style) {
    return style.tone == Tone::Orange || style.tone == Tone::Red;
  });
  if (stressed == node.styles.end())
    stressed = std::ranges::find_if(node.styles, [](const GraphLineStyle& style) {
      return style.tone == Tone::Purple || style.tone == Tone::Green;
    });
  const std::size_t kept = stressed == node.styles.end() ? 0 : 1;
  if (kept > 0) {
    std::swap(node.lines.front(), node.lines[stressed - node.styles.begin()]);
    std::swap(node.styles.front(), *stressed);
  }
  node.title += node.lines.size() > kept ? " …" : "";
  node.badge = clipped(node.badge, 12);
  node.lines.resize(kept);
  node.styles.resize(kept);
}

/// Every node, by its distance from `start` along arrows in either direction.
std::vector<int> byDistance(const Code& code, int start) {
  std::vector<int> order{start};
  Indices seen{start};
  const auto add = [&](int block) {
    if (seen.insert(block).second)
      order.push_back(block);
  };
  for (std::size_t next = 0; next < order.size();) {
    const Block& block = code.blocks[order[next++]];
    std::ranges::for_each(block.predecessors, add);
    std::ranges::for_each(block.jumps, add, &Jump::to);
  }
  for (int block = 0; block < code.blocks.size(); ++block)
    add(block);
  return order;
}

} // namespace

FlowStory::FlowStory(Job& job, const Program& program, std::string function, const Code& flow)
    : Teller(job, program, std::move(function)), flow(flow) {
  for (int block = 0; block < flow.blocks.size(); ++block) {
    Indices lines;
    for (const Statement& statement : flow.blocks[block].statements)
      if (statement.line > 0 && lines.insert(statement.line).second)
        link(entity(block), {statement.line});
  }
  const auto isTooLong = [&](const Statement& each) { return textOf(each).size() > widestLine; };
  std::vector<std::string> names;
  for (const Variable& variable : flow.variables)
    if (variable.isOwn)
      names.push_back(variable.name);
  if (!usesIrNames && std::ranges::any_of(flow.blocks, [&](const Block& block) {
        return std::ranges::any_of(block.statements, isTooLong);
      }))
    nicknames = Nicknames(names);
}

bool FlowStory::isLong() const {
  return flow.blocks.size() > mostUnfolded;
}

std::string FlowStory::name(int block) const {
  return code(clipped(flow.blocks[block].name, 24));
}

std::string FlowStory::names(const Indices& blocks, std::size_t most) const {
  std::vector<std::string> all;
  for (const int block : blocks)
    all.push_back(name(block));
  return listed(all, most);
}

std::string FlowStory::textOf(const Statement& statement, const Look& look, int block) const {
  std::string text;
  const auto valueOf = [&](int version) {
    const bool isRead = std::ranges::any_of(statement.touches, [&](const Touch& touch) {
      return touch.version == version && !touch.writes;
    });
    return look.valueOf && version >= 0 && isRead ? look.valueOf(version) : "";
  };
  for (const Piece& piece : statement.pieces)
    if (const std::string value = valueOf(piece.version); !value.empty())
      text += piece.text.substr(
                  0, piece.text.size() -
                         flow.variables[flow.versions[piece.version].variable].name.size()) +
              value;
    else if (piece.version >= 0 && look.isNumbered && look.isNumbered(piece.version, block))
      text += piece.text + subscript(flow.versions[piece.version].number);
    else if (!piece.isAside)
      text += piece.text;
  return text;
}

std::string FlowStory::phiText(int phi, const std::function<bool(int)>& isFilled) const {
  std::vector<std::string> inputs;
  for (const auto& [from, version] : flow.versions[phi].incoming)
    inputs.push_back(!isFilled || isFilled(from) ? flow.nameOf(version) : "·");
  return say("{} = phi({})", flow.nameOf(phi), join(inputs, ", "));
}

Look FlowStory::inSsaForm(int inHand, std::function<Tone(int)> toneOf) const {
  return {.inHand = inHand,
          .clickSets = "",
          .isNumbered = [](int, int) { return true; },
          .above =
              [this, toneOf = std::move(toneOf)](int block) {
                std::vector<NodeLine> lines;
                for (const int phi : flow.blocks[block].phis)
                  if (flow.variables[flow.versions[phi].variable].isOwn ||
                      flow.keeps(flow.versions[phi]))
                    lines.push_back({phiText(phi), {toneOf ? toneOf(phi) : Tone::Purple}});
                return lines;
              }};
}

int FlowStory::chooseBlock(const std::string& option, int fallback, bool mustRun) const {
  std::vector<Choice> choices;
  for (const Block& block : flow.blocks)
    if (block.canRun() || !mustRun)
      choices.push_back({block.name});
  const std::string chosen = settings.settle(option, flow.blocks[fallback].name, choices);
  return static_cast<int>(std::ranges::find(flow.blocks, chosen, &Block::name) -
                          flow.blocks.begin());
}

Graph FlowStory::draw(const Look& look) const {
  Graph graph{.inHand = look.inHand};
  for (int index = 0; index < flow.blocks.size(); ++index) {
    const Block& block = flow.blocks[index];
    GraphNode node{.title = clipped(block.name, 24),
                   .entity = entity(index),
                   .tone = block.canRun() ? Tone::Plain : Tone::Quiet,
                   .dash = block.canRun() ? Dash::Solid : Dash::Dashed};
    if (block.canRun() && !look.clickSets.empty())
      node.action = {.option = look.clickSets, .value = block.name};
    std::vector<NodeLine> lines = look.above ? look.above(index) : std::vector<NodeLine>();
    for (const Statement& statement : block.statements)
      lines.push_back({textOf(statement, look, index),
                       look.styleOf ? look.styleOf(statement, index) : GraphLineStyle()});
    for (std::size_t line = 0; line < std::min(lines.size(), 4 * mostLines); ++line)
      node.help += (line == 0 ? "" : "; ") + code(clipped(lines[line].text, 80));
    cutShort(lines);
    for (NodeLine& line : lines) {
      node.lines.push_back(lineFor(nicknames.in(line.text)));
      node.styles.push_back(std::move(line.style));
    }
    graph.nodes.push_back(std::move(node));
    for (const Jump& jump : block.jumps)
      graph.edges.push_back(
          {.from = index,
           .to = jump.to,
           .label = clipped(jump.label, 12),
           .backward = block.canRun() && flow.blocks[jump.to].rank <= block.rank});
  }
  return graph;
}

Graph FlowStory::folded(Graph graph, Reach reach) const {
  if (!isLong())
    return graph;
  const bool isNear = reach == Reach::Near;
  std::vector<int> order = byDistance(flow, graph.inHand);
  order.resize(std::min(order.size(), isNear ? mostDrawnNearby : mostDrawn));
  const Indices open(order.begin(), order.begin() + (isNear ? unfoldedNearby : unfoldedInWhole));
  const auto touchesOpen = [&](int block) {
    return std::ranges::any_of(open, [&](int each) {
      return each == block || flow.blocks[each].jumpsTo(block) || flow.blocks[block].jumpsTo(each);
    });
  };
  std::map<int, int> places;
  Graph shown;
  for (const int block : Indices(order.begin(), order.end())) {
    if (isNear && !touchesOpen(block))
      continue;
    places[block] = static_cast<int>(shown.nodes.size());
    GraphNode& node = shown.nodes.emplace_back(std::move(graph.nodes[block]));
    if (open.contains(block))
      continue;
    fold(node);
  }
  for (GraphEdge& edge : graph.edges)
    if (places.contains(edge.from) && places.contains(edge.to)) {
      edge.from = places[edge.from];
      edge.to = places[edge.to];
      shown.edges.push_back(std::move(edge));
    }
  shown.inHand = places[graph.inHand];
  return shown;
}

void FlowStory::show(Still still, Graph placed) const {
  const std::string title = placed.nodes.size() < flow.blocks.size()
                                ? say("{} of {} blocks", placed.nodes.size(), flow.blocks.size())
                                : clipped(function, 24);
  still.step.columns = {column({{title, still.key, std::move(placed)}}, isLong() ? 2 : 3)};
  if (!still.side.empty())
    still.step.columns.push_back(column(std::move(still.side)));
  report.step(std::move(still.step));
}

void FlowStory::tell(Still still, Reach reach) const {
  Graph placed = std::get<Graph>(layOut(folded(std::move(still.graph), reach)));
  show(std::move(still), std::move(placed));
}

void FlowStory::tellSeries(const std::string& id, int count, int most,
                           const std::function<Still(int)>& stillAt) const {
  most = isLong() ? std::min(most, 3) : most;
  const int own = count <= most + 1 ? count : most;
  std::vector<Still> stills;
  for (int index = 0; index < own; ++index)
    stills.emplace_back(stillAt(index)).step.id = say("{}.{}", id, index + 1);
  if (own < count) {
    Option slider = settings.declared(id);
    slider.value = asText(own + 1);
    slider.minimum = slider.sliderMinimum = 1;
    slider.maximum = slider.sliderMaximum = count;
    Step& rest = stills.emplace_back(stillAt(std::stoi(settings.settle(slider)) - 1)).step;
    rest.id = id + ".rest";
    rest.controls.push_back(id);
    rest.invitation = say("The slider goes through all {}.", count);
  }
  if (isLong() || stills.empty()) {
    for (Still& still : stills)
      tell(std::move(still), Reach::Near);
    return;
  }
  // The last still has the longest texts, and so keeps the layout still under the slider.
  std::vector<Graph> graphs;
  for (Still& still : stills)
    graphs.push_back(std::move(still.graph));
  graphs.push_back(stillAt(count - 1).graph);
  layOutAlike(graphs);
  for (std::size_t index = 0; index < stills.size(); ++index)
    show(std::move(stills[index]), std::move(graphs[index]));
}

GraphEdge& edgeOf(Graph& graph, int from, int to) {
  return *std::ranges::find_if(
      graph.edges, [&](const GraphEdge& edge) { return edge.from == from && edge.to == to; });
}

void markEdge(Graph& graph, int from, int to, Tone tone) {
  GraphEdge& edge = edgeOf(graph, from, to);
  edge.tone = tone;
  edge.strong = true;
}

void markPath(Graph& graph, const std::vector<int>& path, Tone tone) {
  for (std::size_t index = 1; index < path.size(); ++index)
    markEdge(graph, path[index - 1], path[index], tone);
}

Tone toneFor(const Statement& statement, int variable) {
  Tone tone = Tone::Plain;
  for (const Touch& touch : statement.touches)
    if (touch.variable == variable && tone != Tone::Orange)
      tone = touch.writes ? Tone::Orange : Tone::Green;
  return tone;
}

std::string clipped(const std::string& whole, std::size_t most) {
  constexpr std::size_t shortestName = 4;
  return shortCode(whole, most, shortestName);
}

} // namespace passwalk::flow
