#include "engine/polyhedral/model/detection.h"

#include "engine/frontend/lines.h"
#include "engine/frontend/program.h"
#include "engine/polyhedral/model/source_names.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <polly/CodePreparation.h>

namespace passwalk::polyhedral {
namespace {

using Cause = Rejection::Cause;
using Kind = polly::RejectReasonKind;

llvm::Function& splitEntry(llvm::Function& function, Pipeline& pipeline) {
  polly::runCodePreparation(function, &pipeline.get<llvm::DominatorTreeAnalysis>(function),
                            &pipeline.get<llvm::LoopAnalysis>(function), nullptr);
  pipeline.forget(function);
  return function;
}

Cause causeOf(Kind kind) {
  switch (kind) {
  case Kind::FuncCall:
    return Cause::Call;
  case Kind::NonAffineAccess:
    return Cause::Subscript;
  case Kind::VariantBasePtr:
    return Cause::RowPointers;
  case Kind::LoopBound:
  case Kind::LoopHasNoExit:
  case Kind::NonAffBranch:
  case Kind::InvalidCond:
    return Cause::Bound;
  case Kind::LoopHasMultipleExits:
  case Kind::LoopOnlySomeLatches:
  case Kind::IrreducibleRegion:
  case Kind::UnreachableInExit:
    return Cause::Exits;
  case Kind::Alias:
    return Cause::Overlap;
  case Kind::NonSimpleMemoryAccess:
    return Cause::Volatile;
  default:
    return Cause::Other;
  }
}

std::string baseName(const llvm::Value& pointer) {
  return sourceName(*llvm::getUnderlyingObject(&pointer));
}

/// Reasons keep their instruction to themselves, but give away its block and its place.
std::vector<std::string> namesIn(const polly::RejectReason& reason) {
  std::vector<std::string> names;
  if (reason.getKind() == Kind::Alias) {
    for (const llvm::Value* pointer : static_cast<const polly::ReportAlias&>(reason).getPointers())
      if (!llvm::is_contained(names, baseName(*pointer)))
        names.push_back(baseName(*pointer));
    return names;
  }
  for (const llvm::Instruction& instruction : *reason.getRemarkBB()) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (instruction.getDebugLoc() != reason.getDebugLoc())
      continue;
    if (call && call->getCalledFunction())
      names = {functionName(*call->getCalledFunction())};
    else if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
      names = {baseName(*pointer)};
  }
  return names;
}

Rejection describe(const polly::RejectReason& reason) {
  const llvm::DILocation* place = userLocation(reason.getDebugLoc());
  const std::string friendly = reason.getEndUserMessage();
  const std::vector<std::string> names = namesIn(reason);
  // Pointers that overlap and all go by one name are that array's rows.
  const bool areRows = reason.getKind() == Kind::Alias && names.size() == 1;
  return {.cause = areRows ? Cause::RowPointers : causeOf(reason.getKind()),
          .line = place ? static_cast<int>(place->getLine()) : 0,
          .column = place ? static_cast<int>(place->getColumn()) : 0,
          .names = names,
          .message = friendly.starts_with("Unspecified") ? reason.getMessage() : friendly};
}

/// The assumptions of a dismissed region cannot all hold. The likeliest culprit is the first that
/// can never hold, or else the last.
Rejection describeDismissal(const std::vector<Remark>& remarks) {
  Rejection rejection{
      .cause = Cause::Assumption, .names = {""}, .message = "SCoP ends here but was dismissed."};
  for (const Remark& remark : remarks) {
    if (remark.name != "AssumpRestrict")
      continue;
    rejection.line = remark.line;
    rejection.names = {split(remark.message, ' ').front()};
    rejection.message = remark.message;
    const bool isAssumption = remark.message.find("assumption:") != std::string::npos;
    if (remark.message.ends_with(isAssumption ? ": false }" : "{  :  }"))
      break;
  }
  return rejection;
}

/// Polly has one message for whatever keeps it from counting a loop's trips.
void lookAtExits(const llvm::Loop& loop, Rejection& rejection) {
  if (rejection.cause != Cause::Assumption)
    rejection.cause =
        loop.hasNoExitBlocks() || (loop.getExitingBlock() && rejection.cause == Cause::Bound)
            ? Cause::Bound
            : Cause::Exits;
  const llvm::ICmpInst* test = nullptr;
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(loop.getHeader()->getTerminator()))
    test =
        branch->isConditional() ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
  const auto* counter = test ? llvm::dyn_cast<llvm::LoadInst>(test->getOperand(0)) : nullptr;
  if (!counter || !llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(counter->getPointerOperand()))
    return;
  for (const llvm::User* user : counter->getPointerOperand()->users())
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user); store && loop.contains(store)) {
      rejection.cause = Cause::CounterInMemory;
      rejection.names = {sourceName(*counter->getPointerOperand())};
      rejection.line = lineOf(loop);
    }
}

} // namespace

Detection::Detection(llvm::Function& function, Pipeline& pipeline, RemarkLog& log, bool asItStands)
    : function(asItStands ? function : splitEntry(function, pipeline)),
      loops(pipeline.get<llvm::LoopAnalysis>(function)),
      regions(llvm::RegionInfoAnalysis().run(function, pipeline.functionAnalyses())),
      asItStands_(asItStands),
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

bool Detection::models(const llvm::Loop& loop) const {
  return llvm::any_of(modelled(), [&](const DetectedRegion* found) {
    return found->scop->contains(&loop) && !found->scop->getBoxedLoops().contains(&loop);
  });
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
      rejection = describeDismissal(around->remarks);
  } else {
    for (auto* region = regions.getRegionFor(loop.getHeader()); region;
         region = region->getParent()) {
      const polly::RejectLog* log = detection_.lookupRejectionLog(region);
      if (region->contains(&loop) && log && log->hasErrors()) {
        rejection = describe(**log->begin());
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
    lookAtExits(loop, rejection);
  if (rejection.line == 0)
    rejection.line = lineOf(loop);
  rejection.inInnerLoop =
      loop.getParentLoop() || (!loop.isInnermost() && rejection.line != lineOf(loop));
  return rejection;
}

} // namespace passwalk::polyhedral
