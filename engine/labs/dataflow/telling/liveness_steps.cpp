#include "engine/labs/dataflow/telling/steps.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <ranges>

namespace passwalk::dataflow {
namespace {

using flow::Indices;
using flow::Liveness;
using flow::Still;

const std::map<std::string, flow::Order> ordersByName{{"backward", flow::Order::Backward},
                                                      {"forward", flow::Order::Forward},
                                                      {"written", flow::Order::Written}};

constexpr std::size_t mostInHelp = 30;

class LivenessStory {
public:
  LivenessStory(const Story& story, const std::optional<std::vector<Indices>>& expected)
      : story_(story), flow_(story.flow),
        liveness_(flow_, ordersByName.at(story.settings.text("order")), /*onlyOwn=*/true),
        noun_(flow_.isOfValues ? "value" : "variable") {
    for (int block = 0; expected && block < flow_.blocks.size(); ++block)
      if (flow_.blocks[block].canRun() && (*expected)[block] != liveness_.liveIn[block])
        evidence_ = Evidence::Unexplained;
    for (int block = 0; block < flow_.blocks.size(); ++block)
      findNamesakes(block);
  }

  void tell(nlohmann::json& result) const {
    result["live_in"] = nlohmann::json::object();
    for (int block = 0; block < flow_.blocks.size(); ++block) {
      nlohmann::json& names = result["live_in"][flow_.blocks[block].name] = nlohmann::json::array();
      for (const int variable : liveness_.liveIn[block])
        names.push_back(flow_.isOfValues ? flow_.variables[variable].irName
                                         : flow_.variables[variable].name);
    }
    result["rounds"] = liveness_.rounds();
    result["visits"] = liveness_.visits.size();
    result["dead_writes"] = nlohmann::json::array();
    story_.tell(uses());
    story_.tellSeries("visit", static_cast<int>(liveness_.visits.size()), 9,
                      [&](int index) { return visit(index); });
    if (const std::optional<int> variable = chooseVariable())
      tellWhyLive(*variable);
    if (flow_.blocks.size() > 1)
      tellOrders();
    tellDeadWrites(result["dead_writes"]);
  }

private:
  void findNamesakes(int block) {
    std::map<std::string, int> named;
    for (const Indices* set : {&liveness_.liveIn[block], &liveness_.written[block]})
      for (const int variable : *set)
        if (const int other = named.emplace(flow_.variables[variable].name, variable).first->second;
            other != variable)
          namesakes_.insert({variable, other});
  }

  /// `s@9` only where it could be taken for another `s`.
  const std::string& nameOf(int variable) const {
    return namesakes_.contains(variable) ? flow_.variables[variable].key
                                         : flow_.variables[variable].name;
  }

  std::string briefNameOf(int variable) const {
    return flow::clipped(story_.nicknames.in(nameOf(variable)), 14);
  }

  /// The set on as many rows as it needs, the first of which has the label.
  void addSet(Table& table, std::string label, const Indices& variables,
              const std::string& entity = {}) const {
    constexpr std::size_t room = 14;
    constexpr std::size_t mostRows = 4;
    std::vector<std::string> rows{"{"};
    std::ptrdiff_t left = std::ssize(variables);
    for (const int variable : variables) {
      const std::string name = briefNameOf(variable);
      if (rows.back().size() > 1 && letterCount(rows.back() + name) > room) {
        if (rows.size() == mostRows) {
          rows.back() += say("+{}", left);
          break;
        }
        rows.emplace_back(" ");
      }
      rows.back() += name + (--left > 0 ? ", " : "");
    }
    rows.back() += '}';
    for (const std::string& row : rows)
      table.rows.push_back({{std::exchange(label, ""), code(trimmed(row))}, entity});
  }

  /// `{i, n, s}`, or past `room` characters `{i, n, +4}`.
  std::string setText(const Indices& variables, std::size_t room = 22) const {
    std::vector<std::string> names;
    for (const int variable : variables) {
      names.push_back(briefNameOf(variable));
      if (names.size() > 1 && letterCount(join(names, ", ")) > room) {
        names.back() = say("+{}", variables.size() - names.size() + 1);
        break;
      }
    }
    return "{" + join(names, ", ") + "}";
  }

  std::string inWords(const Indices& variables, std::size_t most = 4) const {
    std::vector<std::string> names;
    for (const int variable : variables)
      names.push_back(nameOf(variable));
    return names.empty() ? "nothing" : snippets(names, most);
  }

