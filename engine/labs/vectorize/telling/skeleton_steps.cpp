// The code round the vector loop, block by block, and the path that one run takes through it.

#include "engine/labs/vectorize/telling/check_words.h"
#include "engine/labs/vectorize/telling/skeleton_picture.h"
#include "engine/labs/vectorize/telling/steps.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

struct Stop {
  std::string id;
  std::string title;
  /// The step exists if the first of them does.
  std::vector<Role> roles;
  std::string text;
  std::vector<std::string> conditions;
};

bool hasJump(const Outcome& outcome, Role from, Role to) {
  return std::ranges::any_of(outcome.jumps,
                             [&](const Jump& jump) { return jump.from == from && jump.to == to; });
}

std::string countCheckCaption(const Story& story) {
  const Outcome& outcome = story.outcome;
  if (!outcome.find(Role::ScalarLoop) && story.configuration.foldsTail)
    return "With the tail folded, the vector loop copes with any trip count: a mask switches off "
           "the "
           "lanes that would run past the end. So there is no bypass check, and no scalar loop.";
  if (!hasJump(outcome, Role::CountCheck, Role::ScalarPreheader))
    return say(
        "LLVM wraps the new loop in a skeleton of blocks. It usually begins by checking that there "
        "are "
        "enough iterations to fill {} lanes. Here that is certain, so there is no bypass check.",
        story.stride());
  const int least = outcome.find(Role::CountCheck)->leastCount;
  return say("LLVM keeps the scalar loop and builds a vector loop beside it. A bypass check comes "
             "first: with {}, "
             "control skips to the scalar loop. The label on that edge shows what each phi then "
             "starts from.",
             least > 0 ? say("fewer than {} iterations", least)
                       : "too few iterations to fill the vectors");
}

std::string middleCaption(const Story& story) {
  std::vector<std::string> names;
  for (const Phi& phi : story.loop.phis)
    if (phi.category == Phi::Category::Reduction)
      names.push_back(snippet(phi.name));
  const std::string work =
      names.empty()
          ? "The middle block follows the vector loop."
          : say("The middle block reduces the lanes of {} to one value.", listed(names, 3));
  if (!story.outcome.find(Role::ScalarLoop) ||
      !(hasJump(story.outcome, Role::Middle, Role::ScalarPreheader) ||
        story.outcome.find(Role::EpilogueCheck)))
    return work + " No iteration can be left over, so control goes straight on to the code after "
                  "the loop.";
  return work + (hasJump(story.outcome, Role::Middle, Role::Exit)
                     ? " If the vector loop did every iteration, the loop is finished. If not, the "
                       "rest are still to do."
                     : " Some iterations always remain, so control goes on to them.");
}

std::string preheaderCaption(const Story& story, bool foldsTail) {
  const std::string rounding =
      say("{} to a multiple of {}", foldsTail ? "up" : "down", story.stride());
  const std::string& count = story.loop.tripCount;
  // A constant is rounded at compile time, so the IR has no `n.vec`.
  if (!count.empty() && count.find_first_not_of("0123456789") == std::string::npos &&
      !story.outcome.isScalable)
    return say("The vector preheader runs once, and builds any vectors that the loop starts from. "
               "The trip count is the constant {}, so LLVM has already rounded it {}.",
               count, rounding);
  return say("The vector preheader runs once. It rounds the trip count {}, called `n.vec`, and "
             "builds any vectors that the loop starts from.",
             rounding);
}

bool mentionsVectorCount(const Outcome& outcome) {
  return std::ranges::any_of(outcome.jumps, [](const Jump& jump) {
    return std::ranges::any_of(
        jump.resumes, [](const Resume& resume) { return resume.value.ends_with("n.vec"); });
  });
}

std::string resumeCaption(const Story& story) {
  const bool hasBypass = std::ranges::any_of(story.outcome.jumps, [](const Jump& jump) {
    return jump.to == Role::ScalarPreheader && jump.from < Role::Body;
  });
  return say("The original loop is kept to do the remainder. It carries on from where the vector "
             "code stopped{}. The label on {} arrow gives the values that it starts with.{}",
             hasBypass ? ", or from the beginning after a bypass" : "", hasBypass ? "each" : "the",
             mentionsVectorCount(story.outcome) ? " `n.vec` counts the iterations already done."
                                                : "");
}

std::vector<Stop> stops(const Story& story) {
  using enum Role;
  const bool foldsTail = story.configuration.foldsTail &&
                         !hasJump(story.outcome, Middle, ScalarPreheader) &&
                         !story.outcome.find(EpilogueCheck);
  return {
      {"skeleton", "Enough iterations?", {CountCheck, MainCountCheck}, countCheckCaption(story)},
      {"skeleton-assumptions",
       "Do the assumptions hold?",
       {AssumptionCheck},
       assumptionCaption(story),
       assumedConditions(story)},
      {"skeleton-memory",
       "Do the accesses lie apart?",
       {MemoryCheck},
       memoryCaption(story),
       addressConditions(story)},
      {"skeleton-preheader",
       "The vector preheader",
       {Preheader},
       preheaderCaption(story, foldsTail)},
      {"skeleton-body",
       "The vector body",
       {Body},
       say("Each trip through the vector body does the work of {} scalar iterations{}. It repeats "
           "until it reaches the rounded trip count.",
           story.stride(),
           story.outcome.interleave > 1 && story.outcome.isVectorized()
               ? say(": {} interleaved parts of {} lanes, {}", story.outcome.interleave,
                     story.width(),
                     story.outcome.addsInOrder ? "whose additions still form one chain"
                                               : "which the processor can overlap")
               : ", one in each lane")},
      {"skeleton-middle", "The middle block", {Middle, ExitTest, EarlyExit}, middleCaption(story)},
      {"skeleton-epilogue",
       "The vector epilogue",
       {EpilogueBody, EpilogueCheck, EpiloguePreheader, EpilogueMiddle},
       say("With {} iterations at a time, many can be left over. So LLVM adds an epilogue: a "
           "second, narrower vector "
           "loop with a skeleton of its own. It resumes where the main loop stopped, or from the "
           "start if that was skipped.",
           story.stride())},
      {"skeleton-remainder",
       "The scalar loop resumes",
       {ScalarLoop, ScalarPreheader},
       resumeCaption(story)}};
}

