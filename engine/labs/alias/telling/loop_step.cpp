// What the vague answers cost the loop that the user is looking at.

#include "engine/labs/alias/telling/steps.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

namespace passwalk::alias {
namespace {

constexpr std::size_t mostCostRows = 40;
/// A longer loop would leave its table no room. The editor shows it.
constexpr int mostLines = 6;

std::string costText(const Story& story, const LoopCost& cost) {
  if (!cost.held)
    return "their order is fixed";
  const Access& held = story.accesses[*cost.held];
  return say("{} is {} on every trip", snippet(held.name, 20), held.writes ? "stored" : "loaded");
}

Table costTable(const Story& story, const std::vector<LoopCost>& costs) {
  const auto cell = [&](int index) {
    const Access& access = story.accesses[index];
    return say("{} {}, line {}", access.verb, snippet(access.name, 20), access.line);
  };
  Table table{.headings = {"One", "The other", "What MayAlias costs"}};
  for (const LoopCost& cost : costs) {
    if (table.rows.size() == mostCostRows) {
      table.rows.push_back({{say("and {} more", costs.size() - mostCostRows)}});
      break;
    }
    const std::string pair = say("{},{}", cost.pair.first + 1, cost.pair.second + 1);
    table.rows.push_back(
        {.cells = {cell(cost.pair.first), cell(cost.pair.second), costText(story, cost)},
         .entity = "pair:" + pair,
         .tone = cost.held ? Tone::Red : Tone::Quiet,
         .action = {.option = "pair", .value = pair, .step = "why"}});
  }
  return table;
}

std::string captionFor(const Story& story, const std::vector<LoopCost>& costs) {
  const int line = story.contents.loop->first;
  if (costs.empty())
    return say("In the loop on line {}, LLVM has a definite answer for every two accesses of which "
               "one writes. No MayAlias between them holds a pass back.",
               line);
  std::vector<std::string> held;
  for (const LoopCost& cost : costs)
    if (cost.held && std::ranges::count(held, story.accesses[*cost.held].name) == 0)
      held.push_back(story.accesses[*cost.held].name);
  return say("In the loop on line {}, {} MayAlias, so no pass may swap the two without a check at "
             "run time. Told NoAlias instead, LICM took {} out of the loop.",
             line, counted(costs.size(), "pair with a write is", "pairs with a write are"),
             held.empty() ? "nothing more" : snippets(held, 3));
}

} // namespace

std::vector<LoopCost> costsOf(const Story& story, const AliasMatrix& matrix,
                              const std::vector<OutlineLine>& held) {
  const auto isHeld = [&](const Access& access) {
    return std::ranges::any_of(held, [&](const OutlineLine& line) {
      return line.place == access.name && line.line == access.line &&
             line.text.starts_with(access.verb);
    });
  };
  std::vector<LoopCost> costs;
  for (const PairAnswer& answered : matrix.pairs) {
    const Access& first = story.accesses[answered.pair.first];
    const Access& second = story.accesses[answered.pair.second];
    if (answered.answer != Answer::May || !first.isInChosenLoop || !second.isInChosenLoop ||
        !(first.writes || second.writes))
      continue;
    costs.push_back({answered.pair});
    if (isHeld(first) || isHeld(second))
      costs.back().held = isHeld(first) ? answered.pair.first : answered.pair.second;
  }
  std::ranges::stable_partition(costs, [](const LoopCost& cost) { return cost.held.has_value(); });
  return costs;
}

void tellLoop(const Story& story, const std::vector<LoopCost>& costs) {
  const auto [first, last] = *story.contents.loop;
  std::vector<Scene> scenes;
  if (last - first < mostLines || costs.empty())
    scenes.push_back({.title = "The loop", .content = story.excerpt(first, last)});
  if (!costs.empty())
    scenes.push_back({"Pairs that may overlap", "", costTable(story, costs)});
  story.report.step(
      {.id = "loop",
       .title = costs.empty() ? "No MayAlias in the way" : "What MayAlias costs this loop",
       .text = captionFor(story, costs),
       .evidence = Evidence::Observed,
       .columns = story.stack(std::move(scenes)),
       .focus = lineEntities({first}),
       .offers = {{"See what the vectorizer does", {.lab = "vectorize", .line = first}}},
       .raw = story.raw,
       .invitation = costs.empty() ? "" : "Click a pair for its reason."});
}

void tellHeldCall(const Story& story, const HeldCall& held) {
  using Kind = NestingRow::Kind;
  const Operation& call = story.operations[held.call];
  const Operation& writer = story.operations[held.writer];
  const auto rowOf = [&](int index, const char* note, Tone tone) {
    const Operation& operation = story.operations[index];
    story.link(operationEntity(index), {operation.line});
    return NestingRow{Kind::Code, 1,    shortCode(operation.text, 40),
                      note,       tone, operationEntity(index)};
  };
  const Nesting loop{{{Kind::Gone, 0, shortCode(call.text, 40), "not allowed", Tone::Quiet},
                      {Kind::Frame, 0, "loop", say("line {}", held.loopLine), Tone::Blue},
                      rowOf(held.call, "reads memory, in every iteration", Tone::Red),
                      rowOf(held.writer, "may write that memory", Tone::Orange)},
                     {{2, 0, Tone::Red, Dash::Dashed}}};
  story.report.step(
      {.id = "held-call",
       .title = say("Why {} stays", shortCode(call.text, 20)),
       .text = say("{} on line {} only reads memory, so LICM could call it once, before the loop. "
                   "But no provider rules out that {} on line {} writes what it reads. The result "
                   "might then change, so the call stays in the loop.",
                   snippet(call.text), call.line, snippet(writer.text), writer.line),
       .evidence = Evidence::Derived,
       .columns = story.stack({{"The call and the write", "", loop}}),
       .focus = {operationEntity(held.call), operationEntity(held.writer)},
       .offers = {{"See what would move it",
                   {.options = {{functionOption, story.settings.text(functionOption)}},
                    .lab = "motion",
                    .line = call.line}}},
       .raw = story.raw});
}

} // namespace passwalk::alias
