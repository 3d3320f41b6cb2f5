#include "engine/polyhedral/model/function_model.h"

#include "engine/passes/ir_text.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/model/instances.h"
#include "engine/polyhedral/prepare/prepare.h"
#include "engine/trace/words.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace passwalk::polyhedral {
namespace {

/// Tries Polly on a copy, since a function that was prepared would inline differently.
Interest interestIn(llvm::Function& function, Pipeline& pipeline, const PollyOptions& options) {
  if (pipeline.get<llvm::LoopAnalysis>(function).empty())
    return Interest::Nothing;
  llvm::ValueToValueMapTy values;
  llvm::Function* copy = llvm::CloneFunction(&function, values);
  if (!options.isIr)
    prepare(*copy, pipeline, options.scalarsInMemory);
  RemarkLog log(function.getContext());
  const bool hasRegion = !Detection(*copy, pipeline, log, options.isIr).modelled().empty();
  pipeline.forget(*copy);
  copy->eraseFromParent();
  return hasRegion ? Interest::Plenty : Interest::Something;
}

std::size_t depthOf(const ScopView& view) {
  std::size_t depth = 0;
  for (const Statement& statement : view.region.statements)
    depth = std::max(depth, statement.loops.size());
  return depth;
}

} // namespace

llvm::Function* choosePollyFunction(Job& job, Program& program, const PollyOptions& options) {
  job.report.phase("looking for a function with loops");
  Pipeline pipeline(*program.module);
  return chooseFunction(job, program, [&](llvm::Function& function) {
    return interestIn(function, pipeline, options);
  });
}

FunctionModel::FunctionModel(Job& job, Program& program, llvm::Function& function,
                             const PollyOptions& options,
                             const std::function<void(Pipeline&)>& morePreparation)
    : pipeline(*program.module), log(*program.context), job_(job) {
  job.report.phase("preparing the function");
  if (!options.isIr)
    preparation = prepare(function, pipeline, options.scalarsInMemory);
  if (morePreparation)
    morePreparation(pipeline);
  job.report.phase("finding Polly's regions");
  detection.emplace(function, pipeline, log, options.isIr);
  job.report.file(preparedFile, moduleText(*program.module, &function));
  NamePool statementNames;
  for (const DetectedRegion* found : detection->modelled())
    views.emplace_back(*found->scop, program.source, options.isIr, statementNames);
}

ScopView* FunctionModel::chooseRegion() {
  if (views.empty())
    return nullptr;
  std::vector<Choice> choices;
  for (const ScopView& view : views)
    choices.push_back({asText(choices.size() + 1),
                       say("lines {}–{}", view.region.firstLine, view.region.lastLine)});
  Option option = job_.settings.declared("region");
  option.choices = choices;
  option.value = asText(std::ranges::max_element(views, {}, depthOf) - views.begin() + 1);
  if (views.size() == 1)
    option.place = Option::Place::Step;
  ScopView& chosen = views[std::stoi(job_.settings.settle(option)) - 1];

  job_.report.phase("listing the iterations");
  Sizes sizes;
  settleSizes(chosen, job_.settings, sizes);
  for (ScopView& view : views) {
    if (&view != &chosen)
      settleSizes(view, job_.settings, sizes);
    showAt(view, sizes, largestRequestedSize(job_.request));
  }
  return &chosen;
}

const DetectedRegion& FunctionModel::detected(const ScopView& view) const {
  return **llvm::find_if(detection->modelled(),
                         [&](const DetectedRegion* found) { return found->scop == &view.scop; });
}

} // namespace passwalk::polyhedral
