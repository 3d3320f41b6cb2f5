#include "engine/labs/alias/telling/changes.h"

#include "engine/labs/alias/telling/story.h"
#include "engine/trace/diff.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

Listing outlineListing(const Snapshot& snapshot) {
  Listing listing;
  for (const OutlineLine& line : snapshot.outline)
    listing.lines.push_back(
        {.text = std::string(2 * line.loopDepth, ' ') + shortened(line.text, 40),
         .margin = line.line > 0 ? asText(line.line) : "",
         .entity = line.line > 0 ? lineEntity(line.line) : ""});
  return listing;
}

Listing irListing(const Snapshot& snapshot) {
  Listing listing{.syntax = Syntax::Ir};
  for (const std::string& line : split(snapshot.ir, '\n'))
    if (!line.empty() && !line.starts_with(';') && !line.starts_with("define") && line != "}")
      listing.lines.push_back(
          {.text = shortened(line.substr(0, std::min(line.find(", align"), line.find("  ;"))), 46),
           .help = line});
  return listing;
}

std::vector<AlignedLines> align(const Listing& left, const Listing& right) {
  const auto keys = [](const Listing& listing) {
    std::vector<std::string> lines;
    lines.reserve(listing.lines.size());
    for (const ListingLine& line : listing.lines)
      lines.push_back(line.margin + line.text + line.help);
    return lines;
  };
  return alignLines(keys(left), keys(right));
}

/// Tints the lines that have no partner, and says whether there were any.
bool tint(Comparison& comparison, Tone leftTone, Tone rightTone) {
  bool differs = false;
  for (const auto [left, right] : align(comparison.left, comparison.right)) {
    if (right < 0)
      comparison.left.lines[left].tone = leftTone;
    if (left < 0)
      comparison.right.lines[right].tone = rightTone;
    differs |= left < 0 || right < 0;
  }
  return differs;
}

} // namespace

Comparison compare(const Snapshot& left, const Snapshot& right, Tone leftTone, Tone rightTone) {
  Comparison comparison{outlineListing(left), outlineListing(right)};
  if (!tint(comparison, leftTone, rightTone) && left.ir != right.ir) {
    comparison = {irListing(left), irListing(right)};
    tint(comparison, leftTone, rightTone);
  }
  return comparison;
}

std::vector<std::string> changesBetween(const Snapshot& before, const Snapshot& after) {
  std::vector<OutlineLine> gone;
  std::vector<OutlineLine> added;
  for (const auto [left, right] : align(outlineListing(before), outlineListing(after))) {
    if (right < 0 && !before.outline[left].isLandmark)
      gone.push_back(before.outline[left]);
    if (left < 0 && !after.outline[right].isLandmark)
      added.push_back(after.outline[right]);
  }
  std::vector<std::string> changes;
  for (const OutlineLine& line : gone) {
    const auto moved = std::ranges::find(added, line.text, &OutlineLine::text);
    if (moved == added.end()) {
      changes.push_back(say("removes {} on line {}", brief(line.text), line.line));
      continue;
    }
    changes.push_back(
        say(moved->loopDepth < line.loopDepth ? "moves {} out of the loop" : "moves {}",
            brief(line.text)));
    added.erase(moved);
  }
  for (const OutlineLine& line : added)
    changes.push_back("adds " + brief(line.text));
  return changes;
}

} // namespace passwalk::alias
