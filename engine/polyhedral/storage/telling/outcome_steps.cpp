#include "engine/polyhedral/storage/telling/outcome_steps.h"

#include "engine/polyhedral/telling/region_marks.h"
#include "engine/polyhedral/telling/rounding.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace passwalk::storage {
namespace {

using namespace polyhedral;
using evaluate::Agreement;

std::size_t countOf(const Snapshot& snapshot, DependenceKind kind) {
  return snapshot.count([&](const Dependence& dependence) { return dependence.kind == kind; });
}

/// "i, j parallel"
std::string parallelLoops(const Region& region) {
  std::vector<int> loops;
  for (int loop = 0; loop < region.loops.size(); ++loop)
    if (region.dependences.parallel[loop])
      loops.push_back(loop);
  return loops.empty() ? "no loop is parallel"
                       : shortened(iteratorsOf(region, loops), 20) +
                             (loops.size() == 1 ? " is parallel" : " are parallel");
}

std::string gainWords(const Region& before, const Region& after) {
  std::vector<std::string> freed;
  std::vector<std::string> bound;
  for (int loop = 0; loop < before.loops.size(); ++loop) {
    std::vector<std::string>& list = after.dependences.parallel[loop] ? freed : bound;
    if (!(after.dependences.parallel[loop] && before.dependences.parallel[loop]) &&
        std::ranges::count(list, loopName(before, loop)) == 0)
      list.push_back(loopName(before, loop));
  }
  return (freed.empty() ? "No further loop becomes parallel."
                        : say("Now {} can run in parallel.", listed(freed, 3))) +
         (bound.empty() ? ""
                        : say(" Arrows still join iterations of {}, which must keep their order.",
                              listed(bound, 3)));
}

/// A few cells of each array, from its first difference on.
Table cellTable(const Agreement& run, std::size_t rows) {
  Table table{{"Cell", "Original", "Polly's code", ""}};
  const auto add = [&](const evaluate::Cell& cell) {
    table.rows.push_back({.cells = {code(cell.name), code(cell.original), code(cell.transformed),
                                    cell.differs ? "differs" : "same"},
                          .tone = cell.differs ? Tone::Red : Tone::Plain});
  };
  if (run.returned)
    add(*run.returned);
  const std::size_t each =
      std::max<std::size_t>(rows / std::max<std::size_t>(run.written.size(), 1), 1);
  for (const evaluate::Written& array : run.written) {
    const auto first = array.differing > 0
                           ? std::ranges::find_if(array.cells, &evaluate::Cell::differs)
                           : array.cells.begin();
    std::for_each(first, first + std::min<std::size_t>(each, array.cells.end() - first), add);
  }
  return table;
}

ChecklistItem verdictItem(const Agreement& run) {
  int cells = 0;
  for (const evaluate::Written& array : run.written)
    cells += array.count;
  if (run.verdict == Agreement::Verdict::Same)
    return {.verdict = Verdict::Holds,
            .text = say("Same results in {}{}", counted(cells, "written cell"),
                        run.returned ? " and the return value" : ""),
            .decisive = true};
  const bool differs = run.verdict == Agreement::Verdict::Different;
  return {.verdict = differs ? Verdict::Fails : Verdict::Note,
          .text = differs ? say("First difference: {}", run.reason)
                          : say("Not compared: {}", run.reason),
          .decisive = true};
}

void addWords(Step& step, const Agreement& run, const std::vector<Cause>& causes) {
  if (run.verdict == Agreement::Verdict::Same && run.alone) {
    step.title = "Run both: same results";
    step.text =
        say("We ran your loops alone, and the code that Polly generates for them, because {}. "
            "Both got the same sample values, and all that flows out is the same. That is "
            "one test at these sizes, not a proof.",
            whyAlone(*run.alone));
  } else if (run.verdict == Agreement::Verdict::Same) {
    step.title = "Run both: same results";
    step.text = "We ran your function and the code that Polly generates on the same sample data. "
                "Everything that a caller can see afterwards is the same. That is one test at "
                "these sizes, not a proof.";
  } else if (run.verdict == Agreement::Verdict::Different) {
    step.title = "Run both: Polly's code is wrong";
    step.text = say("We ran your {} and Polly's code on the same data, and {}. The fault is "
                    "in LLVM's pass, not in your code. {}",
                    run.alone ? "loops alone" : "function", run.reason,
                    causes.empty() ? "We cannot name the cause." : causes.front().headline + ".");
    step.evidence = causes.empty() ? Evidence::Unexplained : Evidence::Executed;
  } else {
    step.title = "The two could not be compared";
    step.text = say("We tried to run your function beside Polly's code, but {}. So this says "
                    "nothing about whether the new code is right.",
                    run.reason);
  }
}

} // namespace

