// The pass's remarks in plain words.

#include "engine/labs/vectorize/telling/refusal_words.h"

#include <algorithm>
#include <climits>

namespace passwalk::vectorize {
namespace {

struct Wording {
  /// Each is part of a remark's name.
  std::vector<std::string> names;
  std::string text;
  std::string advice;
};

/// The first that matches counts.
const std::vector<Wording>& wordings() {
  static const std::string finishTheLoop =
      "Let the loop run to its end and note the match instead, as in `if (a[i] == x) found = i;`.";
  static const std::vector<Wording> all{
      {{"PotentiallyFaulting"},
       "The loop may exit early, and lanes past the exit would read memory that may not exist",
       finishTheLoop},
      {{"WritesInEarlyExit", "NonReadOnlyEarlyExit", "EELoopWithSideEffects",
        "UnsafeOperationsEarlyExit"},
       "The loop may exit early, and lanes past the exit would have side effects",
       "Find the exit in one loop, and do the work in a second."},
      {{"RecurrencesInEarlyExit"},
       "The loop may exit early, and lanes past the exit would spoil a value that it carries",
       "Find the exit in one loop, and gather the result in a second."},
      {{"EarlyExit", "Uncountable", "CantComputeNumberOfIterations"},
       "The loop's end depends on the data, so LLVM cannot count its iterations in advance",
       "Give the loop one bound that is known when it starts, with no `break` or `return` inside."},
      {{"CantIdentifyArrayBounds", "CantCheckMemDeps"},
       "LLVM cannot tell which cells the loop touches, so it cannot rule out that two lanes "
       "collide",
       "Declare separate arrays `restrict`. A write through a computed subscript, as in "
       "`h[b[i]]++`, can really collide."},
      {{"CantReorderMemOps", "TooManyMemory", "TooManySCEV"},
       "It would take too many run-time checks to show that vector code is safe",
       "Declare the pointers `restrict`, which promises that the arrays do not overlap."},
      {{"LoopInvariantAddress"},
       "Every iteration writes to the same cell, and that cell may be read in between",
       "Keep the value in a local variable, and store it once after the loop."},
      {{"NonSimple"},
       "A volatile or atomic access must happen alone and in order",
       "Copy the value into an ordinary variable before the loop."},
      {{"NoInduction", "NoIntegerInduction"},
       "The loop has no integer or pointer counter that steps evenly",
       "Count the iterations with an integer."},
      {{"ValueUsedOutsideLoop"},
       "A value from the last iteration is used afterwards, and LLVM cannot recover it from the "
       "lanes",
       "Compute that value again after the loop."},
      {{"Switch", "CFGNotUnderstood", "NoCFGForSelect", "UnsupportedTerminator",
        "ConditionalStore"},
       "The branches in the loop cannot be replaced by masks",
       "Use plain `if` or `?:`, with no calls or jumps inside."},
      {{"CantVectorizeInstruction", "CantVectorizeStore", "CantVectorizeIntrinsic", "Nontemporal"},
       "This operation has no vector form",
       "Move it out of the loop, or into a loop of its own."},
      {{"OptForSize"},
       "The trip count is small or size matters, so LLVM allows no checks and no remainder loop",
       "Raise the trip count, or declare the pointers `restrict`."},
      {{"LowTripCount", "SingleIteration", "TripCountWrapped"},
       "The trip count is too small for vectors to pay",
       "Raise the trip count."},
      {{"Disabled"},
       "A pragma, loop metadata or a width of 1 turns vectorizing off for this loop",
       "Remove the hint, or set the width to auto."},
      {{"NoImplicitFloat"},
       "The function is marked `noimplicitfloat`, which forbids vector registers",
       "Remove the attribute."},
      {{"VectorizationFactor"},
       "The width that was asked for is not possible here, so LLVM ignores it",
       "Let LLVM choose the width, or pick another target."},
      {{"ScalableVFUnfeasible", "InvalidCost"},
       "The target or part of the loop cannot use scalable vectors",
       "A target with fixed-width vectors may manage it."}};
  return all;
}

Refusal explainPhis(const LoopFacts& loop, const Configuration& configuration) {
  const auto phi = std::ranges::find(loop.phis, Phi::Category::None, &Phi::category);
  if (phi == loop.phis.end())
    return {"A value that the loop carries is used in a way that LLVM cannot rebuild from lanes",
            "Use only its final value, after the loop."};
  const Refusal cause = explainBreak(*phi, configuration);
  return {say("{} is carried from one iteration to the next, but is no induction, reduction or "
              "recurrence",
              snippet(phi->name)),
          cause.advice, cause.offers, phi->line};
}

Refusal explainOrder(const LoopFacts& loop, const Configuration& configuration) {
  const auto phi = std::ranges::find_if(loop.phis, &Phi::needsExactMath);
  Refusal refusal{
      say("Lanes would compute {} in another order, and floats would then round differently",
          phi == loop.phis.end() ? "the result" : snippet(phi->name)),
      "Fast-math tells LLVM that you accept the difference.", fastMath(configuration)};
  if (phi != loop.phis.end() && (phi->recurKind == "FAdd" || phi->recurKind == "FMulAdd") &&
      !configuration.target.triple.starts_with("aarch64"))
    refusal.offers.push_back(switchTo("Try NEON, which can add in order", "target", "neon"));
  return refusal;
}

Refusal explainDependence(const LoopFacts& loop) {
  const auto nearest = std::ranges::min_element(
      loop.dependences, {}, [](const Dependence& each) { return each.distance.value_or(INT_MAX); });
  if (nearest == loop.dependences.end())
    return {"One iteration may need what an earlier one wrote",
            "Write to a different array than the one that is read."};
  const std::string pair = say("{} and {}", snippet(nearest->first), snippet(nearest->second));
  if (!nearest->distance)
    return {say("{} may touch the same cell in different iterations, at a distance that LLVM "
                "cannot work out",
                pair),
            "Write to a different array than the one that is read.",
            {},
            nearest->line};
  return {say("{} touch the same cell {} apart", pair, counted(*nearest->distance, "iteration")),
          "Lanes that run together cannot pass a value on, so this dependence distance caps the "
          "width. Make it a larger power of two, or write to a "
          "different array.",
          {},
          nearest->line};
}

Refusal explainCost(const Configuration& configuration) {
  if (configuration.width == 1)
    return {"The width is set to 1", "", {switchTo("Let LLVM choose the width", "width", "auto")}};
  Refusal refusal{"Vectorizing is legal, but LLVM's cost model expects no gain on this target",
                  "By its estimate, no width is cheaper per iteration than the scalar loop. A "
                  "forced width overrules it."};
  if (configuration.foldsTail) {
    refusal.advice =
        "A folded tail needs masked loads and stores, which SSE2 and NEON can only imitate. " +
        refusal.advice;
    refusal.offers.push_back(switchTo("Stop folding the tail", "fold-tail", "off"));
  }
  if (configuration.width == 0)
    refusal.offers.push_back(switchTo("Force a width of 4", "width", "4"));
  if (configuration.target.name != "avx512")
    refusal.offers.push_back(switchTo("Try AVX-512", "target", "avx512"));
  return refusal;
}

Refusal explainRemark(const Remark& remark, const LoopFacts& loop,
                      const Configuration& configuration) {
  const auto names = [&](const std::string& part) {
    return remark.name.find(part) != std::string::npos;
  };
  if (names("NonReductionValueUsedOutsideLoop") || names("UnidentifiedPHI"))
    return explainPhis(loop, configuration);
  if (names("CantReorderFPOps"))
    return explainOrder(loop, configuration);
  if (names("UnsafeDep") || (names("VectorizationFactor") && !loop.dependences.empty()))
    return explainDependence(loop);
  if (remark.message.starts_with("UserVF ignored"))
    return {"The width that was asked for may be unsafe here, so LLVM ignores it",
            "Let LLVM choose the width."};
  if (names("VectorizationNotBeneficial"))
    return explainCost(configuration);
  if (names("CantVectorizeLibcall") && remark.message.find("errno") != std::string::npos)
    return {"This math function may set `errno`, which a vector version would not do",
            "Fast-math lets LLVM ignore `errno`.", fastMath(configuration)};
  if (names("CantVectorizeLibcall"))
    return {"The loop calls a function that has no vector version",
            "Move the call out of the loop, or define the function in this file so that it can be "
            "inlined."};
  for (const Wording& wording : wordings())
    if (std::ranges::any_of(wording.names, names))
      return {wording.text, wording.advice};
  std::string message = remark.message.substr(0, remark.message.find('\n'));
  if (const std::string prefix = "loop not vectorized: "; message.starts_with(prefix))
    message.erase(0, prefix.size());
  return {"LLVM says: " + shortened(message, 160)};
}

/// The others only sum up, or speak of interleaving.
bool refuses(const Remark& remark) {
  return remark.kind != Remark::Kind::Passed && remark.name != "MissedDetails" &&
         !remark.name.starts_with("Interleav");
}

} // namespace

std::vector<Refusal> explainRemarks(const LoopFacts& loop, const Outcome& outcome,
                                    const Configuration& configuration) {
  std::vector<Refusal> refusals;
  for (const Remark& remark : outcome.remarks) {
    if (!refuses(remark) || (outcome.isVectorized() && remark.name != "VectorizationFactor"))
      continue;
    Refusal refusal = explainRemark(remark, loop, configuration);
    if (refusal.line == 0)
      refusal.line = remark.line > 0 ? remark.line : loop.line;
    refusal.remark = remark.message;
    if (std::ranges::none_of(refusals, [&](const Refusal& earlier) {
          return earlier.text == refusal.text && earlier.line == refusal.line;
        }))
      refusals.push_back(std::move(refusal));
  }
  // When it picks the width itself, LLVM keeps within a dependence distance without a word.
  const auto leavesNoRoom = [&](const Dependence& each) {
    return each.distance && *each.distance < 2 * outcome.width;
  };
  if (refusals.empty() && outcome.isVectorized() &&
      std::ranges::any_of(loop.dependences, leavesNoRoom))
    refusals.push_back(explainDependence(loop));
  return refusals;
}

} // namespace passwalk::vectorize
