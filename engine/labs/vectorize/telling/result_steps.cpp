// Scalar and vector results side by side.

#include "engine/labs/vectorize/telling/lane_rows.h"
#include "engine/labs/vectorize/telling/steps.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

using evaluate::Agreement;
using evaluate::Cell;

constexpr std::size_t cellsShown = 10;
constexpr std::size_t mostArraysShown = 3;
constexpr int largeSize = 100;

Lanes sideBySide(std::span<const Cell> cells) {
  // The window of cells ends at the first difference, if that would be out of sight.
  const std::size_t differing = std::ranges::find_if(cells, &Cell::differs) - cells.begin();
  const std::size_t first =
      differing < cells.size() && differing >= cellsShown ? differing + 1 - cellsShown : 0;
  Lanes lanes{.rows = {{.text = "scalar"}, {.text = "vector"}}};
  for (const Cell& cell : cells.subspan(first, std::min(cells.size() - first, cellsShown))) {
    const auto column = static_cast<double>(lanes.headings.size());
    const int digits = digitsToTellApart(cell.original, cell.transformed, briefDigits);
    const auto shown = [&](const std::string& number) {
      return cell.differs || cells.size() == 1 ? withDigits(number, digits) : brief(number);
    };
    lanes.headings.push_back((cell.differs ? "≠ " : "") + cell.name);
    lanes.rows[0].cells.push_back({shown(cell.original), column, Tone::Plain});
    lanes.rows[1].cells.push_back(
        {shown(cell.transformed), column, cell.differs ? Tone::Red : Tone::Green});
  }
  return lanes;
}

std::string summaryOf(const evaluate::Written& array) {
  return say("{}, {}{}", counted(array.count, "value"),
             array.differing > 0 ? say("{} different", array.differing) : "none different",
             array.cells.size() > cellsShown ? say("; {} shown", cellsShown) : "");
}

Column resultScenes(const Story& story, const Agreement& comparison) {
  Column column;
  if (comparison.returned)
    column.scenes.push_back(
        story.report.scene({"What the function returns",
                            comparison.returned->differs ? "the two differ" : "the two agree",
                            sideBySide({&*comparison.returned, 1})}));
  std::vector<evaluate::Written> arrays = comparison.written;
  std::ranges::stable_partition(arrays,
                                [](const evaluate::Written& array) { return array.differing > 0; });
  for (const evaluate::Written& array : arrays)
    if (column.scenes.size() < mostArraysShown)
      column.scenes.push_back(
          story.report.scene({array.name, summaryOf(array), sideBySide(array.cells)}));
  if (!column.scenes.empty())
    return column;
  Checklist note{
      {{.text = comparison.alone ? "The loop hands nothing on, and leaves nothing in memory"
                                 : "The function returns nothing, and leaves nothing in memory"}}};
  if (const std::optional<evaluate::Stop>& stop = comparison.stop)
    note = {{{.verdict = Verdict::Fails,
              .text = "The run stops, because " + stop->message,
              .detail = stop->line > 0 ? say("line {}", stop->line) : "",
              .entity = lineEntity(stop->line)}}};
  return {{story.report.scene({"No results to compare", "", std::move(note)})}};
}

std::string differenceOf(const Cell& cell) {
  const int digits = digitsToTellApart(cell.original, cell.transformed, briefDigits);
  return say("{} is {} instead of {}",
             cell.name.find(' ') == std::string::npos ? code(cell.name) : "the " + cell.name,
             withDigits(cell.transformed, digits), withDigits(cell.original, digits));
}

std::string sameCaption(const Story& story, const Execution& execution) {
  const std::string luck =
      std::ranges::any_of(story.loop.phis, &Phi::regroupsFloats)
          ? " That is luck: the floats were regrouped, and other data can round differently."
      : execution.unfuses ? " That is luck: the vector loop rounds each product, and the scalar "
                            "loop does not."
                          : "";
  if (execution.comparison.alone)
    return say("{}the loop ran alone, scalar and then vector, from the same sample values for all "
               "that flows into it. All that flows out agrees.{}",
               story.atSizes(), luck);
  return say("{}both versions of the function ran on the same input, one with the scalar loop and "
             "one with the vector loop. Every result agrees.{}",
             story.atSizes(), luck);
}

