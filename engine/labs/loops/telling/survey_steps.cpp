// The function as a whole: its loops, its control flow, and what was rejected.

#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/telling/compile_notes.h"
#include "engine/telling/control_flow.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Status = SourceLoop::Status;

std::string listedAsCode(std::vector<std::string> names) {
  std::ranges::transform(names, names.begin(), code);
  return listed(names, 8);
}

Checklist loopList(const Subject& subject, const Survey& survey) {
  Checklist list;
  for (const SourceLoop& loop : survey.loops) {
    ChecklistItem item{.verdict = Verdict::Holds,
                       .text = loopHeading(subject, loop.line),
                       .detail = "modelled",
                       .entity = lineEntity(loop.line),
                       .indent = loop.depth};
    if (loop.status != Status::Modelled) {
      item.verdict = loop.status == Status::Partly ? Verdict::Partly : Verdict::Fails;
      item.detail = loop.status == Status::Partly ? "partly modelled" : "rejected";
      item.explanation = "Polly takes the whole loop as one statement.";
    }
    if (loop.rejection >= 0) {
      const Rejection& rejection = survey.rejections[loop.rejection];
      item.explanation = say("Line {} has {}.{}", rejection.line, explain(rejection).obstacle,
                             loop.status == Status::Partly ? " Loops inside it are modelled." : "");
      item.action.step = rejectionStep(loop.rejection);
    }
    list.items.push_back(item);
  }
  return list;
}

Checklist preparationList(const Subject& subject, const Survey& survey) {
  const Preparation& preparation = survey.preparation;
  Checklist list;
  const auto add = [&](const std::vector<std::string>& names, std::string_view pattern) {
    if (!names.empty())
      list.items.push_back({.text = fillIn(pattern, {listedAsCode(names)})});
  };
  add(preparation.inlined, "Inlined {}, so that Polly can see inside");
  add(preparation.promoted,
      "Moved {} out of memory, so that Polly can follow bounds and subscripts");
  add(preparation.keptInMemory, "Kept {} in memory, as written");
  if (preparation.rotated)
    list.items.push_back({.text = "Turned all local scalars into registers"});
  if (preparation.rotated)
    list.items.push_back({.text = "Rotated each loop, moving its test to the bottom"});
  if (preparation.countedPointers)
    list.items.push_back(
        {.text = "Counted the trips of loops that walk from one pointer to another"});
  if (survey.hoistsLoads)
    list.items.push_back(
        {.text = "Let Polly hoist loads that never change, which stock Polly does not"});
  if (list.items.empty())
    list.items.push_back({.text = subject.options.isPrepared ? "None: IR is taken as it stands"
                                                             : "Compiled the function to IR"});
  return list;
}

Offer starterLoop(const SourceLines& source) {
  const int last = source.count();
  const std::string function = R"(
void first_loop(int n, int *a) {
  for (int i = 1; i < n; i++)
    a[i] = a[i-1] + 1;
}
)";
  return {"Add a loop to try",
          {"function", "first_loop", {{last, last, source.at(last) + function}}, "domain"}};
}

void tellLoops(const Subject& subject, const Survey& survey) {
  Report& report = subject.report;
  const auto modelled = std::ranges::count(survey.loops, Status::Modelled, &SourceLoop::status);
  const std::size_t all = survey.loops.size();
  Step step{
      .id = "loops",
      .title = modelled == all ? "Polly can model your loops"
               : modelled == 0 ? "Polly can model no loop here"
                               : say("Polly can model {} of {}", modelled, counted(all, "loop")),
      .text = say("{} has {}. Polly, LLVM's loop optimiser, runs only under `-mllvm -polly`. It "
                  "models loops with affine bounds and subscripts, and no unknown calls.{}",
                  code(subject.function), counted(all, "loop"),
                  modelled == all ? " That holds here." : ""),
      .evidence = Evidence::Observed,
      .focus = {lineEntity(survey.firstLine)},
      .raw = subject.raw("IR", Syntax::Ir, survey.ir, "detect", "-polly-print-detect")};
  if (modelled != all)
    step.invitation = "Click a loop to see why not.";
  Scene loops{.title = "Loops", .content = loopList(subject, survey)};
  if (survey.loops.empty()) {
    step.title = "There is no loop here";
    if (!subject.usesIrNames && subject.job.request.source.find("first_loop") == std::string::npos)
      step.offers = {starterLoop(subject.source)};
    step.text = say(
        "{} has no loop of its own that can repeat, so there are no iterations to draw. Write a "
        "`for` loop over an array, make a size larger, or pick another function.",
        code(subject.function));
    loops = {.content = subject.excerpt(survey.firstLine, survey.lastLine)};
  }
  step.columns = {
      {{report.scene(loops),
        report.scene({.title = "Preparation", .content = preparationList(subject, survey)})}}};
  noteIgnoredPragmas(step, subject.job.request, subject.program.ignoredPragmas, survey.firstLine,
                     survey.lastLine);
  subject.tell(step);
}

