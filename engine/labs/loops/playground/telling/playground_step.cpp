// The playground itself, and the step that plays the user's order.

#include "engine/labs/loops/playground/telling/counterexample.h"
#include "engine/labs/loops/playground/telling/new_loops.h"
#include "engine/labs/loops/playground/telling/offers.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

bool isViolated(const std::string& links) {
  return links.find(":violated:") != std::string::npos;
}

/// The loops, or else the wavefronts, around the statement in focus that can run in parallel.
std::string describeParallelism(const Playground& playground) {
  const std::vector<Level>& loops = playground.focused().loops;
  const bool isTiled = std::ranges::any_of(loops, &Level::countsTiles);
  std::vector<std::string> parallel;
  bool hasWavefront = false;
  for (const Level& loop : loops) {
    if (loop.isParallel)
      parallel.push_back(code(loop.label()));
    hasWavefront |= loop.joinsFront && loop.countsTiles == isTiled;
  }
  hasWavefront &=
      playground.experiment.arrangement.beatCount < playground.played.region.pointCount();
  const std::string wavefront = isTiled
                                    ? "the tiles of one colour on each diagonal form a wavefront"
                                    : "the points on each green line form a wavefront";
  // The order is judged by Polly's arrows, which know nothing of where a variable is declared.
  const bool sharesLocals =
      std::ranges::any_of(playground.played.region.sharing, [](const polyhedral::Sharing& each) {
        return !each.ties.empty() && each.isParallel();
      });
  const bool othersAre =
      std::ranges::any_of(playground.experiment.arrangement.statements, [](const Placement& each) {
        return std::ranges::any_of(each.loops, &Level::isParallel);
      });
  const std::string none =
      say("{} loop{} is parallel", sharesLocals ? "To Polly, no" : "No",
          othersAre
              ? " around " + code(playground.played.region.statements[playground.played.focus].name)
              : "");
  if (parallel.empty())
    return hasWavefront ? say("{}, but {}, and can run at once.", none, wavefront) : none + ".";
  return say("{} {} parallel (∥){}.", listed(parallel), parallel.size() == 1 ? "is" : "are",
             hasWavefront ? ", and " + wavefront : "");
}

std::string hintFor(const Playground& playground) {
  const std::vector<Attempt>& attempts = playground.experiment.attempts;
  const bool wasLegal = attempts.size() == 1 || attempts[attempts.size() - 2].isLegal;
  if (!wasLegal || !playground.experiment.script.entries[attempts.size() - 1].starts_with("tile"))
    return " Undo, or add a transformation that mends it.";
  // No one skew makes up for arrows that reach further back as the sizes grow.
  const bool areBounded = std::ranges::all_of(
      playground.played.region.dependences.all, [](const polyhedral::Dependence& each) {
        return std::ranges::none_of(
            each.distance, [](const std::string& part) { return part == "−" || part == "*"; });
      });
  return say(" Tiles need arrows that never point left or up{}.",
             areBounded ? ", which a skew can arrange" : "");
}

std::string describeViolation(const Playground& playground) {
  const Experiment& experiment = playground.experiment;
  const Counterexample& example = *playground.legality.counterexample;
  const std::string words = describe(playground.played.region, example);
  if (!example.elsewhere)
    return say("{}. The red arrows no longer point forward in time: {} of runs here.{}", words,
               counted(experiment.legality.violations, "pair"), hintFor(playground));
  std::vector<std::string> sizes;
  for (const auto& [name, value] : *example.elsewhere)
    sizes.push_back(code(say("{} = {}", name, value)));
  return say("Nothing goes wrong among the points shown, but an order must be right for all of "
             "them, at all sizes. {}, {}.",
             sizes.empty() ? "Beyond this corner" : "With " + listed(sizes), words);
}