std::string pathCaption(const Execution& execution) {
  static const std::map<Role, std::string> failures{
      {Role::CountCheck, "there are too few iterations for the vector loop"},
      {Role::AssumptionCheck, "an assumption fails its check"},
      {Role::MemoryCheck, "the memory check finds that the arrays overlap"}};
  const std::vector<Role>& path = execution.path;
  if (path.empty())
    return execution.comparison.stop
               ? execution.comparison.reason + "."
               : "the function never enters the loop, so none of these blocks runs.";
  if (const auto bypass = std::ranges::find(path, Role::ScalarPreheader);
      bypass != path.end() && failures.contains(*(bypass - 1)))
    return execution.comparison.stop
               ? say("{}. Control takes the bypass, to the scalar loop.",
                     failures.at(*(bypass - 1)))
               : say("{}. Control takes the bypass, and the scalar loop does all {}.",
                     failures.at(*(bypass - 1)), counted(execution.remainder.count, "iteration"));
  std::vector<std::string> parts{execution.main.count > 0
                                     ? say("the vector body runs {}", times(execution.main.count))
                                     : "the main vector loop is skipped"};
  if (execution.epilogue.count > 0)
    parts.push_back(say("the epilogue runs {}", times(execution.epilogue.count)));
  if (path.back() != Role::Exit)
    return say("{}, but then {}.", listed(parts), execution.comparison.reason);
  parts.push_back(
      execution.remainder.count > 0
          ? say("the scalar loop does the last {}", counted(execution.remainder.count, "iteration"))
          : "nothing is left for a scalar loop");
  return listed(parts) + ".";
}

Column conditionList(const Story& story, std::vector<std::string> conditions,
                     const std::string& last = {}) {
  if (!last.empty())
    conditions.push_back(last);
  Checklist list;
  for (std::string& condition : conditions)
    list.items.push_back({.text = capitalized(std::move(condition))});
  return story.column({{"The vector loop runs only if all of these hold", "", std::move(list)}});
}

void tellNeverRuns(const Story& story) {
  const std::vector<std::string> conditions = assumedConditions(story);
  const bool knowsWhy = std::ranges::any_of(story.checks.assumptions, [&](const Assumption& each) {
    return each.kind == Assumption::Kind::Equality && each.subject == story.loop.tripCount;
  });
  Column column =
      conditionList(story, conditions, say("there are at least {} iterations", story.stride()));
  story.report.step(
      {.id = "skeleton",
       .title = "The vector loop never runs",
       .text = say("LLVM counts this loop as vectorized, but then remarks that the trip count can "
                   "never suffice for the vector loop. {}So the scalar loop does all the work.",
                   knowsWhy ? say("It built that loop on the assumption that {} is 1, and that is "
                                  "the trip count too. ",
                                  snippet(story.loop.tripCount))
                            : ""),
       .evidence = Evidence::Observed,
       .group = "The skeleton",
       .columns = {std::move(column)},
       .focus = story.loopLine(),
       .raw = story.after});
}

} // namespace

std::optional<Step> tellSkeleton(const Story& story) {
  if (story.outcome.neverRuns)
    tellNeverRuns(story);
  if (story.outcome.neverRuns || !story.outcome.transformed)
    return std::nullopt;
  std::optional<Step> memoryStep;
  const std::vector<Column> columns = story.showing({.content = skeletonPicture(story)});
  for (Stop& stop : stops(story)) {
    if (!story.outcome.find(stop.roles.front()))
      continue;
    Step step{.id = std::move(stop.id),
              .title = std::move(stop.title),
              .text = std::move(stop.text),
              .evidence = Evidence::Observed,
              .group = "The skeleton",
              .columns = columns,
              .focus = story.loopLine(),
              .raw = story.after};
    std::ranges::transform(stop.roles, std::back_inserter(step.focus), blockEntity);
    if (stop.conditions.size() > 2)
      step.columns = {conditionList(story, stop.conditions)};
    if (stop.roles.front() == Role::MemoryCheck)
      memoryStep = step;
    story.report.step(std::move(step));
  }
  return memoryStep;
}

void tellPath(const Story& story, const Execution& execution) {
  Step step{.id = "path",
            .title = "The path that this run takes",
            .text = capitalized(story.atSizes() + pathCaption(execution)),
            .evidence = Evidence::Executed,
            .group = "Running it",
            .columns = story.showing({.content = skeletonPicture(story, &execution)}),
            .raw = story.after};
  if (const std::optional<evaluate::Alone>& alone = execution.comparison.alone)
    step.text += say(" The loop runs alone, from sample values, because {}.", whyAlone(*alone));
  if (const auto size = std::ranges::find_if(story.controls.sizes, &Size::bounds);
      size != story.controls.sizes.end())
    step.invitation = say("Drag the slider for {} to see the path change.", code(size->label));
  if (story.controls.overlap)
    step.controls = {"overlap"};
  story.report.step(std::move(step));
}

} // namespace passwalk::vectorize