/// What a block does.
std::string roleOf(const Block& block, const Survey& survey) {
  if (!block.statements.empty() && block.statements != std::vector{block.name})
    return "runs " + join(block.statements, ", ");
  if (block.statements.empty()) {
    if (&block == survey.blocks.data())
      return "start";
    if (!block.heads.empty())
      return "loop " + block.heads;
    for (const int header : block.backEdges)
      if (!survey.blocks[header].heads.empty())
        return "next " + survey.blocks[header].heads;
    if (block.successors.empty() && block.backEdges.empty())
      return "end";
  }
  return block.lines.empty() ? "" : say("line {}", block.lines.front());
}

/// The user never wrote clang's name for a block.
void titleByRole(FlowBlock& block) {
  const std::string line = block.lines.empty() ? "" : say("line {}", block.lines.front());
  block.title = block.note.empty() ? "go on" : block.note;
  block.note = block.title == line ? "" : line;
}

Tone toneOf(const Block& block, const std::vector<const Region*>& regions) {
  if (block.statements.empty())
    return block.region < 0 ? Tone::Quiet : Tone::Plain;
  const std::vector<Statement>& all = regions[block.region]->statements;
  return statementTone(static_cast<int>(
      std::ranges::find(all, block.statements.front(), &Statement::name) - all.begin()));
}

void tellControlFlow(const Subject& subject, const Survey& survey,
                     const std::vector<const Region*>& regions, const Region* shown) {
  Report& report = subject.report;
  std::vector<GraphCluster> clusters;
  clusters.reserve(regions.size());
  for (const Region* region : regions)
    clusters.push_back(
        {regions.size() == 1 ? "Polly's region" : say("region {}", clusters.size() + 1),
         region == shown ? Tone::Green : Tone::Quiet});
  std::vector<FlowBlock> blocks;
  blocks.reserve(survey.blocks.size());
  for (const Block& block : survey.blocks) {
    blocks.push_back({block.name, roleOf(block, survey), block.lines, block.successors,
                      block.backEdges, toneOf(block, regions), block.region});
    if (!subject.usesIrNames)
      titleByRole(blocks.back());
  }
  const std::string finding =
      !shown ? "Polly looks for a region: a part with one way in, one way out, and only affine "
               "loops inside. Here there is none."
             : say("Polly works on one region at a time, with one way in and one way out; the "
                   "next steps are about {}.",
                   shown->firstLine == shown->lastLine
                       ? say("line {}", shown->firstLine)
                       : say("lines {} to {}", shown->firstLine, shown->lastLine));
  subject.tell(
      {.id = "regions",
       .title = regions.empty()       ? "Polly finds no region"
                : regions.size() == 1 ? "Polly finds one region"
                                      : say("Polly finds {} regions", regions.size()),
       .text = say("LLVM sees {} as a control-flow graph of basic blocks, where a dashed "
                   "arrow closes each loop. {}",
                   code(subject.function), finding),
       .evidence = Evidence::Observed,
       .columns = {{{report.scene({.content = drawControlFlow(subject, blocks, clusters)})}}},
       .focus = {lineEntity(survey.firstLine)},
       .raw = subject.raw("IR", Syntax::Ir, survey.ir, "detect", "-polly-print-detect"),
       .invitation = "Click a block to see its lines."});
}

} // namespace

std::string rejectionStep(int index) {
  return index == 0 ? "rejection" : say("rejection-{}", index + 1);
}

void tellSurvey(const Subject& subject, const Survey& survey,
                const std::vector<const Region*>& regions, const Region* shown) {
  if (survey.picked >= 0 && survey.loops[survey.picked].status == Status::Rejected)
    subject.report.openOn(rejectionStep(survey.loops[survey.picked].rejection));
  else if (shown && !shown->statements.empty())
    subject.report.openOn("domain");
  else if (!survey.rejections.empty())
    subject.report.openOn(rejectionStep(0));
  tellLoops(subject, survey);
  tellControlFlow(subject, survey, regions, shown);
  for (int index = 0; const LeftOutLoop& loop : leftOutLoops(survey))
    tellRejection(subject, rejectionStep(index++), loop);
}

void tellRemedies(const Subject& subject, const Survey& survey,
                  const std::vector<std::vector<Remedy>>& remedies) {
  const std::vector<LeftOutLoop> loops = leftOutLoops(survey);
  for (int index = 0; index < loops.size(); ++index)
    if (!remedies[index].empty())
      tellRejection(subject, rejectionStep(index), loops[index], remedies[index]);
}

} // namespace passwalk::loops