/// Explains the counters that the user did not write.
std::string describeCounters(const std::vector<Level>& loops) {
  std::vector<std::string> tiles;
  std::vector<std::string> primed;
  for (const Level& loop : loops)
    if (loop.countsTiles)
      tiles.push_back(code(loop.name));
    else if (loop.label() != loop.name)
      primed.push_back(say("{} counts {}", code(loop.label()), code(shortened(loop.formula, 24))));
  if (!tiles.empty())
    return say("{} {} tiles. ", listed(tiles), tiles.size() == 1 ? "counts" : "count");
  return primed.empty() ? "" : listed(primed, 2) + ". ";
}

/// The counterexample may lie at sizes that cannot occur.
bool isOnlyUnproved(const Playground& playground) {
  const auto& example = playground.legality.counterexample;
  const polyhedral::Region& region = playground.played.region;
  return example && example->elsewhere && region.hasRelatedSizes && !region.truncated();
}

std::pair<std::string, std::string> titleAndText(const Playground& playground) {
  const Experiment& experiment = playground.experiment;
  const std::vector<Level>& loops = playground.focused().loops;
  const std::string findings = describeCounters(loops) + describeParallelism(playground);
  if (!experiment.error.empty())
    return {"That cannot be applied", say("Entry {} of the schedule is left out: {}.",
                                          experiment.script.done + 1, experiment.error)};
  if (experiment.attempts.empty())
    return {"Be the scheduler",
            "Change the order, but keep every arrow pointing forward in time. " + findings};
  if (isOnlyUnproved(playground))
    return {"Polly cannot prove your order legal",
            "Nothing goes wrong among the points shown. But Polly does not know how its sizes are "
            "related, so it cannot rule out that other sizes turn an arrow round."};
  if (!experiment.legality.isLegal)
    return {"Your order is illegal", describeViolation(playground)};
  return {"Your order is legal",
          "Every dependence still points forward in time, at these sizes and at all others. " +
              findings};
}

std::string describeBeats(const Playground& playground) {
  if (!playground.legality.isLegal)
    return "Wherever an arrow is red, the run at its head does "
           "not wait for the run at its tail.";
  const int points = playground.played.region.pointCount();
  const int beats = playground.experiment.arrangement.beatCount;
  const bool isTiled = !playground.focused().tiles.empty();
  const std::string parallelism = describeParallelism(playground);
  if (beats == points)
    return say("{} This order runs one point at a time, so it takes {} however many "
               "processors there are.",
               parallelism, counted(beats, "step"));
  return say("{} {} with the same number can run at the same time. With enough "
             "processors, {} take {}{}.",
             parallelism, isTiled ? "Tiles" : "Points", counted(points, "point"),
             counted(beats, "step"), isTiled ? ", each as long as one tile" : "");
}

Checklist historyOf(const Playground& playground) {
  const Experiment& experiment = playground.experiment;
  const Script& script = experiment.script;
  Checklist list{{{.text = "As written", .action = script.upTo(0)}}};
  for (const Attempt& attempt : experiment.attempts)
    list.items.push_back({.verdict = attempt.isLegal ? Verdict::Holds : Verdict::Fails,
                          .text = attempt.description,
                          .detail = attempt.isLegal ? "legal" : "illegal",
                          .action = script.upTo(list.items.size())});
  if (isOnlyUnproved(playground))
    list.items.back().detail = "not proved";
  if (script.done > 0)
    list.items.erase(list.items.begin());
  for (std::size_t index = script.done; index < script.entries.size(); ++index) {
    const bool isWrong = index == script.done && !experiment.error.empty();
    list.items.push_back({.verdict = isWrong ? Verdict::Partly : Verdict::Note,
                          .text = code(shortened(script.entries[index], 28)),
                          .detail = isWrong ? "not applied" : "undone",
                          .action = script.upTo(index + 1)});
  }
  return list;
}

std::vector<Offer> offersOf(const Playground& playground, std::vector<Offer> offers) {
  if (const auto& example = playground.legality.counterexample)
    std::ranges::copy(offersToShow(playground.drawing, *example),
                      std::inserter(offers, offers.begin()));
  return offers;
}

} // namespace

