// The bank conflicts of the whole kernel, by source line, and the paddings that were tried.

#include "engine/labs/lds/facts/banks.h"
#include "engine/labs/lds/telling/steps.h"

#include <ranges>

namespace passwalk::lds {
namespace {

constexpr std::size_t shortTable = 12;

std::string conflictName(int ways) {
  return ways == 0 ? "unknown" : ways == 1 ? "none" : say("{}-way", ways);
}

Action showWave(const Kernel& kernel, int id) {
  const Merge* merge = mergeOf(kernel, id);
  const auto line =
      std::ranges::find(kernel.assembly.lines, merge ? merge->merged : id,
                        [](const AssemblyLine& each) { return each.origin.instruction; });
  if (line == kernel.assembly.lines.end() || !kernel[id].isLds())
    return {};
  return {.option = "instruction",
          .value = instructionChoice(true, line - kernel.assembly.lines.begin()),
          .step = "wave"};
}

Table tableOf(const Kernel& kernel, const std::vector<BankRow>& rows) {
  Table table{.headings = {"line", "access", "kind", "conflict"},
              .sortable = rows.size() > shortTable};
  for (const auto& [id, ways] : rows) {
    const Instruction& instruction = kernel[id];
    table.rows.push_back(
        {.cells = {instruction.line > 0 ? asText(instruction.line) : "–",
                   code(instruction.expression.empty() ? shortOpcode(instruction)
                                                       : instruction.expression),
                   say("{}-byte {}", instruction.access->width, verbOf(*instruction.access)),
                   conflictName(ways)},
         .entity = accessEntity(id),
         .action = showWave(kernel, id)});
  }
  return table;
}

std::string findingOf(const Kernel& kernel, const std::vector<BankRow>& rows) {
  const auto [id, ways] = rows.front();
  if (ways > 1)
    return say("The worst{} is {}: {} lanes want different words of one bank, and take turns.",
               rows.back().ways == 0 ? " that we can work out" : "",
               kernel[id].expression.empty()
                   ? nameOf(kernel[id])
                   : say("the {} of {}", verbOf(kernel.access(id)), nameOf(kernel[id])),
               ways);
  if (ways == 0)
    return "No address can be worked out: each depends on something that exists only when the "
           "kernel runs.";
  if (rows.back().ways > 0)
    return "In the first work-group, lanes that are served together never want different words of "
           "one bank.";
  return say("The addresses of {} cannot be worked out. Where they are known, lanes that are "
             "served together never want different words of one bank.",
             nameOf(kernel[rows.back().access]));
}

std::string argumentsPhrase(const WorkGroup& group) {
  std::vector<std::string> values;
  values.reserve(group.arguments.size());
  for (const KnownArgument& argument : group.arguments)
    values.push_back(code(say("{}={}", argument.name, argument.value)));
  return values.empty() ? ""
                        : (group.isGivenArguments ? ", and for " : " with ") + listed(values, 3);
}

/// Of the worst conflict's rule, or with none, of the least certain of the rules in use.
std::string basisSentence(const Kernel& kernel, const std::vector<BankRow>& rows) {
  using Basis = BankRule::Basis;
  std::map<Basis, std::string> examples;
  for (const BankRow& row : rows) {
    const Access& access = kernel.access(row.access);
    if (&row == &rows.front() || rows.front().ways <= 1)
      examples.try_emplace(BankRule(kernel.gpu, access.width, access.writes).basis,
                           say("{}-byte {}s", access.width, access.writes ? "write" : "read"));
  }
  const auto& [basis, example] = *examples.rbegin();
  if (basis == Basis::Documented)
    return say(" AMD documents the rule for {}.", kernel.gpu.name);
  return say(" The rule for {} on {} is {}.", example, kernel.gpu.name,
             basis == Basis::Timed ? "from published timings, not from AMD"
                                   : "assumed from similar GPUs");
}

std::string editWords(const std::vector<Edit>& edits) {
  std::vector<std::string> others;
  for (const Edit& edit : std::span(edits).subspan(1))
    others.push_back(asText(edit.firstLine));
  return say("Line {} would be {}{}.", edits.front().firstLine,
             snippet(trimmed(edits.front().text), 60),
             others.empty() ? ""
                            : say(", and likewise line{} {}", others.size() == 1 ? "" : "s",
                                  listed(others, 6)));
}

ChecklistItem itemFor(const Padding& padding) {
  if (!padding.header.empty())
    return {.text = say("No padding was tried on {}", code(padding.array)),
            .explanation = say("It is declared in {}, and a fix can only edit this file.",
                               code(padding.header))};
  if (padding.tried.empty())
    return {.text = say("No padding was tried on {}", code(padding.array)),
            .explanation = "Its size is set at launch, and this file shows no constant row "
                           "length that could be raised."};
  if (!padding.withheld.empty())
    return {.text = say("Rows of {} longer by {}", code(padding.array),
                        counted(padding.elements, "element")),
            .detail =
                say("{} → {}", conflictName(padding.waysBefore), conflictName(padding.waysAfter)),
            .explanation = say("There is no button, since the launch must also give it more bytes. "
                               "{}",
                               editWords(padding.withheld))};
  std::vector<std::string> tried;
  std::ranges::transform(padding.tried, std::back_inserter(tried),
                         [](int elements) { return asText(elements); });
  if (padding.offer)
    return {.verdict = Verdict::Holds,
            .text = say("Rows of {} longer by {}", code(padding.array),
                        counted(padding.elements, "element")),
            .detail =
                say("{} → {}", conflictName(padding.waysBefore), conflictName(padding.waysAfter)),
            .explanation =
                "The rows then start in other banks, and the array takes a little more LDS."};
  return {.verdict = Verdict::Fails,
          .text = say("Rows of {} longer by {}", code(padding.array), join(tried, ", ")),
          .explanation =
              !padding.objection.empty()
                  ? say("Longer by {} is not offered: {}.", padding.elements, padding.objection)
              : !padding.fits ? "With any of these, the kernel needs more LDS than the GPU has."
              : padding.losesAddresses ? "With these, some addresses can no longer be worked out."
              : padding.compiles
                  ? "None of these makes its worst conflict smaller."
                  : "These do not compile, since other code relies on the length of its rows."};
}

} // namespace

std::string workGroupPhrase(const WorkGroup& group) {
  std::string size = "a work-group of " + group.text();
  switch (group.origin) {
  case WorkGroup::Origin::Attribute:
    return size + ", as the kernel's attribute says";
  case WorkGroup::Origin::Launch:
    return size + (group.hasOtherLaunches ? ", as first launched" : ", as launched") +
           (group.line > 0 ? say(" on line {}", group.line) : "");
  case WorkGroup::Origin::LaunchDefault:
    return size + ", a guess from the launch" +
           (group.line > 0 ? say(" on line {}", group.line) : "");
  case WorkGroup::Origin::LaunchBound:
    return size + ", a guess from the kernel's launch bounds";
  case WorkGroup::Origin::ArrayShape:
    return say("{}, a guess from the shape of {}", size, snippet(group.array, 20));
  case WorkGroup::Origin::Habit:
    return size + ", which is a guess";
  default:
    return size;
  }
}

std::vector<std::string> launchControls(const WorkGroup& group) {
  constexpr std::size_t mostFields = 2;
  std::vector<std::string> controls{"work-group"};
  for (const std::string& name : group.scales | std::views::take(mostFields))
    controls.push_back("argument." + name);
  return controls;
}

std::string openArgumentsSentence(const WorkGroup& group) {
  std::vector<std::string> open = group.scales;
  std::erase_if(open, [&](const std::string& name) {
    return std::ranges::count(group.arguments, name, &KnownArgument::name) > 0;
  });
  return open.empty() ? ""
                      : say(" The argument{} {} {} into an address, and {} no value here.",
                            open.size() == 1 ? "" : "s", snippets(open, 3),
                            open.size() == 1 ? "goes" : "go", open.size() == 1 ? "has" : "have");
}

Step banksStep(const Story& story, const std::vector<Padding>& paddings) {
  const Kernel& kernel = story.kernel;
  const std::vector<BankRow> rows = bankRows(kernel);
  const auto [worst, ways] = rows.front();
  const bool isPartial = std::ranges::any_of(bankedAccesses(kernel), [&](int id) {
    return kernel.access(id).lanes.isPartial && kernel.access(id).lanes.ways() > 0;
  });
  const std::vector<LdsCall>& calls = story.surroundings.calls;
  const std::string unseen = calls.empty() ? ""
                                           : say(" The accesses in {} are not counted.",
                                                 snippet(calls.front().callee.name));
  Step step{.id = "banks",
            .title = ways > 1 ? say("The worst bank conflict: {}-way", ways)
                     : isPartial || rows.back().ways == 0 || !calls.empty()
                         ? "No bank conflict is known"
                         : "No bank conflict",
            .text = say("{}{} This is for {}.{}{}{}",
                        findingOf(kernel, rows) +
                            (rows.back().ways == 0 ? openArgumentsSentence(story.group) : ""),
                        unseen,
                        workGroupPhrase(story.group) + argumentsPhrase(story.group) +
                            (story.group.hasOtherLaunches ? "; a later launch differs" : ""),
                        story.samples,
                        isPartial && ways < BankRule(kernel.gpu, 4, false).groupSize
                            ? " Some iterations could not be followed, and may be worse."
                            : "",
                        basisSentence(kernel, rows)),
            .evidence = Evidence::Derived,
            .group = banksGroup,
            .focus = ways > 1 ? std::vector{accessEntity(worst)} : story.functionFocus(),
            .controls = launchControls(story.group),
            .invitation = rows.back().ways == 0 && !openArgumentsSentence(story.group).empty()
                              ? "Give the argument a value above."
                          : ldsAccesses(kernel).empty() ? ""
                                                        : "Click a row to see its lanes."};
  std::vector<Scene> scenes;
  Checklist tried;
  for (const Padding& padding : paddings) {
    tried.items.push_back(itemFor(padding));
    if (padding.offer)
      step.offers.push_back(*padding.offer);
    else if (padding.elements > 0 && &padding == &paddings.front())
      step.text += say(" Rows longer by {} would help, but {}.", padding.elements,
                       padding.withheld.empty() ? "are not known to keep the output"
                                                : "need more bytes at launch");
  }
  scenes.push_back(
      {"Worst first", "each line's worst read and worst write", tableOf(kernel, rows)});
  if (!paddings.empty())
    scenes.push_back({"Padding", "", std::move(tried)});
  step.columns = story.stack(std::move(scenes));
  return step;
}

void tellPaddings(const Story& story, const std::vector<Padding>& paddings) {
  if (!paddings.empty())
    story.report.step(banksStep(story, paddings));
}

} // namespace passwalk::lds
