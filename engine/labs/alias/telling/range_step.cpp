#include "engine/labs/alias/telling/steps.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

/// Settles a choice among the numbers from `begin` up to `end`, which options count from 1.
int chooseIndex(const Story& story, const std::string& option, int begin, int end, int fallback,
                const std::function<std::string(int)>& label) {
  std::vector<Choice> choices;
  for (int index = begin; index < end; ++index)
    choices.push_back({asText(index + 1), label(index)});
  return std::stoi(story.settings.settle(option, asText(fallback + 1), choices)) - 1;
}

/// The first operation with the effect that is sought, or one past the last.
int stopOf(const EffectMatrix& matrix, const Range& range) {
  int operation = range.first;
  while (operation <= range.last &&
         !overlap(matrix.effects[operation][range.location], range.sought))
    ++operation;
  return operation;
}

/// A scan is best seen where it passes a few instructions, and then stops.
int meritOf(const EffectMatrix& matrix, const Block& block, int location) {
  const int stop = stopOf(matrix, {block.begin, block.end - 1, location});
  return stop < block.end ? 1 + std::min(stop - block.begin, 6) : 0;
}

int instructiveLocation(const EffectMatrix& matrix, const Block& block) {
  int best = 0;
  for (int location = 1; location < matrix.locations.size(); ++location)
    if (meritOf(matrix, block, location) > meritOf(matrix, block, best))
      best = location;
  return best;
}

std::string blockLabel(const Story& story, const Block& block) {
  return say("{}{}line {}", block.name, block.name.empty() ? "" : ", ",
             story.operations[block.begin].line);
}

Listing scanListing(const Story& story, const EffectMatrix& matrix, const Range& range, int stop) {
  const Block& block = story.blocks[story.operations[range.first].block];
  Listing listing;
  for (int index = block.begin; index < block.end; ++index) {
    const Effect found = matrix.effects[index][range.location];
    const std::string effect = say("{} it ({})", describe(found), nameOf(found));
    const bool isInside = index >= range.first && index <= range.last;
    listing.lines.push_back({.text = shortCode(story.operations[index].text, 44),
                             .margin = asText(story.operations[index].line),
                             .note = !isInside       ? "outside the range"
                                     : index < stop  ? effect + ": go on"
                                     : index == stop ? effect + ": stop"
                                                     : "never looked at",
                             .help = "Click to start the range here",
                             .tone = !isInside || index > stop ? Tone::Quiet
                                     : index == stop           ? Tone::Red
                                                               : Tone::Green,
                             .action = {"from", asText(index + 1)}});
  }
  return listing;
}

} // namespace

Range chooseRange(const Story& story, const EffectMatrix& matrix) {
  const auto best = std::ranges::max_element(story.blocks, {}, [&](const Block& block) {
    return std::pair(meritOf(matrix, block, instructiveLocation(matrix, block)),
                     block.end - block.begin);
  });
  const Block& block =
      story.blocks[chooseIndex(story, "block", 0, static_cast<int>(story.blocks.size()),
                               static_cast<int>(best - story.blocks.begin()),
                               [&](int index) { return blockLabel(story, story.blocks[index]); })];
  const auto operationLabel = [&](int index) {
    return say("{}: {}", story.operations[index].line, shortCode(story.operations[index].text, 20));
  };
  Range range;
  range.first = chooseIndex(story, "from", block.begin, block.end, block.begin, operationLabel);
  range.last = chooseIndex(story, "to", range.first, block.end, block.end - 1, operationLabel);
  const std::string seek = story.settings.settle(story.settings.declared("seek"));
  range.sought = seek == "mod" ? Effect::Mod : seek == "ref" ? Effect::Ref : Effect::ModRef;
  range.location = chooseIndex(story, "location", 0, static_cast<int>(matrix.locations.size()),
                               instructiveLocation(matrix, block), [&](int index) {
                                 const Access& access =
                                     story.accesses[matrix.locations[index].access];
                                 return say("{}, line {}", shortCode(access.name, 16), access.line);
                               });
  return range;
}

void tellRange(const Story& story, const EffectMatrix& matrix, const Scan& scan) {
  const Range& range = scan.range;
  const int stop = stopOf(matrix, range);
  const bool stops = stop <= range.last;
  const std::string& place = story.accesses[matrix.locations[range.location].access].name;
  const std::string verb = range.sought == Effect::Mod   ? "write"
                           : range.sought == Effect::Ref ? "read"
                                                         : "touch";
  const std::string outcome =
      stops ? say("It stops at {} on line {}", snippet(story.operations[stop].text),
                  story.operations[stop].line)
            : say("It gets through all {}", range.last - range.first + 1);
  story.report.step(
      {.id = "range",
       .title = "Scanning a range",
       .text = say(
           "May anything in this range {} {}? LLVM's {} asks mod/ref of one instruction after "
           "another, until one may. {}, and returns {}.",
           verb, snippet(place), code(scan.function), outcome, code(scan.found ? "true" : "false")),
       .evidence = stops == scan.found ? Evidence::Derived : Evidence::Unexplained,
       .group = effectsGroup,
       .columns = {story.column(
           {{say("Does anything {} {}?", verb, shortCode(place, 24)),
             "in the basic block at " +
                 blockLabel(story, story.blocks[story.operations[range.first].block]),
             scanListing(story, matrix, range, stop)}})},
       .focus = {operationEntity(std::min(stop, range.last))},
       .controls = {"seek", "location", "block", "from", "to"},
       .raw = story.raw});
}

} // namespace passwalk::alias
