#include "engine/polyhedral/model/detection.h"

#include "engine/polyhedral/model/diagnosis.h"
#include "engine/polyhedral/model/source_names.h"
#include "engine/polyhedral/prepare/rows.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/IR/Dominators.h>
#include <polly/CodePreparation.h>

namespace passwalk::polyhedral {
namespace {

using Cause = Rejection::Cause;

llvm::Function& splitEntry(llvm::Function& function, Pipeline& pipeline) {
  polly::runCodePreparation(function, &pipeline.get<llvm::DominatorTreeAnalysis>(function),
                            &pipeline.get<llvm::LoopAnalysis>(function), nullptr);
  pipeline.forget(function);
  return function;
}

/// Polly works out dependences from the domains alone, which do not say what a row's parts equal.
void tieRowParts(polly::Scop& scop) {
  if (llvm::any_of(scop.parameters(), behindRowPart))
    for (polly::ScopStmt& statement : scop)
      statement.restrictDomain(
          statement.getDomain().intersect_params(scop.getContext().affine_hull()));
}

} // namespace

Detection::Detection(llvm::Function& function, source::Names names, Pipeline& pipeline,
                     RemarkLog& log, bool asItStands)
    : function(asItStands ? function : splitEntry(function, pipeline)), names(std::move(names)),
      loops(pipeline.get<llvm::LoopAnalysis>(function)),
      regions(llvm::RegionInfoAnalysis().run(function, pipeline.functionAnalyses())),
      asItStands_(asItStands), evolution_(pipeline.get<llvm::ScalarEvolutionAnalysis>(function)),
      detection_(pipeline.get<llvm::DominatorTreeAnalysis>(function),
                 pipeline.get<llvm::ScalarEvolutionAnalysis>(function), loops, regions,
                 pipeline.get<llvm::AAManager>(function),
                 pipeline.get<llvm::OptimizationRemarkEmitterAnalysis>(function)) {
  detection_.detect(function);
  models_.emplace(function.getDataLayout(), detection_,
                  pipeline.get<llvm::ScalarEvolutionAnalysis>(function), loops,
                  pipeline.get<llvm::AAManager>(function),
                  pipeline.get<llvm::DominatorTreeAnalysis>(function),
                  pipeline.get<llvm::AssumptionAnalysis>(function),
                  pipeline.get<llvm::OptimizationRemarkEmitterAnalysis>(function));
  for (const llvm::BasicBlock& block : function)
    for (const llvm::Region* region : detection_)
      if (region->getEntry() == &block) {
        log.take();
        polly::Scop* scop = models_->getScop(region);
        if (scop)
          tieRowParts(*scop);
        detected_.push_back({region, scop, log.take()});
      }
}

std::vector<const DetectedRegion*> Detection::modelled() const {
  const auto isInLoop = [](const polly::ScopStmt& statement) {
    return statement.getNumIterators() > 0;
  };
  std::vector<const DetectedRegion*> found;
  for (const DetectedRegion& candidate : detected_)
    if (candidate.scop && (asItStands_ || llvm::any_of(*candidate.scop, isInLoop)))
      found.push_back(&candidate);
  return found;
}

polly::Scop* Detection::scopOf(const llvm::Loop& loop) const {
  for (const DetectedRegion* found : modelled())
    if (found->scop->contains(&loop) && !found->scop->getBoxedLoops().contains(&loop))
      return found->scop;
  return nullptr;
}

Rejection Detection::rejection(const llvm::Loop& loop) const {
  Rejection rejection{.cause = Cause::NothingAffine,
                      .message = "The loop has no statement with an affine domain."};
  const auto around = llvm::find_if(
      detected_, [&](const DetectedRegion& found) { return found.region->contains(&loop); });
  if (around != detected_.end()) {
    const bool isEmpty = llvm::none_of(loop.blocks(), [](const llvm::BasicBlock* block) {
      return llvm::any_of(*block, std::mem_fn(&llvm::Instruction::mayReadOrWriteMemory));
    });
    if (!around->scop && !isEmpty)
      rejection = describeDismissal(*around, loop, names, evolution_);
  } else {
    for (auto* region = regions.getRegionFor(loop.getHeader()); region;
         region = region->getParent()) {
      const polly::RejectLog* log = detection_.lookupRejectionLog(region);
      if (region->contains(&loop) && log && log->hasErrors()) {
        rejection = describe(**log->begin(), loop, names, evolution_);
        break;
      }
      // Polly tries no region when a loop leaves the function by a second way.
      rejection = {.cause = Cause::Exits, .message = "The loop is in no single-exit region."};
    }
  }
  const bool isAboutControl = rejection.cause == Cause::Bound || rejection.cause == Cause::Exits ||
                              rejection.cause == Cause::Assumption;
  if (isAboutControl &&
      (rejection.line == 0 || rejection.line == lineOf(loop) || rejection.cause != Cause::Bound))
    lookAtExits(loop, names, rejection);
  if (rejection.line == 0)
    rejection.line = lineOf(loop);
  if (rejection.cause == Cause::Bound) {
    rejection.name = rejection.access = "";
    lookAtBound(loop, names, evolution_, rejection);
  }
  rejection.loopLine = lineOf(loop);
  rejection.inInnerLoop =
      loop.getParentLoop() || (!loop.isInnermost() && rejection.line != lineOf(loop));
  return rejection;
}

} // namespace passwalk::polyhedral
