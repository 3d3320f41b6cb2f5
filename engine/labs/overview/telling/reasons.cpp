#include "engine/labs/overview/telling/reasons.h"

#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::overview {
namespace {

using Fate = LoopVerdict::Fate;

constexpr const char* uncountable = "LLVM cannot count its trips";

/// Each says no more than the remark of that name does.
const std::map<std::string, std::string> remarkWords{
    {"CantComputeNumberOfIterations", uncountable},
    {"UnsupportedUncountableLoop", uncountable},
    {"UnknownLatchExitCountEarlyExitLoop", uncountable},
    {"TooManyUncountableEarlyExits", uncountable},
    {"EarlyExitNotLatchPredecessor", uncountable},
    {"WritesInEarlyExitLoop", uncountable},
    {"PotentiallyFaultingEarlyExitLoop", uncountable},
    {"PotentiallyFaultingLoadsNotSupported", uncountable},
    {"RecurrencesInEarlyExitLoop", uncountable},
    {"CFGNotUnderstood", "LLVM cannot follow its branches"},
    {"NoCFGForSelect", "a branch cannot become a choice of values"},
    {"LoopContainsSwitch", "LLVM sees a many-way branch in it"},
    {"LoopContainsUnsupportedSwitch", "LLVM sees a many-way branch in it"},
    {"LoopContainsUnsupportedTerminator", "LLVM cannot follow its branches"},
    {"CantVectorizeLibcall", "it makes a call with no vector form"},
    {"CantVectorizeCall", "it makes a call with no vector form"},
    {"CantVectorizeInstruction", "an instruction has no vector form"},
    {"CantVectorizeInstructionReturnType", "a value has no vector form"},
    {"NonReductionValueUsedOutsideLoop", "a value passes from trip to trip"},
    {"NonSimpleLoad", "a read is volatile or atomic"},
    {"NonSimpleStore", "a write is volatile or atomic"},
    {"UnsafeDep", "trips may depend on each other through memory"},
    {"CantIdentifyArrayBounds", "LLVM cannot bound an address"},
    {"CantCheckMemDepsAtRunTime", "LLVM cannot check for overlap"},
    {"CantReorderMemOps", "it would need too many checks for overlap"},
    {"CantVectorizeStoreToLoopInvariantAddress", "every trip writes to one address"},
    {"CantReorderFPOps", "floating-point operations would be regrouped"},
    {"VectorizationNotBeneficial", "LLVM expects no gain"},
    {"CantVersionLoopWithOptForSize", "its run-time checks would make the code larger"},
    {"MissedForceOnly", "these flags vectorize only where a pragma asks"},
    {"MissedExplicitlyDisabled", "vectorizing is switched off"},
    {"AllDisabled", "vectorizing is switched off"}};

std::string refusalWords(const LoopVerdict& copy) {
  // An early exit also spoils a plain sum, and LLVM may remark on that first.
  for (const Remark& remark : copy.remarks)
    if (const auto known = remarkWords.find(remark.name);
        known != remarkWords.end() && known->second == uncountable)
      return uncountable;
  for (const Remark& remark : copy.remarks) {
    if (const auto known = remarkWords.find(remark.name); known != remarkWords.end())
      return known->second;
    if (const std::string prefix = "loop not vectorized: "; remark.message.starts_with(prefix))
      return shortened(split(remark.message.substr(prefix.size()), '\n').front(), 60);
  }
  if (copy.interleave > 1)
    return say("LLVM only interleaves it, {} times", copy.interleave);
  return copy.remarks.empty() ? "the flags or a pragma leave it scalar" : "LLVM gives no reason";
}

} // namespace

std::string vectorWords(const LoopRow& row) {
  if (!row.isVectorized())
    return "no";
  const LoopVerdict& widest = *row.tellingCopy();
  return say("{}{} lanes", widest.width, widest.isScalable ? " × vscale" : "");
}

std::string reasonWords(const LoopRow& row) {
  const LoopVerdict* copy = row.tellingCopy();
  const bool wasJudged = copy && copy->fate <= Fate::Scalar;
  if (row.holdsLoops && !wasJudged && row.model && !row.model->reason.empty() &&
      row.model->reason != "parallel")
    return row.model->reason;
  if (!copy)
    return "no such loop reaches the vectorizer";
  const auto scalar = std::ranges::count(*row.copies, Fate::Scalar, &LoopVerdict::fate);
  const auto vectorized = std::ranges::count(*row.copies, Fate::Vectorized, &LoopVerdict::fate);
  const bool hasOwnCopy = std::ranges::any_of(*row.copies, [&](const LoopVerdict& each) {
    return each.callLines.size() < copy->callLines.size();
  });
  const auto isUnvectorizedInstance = [&](const LoopVerdict& each) {
    return std::ranges::none_of(*row.copies, [&](const LoopVerdict& other) {
      return other.origin == each.origin && other.fate == Fate::Vectorized;
    });
  };
  switch (copy->fate) {
  case Fate::Vectorized:
    if (std::ranges::any_of(*row.copies, isUnvectorizedInstance))
      return "in this instance of the template, but not in all";
    if (hasOwnCopy && vectorized == 1)
      return say("only in the copy inlined at line {}", copy->callLines.back());
    return scalar > 0 ? say("vectorized in {} of {} copies", vectorized, vectorized + scalar)
                      : "legal, and LLVM chose to";
  case Fate::Scalar:
    return refusalWords(*copy);
  case Fate::HoldsLoops:
    return "it holds another loop";
  case Fate::Unrolled:
    return "it is unrolled before the vectorizer";
  case Fate::LibraryCall:
    if (const std::string callee = idiomCallee(copy->remarks.front()); !callee.empty())
      return say("it becomes a call of `{}`", callee);
    return "LLVM knows its idiom, and replaces it";
  case Fate::Deleted:
    return "it is removed before the vectorizer";
  }
  return {};
}

std::string kernelWords(const KernelRow& kernel) {
  if (kernel.accesses == 0)
    return "it has no LDS access";
  const char* doubt = kernel.isGuess ? " at a guessed work-group" : "";
  return say("{}, {}{}", counted(kernel.accesses, "LDS access", "LDS accesses"),
             counted(kernel.pairs, "pair"),
             kernel.worstConflict > 1
                 ? say(", conflicts up to {}-way{}", kernel.worstConflict, doubt)
                 : "");
}

} // namespace passwalk::overview
