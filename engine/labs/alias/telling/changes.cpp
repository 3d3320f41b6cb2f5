#include "engine/labs/alias/telling/changes.h"

#include "engine/labs/alias/telling/story.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

/// What became of a line that has gone. Its successor, if it has one, is taken out of `added`.
std::string fateOf(const OutlineLine& gone, std::vector<OutlineLine>& added,
                   const Snapshot& after) {
  auto successor = std::ranges::find(added, gone.text, &OutlineLine::text);
  if (successor == added.end())
    successor = std::ranges::find_if(added, [&](const OutlineLine& line) {
      return line.line == gone.line && line.text.ends_with(')') && gone.text.ends_with(')');
    });
  if (successor == added.end())
    return say("removes {} on line {}", snippet(gone.text), gone.line);
  const OutlineLine now = *successor;
  added.erase(successor);
  if (now.text != gone.text)
    return say("turns {} into {}", snippet(gone.text), snippet(now.text));
  if (now.loopDepth >= gone.loopDepth)
    return say("moves {}", snippet(gone.text));
  const bool anotherStays = std::ranges::any_of(after.outline, [&](const OutlineLine& line) {
    return line.text == gone.text && line.loopDepth >= gone.loopDepth;
  });
  return say("moves {}{} out of the loop", anotherStays ? "one of several " : "",
             snippet(gone.text));
}

} // namespace

std::string outlineEntity(const OutlineLine& line) {
  return say("outline:{}:{}", line.line, line.text);
}

DiffSide sideOf(const Snapshot& snapshot, std::string title, Tone tone) {
  DiffSide side{.title = std::move(title), .tone = tone};
  for (const OutlineLine& line : snapshot.outline)
    side.lines.push_back({{.text = std::string(2 * line.loopDepth, ' ') + shortCode(line.text, 40),
                           .note = line.line > 0 ? say("line {}", line.line) : "",
                           .entity = outlineEntity(line)}});
  return side;
}

std::vector<std::string> changesBetween(const Snapshot& before, const Snapshot& after) {
  std::vector<OutlineLine> gone;
  std::vector<OutlineLine> added;
  const Unmatched unmatched = unmatchedLines(sideOf(before), sideOf(after));
  for (const int index : unmatched.left)
    if (!before.outline[index].isLandmark)
      gone.push_back(before.outline[index]);
  for (const int index : unmatched.right)
    if (!after.outline[index].isLandmark)
      added.push_back(after.outline[index]);
  std::vector<std::string> changes;
  changes.reserve(gone.size() + added.size());
  for (const OutlineLine& line : gone)
    changes.push_back(fateOf(line, added, after));
  for (const OutlineLine& line : added)
    changes.push_back("adds " + snippet(line.text));
  return changes;
}

} // namespace passwalk::alias