void tellPayoff(const Story& story, const Snapshot& after) {
  if (!story.region().dependences.known || !after.region.dependences.known)
    return;
  std::vector<int> freed;
  for (int loop = 0; loop < after.region.loops.size(); ++loop)
    if (after.region.dependences.parallel[loop] && !story.region().dependences.parallel[loop])
      freed.push_back(loop);
  const Filter all = [](const Dependence&) { return true; };
  Step step = story.arrowStep(after, all, freed);
  std::ranges::copy(story.reportArrows(story.before, all, freed, "before:"),
                    std::back_inserter(step.links));
  const Scene now{"After: " + parallelLoops(after.region), "", story.plotOf(after)};
  story.report().replaceScene(step.columns[0].scenes[0], now);
  step.columns.insert(step.columns.begin(),
                      {{story.report().scene({"Before: " + parallelLoops(story.region()),
                                              story.viewpoint.describe(story.plotted),
                                              story.plotOf(story.before, "before:")})},
                       3});
  step.id = "payoff";
  step.group = outcomeGroup;
  step.title = "What the loops gain";
  const auto was = story.before.count(isReuse);
  const auto is = after.count(isReuse);
  step.example = say("At the sizes shown, WAR and WAW arrows {}.",
                     was == is ? say("stay at {}", is) : say("go from {} to {}", was, is));
  const Filter crosses = [&](const Dependence& each) {
    return std::ranges::count(freed, each.carrier) > 0;
  };
  step.text = say("{}{} {}", step.example,
                  story.before.count(crosses) > 0 && after.count(crosses) == 0
                      ? say(" The strong arrows crossed `{}`, and are gone.",
                            iteratorsOf(after.region, freed, "` or `"))
                      : "",
                  gainWords(story.region(), after.region));
  story.subject.tell(step);
}

void tellRun(const Story& story, const Agreement& exact, const std::vector<Cause>& causes) {
  const Agreement run = rounded(exact);
  Report& report = story.report();
  Step step{.id = "run", .evidence = Evidence::Executed, .group = outcomeGroup};
  addWords(step, run, causes);
  Checklist findings{{verdictItem(run)}};
  if (run.verdict == Agreement::Verdict::Different)
    for (const Cause& cause : causes)
      findings.items.push_back({.verdict = Verdict::Note,
                                .text = cause.headline,
                                .explanation = cause.explanation,
                                .entity = lineEntity(cause.line)});
  // The user's function may go out of bounds only at the sizes that we chose.
  if (run.verdict == Agreement::Verdict::NotRun || run.alone)
    step.text += story.subject.sizesNote();
  const Table cells = cellTable(run, findings.items.size() > 1 ? 4 : 8);
  step.columns = {{{report.scene({.content = findings}),
                    cells.rows.empty() ? story.sourceScene(run.stop ? run.stop->line : 0)
                                       : report.scene({.content = cells})}}};
  const std::string phases = story.pass == "delicm" ? "delicm;simplify-1" : story.pass;
  step.raw = story.subject.raw("command", Syntax::Plain,
                               say("The generated code is in {}.", generatedFile),
                               phases + ";ast;codegen", "-print-after-all");
  noteIgnoredPragmas(step, story.subject.job.request, story.subject.program.ignoredPragmas,
                     story.region().firstLine - 1, story.region().lastLine);
  story.subject.tell(step);
}

nlohmann::json emptyResult() {
  return {{"rewritten", nlohmann::json::array()},
          {"refused", nlohmann::json::array()},
          {"run", "not-run"},
          {"run_reason", "no code was generated"}};
}

void addRewrites(nlohmann::json& result, const Story& story, const std::vector<Rewrite>& rewrites) {
  for (const Rewrite& rewrite : rewrites) {
    const Array& old = story.region().arrays[rewrite.oldArray];
    const std::string& key = story.key(rewrite.oldArray);
    std::string to = rewrite.newCell;
    if (const std::string shown = expandedName(old); shown != key + "_exp")
      for (std::size_t at = to.rfind(shown); at != std::string::npos; at = to.rfind(shown, at))
        to.replace(at, shown.size(), key + "_exp");
    result["rewritten"].push_back({{"statement", story.region().statements[rewrite.statement].name},
                                   {"before", rewrite.before},
                                   {"after", rewrite.after},
                                   {"from", old.dimensions == 0 ? key : rewrite.oldCell},
                                   {"to", to},
                                   {"partial", rewrite.isPartial},
                                   {"points", rewrite.points.size()}});
  }
}

void addPayoff(nlohmann::json& result, const Story& story, const Snapshot& after) {
  for (const auto& [name, snapshot] : {std::pair{"before", &story.before}, {"after", &after}}) {
    if (!snapshot->region.dependences.known)
      continue;
    result["dependences"][name] = {{"raw", countOf(*snapshot, DependenceKind::Raw)},
                                   {"war", countOf(*snapshot, DependenceKind::War)},
                                   {"waw", countOf(*snapshot, DependenceKind::Waw)}};
    result["parallel"][name] = snapshot->region.dependences.parallel;
    const std::vector<Loop>& loops = story.before.region.loops;
    for (std::size_t index = 0; index < loops.size(); ++index) {
      nlohmann::json& loop = result["loops"][index];
      loop["line"] = loops[index].line;
      loop["depth"] = loops[index].depth;
      loop[say("parallel_{}", name)] =
          static_cast<bool>(snapshot->region.dependences.parallel[index]);
    }
  }
}

void addRun(nlohmann::json& result, const Agreement& run, const std::vector<Cause>& causes) {
  result["run"] = verdictName(run.verdict);
  result["run_reason"] = runReason(run);
  if (const auto& cell = run.firstDifference)
    result["first_difference"] = {
        {"cell", cell->name}, {"original", cell->original}, {"transformed", cell->transformed}};
  if (run.verdict == Agreement::Verdict::Different)
    for (const Cause& cause : causes)
      result["causes"].push_back(cause.headline);
}

} // namespace passwalk::storage
