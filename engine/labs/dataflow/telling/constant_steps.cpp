#include "engine/labs/dataflow/telling/steps.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

namespace passwalk::dataflow {
namespace {

using Level = Cell::Level;
using Edges = std::set<std::pair<int, int>>;

constexpr std::size_t mostInLattice = 12;
constexpr std::size_t mostCauses = 40;

Evidence evidenceOf(const Propagation& found) {
  return found.agrees ? Evidence::Derived : Evidence::Unexplained;
}

std::string versionName(const flow::Code& flow, int version) {
  return flow::clipped(flow.nameOf(version), 16);
}

/// The user's own that can run.
std::vector<int> versionsToShow(const flow::Code& flow) {
  std::vector<int> shown;
  for (int index = 0; index < flow.versions.size(); ++index)
    if (const flow::Version& each = flow.versions[index];
        each.number != 0 && flow.variables[each.variable].isOwn && flow.blocks[each.block].canRun())
      shown.push_back(index);
  std::ranges::stable_sort(shown, {}, [&](int index) { return flow.versions[index].block; });
  return shown;
}

std::string withValue(const flow::Code& flow, int version, const Cell& cell,
                      std::size_t most = 12) {
  const char* sign = cell.level == Level::Constant                              ? " = "
                     : cell.text.starts_with("≥") || cell.text.starts_with("≤") ? " "
                                                                                : " in ";
  return versionName(flow, version) +
         (cell.text.empty() ? "" : sign + flow::clipped(cell.text, most));
}

/// A box for each level, with the values that stand on it. Of many, those nearest to `moved`.
SceneContent latticeOf(const flow::Code& flow, const std::vector<Cell>& cells,
                       const flow::Indices& moved) {
  std::vector<int> shown = versionsToShow(flow);
  if (shown.size() > mostInLattice) {
    const auto first = std::ranges::find_if(shown, [&](int each) { return moved.contains(each); });
    const std::ptrdiff_t start = std::clamp<std::ptrdiff_t>(
        first == shown.end() ? 0 : first - shown.begin() - 4, 0, std::ssize(shown) - mostInLattice);
    shown = {shown.begin() + start, shown.begin() + start + mostInLattice};
  }
  Graph graph{.inHand = 0};
  for (const auto& [title, tone] : {std::pair{"no value yet", Tone::Plain},
                                    {"one constant", Tone::Green},
                                    {"a range", Tone::Sky},
                                    {"any value", Tone::Orange}})
    graph.nodes.push_back({.title = title, .tone = tone, .box = {.width = 150}, .badge = " "});
  for (const int version : shown) {
    GraphNode& node = graph.nodes[static_cast<int>(cells[version].level)];
    node.lines.push_back(withValue(flow, version, cells[version]));
    node.styles.push_back({.tone = moved.contains(version) ? Tone::Purple : Tone::Plain,
                           .entity = "value:" + flow.nameOf(version)});
  }
  graph.edges = {{0, 1}, {1, 2}, {2, 3}};
  return layOut(std::move(graph));
}

Scene latticeScene(const flow::Code& flow, const std::vector<Cell>& cells,
                   const flow::Indices& moved) {
  const std::size_t all = versionsToShow(flow).size();
  return {"Lattice",
          all > mostInLattice ? say("{} of {} values", mostInLattice, all) : "values only sink",
          latticeOf(flow, cells, moved)};
}

/// Fades the blocks and the arrows that are not known to run.
void fadeUnreached(Graph& graph, const Edges& open) {
  flow::Indices reached{0};
  for (const auto& [from, to] : open)
    reached.insert(to);
  for (int block = 0; block < graph.nodes.size(); ++block) {
    if (reached.contains(block))
      continue;
    graph.nodes[block].tone = Tone::Quiet;
    graph.nodes[block].dash = Dash::Dashed;
    for (GraphLineStyle& style : graph.nodes[block].styles)
      style.tone = Tone::Plain;
  }
  for (GraphEdge& edge : graph.edges) {
    const bool isOpen = open.contains({edge.from, edge.to});
    edge.tone = isOpen ? Tone::Blue : Tone::Quiet;
    edge.dash = isOpen ? Dash::Solid : Dash::Dotted;
  }
}

/// With the phis plain, but for those among `moved`.
flow::Look ssaLook(const Story& story, int inHand, const flow::Indices& moved = {}) {
  flow::Look look = story.inSsaForm(
      inHand, [moved](int phi) { return moved.contains(phi) ? Tone::Purple : Tone::Plain; });
  look.styleOf = [moved](const flow::Statement& statement, int) {
    const auto writesIt = [&](const flow::Touch& each) {
      return each.writes && moved.contains(each.version);
    };
    return GraphLineStyle{std::ranges::any_of(statement.touches, writesIt) ? Tone::Purple
                                                                           : Tone::Plain};
  };
  return look;
}

/// For an arrow that is never taken, although its block is reached in another way. May be empty.
std::string shutArrowText(const Story& story, const Propagation& found) {
  for (int from = 0; from < story.flow.blocks.size(); ++from)
    for (const flow::Jump& jump : story.flow.blocks[from].jumps)
      if (story.flow.blocks[from].canRun() && !found.open.contains({from, jump.to}))
        return say(" But the arrow from {} to {} is never taken.", story.name(from),
                   story.name(jump.to));
  return "";
}

std::string sinkingText(const Story& story, const std::vector<Cell>& cells,
                        const flow::Indices& moved, const Edges& open) {
  std::vector<std::string> known;
  std::vector<std::string> lost;
  for (const int version : moved)
    if (cells[version].level == Level::Any)
      lost.push_back(versionName(story.flow, version));
    else
      known.push_back(code(withValue(story.flow, version, cells[version], 44)));
  std::string text = known.empty() ? "" : say("As far as is known now, {}. ", listed(known, 3));
  if (!lost.empty())
    text += say("{} may have any value. ", snippets(lost, 3));
  for (const int version : moved) {
    const flow::Version& phi = story.flow.versions[version];
    const auto isShut = [&](const auto& input) { return !open.contains({input.first, phi.block}); };
    if (cells[version].level != Level::Any && story.flow.mergesUnwritten(phi) &&
        !story.flow.keeps(phi))
      return text + say("On one way {} is never written, so mem2reg has already taken the other "
                        "way's value for both. ",
                        snippet(story.flow.variables[phi.variable].name, 20));
    if (cells[version].level == Level::Constant && std::ranges::any_of(phi.incoming, isShut))
      return text + "A phi ignores the arrows that are still shut. ";
    if (cells[version].level == Level::Any && !phi.incoming.empty() &&
        std::ranges::all_of(phi.incoming, [&](const auto& input) {
          return isShut(input) || cells[input.second].level == Level::Range ||
                 cells[input.second].level == Level::Constant;
        }))
      return text + "Different values keep arriving, so LLVM gives up on it. ";
  }
  return text;
}

std::string openingText(const Story& story, const Moment& moment) {
  flow::Indices targets;
  for (const auto& [from, to] : moment.opened)
    targets.insert(to);
  if (targets.empty())
    return "";
  const std::string arrows = say("the {} to {} {}", targets.size() == 1 ? "arrow" : "arrows",
                                 story.names(targets, 3), targets.size() == 1 ? "opens" : "open");
  if (!moment.test)
    return capitalized(arrows) + ".";
  if (moment.test->level == Level::Range && targets.size() == 1 && moment.isFirstVisit)
    return say("Within the known range the test has one answer, so only {}.", arrows);
  if (moment.test->level == Level::Constant)
    return say("With these values the test has one answer, so only {}.", arrows);
  return say("The test {} go {}, so {}.", moment.isFirstVisit ? "can" : "can now",
             story.flow.blocks[moment.block].jumps.size() == 2 ? "either way" : "several ways",
             arrows);
}

flow::Still stillOf(const Story& story, const Propagation& found, int index) {
  std::vector<Cell> cells(found.cells.size());
  Edges open;
  flow::Indices moved;
  for (int each = 0; each <= index; ++each) {
    for (const auto& [version, cell] : found.moments[each].cells) {
      if (each == index && (cell.level != cells[version].level || found.moments[each].block < 0))
        moved.insert(version);
      cells[version] = cell;
    }
    open.insert(found.moments[each].opened.begin(), found.moments[each].opened.end());
  }
  const Moment& moment = found.moments[index];
  const int hand = moment.block >= 0 ? moment.block
                   : moved.empty()   ? 0
                                     : story.flow.versions[*moved.begin()].block;
  Graph graph = story.draw(ssaLook(story, hand, moved));
  fadeUnreached(graph, open);
  for (const auto& [from, to] : moment.opened)
    flow::markEdge(graph, from, to, Tone::Purple);
  const std::string block = flow::clipped(story.flow.blocks[hand].name, 20);
  std::string text =
      moment.block < 0 ? "A last sweep passes on all that is left. "
      : moment.isFirstVisit
          ? say("{} can run, so it is visited. ", story.name(hand))
          : say("Something that {} uses has changed, so it is visited again. ", story.name(hand));
  text = trimmed(text + sinkingText(story, cells, moved, open) + openingText(story, moment));
  if (index + 1 == found.moments.size())
    text += " After this, nothing changes.";
  return {{.title = moment.block < 0      ? "The last sweep"
                    : moment.isFirstVisit ? "Visit " + block
                                          : block + " again",
           .text = text,
           .evidence = evidenceOf(found),
           .group = "Constants",
           .focus = {story.entity(hand)},
           .raw = story.before},
          std::move(graph),
          "dotted arrows are still shut",
          {latticeScene(story.flow, cells, moved)}};
}

struct CauseWords {
  const char* name;
  const char* brief;
  const char* sentence;
};

const CauseWords& wordsFor(Cause::Kind kind) {
  using Kind = Cause::Kind;
  static const std::map<Kind, CauseWords> words{
      {Kind::Global,
       {"global", "the global {}",
        "It is not `const`, so SCCP must assume that other code has changed it."}},
      {Kind::Static,
       {"global", "the static {}",
        "It is not `const`, so SCCP must assume that an earlier call has changed it."}},
      {Kind::Volatile, {"volatile", "the volatile {}", "A `volatile` read may give anything."}},
      {Kind::Slot,
       {"slot", "{}, which is in memory",
        "SCCP follows values, and not what is stored in memory."}},
      {Kind::Parameter,
       {"parameter", "the parameter {}", "SCCP looks at one function, and not at its callers."}},
      {Kind::Memory,
       {"memory", "the read of {}", "SCCP follows values, and not what is stored in memory."}},
      {Kind::Call, {"call", "the call {}", "SCCP does not look into calls."}},
      {Kind::Exception,
       {"call", "the exception that was thrown", "That is known only when the program runs."}},
      {Kind::Merge,
       {"merge", "the phi of {}",
        "Different values meet there, and more than one of its arrows is open."}},
      {Kind::Other,
       {"other", "an operation that is not folded", "SCCP has no rule that gives its value."}}};
  return words.at(kind);
}

} // namespace

void tellPropagation(const Story& story, const Propagation& found) {
  Graph graph = story.draw(ssaLook(story, 0));
  fadeUnreached(graph, {});
  story.tell(
      {{.id = "lattice",
        .title = "Start by hoping for the best",
        .text = "SCCP works on SSA form, where each name has one write. It starts by assuming "
                "that no arrow is ever taken, and that no name has a value. Only evidence "
                "opens an arrow, or makes a value sink in the lattice. Nothing moves back up, "
                "so the search must end.",
        .evidence = evidenceOf(found),
        .group = "Constants",
        .raw = story.before},
       std::move(graph),
       "dotted arrows are still shut",
       {latticeScene(story.flow, std::vector<Cell>(found.cells.size()), {})}});
  story.tellSeries("sccp", static_cast<int>(found.moments.size()), 11,
                   [&](int index) { return stillOf(story, found, index); });
}

void tellOutcome(const Story& story, const Propagation& found, const std::string& note) {
  const flow::Code& flow = story.flow;
  flow::Indices constants;
  Table table;
  for (const int version : versionsToShow(flow))
    if (found.cells[version].level == Level::Constant) {
      constants.insert(version);
      table.rows.push_back({{code(withValue(flow, version, found.cells[version]))},
                            "value:" + flow.nameOf(version)});
    }
  flow::Look look =
      ssaLook(story, found.unreachable.empty() ? 0 : *found.unreachable.begin(), constants);
  look.valueOf = [&](int version) {
    return constants.contains(version) ? found.cells[version].text : "";
  };
  Graph graph = story.draw(look);
  fadeUnreached(graph, found.open);
  for (int block = 0; block < graph.nodes.size(); ++block)
    for (GraphLineStyle& style : graph.nodes[block].styles) {
      style.struck = found.unreachable.contains(block);
      style.tone = style.tone == Tone::Purple ? Tone::Green : style.tone;
    }
  for (const int block : found.unreachable)
    graph.nodes[block].badge = "deleted";

  std::string text = found.constants.empty()
                         ? "The real pass finds no instruction whose result is a constant."
                         : say("The real pass puts constants in the place of {}.",
                               counted(std::ssize(found.constants), "instruction"));
  text +=
      found.unreachable.empty()
          ? " Every block can run, as far as it can tell."
          : say(" No open arrow leads to {}, so it deletes {}.", story.names(found.unreachable, 3),
                found.unreachable.size() == 1 ? "that block" : "those blocks");
  if (found.unreachable.empty())
    text += shutArrowText(story, found);
  if (found.returned)
    text += say(" Whenever the function returns, it returns {}.", snippet(*found.returned));
  if (const auto guess = std::ranges::find_if(
          constants, [&](int each) { return flow.mergesUnwritten(flow.versions[each]); });
      guess != constants.end())
    text += say(" On a path that never writes {}, LLVM may give it any value.",
                snippet(flow.variables[flow.versions[*guess].variable].name, 20));
  if (found.instructionsAfter < found.instructionsBefore)
    text += say(" Of {} instructions, {} left.", found.instructionsBefore,
                counted(found.instructionsAfter, "is", "are"));
  if (flow.isMarkedOptnone)
    text += " The function is marked `optnone`, so `opt` itself would skip it.";
  flow::Still still{
      {.id = "outcome",
       .title = found.unreachable.empty() ? "What SCCP leaves" : "Dead code falls away",
       .text = trimmed(text + " " + note),
       .evidence = found.agrees ? Evidence::Observed : Evidence::Unexplained,
       .group = "Constants",
       .raw = story.after},
      std::move(graph),
      constants.empty() ? "" : "green lines give constants"};
  if (!table.rows.empty())
    still.side = {{"Constants", "", std::move(table)}};
  story.tell(std::move(still));
}

void tellUnknowns(const Story& story, const Propagation& found, std::vector<Offer> fixes) {
  const flow::Code& flow = story.flow;
  struct Row {
    std::string subject;
    Cause cause;
    int block;
    /// -1 for the block's test.
    int version = -1;
  };
  std::vector<Row> rows;
  for (const auto& [block, cause] : found.undecided)
    if (const auto& statements = flow.blocks[block].statements; !statements.empty())
      rows.push_back(
          {flow::clipped(story.textOf(statements.back(), story.inSsaForm()), 20), cause, block});
  for (const auto& [version, cause] : found.causes)
    if (const flow::Variable& variable = flow.variables[flow.versions[version].variable];
        cause.kind != Cause::Kind::Parameter || flow.versions[version].block > 0 ||
        (variable.name != cause.text && variable.irName != cause.text))
      rows.push_back({versionName(flow, version), cause, flow.versions[version].block, version});
  if (rows.empty())
    return;
  const auto isQuiet = [&](const Cause& cause) {
    return cause.kind <= Cause::Kind::Static && found.quietGlobals.contains(cause.text);
  };
  std::ranges::stable_sort(
      rows, {}, [&](const Row& row) { return std::pair(!isQuiet(row.cause), row.version >= 0); });
  const auto causeText = [](const Cause& cause) {
    if (cause.kind == Cause::Kind::Call && source::isPhrase(cause.text))
      return source::inSentence(cause.text);
    return fillIn(wordsFor(cause.kind).brief, {snippet(cause.text, 22)});
  };
  Checklist list;
  for (const Row& row : std::span(rows).first(std::min(rows.size(), mostCauses)))
    list.items.push_back({.verdict = Verdict::Fails,
                          .text = code(row.subject),
                          .explanation = capitalized(causeText(row.cause)),
                          .entity = story.entity(row.block),
                          .decisive = list.items.empty()});
  if (story.hasSlots)
    fixes.push_back({"Run mem2reg first", {.option = "mem2reg", .value = "on"}});
  const Row& first = rows.front();
  flow::Look look = ssaLook(story, first.block, {first.version});
  if (first.version < 0)
    look.styleOf = [&](const flow::Statement& statement, int block) {
      return GraphLineStyle{block == first.block && statement.isTest ? Tone::Purple : Tone::Plain};
    };
  Graph graph = story.draw(look);
  fadeUnreached(graph, found.open);
  story.tell({{.id = "unknown",
               .title = "Why the rest is not constant",
               .text = say("{}{} depends on {}. {}{}", first.version < 0 ? "The test " : "",
                           code(first.subject), causeText(first.cause),
                           wordsFor(first.cause.kind).sentence,
                           isQuiet(first.cause) ? " No function here writes it." : ""),
               .evidence = evidenceOf(found),
               .group = "Constants",
               .offers = std::move(fixes),
               .raw = story.after},
              std::move(graph),
              "",
              {{"What each depends on",
                rows.size() > mostCauses ? say("{} of {}", mostCauses, rows.size()) : "",
                std::move(list)}}});
}

void addPropagation(nlohmann::json& result, const flow::Code& flow, const Propagation& found) {
  for (const char* list : {"constants", "unreachable", "values", "open_tests"})
    result[list] = nlohmann::json::array();
  for (const auto& [name, value, line, type] : found.constants)
    result["constants"].push_back(
        {{"name", name}, {"value", value}, {"type", type}, {"line", line}});
  for (const int block : found.unreachable)
    result["unreachable"].push_back(flow.blocks[block].name);
  static const std::vector<std::string> levels{"none", "constant", "range", "any"};
  for (const int version : versionsToShow(flow)) {
    const Cell& cell = found.cells[version];
    result["values"].push_back({{"name", flow.nameOf(version)},
                                {"variable", flow.variables[flow.versions[version].variable].name},
                                {"block", flow.blocks[flow.versions[version].block].name},
                                {"level", levels[static_cast<int>(cell.level)]},
                                {"value", cell.text}});
  }
  for (const auto& [block, cause] : found.undecided)
    result["open_tests"].push_back({{"block", flow.blocks[block].name},
                                    {"cause", wordsFor(cause.kind).name},
                                    {"on", cause.text}});
  result["returns"] = found.returned ? nlohmann::json(*found.returned) : nlohmann::json();
}

} // namespace passwalk::dataflow
