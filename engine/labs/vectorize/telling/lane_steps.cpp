// One run, lane by lane.

#include "engine/evaluate/inputs.h"
#include "engine/labs/vectorize/telling/lane_rows.h"
#include "engine/labs/vectorize/telling/reduction_words.h"
#include "engine/labs/vectorize/telling/steps.h"
#include "engine/trace/abridged.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

bool hasIdleLanes(const LoopRun& run) {
  return std::ranges::any_of(run.iterations, [](const Iteration& iteration) {
    return std::ranges::any_of(iteration.accesses, [](const Access& access) {
      return std::ranges::count(access.cells, "") > 0;
    });
  });
}

std::string vectorCaption(const Story& story, const Execution& execution, bool showsReduction) {
  const LoopRun& main = execution.main;
  if (main.count == 0)
    return capitalized(
        story.atSizes() +
        (execution.epilogue.count > 0
             ? "the main vector loop is skipped, and the narrower epilogue does its work."
             : "the vector loop is bypassed, so there are no lanes: the scalar loop takes one "
               "element at a time."));
  const int lanes = LaneColumns(story.outcome).laneCount();
  std::string text = capitalized(say("{}the vector body runs {}, {} elements at a time. ",
                                     story.atSizes(), times(main.count), lanes));
  if (!showsReduction)
    text += "One instruction reads or writes all its lanes together, and each lane does what one "
            "scalar iteration did.";
  else if (main.starts.at(story.phi).size() < lanes)
    text += say("It loads whole vectors, but folds their lanes into {} before it goes on.",
                snippet(story.reduction()->name));
  else
    text +=
        say("Each lane keeps its own {} over every {} element, and never looks at its neighbours.",
            wordsFor(*story.reduction()).family <= ReductionWords::Family::Extreme
                ? wordsFor(*story.reduction()).noun
                : "answer",
            ordinal(lanes));
  return hasIdleLanes(main) ? text + " Where a lane says “off”, a mask keeps it out." : text;
}

std::string reduceCaption(const Story& story, const Finish& finish) {
  const ReductionWords words = wordsFor(*story.reduction());
  std::string text = say("The horizontal reduction is the only place where lanes meet. It runs "
                         "once, to {} the lanes, and gets {}.",
                         words.verb, brief(finish.reduced));
  if (words.family == ReductionWords::Family::AnyOf)
    text += say(" That answer chooses between the two values that {} can have: {}.",
                snippet(story.reduction()->name), brief(finish.result));
  else if (words.family == ReductionWords::Family::Search)
    text += finish.result == finish.reduced
                ? " That is not the sentinel, so it is the index of a match."
                : say(" The result is {}: with only the sentinel left, the start value stands.",
                      brief(finish.result));
  return text;
}

std::string remainderTitle(const Execution& execution) {
  const bool isDone = execution.main.count > 0 && !execution.comparison.stop &&
                      execution.epilogue.count + execution.remainder.count == 0;
  return isDone ? "Nothing is left over" : "The remainder picks up";
}

std::string epilogueCaption(const Execution& execution) {
  return execution.main.count > 0 && execution.epilogue.count > 0
             ? say("After the main vector loop, the narrower epilogue runs {}. ",
                   times(execution.epilogue.count))
             : "";
}

std::string remainderCaption(const Story& story, const Execution& execution) {
  const LoopRun& remainder = execution.remainder;
  if (remainder.count == 0)
    return capitalized(story.atSizes() +
                       (execution.path.back() == Role::Exit
                            ? "the vectors cover every iteration, so no scalar loop has to run."
                            : execution.comparison.reason + "."));
  std::vector<std::string> resumes;
  resumes.reserve(remainder.starts.size());
  for (const auto& [phi, start] : remainder.starts)
    resumes.push_back(
        code(say("{} = {}", shortCode(story.loop.phis[phi].name, 36), brief(start.front()))));
  return say("The scalar loop picks up at {}, and does {} one at a time.", listed(resumes, 4),
             execution.main.count + execution.epilogue.count > 0
                 ? say("the last {}", counted(remainder.count, "iteration"))
                 : say("all {}", counted(remainder.count, "iteration")));
}