  Graph withSets(const flow::Look& look, const std::vector<Indices>& in) const {
    Graph graph = story_.draw(look);
    for (int block = 0; block < in.size(); ++block) {
      GraphNode& node = graph.nodes[block];
      node.badge = setText(in[block]);
      node.help = trimmed(say("Its set: {}. {}", inWords(in[block], mostInHelp), node.help));
    }
    return graph;
  }

  Step step(std::string id, std::string title, std::string text) const {
    return {.id = std::move(id),
            .title = std::move(title),
            .text = std::move(text),
            .evidence = evidence_,
            .group = "Liveness"};
  }

  Still uses() const {
    Table table{.headings = {"block", "reads first", "writes"}};
    for (int block = 0; block < flow_.blocks.size(); ++block)
      table.rows.push_back({{story_.name(block), code(setText(liveness_.readFirst[block], 16)),
                             code(setText(liveness_.written[block], 16))},
                            story_.entity(block)});
    Indices inMemory;
    for (int variable = 0; variable < flow_.variables.size(); ++variable)
      if (flow_.variables[variable].isOwn && flow_.variables[variable].round == 0)
        inMemory.insert(variable);
    Step made = step("uses", "What each block reads and writes",
                     say("A {} is live where some path goes on to read it before writing it. Only "
                         "then does its value have to be kept. Each block adds two facts: what it "
                         "reads before it writes it, and what it writes.",
                         noun_));
    if (!inMemory.empty())
      made.text += say(" What stays in memory is left out: {}.", inWords(inMemory));
    made.evidence = Evidence::Observed;
    return {made, story_.draw({.clickSets = ""}), "", {{"Each block alone", "", std::move(table)}}};
  }

  /// The blocks that are still to be visited, in the order in which they will be.
  Table worklist(const Indices& waiting, int current, const Indices& added) const {
    Table table;
    const auto here = std::ranges::find(liveness_.order, current) + 1;
    for (const bool isThisRound : {true, false})
      for (const int block : isThisRound ? std::span(here, liveness_.order.end())
                                         : std::span(liveness_.order.begin(), here))
        if (waiting.contains(block))
          table.rows.push_back(
              {{story_.name(block), say("{}{}", isThisRound ? "this round" : "next round",
                                        added.contains(block) ? ", put back" : "")}});
    if (table.rows.empty())
      table.rows.push_back({{"empty"}});
    return table;
  }

  Still visit(int index) const {
    std::vector<Indices> in(flow_.blocks.size());
    Indices waiting(liveness_.order.begin(), liveness_.order.end());
    Indices added;
    Indices out;
    for (int each = 0; each <= index; ++each) {
      const Liveness::Visit& past = liveness_.visits[each];
      if (each == index)
        out = Liveness::liveOut(flow_.blocks[past.block], in);
      in[past.block].insert(past.gained.begin(), past.gained.end());
      waiting.erase(past.block);
      added.clear();
      for (const int before : flow_.blocks[past.block].predecessors)
        if (!past.gained.empty() && waiting.insert(before).second)
          added.insert(before);
    }
    const auto& [block, round, gained] = liveness_.visits[index];
    Graph graph = withSets({.inHand = block, .clickSets = ""}, in);
    for (const flow::Jump& jump : flow_.blocks[block].jumps)
      flow::markEdge(graph, block, jump.to, Tone::Blue);
    for (const int before : added)
      graph.nodes[before].tone = Tone::Orange;

    std::string text =
        index == 0 ? "Every set starts empty, and every block on the worklist. " : "";
    text += flow_.blocks[block].jumps.empty()
                ? say("Nothing comes after {}. ", story_.name(block))
                : say("What follows {} needs {}{}. ", story_.name(block), inWords(out),
                      out.empty() ? " so far" : "");
    Indices supplied;
    std::ranges::set_difference(out, in[block], std::inserter(supplied, supplied.end()));
    if (gained.empty() && !supplied.empty())
      text += say("It writes {} itself. ", supplied == out ? "all that" : inWords(supplied));
    text += gained.empty()
                ? "Its own set stays as it was."
                : say("Take away what it writes and add what it reads first: its set gains {}.",
                      inWords(gained));
    if (!added.empty())
      text += say(" So {} must be visited again.", story_.names(added, 3));
    if (waiting.empty())
      text += " The worklist is empty, so no set can change any more: a fixed point.";
    Step made =
        step("", say("Round {}: {}", round, flow::clipped(flow_.blocks[block].name, 20)), text);
    made.focus = {story_.entity(block)};
    made.controls = {"order"};
    Table sum;
    addSet(sum, "live after", out);
    addSet(sum, "− writes", liveness_.written[block]);
    addSet(sum, "+ reads first", liveness_.readFirst[block]);
    addSet(sum, "= live before", in[block], story_.entity(block));
    return {made,
            std::move(graph),
            "{…} is live at the block's start, so far",
            {{flow::clipped(flow_.blocks[block].name, 24), "", std::move(sum)},
             {"Worklist", "", worklist(waiting, block, added)}}};
  }

