#include "engine/polyhedral/model/detection.h"

#include "engine/polyhedral/model/diagnosis.h"
#include "engine/polyhedral/model/source_names.h"
#include "engine/polyhedral/prepare/rows.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/DominanceFrontier.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <polly/CodePreparation.h>

namespace passwalk::polyhedral {
namespace {

using Cause = Rejection::Cause;

/// Polly works out dependences from the domains alone, which do not say what a row's parts equal.
void tieRowParts(polly::Scop& scop) {
  if (llvm::any_of(scop.parameters(), behindRowPart))
    for (polly::ScopStmt& statement : scop)
      statement.restrictDomain(
          statement.getDomain().intersect_params(scop.getContext().affine_hull()));
}

/// A region in which nothing runs is given up too, and its parts would only seem to run.
bool isAboutAccesses(const Rejection& dismissal) {
  return dismissal.cause == Cause::RowPointers || dismissal.cause == Cause::BlockAccess ||
         llvm::is_contained({"Invariant", "Outer", "Inbounds", "Delinearization", "No-aliasing"},
                            dismissal.name);
}

bool isCut(const llvm::Instruction& instruction) {
  using namespace llvm::PatternMatch;
  return match(&instruction, m_Intrinsic<llvm::Intrinsic::sideeffect>());
}

/// No region can hold the block afterwards. False if that was so already, or if it is null.
bool cut(llvm::BasicBlock* block) {
  if (!block || llvm::any_of(*block, isCut))
    return false;
  llvm::IRBuilder(block->getTerminator()).CreateIntrinsic(llvm::Intrinsic::sideeffect, {});
  return true;
}

/// Takes back the cuts of an earlier detection, and splits the entry block as Polly does.
llvm::Function& madeReady(llvm::Function& function, Pipeline& pipeline) {
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function)))
    if (isCut(each))
      each.eraseFromParent();
  polly::runCodePreparation(function, &pipeline.get<llvm::DominatorTreeAnalysis>(function),
                            &pipeline.get<llvm::LoopAnalysis>(function), nullptr);
  pipeline.forget(function);
  return function;
}

} // namespace

Detection::Detection(llvm::Function& function, source::Names names, Pipeline& pipeline,
                     RemarkLog& log, bool asItStands)
    : function(asItStands ? function : madeReady(function, pipeline)), names(std::move(names)),
      loops(pipeline.get<llvm::LoopAnalysis>(function)), asItStands_(asItStands),
      evolution_(pipeline.get<llvm::ScalarEvolutionAnalysis>(function)) {
  do
    detect(pipeline, log);
  while (!asItStands && cutDismissedRegions(pipeline.get<llvm::DominatorTreeAnalysis>(function)));
}

bool Detection::cutDismissedRegions(llvm::DominatorTree& dominators) {
  std::vector<llvm::Loop*> before;
  std::vector<llvm::BasicBlock*> blocks;
  for (const DetectedRegion& found : detected_) {
    std::vector<llvm::Loop*> outermost;
    for (llvm::Loop* loop : loops.getLoopsInPreorder())
      if (!found.scop && found.region->contains(loop) &&
          (outermost.empty() || !outermost.back()->contains(loop)))
        outermost.push_back(loop);
    if (outermost.empty() || (outermost.size() == 1 && outermost.front()->isInnermost()) ||
        !isAboutAccesses(describeDismissal(found, *outermost.front(), names, evolution_)))
      continue;
    // From here on, the first thing that stops Polly in these would be our call.
    for (const llvm::Loop* around = outermost.size() > 1 ? outermost.front()->getParentLoop()
                                                         : outermost.front();
         around; around = around->getParentLoop())
      cutOff_.try_emplace(around, rejection(*around));
    if (outermost.size() > 1) {
      llvm::append_range(before, llvm::drop_begin(outermost));
    } else {
      // What the outer loop does around its inner ones, such as a swap, stays outside with it.
      const llvm::Loop& outer = *outermost.front();
      before.push_back(outer.getSubLoops().front());
      blocks.insert(blocks.end(), {outer.getHeader(), outer.getSubLoops().back()->getExitBlock()});
    }
  }
  for (llvm::Loop* loop : before)
    blocks.push_back(loop->getLoopPreheader()
                         ? loop->getLoopPreheader()
                         : llvm::InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false));
  return llvm::count_if(blocks, cut) > 0;
}

void Detection::detect(Pipeline& pipeline, RemarkLog& log) {
  detected_.clear();
  models_.reset();
  detection_.reset();
  // A cut may have needed a new block.
  llvm::PreservedAnalyses kept = llvm::PreservedAnalyses::all();
  kept.abandon<llvm::PostDominatorTreeAnalysis>().abandon<llvm::DominanceFrontierAnalysis>();
  pipeline.functionAnalyses().invalidate(function, kept);
  regions = llvm::RegionInfoAnalysis().run(function, pipeline.functionAnalyses());
  detection_.emplace(pipeline.get<llvm::DominatorTreeAnalysis>(function), evolution_, loops,
                     regions, pipeline.get<llvm::AAManager>(function),
                     pipeline.get<llvm::OptimizationRemarkEmitterAnalysis>(function));
  detection_->detect(function);
  models_.emplace(function.getDataLayout(), *detection_, evolution_, loops,
                  pipeline.get<llvm::AAManager>(function),
                  pipeline.get<llvm::DominatorTreeAnalysis>(function),
                  pipeline.get<llvm::AssumptionAnalysis>(function),
                  pipeline.get<llvm::OptimizationRemarkEmitterAnalysis>(function));
  for (const llvm::BasicBlock& block : function)
    for (const llvm::Region* region : *detection_)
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
  if (const auto cut = cutOff_.find(&loop); cut != cutOff_.end()) {
    Rejection earlier = cut->second;
    earlier.hidesInner = earlier.isDismissal &&
                         llvm::any_of(loop.getLoopsInPreorder(),
                                      [&](const llvm::Loop* inner) { return models(*inner); });
    return earlier;
  }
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
      const polly::RejectLog* log = detection_->lookupRejectionLog(region);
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