void addVerdict(LaneRow& row, const evaluate::Agreement& comparison) {
  using Verdict = evaluate::Agreement::Verdict;
  if (comparison.verdict == Verdict::NotRun)
    return;
  if (comparison.verdict == Verdict::Same) {
    row.badge = "same as the original";
    if (row.cells.size() == 1)
      row.cells.front().tone = Tone::Green;
    return;
  }
  row.badgeTone = Tone::Red;
  const std::optional<evaluate::Cell>& cell = comparison.firstDifference;
  // What differs may be another variable, or a value made from this one.
  if (!cell || row.cells.size() != 1 || row.cells.front().text != brief(cell->transformed)) {
    row.badge = "a final result differs";
    return;
  }
  const int digits = digitsToTellApart(cell->original, cell->transformed, briefDigits);
  row.cells.front().text = withDigits(cell->transformed, digits);
  row.cells.front().tone = Tone::Red;
  row.badge = "the original gets " + withDigits(cell->original, digits);
}

std::string subtitleOf(const Story& story, const Execution& execution, const Lanes& lanes) {
  const bool hasNotes = std::ranges::any_of(lanes.rows, [](const LaneRow& row) {
    return !row.cells.empty() && !row.cells.front().note.empty();
  });
  return say(
      "{}width {}{}{}{}", execution.comparison.alone ? "the loop alone, " : "", story.width(),
      story.outcome.isScalable ? say(" with vscale {}", evaluate::Inputs().vscale) : "",
      story.outcome.interleave > 1 ? say(", {} interleaved parts", story.outcome.interleave) : "",
      hasNotes ? "; beside each arrow, the value read" : "");
}

/// A long name stands only once, to leave room for what is added.
std::string updateOf(const Phi& phi) {
  constexpr std::size_t room = 48;
  const std::string whole = say("{} = {}", phi.name, phi.next);
  const std::string start = phi.name + " + ";
  return shortCode(whole.size() > room && phi.next.starts_with(start)
                       ? say("{} += {}", phi.name, phi.next.substr(start.size()))
                       : whole,
                   room);
}

} // namespace

void tellLanes(const Story& story, const Execution& execution) {
  const bool showsReduction =
      story.reduction() && (execution.main.count == 0 || execution.main.starts.contains(story.phi));
  Lanes lanes = showsReduction ? reductionLanes(story, execution) : memoryLanes(story, execution);
  if (lanes.rows.empty())
    return;
  if (showsReduction)
    addVerdict(lanes.rows.back(), execution.comparison);
  const std::optional<Lanes> rest =
      story.outcome.find(Role::ScalarLoop) ? splitOffRest(lanes) : std::nullopt;
  const auto has = [&](const std::string& entity) {
    return std::ranges::count(lanes.rows, entity, &LaneRow::entity) > 0;
  };
  const std::string title =
      showsReduction ? updateOf(*story.reduction()) : "What each lane reads and writes";
  Step step{.evidence = Evidence::Executed,
            .group = "Running it",
            .columns = story.showing({title, subtitleOf(story, execution, lanes), lanes}),
            .controls = {"width", "interleave"},
            .raw = story.after};
  if (!story.controls.data.empty())
    step.controls.push_back(story.controls.data.front());
  const auto tell = [&](std::string id, std::string heading, std::string text,
                        const std::string& rows) {
    step.id = std::move(id);
    step.title = std::move(heading);
    step.text = std::move(text);
    step.focus = story.loopLine();
    step.focus.push_back(rows);
    story.report.step(step);
  };
  tell("lanes", "Each lane does its share", vectorCaption(story, execution, showsReduction),
       vectorRows);
  if (has(combineRows))
    tell("lanes-combine", "The parts are combined",
         say("Interleaving kept {} vectors of {}, so that the processor could work on them "
             "together. The middle block first "
             "merges them, lane by lane, into one.",
             story.outcome.interleave, snippet(story.reduction()->name)),
         combineRows);
  if (const LoopRun& last = execution.main.finishes.empty() ? execution.epilogue : execution.main;
      has(reduceRows) && last.finishes.contains(story.phi))
    tell("lanes-reduce", "The lanes become one value",
         reduceCaption(story, last.finishes.at(story.phi)), reduceRows);
  if (rest)
    step.columns = story.showing({showsReduction ? title : "What is still read and written",
                                  "after the main vector loop", *rest});
  if (story.outcome.find(Role::ScalarLoop))
    tell("lanes-remainder", remainderTitle(execution),
         epilogueCaption(execution) + remainderCaption(story, execution), remainderRows);
}

} // namespace passwalk::vectorize
