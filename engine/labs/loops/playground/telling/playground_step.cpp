// The playground itself, and the step that plays the user's order.

#include "engine/labs/loops/playground/telling/offers.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/words.h"

#include <nlohmann/json.hpp>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

std::string describe(const Region& region, const Counterexample& example) {
  const auto label = [&](const Instance& run) {
    const Statement& statement = region.statements[run.statement];
    return code(markSet(statement.name, region.iterators(statement), {run.point}).label(0));
  };
  const bool secondReads = example.kind == DependenceKind::Raw;
  return say("{} would {} {} {} {} {}", label(example.second), secondReads ? "read" : "overwrite",
             code(cellLabel(example.array, example.array.cells.size() - 1)),
             example.isTie ? "at the same time as" : "before", label(example.first),
             example.kind == DependenceKind::War ? "reads it" : "writes it");
}

/// The loops, or else the wavefronts, around the statement in focus that can run in parallel.
std::string describeParallelism(const std::vector<Level>& loops) {
  const bool isTiled = std::ranges::any_of(loops, &Level::countsTiles);
  std::vector<std::string> parallel;
  bool hasWavefront = false;
  for (const Level& loop : loops) {
    if (loop.isParallel)
      parallel.push_back(code(loop.label()));
    hasWavefront |= loop.joinsFront && loop.countsTiles == isTiled;
  }
  const std::string wavefront = isTiled ? "the tiles on each diagonal form a wavefront"
                                        : "the points on each diagonal form a wavefront";
  if (parallel.empty())
    return hasWavefront ? say("No loop is parallel, but {}, and can run at once.", wavefront)
                        : "No loop is parallel.";
  return say("{} {} parallel (∥){}.", listed(parallel), parallel.size() == 1 ? "is" : "are",
             hasWavefront ? ", and " + wavefront : "");
}

std::string describeViolation(const Playground& playground) {
  const Experiment& experiment = playground.experiment;
  const Counterexample& example = *experiment.legality.counterexample;
  const std::string words = describe(playground.stage.region, example);
  if (!example.elsewhere)
    return say("{}. The red arrows no longer point forward in time: {} of runs here.{}", words,
               counted(experiment.legality.violations, "pair"),
               experiment.script.entries[experiment.script.done - 1].starts_with("tile")
                   ? " Tiles need arrows that never point left or up, which a skew can arrange."
                   : " Undo, or add a transformation that mends it.");
  std::vector<std::string> sizes;
  for (const auto& [name, value] : *example.elsewhere)
    sizes.push_back(code(say("{} = {}", name, value)));
  return say("Nothing goes wrong among the points shown, but an order must be right for all of "
             "them, at all sizes. {}, {}.",
             sizes.empty() ? "Beyond this corner" : "With " + listed(sizes), words);
}

std::pair<std::string, std::string> titleAndText(const Playground& playground) {
  const Experiment& experiment = playground.experiment;
  const std::string parallelism = describeParallelism(playground.focused().loops);
  if (!experiment.error.empty())
    return {"That cannot be applied", say("Entry {} of the schedule is left out: {}.",
                                          experiment.script.done + 1, experiment.error)};
  if (experiment.attempts.empty())
    return {"Be the scheduler",
            "Change the order, and keep every arrow pointing forward in time. Drag a point to skew "
            "the nest, a point of the first row to shift it, or one axis onto the other to "
            "interchange them. Or use the buttons, or type a schedule. " +
                parallelism};
  if (!experiment.legality.isLegal)
    return {"Your order is illegal", describeViolation(playground)};
  return {"Your order is legal",
          "Every dependence still points forward in time, at these sizes and at all others. " +
              parallelism};
}

Checklist historyOf(const Experiment& experiment) {
  const Script& script = experiment.script;
  Checklist list{{{.text = "As written", .action = script.upTo(0)}}};
  for (const Attempt& attempt : experiment.attempts)
    list.items.push_back({.verdict = attempt.isLegal ? Verdict::Holds : Verdict::Fails,
                          .text = attempt.description,
                          .detail = attempt.isLegal ? "legal" : "illegal",
                          .action = script.upTo(list.items.size())});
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

/// Long lines are broken, so that the plot keeps its room.
Listing listingOf(const Playground& playground) {
  constexpr std::size_t longest = 48;
  Listing listing{Syntax::C};
  for (const GeneratedLine& line : playground.experiment.code) {
    ListingLine shown{.text = line.text,
                      .margin = line.isParallel ? "∥" : "",
                      .help = line.isParallel ? "This loop carries no dependence" : "",
                      .entity =
                          line.statement < 0 ? "" : playground.drawing.of(line.statement).marks,
                      .tone = line.isParallel ? Tone::Green : Tone::Plain};
    const std::string indent(line.text.find_first_not_of(' ') + 5, ' ');
    while (shown.text.size() > longest) {
      std::size_t cut = shown.text.find("; ");
      if (cut > longest)
        cut = shown.text.rfind(", ", longest);
      if (cut == std::string::npos || cut < indent.size())
        break;
      listing.lines.emplace_back(shown).text.resize(cut + 1);
      shown.text = indent + shown.text.substr(cut + 2);
      shown.margin.clear();
    }
    listing.lines.push_back(shown);
  }
  return listing;
}

std::vector<Offer> offersOf(const Playground& playground, const Applicable& isApplicable) {
  const Experiment& experiment = playground.experiment;
  std::vector<Offer> offers = moveOffers(playground, isApplicable);
  Script sound = experiment.script;
  if (!experiment.error.empty())
    sound.entries.resize(sound.done);
  std::ranges::copy(historyOffers(sound), std::back_inserter(offers));
  if (const auto& example = experiment.legality.counterexample; example && example->elsewhere)
    for (const auto& [name, value] : *example->elsewhere)
      offers.insert(offers.begin(),
                    {say("Show it with {} = {}", name, value), {"param." + name, asText(value)}});
  return offers;
}

} // namespace

