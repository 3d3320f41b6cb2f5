#include "engine/labs/vectorize/telling/verdict_notes.h"

#include "engine/telling/compile_notes.h"

namespace passwalk::vectorize {
namespace {

/// A pragma with many clauses goes on over several lines.
constexpr int longestPragma = 3;

void noteCopies(Step& step, const LoopPlace& place) {
  if (!place.caller.empty())
    step.text += say(" The function lives on only where it was inlined; this is in {}.",
                     snippet(place.caller));
  if (place.copies > 1)
    step.text += say(" Earlier passes left {} loops from this line, each judged by itself; this is "
                     "the {}.",
                     place.copies, ordinal(place.copy + 1));
}

void notePragmas(Step& step, const Story& story) {
  const std::size_t offers = step.offers.size();
  for (const LineRange& range : story.place.surroundings)
    if (step.offers.size() == offers)
      noteIgnoredPragmas(step, story.job.request, story.program.ignoredPragmas,
                         range.first - longestPragma, range.first);
}

/// `optimize` and `target` would hold for the rest of the file, and `ivdep` for the next loop.
void noteGccPragmas(Step& step, const Story& story) {
  std::vector<std::string> ignored;
  for (int line = 1; line < story.place.line; ++line)
    for (const std::string name : {"optimize", "target", "ivdep"})
      if (const std::string pragma = "#pragma GCC " + name;
          trimmed(story.program.source.at(line)).starts_with(pragma) &&
          (name != "ivdep" || line + 1 == story.place.line))
        ignored.push_back(say("`{}` on line {}", pragma, line));
  if (!ignored.empty())
    step.text += say(" Clang ignores the {}.", listed(ignored, 3));
}

} // namespace

std::string decisionOf(const Story& story) {
  const Outcome& outcome = story.outcome;
  if (!outcome.transformed)
    return "LLVM leaves it scalar; the next steps show why.";
  if (!outcome.isVectorized())
    return say("LLVM uses no vectors, but interleaves {} scalar iterations.", outcome.interleave);
  if (outcome.neverRuns)
    return say("LLVM builds a loop of {} lanes for it, but that loop can never run.",
               story.width());
  return say("LLVM vectorizes it with {} lanes{}.", story.width(),
             outcome.interleave > 1 ? say(", {} vectors at a time", outcome.interleave) : "");
}

void noteCircumstances(Step& step, const Story& story) {
  if (!story.outcome.laneCalls.empty())
    step.text += say(" But each lane still calls the scalar {}, one after another.",
                     snippets(story.outcome.laneCalls, 2));
  noteCopies(step, story.place);
  notePragmas(step, story);
  noteGccPragmas(step, story);
}

} // namespace passwalk::vectorize
