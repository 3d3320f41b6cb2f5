// The loop's final assembly, scalar beside vector.

#include "engine/labs/vectorize/telling/steps.h"
#include "engine/telling/side_by_side.h"

namespace passwalk::vectorize {
namespace {

std::string cyclesOf(const FinalLoop& loop) {
  return fmt::format("{:.2f}", loop.cycles.value_or(0) / loop.elements);
}

DiffSide sideOf(std::string title, const FinalLoop& loop) {
  DiffSide side{.title = std::move(title),
                .summary = counted(loop.elements, "element") + " a trip"};
  if (loop.cycles)
    side.summary += say("; about {} cycles each", cyclesOf(loop));
  for (const AssemblyLine& line : loop.lines) {
    side.lines.push_back({linkedLine(line.text, line.line)});
    // The two have little in common, so they are simply set row by row.
    side.keys.push_back(asText(side.keys.size()));
  }
  return side;
}

std::string estimateOf(const FinalLoop& scalar, const FinalLoop& vector) {
  if (scalar.hasCalls || vector.hasCalls)
    return "LLVM's machine-code analyser cannot see into a call, so the two are not compared in "
           "cycles.";
  if (!scalar.cycles || !vector.cycles)
    return "LLVM's machine-code analyser has no model for this code, so there is no estimate.";
  return say(
      "LLVM's machine-code analyser estimates {} cycles for an element on the left and {} on "
      "the right, for the processor {}. That is no measurement: it assumes that all data is "
      "in the cache{}.",
      cyclesOf(scalar), cyclesOf(vector), code(vector.cpu),
      scalar.hasBranches || vector.hasBranches ? ", and that every instruction runs each time"
                                               : "");
}

} // namespace

void tellAssembly(const Story& story, const FinalLoop& scalar, const FinalLoop& vector,
                  const std::string& width) {
  const bool isReal = story.outcome.isVectorized();
  const std::string file = "vector-loop.s";
  story.report.file("scalar-loop.s", scalar.text());
  story.report.file(file, vector.text());
  const StockTool analyser{say("llvm-mca-22 -mtriple={}", vector.triple), file};
  story.report.step(
      {.id = "assembly",
       .title = "The loop in the end",
       .text =
           say("{} {}",
               isReal ? "The loop kept scalar, beside the vector loop, both after all later passes."
                      : say("The scalar loop after all later passes, beside what a forced width "
                            "of {} would give.",
                            width),
               estimateOf(scalar, vector)),
       .evidence = Evidence::Observed,
       .group = "Machine code",
       .columns = story.showing(
           {"The loop's assembly",
            scalar.cycles || vector.cycles ? "the cycles are an estimate" : "",
            sideBySide(Syntax::Assembly, sideOf(isReal ? "Kept scalar" : "Scalar", scalar),
                       sideOf(say("{} {} lanes", isReal ? "With" : "Forced to", width), vector))}),
       .focus = story.loopLine(),
       .controls = {"target", "width", "interleave"},
       .raw = analyser.raw("assembly", Syntax::Assembly, vector.text(),
                           say("-mcpu={}{}", vector.cpu,
                               vector.features.empty() ? "" : " -mattr=" + vector.features))});
}

} // namespace passwalk::vectorize
