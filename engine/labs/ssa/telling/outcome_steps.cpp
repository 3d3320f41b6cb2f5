// What mem2reg leaves: the function in SSA form, a run through it, and the variables in memory.

#include "engine/labs/ssa/telling/steps.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

namespace passwalk::ssa {
namespace {

using Reason = Kept::Reason;

struct ReasonWords {
  const char* name;
  const char* brief;
  /// Its gaps are the variable, the line and the culprit.
  const char* sentence;
};

const ReasonWords& wordsFor(Reason reason) {
  static const std::map<Reason, ReasonWords> words{
      {Reason::Late,
       {"late", "made on the way",
        "The room for {} is made{} on the way, and mem2reg only looks at the entry block."}},
      {Reason::Volatile,
       {"volatile", "volatile",
        "{} is accessed as `volatile`{}. Each such read and write must really reach memory."}},
      {Reason::Lent,
       {"address-passed", "a call gets its address",
        "The address of {} is handed over{}, in {}. A register has no address, and mem2reg does "
        "not look into calls."}},
      {Reason::Captured,
       {"address-stored", "a lambda keeps its address",
        "A lambda captures {} by reference{}, and so keeps its address. A register has no "
        "address."}},
      {Reason::Stored,
       {"address-stored", "its address is stored",
        "The address of {} is stored in memory{}, so any later access may reach it. A register "
        "has no address."}},
      {Reason::Indexed,
       {"indexed", "a computed subscript",
        "{} is reached through a subscript that is computed{}. Registers cannot be picked by a "
        "number."}},
      {Reason::Parts,
       {"parts", "used part by part",
        "{} is used part by part{}, and mem2reg only takes what is read and written whole."}},
      {Reason::Copied,
       {"copied", "copied as bytes",
        "{} is filled or copied as a block of bytes{}, and mem2reg only takes plain reads and "
        "writes."}},
      {Reason::Retyped,
       {"retyped", "used as another type",
        "{} is read or written as another type{}, and mem2reg converts nothing."}},
      {Reason::Other,
       {"address-used", "its address is used",
        "The address of {} is used{} for more than a plain read or write, by a {}. A register has "
        "no address."}}};
  return words.at(reason);
}

std::string fateOf(const Kept& kept) {
  if (!kept.freedBy)
    return "";
  if (kept.freedBy->empty())
    return " Your own compile leaves it in memory too.";
  return say(" Your own compile takes it out of memory all the same: {} does{}.",
             *kept.freedBy == "sroa" ? "SROA" : code(*kept.freedBy),
             kept.isFreedAfterInlining    ? ", after inlining"
             : *kept.freedBy == "mem2reg" ? ", once other passes have simplified its uses"
                                          : "");
}

std::string endOf(const Journey& journey) {
  if (journey.isCutShort)
    return say(" The run is followed for {} blocks.", journey.arrivals.size());
  if (journey.outcome.stop)
    return say(" On our sample values, the run stops{}: {}.",
               journey.outcome.stop->line > 0 ? say(" at line {}", journey.outcome.stop->line) : "",
               journey.outcome.stop->message);
  return journey.outcome.returned.empty()
             ? ""
             : say(" In the end the function returns {}.", journey.outcome.returned);
}

/// What could be misread in the picture.
std::string keyToForm(const Story& story) {
  std::string text;
  for (const flow::Variable& each : story.flow.variables)
    if (text.empty() && each.isOwn && each.isReference && !each.refersToConstant && each.round > 0)
      text = say(
          " The number on the reference {} stands for an address; assigning to it writes memory.",
          snippet(each.name));
  return story.isLong() ? text + " A block with … shows only part of its code." : text;
}

/// May be empty.
std::string clangsOwnPhis(const flow::Code& flow, bool followsOthers) {
  std::string first;
  std::int64_t count = 0;
  for (const flow::Variable& each : flow.variables)
    if (!each.isOwn && !each.phis.empty()) {
      first = first.empty() ? each.name : first;
      count += std::ssize(each.phis);
    }
  if (count == 0)
    return "";
  return say(" It makes {} for variables of clang's own, such as {}{}.",
             counted(count, followsOthers ? "more phi" : "phi"), snippet(first),
             first == "retval"              ? ", for the result"
             : first.starts_with("__begin") ? ", for the position in a range-for"
                                            : "");
}

} // namespace

void tellForm(const Story& story, const std::string& note) {
  const flow::Code& flow = story.flow;
  int promoted = 0;
  int phis = 0;
  int hand = 0;
  for (const flow::Variable& each : flow.variables) {
    promoted += each.isOwn && each.round > 0;
    phis += each.isOwn ? static_cast<int>(each.phis.size()) : 0;
    hand = hand > 0 || each.phis.empty() ? hand : *each.phis.begin();
  }
  if (story.isLong())
    hand = static_cast<int>(
        std::ranges::find(flow.blocks, story.settings.text("block"), &flow::Block::name) -
        flow.blocks.begin());
  bool hasDropped = false;
  std::string unwritten;
  flow::Look look = story.inSsaForm(hand, [&](int phi) {
    hasDropped |= !flow.keeps(flow.versions[phi]);
    if (unwritten.empty() && flow.mergesUnwritten(flow.versions[phi]))
      unwritten = flow.variables[flow.versions[phi].variable].name + flow::subscript(0);
    return flow.keeps(flow.versions[phi]) ? Tone::Purple : Tone::Quiet;
  });
  look.clickSets = story.isLong() ? "block" : "";
  Graph graph = story.draw(look);
  std::string text =
      promoted == 0
          ? "mem2reg finds no variable of yours that it can take out of memory."
          : say("mem2reg takes {} out of memory, and needs {} for that. Each numbered name is "
                "written in one place, so a read shows where its value comes from.",
                counted(promoted, "variable"), phis == 0 ? "no phi" : counted(phis, "phi"));
  text += keyToForm(story);
  if (hasDropped)
    text += " A grey phi has only one value to give, so LLVM leaves it out.";
  if (!unwritten.empty())
    text += say(" {} means never written.", snippet(unwritten));
  text += clangsOwnPhis(flow, phis > 0);
  if (flow.isMarkedOptnone)
    text += " The function is marked `optnone`, so `opt` itself would skip it.";
  story.tell({{.id = "form",
               .title = "The function in SSA form",
               .text = text + note,
               .evidence = flow.unexplained.empty() ? Evidence::Derived : Evidence::Unexplained,
               .raw = story.after},
              std::move(graph),
              phis == 0 ? "" : "a phi has one input for each arrow into its block"});
}

void tellJourney(const Story& story, const Journey& journey, int variable, nlohmann::json& result) {
  const flow::Code& flow = story.flow;
  struct Pick {
    int arrival, block, from, phi, version;
    std::string value;
  };
  std::vector<Pick> picks;
  for (int index = 1; index < journey.arrivals.size(); ++index)
    for (const auto& [phi, value] : journey.arrivals[index].values)
      if (const int from = journey.arrivals[index - 1].block;
          flow.versions[phi].variable == variable)
        picks.push_back({index, journey.arrivals[index].block, from, phi,
                         flow.versions[phi].incoming.at(from), value});
  result["picks"] = nlohmann::json::array();
  for (const Pick& pick : picks)
    result["picks"].push_back({{"block", flow.blocks[pick.block].name},
                               {"from", flow.blocks[pick.from].name},
                               {"takes", flow.nameOf(pick.version)},
                               {"value", pick.value}});
  const auto stillAt = [&](int index) -> flow::Still {
    Step step{.title = "No phi is reached",
              .text = say("On sample data, this run comes to no phi of {}.{}",
                          snippet(flow.variables[variable].name), endOf(journey)),
              .evidence = Evidence::Executed,
              .group = "A run",
              .controls = journey.parameters};
    if (picks.empty())
      return {step, story.draw(story.inSsaForm())};
    const Pick& pick = picks[index];
    Graph graph = story.draw(story.inSsaForm(
        pick.block, [&](int phi) { return phi == pick.phi ? Tone::Purple : Tone::Plain; }));
    for (int at = index == 0 ? 0 : picks[index - 1].arrival; at + 1 < pick.arrival; ++at)
      flow::markEdge(graph, journey.arrivals[at].block, journey.arrivals[at + 1].block, Tone::Blue);
    flow::markEdge(graph, pick.from, pick.block, Tone::Purple);
    const auto version = [&](int each) { return code(flow::clipped(flow.nameOf(each), 16)); };
    graph.nodes[pick.block].badge = flow::clipped(flow.nameOf(pick.phi) + " is " + pick.value, 16);
    Table table{.headings = {"from", "phi", "takes", "value"}};
    for (int row = std::max(0, index - 11); row <= index; ++row)
      table.rows.push_back({{story.name(picks[row].from), version(picks[row].phi),
                             version(picks[row].version), snippet(picks[row].value, 12)},
                            say("pick:{}", row + 1)});
    step.title = say("{} takes {}", flow::clipped(flow.nameOf(pick.phi), 16),
                     flow::clipped(flow.nameOf(pick.version), 16));
    step.text =
        say("{}he run comes to {} from {}. So the phi takes the input for that arrow, {}, "
            "and {} is {}.{}",
            index == 0 ? "A phi tests nothing: it only asks which way the run came. On "
                         "sample data, t"
                       : "T",
            story.name(pick.block), story.name(pick.from), version(pick.version), version(pick.phi),
            snippet(pick.value), index + 1 == picks.size() ? endOf(journey) : "");
    step.focus = {story.entity(pick.block), say("pick:{}", index + 1)};
    return {step,
            std::move(graph),
            "thick arrows are the way since the last choice",
            {{"Choices so far", "", std::move(table)}}};
  };
  story.tellSeries("run", std::max(1, static_cast<int>(picks.size())), 3, stillAt);
}

const Kept& chooseKept(const Story& story, const std::vector<Kept>& kept) {
  std::vector<Choice> choices;
  for (const Kept& each : kept)
    choices.push_back({story.flow.variables[each.variable].key});
  const std::string key = story.settings.settle("kept", choices.front().value, choices);
  return kept[std::ranges::find(choices, key, &Choice::value) - choices.begin()];
}

void tellMemory(const Story& story, const std::vector<Kept>& kept, const Kept& chosen,
                const Fixes& fixes) {
  const flow::Variable& variable = story.flow.variables[chosen.variable];
  Checklist list;
  for (const Kept& each : kept) {
    const std::string& key = story.flow.variables[each.variable].key;
    const bool isFreed = !each.freedBy.value_or("").empty();
    list.items.push_back({.verdict = isFreed ? Verdict::Partly : Verdict::Fails,
                          .text = say("{}: {}", snippet(key, 20), wordsFor(each.reason).brief),
                          .detail = isFreed ? "freed in your own compile" : "",
                          .explanation = &each == &chosen ? join(fixes.failures, " ") : "",
                          .entity = "variable:" + key,
                          .decisive = &each == &chosen,
                          .action = {.option = "kept", .value = key}});
  }
  std::vector<std::string> freed;
  for (const flow::Variable& each : story.flow.variables)
    if (each.isOwn && each.round > 0)
      freed.push_back(each.key);
  if (!freed.empty())
    list.items.push_back(
        {.verdict = Verdict::Holds, .text = snippets(freed) + ": only read and written whole"});
  const int line = chosen.line > 0 ? chosen.line : variable.line;
  const int first =
      std::max(1, line - 8 <= variable.line ? std::min(variable.line, line) - 1 : line - 4);
  Step step{
      .id = "memory",
      .title = flow::clipped(variable.name, 20) + " stays in memory",
      .text = fillIn(wordsFor(chosen.reason).sentence,
                     {snippet(variable.name, 20),
                      chosen.line > 0 ? say(" on line {}", chosen.line) : "",
                      source::isPhrase(chosen.culprit) ? source::inSentence(chosen.culprit)
                                                       : snippet(chosen.culprit)}) +
              fateOf(chosen),
      .evidence = chosen.reason == Reason::Other && chosen.culprit.empty() ? Evidence::Unexplained
                                                                           : Evidence::Derived,
      .columns = story.stack(
          {{"Can it live in a register?", "", std::move(list)},
           {"Source", "",
            story.excerpt(first, std::min(line + 2, story.source.count()), line, Tone::Red)}}),
      .focus = lineEntities({line}),
      .controls = {"kept"},
      .offers = fixes.offers,
      .raw = story.after};
  if (chosen.freedBy == "sroa")
    step.offers.push_back({"See your own compile", {.lab = "pipeline"}});
  story.report.step(std::move(step));
}

nlohmann::json resultOf(const flow::Code& flow, const flow::Liveness& liveness,
                        const std::vector<Kept>& kept) {
  const auto namesOf = [&](const flow::Indices& blocks) {
    nlohmann::json names = nlohmann::json::array();
    for (const int block : blocks)
      names.push_back(flow.blocks[block].name);
    return names;
  };
  nlohmann::json result;
  for (const char* list : {"blocks", "phis", "variables"})
    result[list] = nlohmann::json::array();
  for (const flow::Block& block : flow.blocks)
    result["blocks"].push_back(
        {{"name", block.name},
         {"idom", block.idom < 0 ? nlohmann::json() : nlohmann::json(flow.blocks[block.idom].name)},
         {"frontier", namesOf(block.frontier)},
         {"reachable", block.canRun()}});
  for (int index = 0; index < flow.variables.size(); ++index) {
    const flow::Variable& variable = flow.variables[index];
    for (const int block : variable.phis)
      result["phis"].push_back({{"variable", variable.name},
                                {"block", flow.blocks[block].name},
                                {"slot", variable.irName}});
    if (!variable.isOwn)
      continue;
    nlohmann::json entry{{"name", variable.name},
                         {"line", variable.line},
                         {"promoted", variable.round > 0},
                         {"phis", namesOf(variable.phis)},
                         {"pruned", namesOf(flow::Placement(flow, liveness, index).pruned)}};
    if (const auto why = std::ranges::find(kept, index, &Kept::variable); why != kept.end()) {
      entry["reason"] = wordsFor(why->reason).name;
      if (!why->freedBy.value_or("").empty())
        entry["freed_by"] = *why->freedBy;
    }
    result["variables"].push_back(std::move(entry));
  }
  return result;
}

} // namespace passwalk::ssa