std::string whyDifferent(const Story& story, const Execution& execution) {
  if (execution.unfuses)
    return "On this processor the scalar loop multiplies and adds in one step, which rounds once. "
           "The vector loop rounds each product first.";
  if (std::ranges::any_of(story.loop.phis, &Phi::needsExactMath))
    return "Even without fast-math, LLVM takes a pragma or metadata that asks for vectors as leave "
           "to regroup floats.";
  if (std::ranges::any_of(story.loop.phis, &Phi::regroupsFloats) || story.configuration.fastMath)
    return "That is no compiler bug: fast-math let LLVM regroup the operations, and floats round "
           "at every step.";
  return "Look for undefined behaviour, or for a pragma or flag that promises something untrue.";
}

std::string resultCaption(const Story& story, const Execution& execution) {
  const Agreement& comparison = execution.comparison;
  if (comparison.verdict == Agreement::Verdict::Same)
    return sameCaption(story, execution) +
           (comparison.reason.empty() ? "" : " But " + comparison.reason + ".");
  if (comparison.verdict == Agreement::Verdict::Different)
    return say("{}{}{}. {}", story.atSizes(),
               comparison.alone ? "the loop ran alone, from sample values, and " : "",
               comparison.firstDifference ? differenceOf(*comparison.firstDifference)
                                          : comparison.reason,
               whyDifferent(story, execution));
  if (comparison.bypassed)
    return story.atSizes() + "the vector loop never ran. The results agree, but only the scalar "
                             "fallback made them, so that proves nothing.";
  return say("{}. So there are no final results to compare.", comparison.reason);
}

std::vector<Offer> resultOffers(const Story& story, const Agreement& comparison) {
  std::vector<Offer> offers;
  if (comparison.bypassed && story.controls.overlaps)
    return {{"Move the arrays apart", {.option = "overlap", .value = "none"}}};
  const int count = story.controls.tellingCount;
  const bool isTooLong = comparison.stop && comparison.stop->kind == evaluate::Stop::Kind::TooLong;
  // Of two bounds, the small one may be where the loop starts.
  const bool hasOneBound = std::ranges::count(story.controls.sizes, true, &Size::bounds) == 1;
  for (const Size& size : story.controls.sizes)
    if ((isTooLong && size.value > std::max(largeSize, count)) ||
        (comparison.bypassed && hasOneBound && size.bounds && size.value < count))
      offers.push_back({say("Set {} to {}", size.label, count),
                        {.option = "param." + size.name, .value = asText(count)}});
  return offers;
}

} // namespace

void tellResults(const Story& story, const Execution& execution) {
  const Agreement& comparison = execution.comparison;
  static const std::map<Agreement::Verdict, std::string> titles{
      {Agreement::Verdict::Same, "The results are the same"},
      {Agreement::Verdict::Different, "The results differ"},
      {Agreement::Verdict::NotRun, "The results prove nothing"}};
  Step step{.id = "results",
            .title = comparison.stop ? "The run stops early" : titles.at(comparison.verdict),
            .text = capitalized(resultCaption(story, execution)),
            .evidence = Evidence::Executed,
            .group = "Results",
            .columns = {resultScenes(story, comparison)},
            .controls = story.controls.data,
            .offers = resultOffers(story, comparison),
            .raw = story.after};
  step.controls.resize(std::min(step.controls.size(), 2 * mostArraysShown));
  if (comparison.stop)
    step.focus = {lineEntity(comparison.stop->line)};
  story.report.step(std::move(step));
  if (comparison.verdict == Agreement::Verdict::Different)
    tellRounding(story, execution);
}

} // namespace passwalk::vectorize
