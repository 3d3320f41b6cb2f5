// The loops that Polly generates, beside the user's.

#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::loops {
namespace {

/// In characters, at the smallest window.
constexpr std::size_t wholeWidth = 96;
constexpr std::size_t originalWidth = 38;
constexpr std::size_t mostStackedLines = 15;

/// Tiled bounds run long. Breaks them between clauses if it can, and otherwise between arguments.
std::vector<std::string> wrapped(std::string text, std::size_t width) {
  const std::string indentation(text.find_first_not_of(' ') + 5, ' ');
  std::vector<std::string> lines;
  while (text.size() > width) {
    std::size_t cut = std::string::npos;
    for (const std::string_view separator : {"; ", "&& ", "|| ", ", "})
      if (const std::size_t at = text.rfind(separator, width - 2);
          cut == std::string::npos && at != std::string::npos && at > indentation.size())
        cut = at + separator.size();
    if (cut == std::string::npos)
      break;
    lines.push_back(text.substr(0, cut - 1));
    text = indentation + text.substr(cut);
  }
  lines.push_back(text);
  return lines;
}

Listing listingOf(const polyhedral::Region& region, const GeneratedCode& generated,
                  std::size_t width) {
  Listing listing{Syntax::C};
  for (const GeneratedLine& line : generated.lines) {
    const std::size_t first = listing.lines.size();
    for (const std::string& text : wrapped(line.text, width))
      listing.lines.push_back(
          {.text = text,
           .margin = line.isParallel && listing.lines.size() == first ? "∥" : "",
           .help = line.isParallel ? "Polly finds this loop parallel" : "",
           .entity = line.statement < 0 ? "" : statementId(region.statements[line.statement]),
           .tone = line.isParallel ? Tone::Green : Tone::Plain});
  }
  return listing;
}

} // namespace

void tellGeneratedLoops(const Story& story, const GeneratedCode& generated) {
  if (generated.lines.empty())
    return;
  const polyhedral::Region& region = story.region;
  Listing original =
      story.setting.source.listing(region.firstLine, region.lastLine, story.setting.syntax());
  Listing listing = listingOf(region, generated, wholeWidth);
  const bool stacks = original.lines.size() + listing.lines.size() <= mostStackedLines;
  if (!stacks)
    listing = listingOf(region, generated, wholeWidth - originalWidth);
  for (ListingLine& line : original.lines)
    line.text = shortened(line.text, stacks ? wholeWidth : originalWidth);

  const std::string before = story.report().scene({.title = "Your loops", .content = original});
  const std::string after = story.report().scene({.title = "Polly's loops", .content = listing});
  story.report().step(
      {.id = "generated",
       .title = "The loops it generates",
       .text = say("From the tree, Polly writes new loops that visit every point exactly once, in "
                   "the new order. Each call such as {} stands for your statement, with its "
                   "counters set as shown. {}",
                   code(story.focused().name + "(…)"),
                   std::ranges::any_of(generated.lines, &GeneratedLine::isParallel)
                       ? "The green loops, marked ∥, are parallel."
                   : std::ranges::count(region.dependences.parallel, true) > 0
                       ? "None is parallel: by default, Polly puts reuse of the cache first."
                       : "None of these loops is parallel."),
       .columns = stacks ? std::vector<Column>{{{before, after}}}
                         : std::vector<Column>{{{before}, 2}, {{after}, 3}},
       .raw = story.raw("Polly's AST", generated.raw, "opt-isl;ast", "-polly-print-ast")});
}

} // namespace passwalk::loops
