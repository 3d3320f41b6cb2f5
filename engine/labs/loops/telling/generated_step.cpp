// The loops that Polly generates, beside the user's.

#include "engine/labs/loops/telling/code_layout.h"
#include "engine/labs/loops/telling/story.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::loops {
namespace {

/// In characters, at the smallest window.
constexpr std::size_t wholeWidth = 94;
constexpr std::size_t originalWidth = 38;
constexpr std::size_t mostStackedLines = 16;

std::string describeCounters(const GeneratedCode& generated) {
  const auto has = [&](std::string_view part) {
    return std::ranges::any_of(generated.lines, [&](const GeneratedLine& line) {
      return line.text.find(part) != std::string::npos;
    });
  };
  if (!has("for (T1 = "))
    return has("for (c0 = ") ? "It makes up counters such as `c0`. " : "";
  return say("The `T` counters pick a tile, and the `p` counters a point in it{}. ",
             has("min(") ? "; `min` stops them at the domain's edge" : "");
}

std::string describeParallelism(const Story& story, const GeneratedCode& generated) {
  if (std::ranges::any_of(generated.lines, &GeneratedLine::isParallel))
    return "Green loops (∥) are parallel.";
  return std::ranges::count(story.region.dependences.parallel, true) > 0
             ? "No loop is parallel: by default, Polly puts the cache first."
             : "Polly finds no loop parallel.";
}

/// Polly's constant bounds would otherwise seem to drop iterations.
std::string describeResizing(const Story& story) {
  std::vector<std::string> sizes;
  for (const SizeMacro& macro : story.subject.macros)
    if (const int shown = story.subject.settings.number("param." + macro.name);
        shown != macro.value)
      sizes.push_back(code(say("{} = {}", macro.name, shown)));
  return sizes.empty() ? "" : say(" Bounds are for {}.", listed(sizes, 2));
}

} // namespace

void tellGeneratedLoops(const Story& story, const GeneratedCode& generated) {
  if (generated.lines.empty())
    return;
  const polyhedral::Region& region = story.region;
  Listing original = story.subject.excerpt(region.firstLine, region.lastLine);
  Listing listing = listingOf(region, generated.lines, wholeWidth);
  const bool stacks = original.lines.size() + listing.lines.size() <= mostStackedLines;
  if (!stacks)
    listing = listingOf(region, generated.lines, wholeWidth - originalWidth);
  for (ListingLine& line : original.lines)
    line.text = shortened(line.text, stacks ? wholeWidth : originalWidth);

  const std::string before = story.report().scene({.title = "Your loops", .content = original});
  const std::string after = story.report().scene({.title = "Polly's loops", .content = listing});
  story.subject.tell(
      {.id = "generated",
       .title = "The loops it generates",
       .text =
           say("From the tree, Polly writes loops that visit every point once. {}The call {} is "
               "your statement, with your counters set as shown. {}{}",
               describeCounters(generated), code(story.focused().name + "(…)"),
               describeParallelism(story, generated), describeResizing(story)),
       .evidence = Evidence::Observed,
       .columns = stacks ? std::vector<Column>{{{before, after}}}
                         : std::vector<Column>{{{before}, 2}, {{after}, 3}},
       .raw = story.subject.raw("Polly's AST", Syntax::C, generated.raw, "opt-isl;ast",
                                "-polly-print-ast")});
}

} // namespace passwalk::loops
