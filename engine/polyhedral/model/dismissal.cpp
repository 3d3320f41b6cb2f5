// Why Polly gave up on a region whose shape it had accepted.

#include "engine/frontend/lines.h"
#include "engine/polyhedral/model/diagnosis.h"
#include "engine/trace/words.h"

#include <llvm/IR/IntrinsicInst.h>

namespace passwalk::polyhedral {
namespace {

/// The pointers and integers that the loop reads from fixed places, other than its variables.
std::vector<std::string> steadyLoadsIn(const DetectedRegion& found, const llvm::Loop& loop,
                                       const source::Names& names,
                                       llvm::ScalarEvolution& evolution) {
  std::vector<std::string> texts;
  for (llvm::BasicBlock* block : found.region->blocks())
    for (llvm::Instruction& each : *block)
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&each);
          load && loop.contains(load) && load->getType()->isIntOrPtrTy() &&
          !llvm::isa<llvm::AllocaInst>(load->getPointerOperand()) &&
          evolution.isLoopInvariant(evolution.getSCEV(load->getPointerOperand()), &loop))
        if (std::string text = code(names.access(each).text); !llvm::is_contained(texts, text))
          texts.push_back(std::move(text));
  return texts;
}

/// Polly hopes to load each array's address once, in front of the loops. With rows it cannot.
void lookAtRows(const llvm::Loop& loop, const source::Names& names,
                llvm::ScalarEvolution& evolution, Rejection& rejection) {
  std::vector<const llvm::Value*> pointers;
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block)
      if (const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction))
        pointers.push_back(pointer);
  Rejection rows = rejection;
  lookAtPointers(std::move(pointers), loop, names, evolution, rows);
  if (rows.cause == Rejection::Cause::RowPointers)
    rejection = rows;
}

/// A cell that the loop both writes and takes a subscript from, as a ring buffer does its head.
void lookAtRewrittenCell(const llvm::Loop& loop, const source::Names& names,
                         llvm::ScalarEvolution& evolution, Rejection& rejection) {
  std::set<const llvm::SCEV*> written;
  std::vector<const llvm::SCEV*> addresses;
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& access : *block)
      if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access)) {
        addresses.push_back(evolution.getSCEV(pointer));
        if (access.mayWriteToMemory() && evolution.isLoopInvariant(addresses.back(), &loop))
          written.insert(addresses.back());
      }
  for (const llvm::SCEV* address : addresses)
    llvm::SCEVExprContains(address, [&](const llvm::SCEV* part) {
      const auto* unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part);
      auto* load = unknown ? llvm::dyn_cast<llvm::LoadInst>(unknown->getValue()) : nullptr;
      if (load && loop.contains(load) &&
          written.contains(evolution.getSCEV(load->getPointerOperand())))
        rejection.culprit = names.access(*load).text;
      return false;
    });
}

/// No sizes meet all the assumptions at once.
bool neverHold(const std::vector<Remark>& remarks) {
  const std::unique_ptr<isl_ctx, decltype(&isl_ctx_free)> context(isl_ctx_alloc(), isl_ctx_free);
  isl::set all(context.get(), "{ : }");
  for (const Remark& remark : remarks)
    if (const llvm::StringRef sizes = llvm::StringRef(remark.message).split("assumption:").second;
        !sizes.empty() && !remark.message.starts_with("No-aliasing"))
      all = all.intersect(isl::set(context.get(), sizes.str()));
  return !all.is_null() && all.is_empty();
}

} // namespace

Rejection describeDismissal(const DetectedRegion& dismissed, const llvm::Loop& loop,
                            const source::Names& names, llvm::ScalarEvolution& evolution) {
  Rejection rejection{.cause = Rejection::Cause::Assumption,
                      .isDismissal = true,
                      .message = "SCoP ends here but was dismissed."};
  for (const Remark& remark : dismissed.remarks) {
    if (remark.name != "AssumpRestrict")
      continue;
    rejection.line = remark.line;
    rejection.name = split(remark.message, ' ').front();
    rejection.message = remark.message;
    const bool isAssumption = remark.message.find("assumption:") != std::string::npos;
    if (remark.message.ends_with(isAssumption ? ": false }" : "{  :  }"))
      break;
  }
  // Polly builds no overlap check for a model that its other assumptions have ruled out.
  if (const auto inBounds =
          llvm::find_if(llvm::reverse(dismissed.remarks),
                        [](const Remark& each) { return each.message.starts_with("Inbounds"); });
      rejection.name == "No-aliasing" && inBounds != dismissed.remarks.rend() &&
      neverHold(dismissed.remarks)) {
    rejection.name = "Inbounds";
    rejection.line = inBounds->line;
    rejection.message = inBounds->message;
  }
  if (rejection.name == "Profitable")
    rejection.cause = Rejection::Cause::Unprofitable;
  if (rejection.name == "Invariant") {
    lookAtRewrittenCell(loop, names, evolution, rejection);
    lookAtRows(loop, names, evolution, rejection);
    rejection.reread = listed(steadyLoadsIn(dismissed, loop, names, evolution), 4);
    if (rejection.cause == Rejection::Cause::Assumption && rejection.reread.empty() &&
        rejection.culprit.empty() && loop.getParentLoop() &&
        dismissed.region->contains(loop.getParentLoop()))
      rejection.name = "Outer";
  }
  // Polly counts a block in bytes from the start of its array, whatever rows that has.
  for (const llvm::BasicBlock* block : dismissed.region->blocks())
    for (const llvm::Instruction& instruction : *block)
      if (const auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
          call && rejection.cause == Rejection::Cause::Assumption &&
          (rejection.name == "Inbounds" || rejection.name == "Delinearization")) {
        rejection.cause = Rejection::Cause::BlockAccess;
        rejection.line = userLine(*call);
        rejection.name = source::operationName(*call);
        rejection.access = names.call(*call);
      }
  return rejection;
}

} // namespace passwalk::polyhedral