  /// The blocks whose entry in `sets` has the variable.
  static Indices blocksWith(const std::vector<Indices>& sets, int variable) {
    Indices blocks;
    for (int block = 0; block < sets.size(); ++block)
      if (sets[block].contains(variable))
        blocks.insert(block);
    return blocks;
  }

  /// 2 if the variable is live there only for the sake of a later block, 1 if otherwise, 0 if not.
  int interestOf(int variable, int block) const {
    if (!flow_.blocks[block].canRun() || !liveness_.liveIn[block].contains(variable))
      return 0;
    return liveness_.readFirst[block].contains(variable) ? 1 : 2;
  }

  int bestBlockFor(int variable) const {
    return std::ranges::max(std::views::iota(0, static_cast<int>(flow_.blocks.size())), {},
                            [&](int block) { return interestOf(variable, block); });
  }

  std::optional<int> chooseVariable() const {
    std::vector<Choice> choices;
    std::string best;
    int highest = -1;
    for (int index = 0; index < flow_.variables.size(); ++index) {
      const flow::Variable& variable = flow_.variables[index];
      if (!variable.isOwn || variable.round == 0)
        continue;
      choices.push_back({variable.key});
      const bool isReadUnset = !flow_.isOfValues && liveness_.liveIn[0].contains(index);
      if (const int score = 8 * int{isReadUnset} + 2 * interestOf(index, bestBlockFor(index)) +
                            int{blocksWith(liveness_.written, index).size() > 1};
          score > highest) {
        highest = score;
        best = variable.key;
      }
    }
    if (choices.empty())
      return std::nullopt;
    const std::string key = story_.settings.settle("variable", best, choices);
    return std::ranges::find(flow_.variables, key, &flow::Variable::key) - flow_.variables.begin();
  }

  void tellWhyLive(int variable) const {
    const int block = story_.chooseBlock("block", bestBlockFor(variable));
    const Indices writers = blocksWith(liveness_.written, variable);
    Indices readers = blocksWith(liveness_.readFirst, variable);
    for (int each = 0; each < flow_.blocks.size(); ++each)
      if (flow_.blocks[each].handedOn.contains(variable) && !writers.contains(each))
        readers.insert(each);
    const std::vector<int> path = flow_.path(block, readers, writers);
    Graph graph =
        withSets({.inHand = block,
                  .styleOf = [&](const flow::Statement& each,
                                 int) { return GraphLineStyle{toneFor(each, variable)}; }},
                 liveness_.liveIn);
    for (const int each : blocksWith(liveness_.liveIn, variable)) {
      GraphNode& node = graph.nodes[each];
      node.tone = Tone::Blue;
      // A set that is cut short must not hide the one that the step is about.
      if (node.badge.find('+') != std::string::npos || story_.isLong())
        node.badge = liveness_.liveIn[each].size() == 1 ? node.badge
                                                        : say("{{{}, +{}}}", briefNameOf(variable),
                                                              liveness_.liveIn[each].size() - 1);
    }
    flow::markPath(graph, path, Tone::Green);
    const std::string name = snippet(nameOf(variable), 20);
    std::string text = say("{} is {}live at the start of {}: ", name, path.empty() ? "not " : "",
                           story_.name(block));
    if (path.empty() && block == 0 && flow_.variables[variable].isParameter)
      text += "a parameter counts as written there, with the value that the caller gives it.";
    else if (path.empty())
      text += "each path from there writes it before reading it, or never reads it. Whatever it "
              "holds at that point can be thrown away.";
    else if (!liveness_.readFirst[path.back()].contains(variable))
      text += say("with no write on the way, {} hands it to a phi.", story_.name(path.back()));
    else if (path.size() == 1)
      text += "that block reads it, with no write before the read.";
    else
      text +=
          say("the thick path leads to a read in {}, with no write on the way. One such path is "
              "enough.",
              story_.name(path.back()));
    if (!flow_.isOfValues && liveness_.liveIn[0].contains(variable))
      text += say(" It is live at the entry{}, so some path reads it before it has a value.",
                  block == 0 ? "" : " too");
    Step made = step(
        "live", "Where " + flow::clipped(flow_.variables[variable].name, 20) + " is live", text);
    made.focus = {story_.entity(block)};
    made.controls = {"variable", "block"};
    made.invitation = "Click any block.";
    story_.tell({made, std::move(graph), "blue: live at the start; orange writes, green reads"});
  }

