#include "engine/labs/vectorize/facts/prepared_function.h"

#include "engine/frontend/lines.h"
#include "engine/labs/vectorize/facts/preparation.h"
#include "engine/passes/ir_text.h"
#include "engine/passes/llvm_flags.h"
#include "engine/passes/pipeline.h"
#include "engine/passes/remarks.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace passwalk::vectorize {
namespace {

int lineOf(const llvm::Loop* loop) {
  return userLine(loop->getStartLoc().get());
}

/// Says what `#pragma clang loop` would say. A real pragma wins.
void addHints(llvm::Loop& loop, const Configuration& configuration) {
  const auto hint = [&](const char* name, int value) {
    if (value > 0 && !llvm::findOptionMDForLoop(&loop, name))
      llvm::addStringMetadataToLoop(&loop, name, value);
  };
  hint("llvm.loop.vectorize.width", configuration.width);
  hint("llvm.loop.vectorize.scalable.enable",
       configuration.width > 1 && configuration.target.isScalable);
  hint("llvm.loop.interleave.count", configuration.interleave);
  hint("llvm.loop.vectorize.predicate.enable", configuration.foldsTail);
}

} // namespace

Interest interestIn(llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  if (backEdges.empty())
    return Interest::Nothing;
  return function.getName() == "main" ? Interest::Something : Interest::Plenty;
}

PreparedFunction::PreparedFunction(const Program& program, llvm::Function& function,
                                   const Configuration& configuration)
    : function_(function) {
  const RemarkLog silence(function.getContext());
  if (program.isIr())
    applyToIr(function, configuration);
  else
    lost_ = optimizeUpToVectorizer(function, configuration);

  // LLVM takes a forced width as leave to reorder floats, which only fast-math should give.
  std::vector<LlvmFlag> flags;
  if (configuration.width > 0)
    flags.push_back({"hints-allow-reordering", "false"});
  applyFlags(flags);
  flags_ = spellFlags(flags);

  pipeline_ = std::make_unique<Pipeline>(*program.module);
  if (!program.isIr())
    pipeline_->run("require<globals-aa>");
  pipeline_->run(function, "loop-simplify,lcssa");
  for (llvm::Loop* loop : pipeline_->get<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    std::erase_if(lost_, [&](const LostLoop& lost) { return lost.line == lineOf(loop); });
    if (loop->isInnermost())
      loops_.push_back(loop);
  }
  std::ranges::stable_sort(loops_, {}, lineOf);
  for (llvm::Loop* loop : loops_)
    addHints(*loop, configuration);
}

PreparedFunction::~PreparedFunction() = default;

std::vector<int> PreparedFunction::loopLines() const {
  std::vector<int> lines;
  std::ranges::transform(loops_, std::back_inserter(lines), lineOf);
  return lines;
}

Attempt PreparedFunction::vectorize(std::size_t loop) {
  return {*loops_.at(loop), *pipeline_};
}

std::string PreparedFunction::ir() const {
  return functionText(function_);
}

std::string PreparedFunction::input() const {
  return moduleText(*function_.getParent(), &function_);
}

} // namespace passwalk::vectorize
