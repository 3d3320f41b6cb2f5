// The final assembly without and with the pass, and the choice of one DS instruction in it.

#include "engine/labs/lds/facts/banks.h"
#include "engine/labs/lds/telling/instruction_help.h"
#include "engine/labs/lds/telling/steps.h"
#include "engine/telling/side_by_side.h"

namespace passwalk::lds {
namespace {

const std::string group = "The machine code";

Tone toneOf(const Kernel& kernel, const AssemblyLine& line, bool withPass) {
  const int id = line.origin.instruction;
  if (withPass)
    return mergeThatMade(kernel, id) ? Tone::Green : Tone::Plain;
  const Merge* merge = mergeOf(kernel, id);
  return !merge ? Tone::Plain : merge->low == id ? lowTone : highTone;
}

ComparedLine comparedLine(const Story& story, bool withPass, int index) {
  const AssemblyLine& line = (withPass ? story.kernel.assembly : story.withoutPass).lines[index];
  if (line.isLabel())
    return {{.text = line.text}};
  const std::string choice = instructionChoice(withPass, index);
  story.link(choice, sourceLinesOf(story.kernel, line));
  std::vector<std::string> details = sourceDetails(story, line);
  details.push_back("MIR: " + code(line.origin.mir));
  return {{.text = line.text,
           .note = line.hexBytes(),
           .help = instructionHelp(line.mnemonic()) + (line.isDs() ? " Click for its bits." : ""),
           .entity = choice,
           .tone = toneOf(story.kernel, line, withPass),
           .action = line.isDs() ? Action{.option = "instruction", .value = choice, .step = "bits"}
                                 : Action{}},
          std::move(details)};
}

std::string summaryOf(const Assembly& assembly) {
  const auto registers = [](std::optional<int> count) { return count ? asText(*count) : "?"; };
  return say("{} · {} DS · {} bytes · {} VGPRs · {} SGPRs",
             counted(assembly.instructionCount(), "instruction"), assembly.dsCount(),
             assembly.byteCount(), registers(assembly.vectorRegisters),
             registers(assembly.scalarRegisters));
}

/// Registers differ between the two sides, so lines are matched by what they do and come from.
DiffSide sideOf(const Story& story, bool withPass) {
  const Kernel& kernel = story.kernel;
  const Assembly& assembly = withPass ? kernel.assembly : story.withoutPass;
  DiffSide side{withPass ? "With the pass" : "Without the pass", summaryOf(assembly)};
  for (int index = 0; index < assembly.lines.size(); ++index) {
    const int id = assembly.lines[index].origin.instruction;
    side.lines.push_back(comparedLine(story, withPass, index));
    side.keys.push_back(id >= 0 && id < kernel.instructions.size()
                            ? accessEntity(std::ranges::min(originalsOf(kernel, id)))
                            : assembly.lines[index].mnemonic());
  }
  return side;
}

/// What makes an instruction the one to show first: the line asked for, a conflict, being a pair.
auto claimOf(const Story& story, const AssemblyLine& line, int worst) {
  const Kernel& kernel = story.kernel;
  const int id = line.origin.instruction;
  int ways = 1;
  bool isWorst = false;
  if (id >= 0 && id < kernel.instructions.size() && kernel[id].isLds())
    for (const int original : originalsOf(kernel, id)) {
      ways = std::max(ways, kernel.access(original).lanes.ways());
      isWorst |= original == worst;
    }
  return std::tuple(std::ranges::count(sourceLinesOf(kernel, line), story.job.request.line), ways,
                    isWorst && ways > 1, mergeThatMade(kernel, id) != nullptr,
                    !passesBetweenLanes(line.mnemonic()));
}

std::string change(int before, int after) {
  return before == after ? say("stay at {}", after) : say("go from {} to {}", before, after);
}

std::string captionFor(const Story& story) {
  const Assembly& before = story.withoutPass;
  const Assembly& after = story.kernel.assembly;
  const bool usesLds = before.dsCount() > 0;
  if (std::ranges::equal(before.lines, after.lines, {}, &AssemblyLine::text, &AssemblyLine::text))
    return "The two sides are the same: the pass makes no difference to this kernel.";
  return say("With the pass, {}instructions {}, and code bytes {}.{}",
             usesLds ? say("DS instructions, which use LDS, {}, all ",
                           change(before.dsCount(), after.dsCount()))
                     : "",
             change(before.instructionCount(), after.instructionCount()),
             change(before.byteCount(), after.byteCount()),
             story.kernel.merges.empty() ? "" : " Blue and orange lines merge into green ones.");
}

} // namespace

std::string instructionChoice(bool withPass, std::size_t line) {
  return say("{}:{}", withPass ? "after" : "before", line);
}

std::vector<int> sourceLinesOf(const Kernel& kernel, const AssemblyLine& line) {
  std::set<int> lines;
  if (!mergeThatMade(kernel, line.origin.instruction))
    lines.insert(line.origin.line);
  else
    for (const int id : originalsOf(kernel, line.origin.instruction))
      lines.insert(kernel[id].line);
  lines.erase(0);
  return {lines.begin(), lines.end()};
}

std::vector<std::string> sourceDetails(const Story& story, const AssemblyLine& line) {
  std::vector<std::string> details;
  for (const int number : sourceLinesOf(story.kernel, line))
    details.push_back(
        say("Line {}: {}", number, code(shortened(trimmed(story.source.at(number)), 100))));
  if (details.empty())
    details.emplace_back("No one source line asks for this instruction.");
  return details;
}

void tellAssembly(const Story& story) {
  std::string text;
  for (const AssemblyLine& line : story.kernel.assembly.lines)
    text += (line.isLabel() ? "" : "  ") + line.text + "\n";
  story.report.step(
      {.id = "isa",
       .title = say("The {} assembly, before and after", story.kernel.gpu.name),
       .text = captionFor(story),
       .evidence = Evidence::Observed,
       .group = group,
       .columns = story.stack(
           {{.content = sideBySide(Syntax::Assembly, sideOf(story, false), sideOf(story, true))}}),
       .focus = story.functionFocus(),
       .raw = story.llc().raw("assembly", Syntax::Assembly, text, "-show-mc-encoding -o -"),
       .invitation =
           say("Hover over a line for help, or click it for its source{}.",
               story.withoutPass.dsCount() > 0 ? "; a DS line opens into its bits" : "")});
}

void tellOneInstruction(const Story& story) {
  std::vector<Choice> choices;
  std::map<std::string, const AssemblyLine*> lines;
  std::string first;
  const std::vector<BankRow> rows = bankRows(story.kernel);
  const int worst = rows.empty() ? -1 : rows.front().access;
  for (const bool withPass : {true, false}) {
    const Assembly& assembly = withPass ? story.kernel.assembly : story.withoutPass;
    for (std::size_t index = 0; index < assembly.lines.size(); ++index) {
      const AssemblyLine& line = assembly.lines[index];
      if (!line.isDs() || line.bytes.size() != 8)
        continue;
      choices.push_back(
          {instructionChoice(withPass, index), (withPass ? "" : "without: ") + line.text});
      lines[choices.back().value] = &line;
      if (first.empty() ||
          (withPass && claimOf(story, line, worst) > claimOf(story, *lines[first], worst)))
        first = choices.back().value;
    }
  }
  const auto tellBanks = [&] {
    if (!bankedAccesses(story.kernel).empty())
      story.report.step(banksStep(story, {}));
  };
  if (choices.empty()) {
    tellBanks();
    return;
  }
  const std::string chosen = story.settings.settle("instruction", first, choices);
  const auto tell = [&](Step step, const std::string& heading) {
    step.group = heading;
    step.focus.push_back(chosen);
    step.controls.insert(step.controls.begin(), "instruction");
    story.report.step(std::move(step));
  };
  tell(bitsStep(story, *lines.at(chosen)), group);
  tellBanks();
  if (story.kernel.hasPass)
    tell(waveStep(story, *lines.at(chosen)), banksGroup);
}

} // namespace passwalk::lds