  void tellOrders() const {
    const std::string chosen = story_.settings.text("order");
    Table table{.headings = {"order", "rounds", "visits"}};
    std::map<std::string, std::size_t> visits;
    for (const Choice& choice : story_.settings.declared("order").choices) {
      const Liveness other(flow_, ordersByName.at(choice.value), /*onlyOwn=*/true);
      visits[choice.value] = other.visits.size();
      table.rows.push_back(
          {.cells = {choice.label, asText(other.rounds()), asText(other.visits.size())},
           .entity = "order:" + choice.value,
           .action = {.option = "order", .value = choice.value}});
    }
    Graph graph = story_.draw({.clickSets = ""});
    std::vector<std::vector<std::string>> turns(flow_.blocks.size());
    for (std::size_t index = 0; index < liveness_.visits.size(); ++index)
      turns[liveness_.visits[index].block].push_back(asText(index + 1));
    for (int block = 0; block < turns.size(); ++block)
      graph.nodes[block].badge = flow::clipped(join(turns[block], ", "), 18);
    Step made = step("order", "The order changes only the work",
                     say("This order takes {} and {}. Every order ends in the same sets.",
                         counted(liveness_.rounds(), "round"),
                         counted(std::ssize(liveness_.visits), "visit")));
    if (visits["backward"] < visits["forward"])
      made.text +=
          " Liveness flows from a read back to a write. Against the arrows, one round can "
          "carry it through many blocks; along them, it needs a new round for each step back.";
    made.focus = {"order:" + chosen};
    made.controls = {"order"};
    story_.tell({made,
                 std::move(graph),
                 "the numbers say when each block is visited",
                 {{"Work until nothing changes", "", std::move(table)}}});
  }

  void tellDeadWrites(nlohmann::json& result) const {
    Indices dead;
    std::vector<std::string> places;
    std::vector<std::string> folded;
    for (const int block : flow_.treeOrder()) {
      Indices live = Liveness::liveOut(flow_.blocks[block], liveness_.liveIn);
      for (const flow::Touch& touch : std::views::reverse(flow_.blocks[block].touches))
        if (!touch.writes)
          live.insert(touch.variable);
        else if (live.erase(touch.variable) == 0 && flow_.variables[touch.variable].isOwn)
          dead.insert(touch.version);
    }
    for (const int version : dead) {
      const flow::Variable& variable = flow_.variables[flow_.versions[version].variable];
      result.push_back({{"name", flow_.isOfValues ? variable.irName : variable.name},
                        {"line", flow_.versions[version].line}});
      places.push_back(
          say("{} on line {}", snippet(variable.name, 16), flow_.versions[version].line));
      if (variable.isFolded)
        folded.push_back(variable.name);
    }
    if (dead.empty())
      return;
    const auto styleOf = [&](const flow::Statement& statement, int) {
      return GraphLineStyle{std::ranges::any_of(statement.touches,
                                                [&](const flow::Touch& touch) {
                                                  return touch.writes &&
                                                         dead.contains(touch.version);
                                                })
                                ? Tone::Red
                                : Tone::Plain};
    };
    story_.tell(
        {step("dead-writes", counted(std::ssize(dead), "write is", "writes are") + " never read",
              say("Nothing reads back what is written to {}: right after that write, the variable "
                  "is not "
                  "live. It needs no register of its own there.{}",
                  listed(places, 3),
                  folded.empty()
                      ? ""
                      : say(" Wherever you name the constant {}, clang has put in its value.",
                            snippet(folded.front(), 16)))),
         withSets(
             {.inHand = flow_.versions[*dead.begin()].block, .clickSets = "", .styleOf = styleOf},
             liveness_.liveIn),
         "a red line writes what nothing reads back"});
  }

  const Story& story_;
  const flow::Code& flow_;
  Liveness liveness_;
  std::string noun_;
  Indices namesakes_;
  Evidence evidence_ = Evidence::Derived;
};

} // namespace

void tellLiveness(const Story& story, const std::optional<std::vector<Indices>>& expected,
                  nlohmann::json& result) {
  LivenessStory(story, expected).tell(result);
}

} // namespace passwalk::dataflow