void tellPlayground(const Playground& playground, const Applicable& isApplicable) {
  Report& report = playground.report();
  const Experiment& experiment = playground.experiment;
  Lattice lattice = playground.drawing.lattice(Drawing::Fronts::Diagonal);
  addDrags(playground, isApplicable, lattice);
  const auto [title, text] = titleAndText(playground);
  Step step{
      .id = "playground",
      .title = title,
      .text = text,
      .evidence = Evidence::Derived,
      .group = playgroundGroup,
      .columns = {{{report.scene({.content = lattice})}, 3},
                  {{report.scene({.title = "Transformations", .content = historyOf(experiment)}),
                    report.scene({.title = "New loops", .content = listingOf(playground)})},
                   2}},
      .links = playground.arrows,
      .controls = playground.drawing.viewpoint.controls,
      .offers = offersOf(playground, isApplicable),
      .raw = {"isl schedule", experiment.arrangement.schedule}};
  std::ranges::copy_if(
      playground.arrows, std::back_inserter(step.focus),
      [](const std::string& id) { return id.find(":violated:") != std::string::npos; });
  if (!playground.focused().tiles.empty())
    step.controls.insert(step.controls.begin(), "tile");
  if (playground.focused().loops.size() > 1)
    step.controls.insert(step.controls.begin(), "loop");
  if (playground.stage.region.statements.size() > 1)
    step.controls.insert(step.controls.begin(), "statement");
  step.controls.insert(step.controls.begin(), scheduleOption);
  report.step(step);
}

void tellWavefront(const Playground& playground) {
  const Experiment& experiment = playground.experiment;
  const int points = playground.stage.region.pointCount();
  const int beats = experiment.arrangement.beatCount;
  const bool isTiled = !playground.focused().tiles.empty();
  Drawing drawing(playground.stage, experiment.arrangement, "beats");
  drawing.takeOwnMarks();
  Step step{.id = "wavefront",
            .title = "Watch your order run",
            .text =
                experiment.legality.isLegal
                    ? say("{} Press Run: what has the same number can run at the same time. "
                          "With enough processors, {} take {}{}.",
                          describeParallelism(playground.focused().loops), counted(points, "point"),
                          counted(beats, "step"), isTiled ? ", each as long as one tile" : "")
                    : "Press Run, and follow the numbers. Wherever an arrow is red, the run at "
                      "its head does not wait for the run at its tail.",
            .evidence = Evidence::Derived,
            .group = playgroundGroup,
            .columns = {{{playground.report().scene(
                {.content = drawing.lattice(Drawing::Fronts::All)})}}},
            .links = drawing.reportArrows({}),
            .controls = drawing.viewpoint.controls};
  for (const int index : experiment.arrangement.sequence) {
    const std::vector<int>& own = experiment.arrangement.statements[index].beats;
    step.sequence.push_back(drawing.of(index).marks);
    // The picture opens halfway through.
    if (const auto middle = std::ranges::find(own, (beats - 1) / 2); middle != own.end())
      step.selection = markEntity(
          step.sequence.back(),
          playground.stage.region.statements[index].points[static_cast<int>(middle - own.begin())]);
  }
  playground.report().step(step);
}

nlohmann::json describeExperiment(const Stage& stage, const Experiment& experiment) {
  const Legality& legality = experiment.legality;
  nlohmann::json json{{"legal", legality.isLegal},
                      {"violations", legality.violations},
                      {"truncated", stage.region.truncated()},
                      {"map", experiment.arrangement.schedule},
                      {"parallel_steps", experiment.arrangement.beatCount},
                      {"run", "not-run"}};
  if (const auto& example = legality.counterexample) {
    std::string words = describe(stage.region, *example);
    std::erase(words, '`');
    json["counterexample"] = words;
    if (example->elsewhere)
      json["shown_at"] = std::map(example->elsewhere->begin(), example->elsewhere->end());
  }
  return json;
}

} // namespace passwalk::loops
