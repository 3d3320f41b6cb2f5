#include "engine/polyhedral/model/function_model.h"

#include "engine/frontend/lines.h"
#include "engine/frontend/unseen_work.h"
#include "engine/frontend/work.h"
#include "engine/passes/ir_text.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/model/instances.h"
#include "engine/polyhedral/model/modelled_copy.h"
#include "engine/polyhedral/model/shown_sizes.h"
#include "engine/polyhedral/prepare/prepare.h"
#include "engine/trace/say.h"

#include <llvm/IR/Dominators.h>

namespace passwalk::polyhedral {
namespace {

/// A loop of an inlined helper is also at the line of its call.
bool holdsLine(const llvm::Loop& loop, int line) {
  for (const llvm::DILocation* at = loop.getStartLoc().get(); at; at = at->getInlinedAt())
    if (!loop.getParentLoop() && userLine(at) == line)
      return true;
  return lineOf(loop) <= line && line <= lastLineOf(loop);
}

std::size_t depthOf(const ScopView& view) {
  std::size_t depth = 0;
  for (const Statement& statement : view.region.statements)
    depth = std::max(depth, statement.loops.size());
  return depth;
}

double workOf(const ScopView& view) {
  double work = 0;
  for (const auto [loop, facts] : llvm::zip(view.loops, view.region.loops))
    work += facts.depth == 0 ? workIn(*loop) : 0;
  return work;
}

} // namespace

llvm::Function* choosePollyFunction(Job& job, Program& program, const PollyOptions& options) {
  job.report.phase("looking for a function with loops");
  const source::Names names(program);
  llvm::Function* chosen = chooseFunction(job, program, [&](llvm::Function& function) {
    // A function whose loops all lie in algorithms has less of its own to show.
    if (llvm::LoopInfo(llvm::DominatorTree(function)).empty())
      return job.request.startsOnMostTelling && callsLoops(function) ? Interest::Something
                                                                     : Interest::Nothing;
    return ModelledCopy(function, names, options).countModelled() > 0 ? Interest::Plenty
                                                                      : Interest::Something;
  });
  return chosen ? growUntilFaithful(job, program, *chosen, options) : nullptr;
}

FunctionModel::FunctionModel(Job& job, Program& program, llvm::Function& function,
                             const PollyOptions& options,
                             const std::function<void(Pipeline&)>& morePreparation)
    : pipeline(*program.module), log(*program.context), names(program), job_(job),
      program_(program), isPrepared_(options.isPrepared) {
  job.report.phase("preparing the function");
  if (!options.isPrepared)
    preparation = prepare(function, pipeline, options, variables);
  if (morePreparation)
    morePreparation(pipeline);
  UnseenWork::noteIn(function);
  findRegions(function);
}

void FunctionModel::remodel(const std::function<void(llvm::Function&)>& change) {
  llvm::Function& function = detection->function;
  views.clear();
  detection.reset();
  change(function);
  findRegions(function);
}

void FunctionModel::findRegions(llvm::Function& function) {
  job_.report.phase("finding Polly's regions");
  detection.emplace(function, names, pipeline, log, isPrepared_);
  job_.report.file(preparedFile, moduleText(*program_.module, &function));
  NamePool statementNames;
  for (const DetectedRegion* found : detection->modelled())
    views.emplace_back(*found->scop, program_, names, statementNames);
}

ScopView* FunctionModel::chooseRegion() {
  const auto noteLoopsOutside = [&](const ScopView* view) {
    for (const llvm::Loop* loop : detection->loops.getLoopsInPreorder())
      if (!view || !view->scop.contains(loop))
        UnseenWork::noteLoop(lineOf(*loop));
  };
  if (views.empty()) {
    noteLoopsOutside(nullptr);
    return nullptr;
  }
  std::vector<Choice> choices;
  for (const ScopView& view : views)
    choices.push_back({asText(choices.size() + 1),
                       say("lines {}–{}", view.region.firstLine, view.region.lastLine)});
  Option option = job_.settings.declared("region");
  option.choices = choices;
  const llvm::Loop* picked = loopAtRequestedLine();
  const auto merit = [&](const ScopView& view) {
    return std::tuple(picked && view.scop.contains(picked),
                      picked && picked->contains(view.scop.getEntry()), depthOf(view),
                      job_.request.startsOnMostTelling ? workOf(view) : 0);
  };
  option.value = asText(std::ranges::max_element(views, {}, merit) - views.begin() + 1);
  if (views.size() == 1)
    option.place = Option::Place::Step;
  ScopView& chosen = views[std::stoi(job_.settings.settle(option)) - 1];
  noteLoopsOutside(&chosen);

  job_.report.phase("listing the iterations");
  Sizes sizes;
  settleSizes(chosen, job_.settings, sizes, Option::Place::Sizes);
  int largest = largestRequestedSize(job_.request);
  // A size that had to grow is drawn whole, since a corner would hide what it grew for.
  for (const SizeMacro& macro : program_.sizeMacros)
    if (const int shown = job_.settings.number("param." + macro.name); shown < macro.value)
      largest = std::max(largest, (shown + 1) / 2);
  for (ScopView& view : views) {
    if (&view != &chosen)
      settleSizes(view, job_.settings, sizes, Option::Place::Menu);
    showAt(view, sizes, largest);
  }
  return &chosen;
}

const llvm::Loop* FunctionModel::loopAtRequestedLine() const {
  const int line = job_.settings.requested("region") ? 0 : job_.request.line;
  const llvm::Loop* innermost = nullptr;
  for (const llvm::Loop* loop : detection->loops.getLoopsInPreorder())
    if (line > 0 && holdsLine(*loop, line) && (!innermost || innermost->contains(loop)))
      innermost = loop;
  return innermost;
}

std::optional<LeftOutLoop> FunctionModel::loopToExplain() const {
  const llvm::Loop* loop = loopAtRequestedLine();
  for (const llvm::Loop* each : detection->loops.getLoopsInPreorder())
    if (!loop && views.empty() && lineOf(*each) > 0)
      loop = each;
  if (!loop || llvm::any_of(views, [&](const ScopView& view) {
        return view.scop.contains(loop) || loop->contains(view.scop.getEntry());
      }))
    return std::nullopt;
  return LeftOutLoop{detection->rejection(*loop), lineOf(*loop), lastLineOf(*loop)};
}

std::optional<LeftOutLoop> FunctionModel::loopAround(const ScopView& view) const {
  const llvm::Loop* loop = detection->loops.getLoopFor(view.scop.getEntry());
  while (loop && view.scop.contains(loop))
    loop = loop->getParentLoop();
  if (!loop || lineOf(*loop) <= 0)
    return std::nullopt;
  return LeftOutLoop{detection->rejection(*loop), lineOf(*loop), lastLineOf(*loop)};
}

std::vector<int> FunctionModel::loopLines() const {
  std::vector<int> lines;
  for (const llvm::Loop* loop : detection->loops.getLoopsInPreorder())
    if (lineOf(*loop) > 0 && !llvm::is_contained(lines, lineOf(*loop)))
      lines.push_back(lineOf(*loop));
  return lines;
}

const DetectedRegion& FunctionModel::detected(const ScopView& view) const {
  return **llvm::find_if(detection->modelled(),
                         [&](const DetectedRegion* found) { return found->scop == &view.scop; });
}

} // namespace passwalk::polyhedral
