#include "engine/labs/loops/telling/code_layout.h"

#include "engine/polyhedral/telling/region_marks.h"

#include <algorithm>

namespace passwalk::loops {
namespace {

std::size_t columnsOf(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// The blank to break at, if any. Neither piece may be a mere stub.
std::optional<std::size_t> bestBreak(std::string_view text, std::size_t width) {
  constexpr std::size_t stub = 10;
  constexpr std::string_view marks = ";&|,=+-*/";
  const std::size_t start = text.find_first_not_of(' ');
  std::optional<std::size_t> best;
  std::pair<int, std::size_t> leastCost;
  int depth = 0;
  for (std::size_t at = start; at + stub < text.size() && columnsOf(text.substr(0, at)) <= width;
       ++at) {
    depth += text[at] == '(' || text[at] == '[' ? 1 : text[at] == ')' || text[at] == ']' ? -1 : 0;
    if (text[at] != ' ' || at < start + stub)
      continue;
    const std::pair cost(depth, marks.find(text[at - 1]));
    if (cost.second != std::string_view::npos && (!best || cost <= leastCost)) {
      best = at;
      leastCost = cost;
    }
  }
  return best;
}

} // namespace

std::vector<std::string> wrappedCode(std::string text, std::size_t width) {
  const std::string indentation(text.find_first_not_of(' ') + 5, ' ');
  std::vector<std::string> lines;
  while (columnsOf(text) > width) {
    const std::optional<std::size_t> cut = bestBreak(text, width);
    if (!cut)
      break;
    lines.push_back(text.substr(0, *cut));
    text.replace(0, *cut + 1, indentation);
  }
  lines.push_back(text);
  return lines;
}

Listing listingOf(const polyhedral::Region& region, const std::vector<GeneratedLine>& lines,
                  std::size_t width) {
  Listing listing{Syntax::C};
  for (const GeneratedLine& line : lines) {
    const std::size_t first = listing.lines.size();
    for (const std::string& text : wrappedCode(line.text, width))
      listing.lines.push_back(
          {.text = text,
           .margin = line.isParallel && listing.lines.size() == first ? "∥" : "",
           .help = line.isParallel ? "This loop is parallel: it carries no dependence" : "",
           .entity = line.statement < 0 ? "" : statementId(region.statements[line.statement]),
           .tone = line.isParallel ? Tone::Green : Tone::Plain});
  }
  return listing;
}

} // namespace passwalk::loops