void tellPlayground(const Playground& playground, const Applicable& isApplicable,
                    const std::vector<Offer>& moves) {
  Report& report = playground.report();
  const Experiment& experiment = playground.experiment;
  Lattice lattice = playground.drawing.lattice(Drawing::Fronts::Diagonal);
  addDrags(playground, isApplicable, lattice);
  const auto [title, text] = titleAndText(playground);
  const Checklist history = historyOf(playground);
  // The history and the loops share a column.
  const std::size_t linesLeft = 12 - std::min<std::size_t>(history.items.size(), 6);
  Step step{
      .id = "playground",
      .title = title,
      .text = text,
      .evidence = Evidence::Derived,
      .group = playgroundGroup,
      .columns = {{{report.scene({.title = playground.drawing.slice(), .content = lattice})}, 3},
                  {{report.scene({.title = "Transformations", .content = history}),
                    report.scene(newLoops(playground, linesLeft))},
                   2}},
      .links = playground.arrows,
      .controls = playground.drawing.viewpoint.controls,
      .offers = offersOf(playground, moves),
      .raw = {.name = "isl schedule",
              .text = experiment.arrangement.schedule,
              .language = Syntax::Isl}};
  if (experiment.error.empty() && experiment.attempts.empty())
    step.invitation =
        say("Use the buttons, type a schedule, or drag {}.",
            playground.focused().loops.size() > 1
                ? "a point to skew the loops, or one axis onto the other to interchange them"
                : "a point to shift its statement");
  std::ranges::copy_if(playground.arrows, std::back_inserter(step.focus), isViolated);
  if (!playground.focused().tiles.empty() && playground.followsTileOption())
    step.controls.insert(step.controls.begin(), "tile");
  if (playground.focused().loops.size() > 1)
    step.controls.insert(step.controls.begin(), "loop");
  if (playground.played.region.statements.size() > 1)
    step.controls.insert(step.controls.begin(), "statement");
  step.controls.insert(step.controls.begin(), scheduleOption);
  playground.played.subject.tell(step);
}

void tellWavefront(const Playground& playground) {
  const Experiment& experiment = playground.experiment;
  const int beats = experiment.arrangement.beatCount;
  Drawing drawing(playground.played, experiment.arrangement, "beats");
  drawing.takeOwnMarks();
  Step step{.id = "wavefront",
            .title = "Watch your order run",
            .text = describeBeats(playground),
            .evidence = Evidence::Derived,
            .group = playgroundGroup,
            .columns = {{{playground.report().scene(
                {.title = drawing.slice(), .content = drawing.lattice(Drawing::Fronts::All)})}}},
            .controls = drawing.viewpoint.controls,
            .invitation = "Press Run, and follow the numbers."};
  // The numbers leave little room between points, so only the arrows that go wrong are drawn.
  std::ranges::copy_if(drawing.reportArrows({}), std::back_inserter(step.links), isViolated);
  for (const int index : experiment.arrangement.sequence) {
    const std::vector<int>& own = experiment.arrangement.statements[index].beats;
    step.sequence.push_back(drawing.of(index).marks);
    // The picture opens halfway through.
    if (const auto middle = std::ranges::find(own, (beats - 1) / 2); middle != own.end())
      step.selection =
          markEntity(step.sequence.back(), playground.played.region.statements[index]
                                               .points[static_cast<int>(middle - own.begin())]);
  }
  playground.played.subject.tell(step);
}

nlohmann::json describeExperiment(const PlayedNest& played, const Experiment& experiment) {
  const Legality& legality = experiment.legality;
  nlohmann::json json{{"legal", legality.isLegal},
                      {"violations", legality.violations},
                      {"truncated", played.region.truncated()},
                      {"map", experiment.arrangement.schedule},
                      {"parallel_steps", experiment.arrangement.beatCount},
                      {"run", "not-run"}};
  if (const auto& example = legality.counterexample) {
    std::string words = describe(played.region, *example);
    std::erase(words, '`');
    json["counterexample"] = words;
    if (example->elsewhere)
      json["shown_at"] = std::map(example->elsewhere->begin(), example->elsewhere->end());
  }
  return json;
}

} // namespace passwalk::loops
