// From the pass's remarks to the things in this loop that they are about.

#include "engine/labs/vectorize/telling/refusal_words.h"

#include <algorithm>
#include <climits>

namespace passwalk::vectorize {
namespace {

using Kind = Obstacle::Kind;
using Refusals = std::vector<Refusal>;

/// A family of remarks.
struct Topic {
  /// Each is part of a remark's name.
  std::vector<std::string> names;
  /// What can lie behind them.
  std::vector<Kind> kinds;
  /// For when the loop has none of that. It says no more than the remark does.
  std::string text;
  Cause cause = Cause::Other;
};

/// The first that matches counts.
const std::vector<Topic>& topics() {
  static const std::vector<Kind> calls{Kind::Call,        Kind::OutsideCall,    Kind::KeptCall,
                                       Kind::PointerCall, Kind::Assembly,       Kind::ComplexCall,
                                       Kind::Growth,      Kind::MathCall,       Kind::ReplacedLoop,
                                       Kind::BlockCopy,   Kind::SmallVector,    Kind::StrictFloats,
                                       Kind::Volatile,    Kind::UnknownLibrary, Kind::OverflowTest};
  static const std::vector<Topic> all{
      {{"EarlyExit", "EELoop", "PotentiallyFaulting", "Uncountable",
        "CantComputeNumberOfIterations"},
       {Kind::ReloadedBound, Kind::EarlyExit, Kind::FailingCheck, Kind::EndInData, Kind::Uncounted},
       "LLVM cannot count the loop's iterations in advance",
       Cause::Uncounted},
      {{"CantIdentifyArrayBounds", "CantCheckMemDeps"},
       {Kind::ReloadedAddress, Kind::Scattered, Kind::UnknownRange, Kind::PackedBits,
        Kind::UnknownDistance},
       "LLVM cannot tell which cells the loop touches, so it cannot rule out that two lanes "
       "collide",
       Cause::Overlap},
      {{"UnsafeDep"},
       {Kind::ReadAfterWrite, Kind::WriteAfterAccess, Kind::Forwarding, Kind::Scattered,
        Kind::FixedCell, Kind::UpdatedCell, Kind::UnknownDistance},
       "Different iterations may touch the same cell",
       Cause::UnknownDistance},
      {{"LoopInvariantAddress"},
       {Kind::SharedCell},
       "Different iterations write to the same cell",
       Cause::SharedCell},
      {{"NonSimple"},
       {Kind::Volatile},
       "A volatile or atomic access must happen alone and in order"},
      {{"CantVectorizeLibcall", "CantVectorizeInstruction", "UnsupportedTerminator"},
       calls,
       "An operation in the loop has no vector form"},
      {{"CantVectorizeStore", "CantVectorizeIntrinsic", "Nontemporal"},
       {Kind::SmallVector},
       "An operation in the loop has no vector form"},
      {{"Switch", "CFGNotUnderstood", "NoCFGForSelect", "ConditionalStore"},
       calls,
       "The branches in the loop cannot be replaced by masks"},
      {{"CantReorderMemOps", "TooManyMemory", "TooManySCEV"},
       {},
       "It would take too many run-time checks to show that vector code is safe",
       Cause::Overlap},
      {{"NoInduction", "NoIntegerInduction"},
       {},
       "The loop has no integer or pointer counter that steps evenly"},
      {{"ValueUsedOutsideLoop"},
       {},
       "A value from the last iteration is used afterwards, and LLVM cannot recover it from the "
       "lanes",
       Cause::Carried},
      {{"LowTripCount", "SingleIteration", "TripCountWrapped"},
       {},
       "The trip count is too small for vectors to pay"},
      {{"Disabled"},
       {},
       "A pragma, loop metadata or a width of 1 turns vectorizing off for this loop",
       Cause::SwitchedOff},
      {{"NoImplicitFloat"},
       {},
       "The function is marked `noimplicitfloat`, which forbids vector registers"},
      {{"VectorizationFactor"},
       {},
       "The width that was asked for is not possible here, so LLVM ignores it"},
      {{"ScalableVFUnfeasible", "InvalidCost"},
       {},
       "The target or part of the loop cannot use scalable vectors"}};
  return all;
}

Refusals explainAll(const LoopFacts& loop, const std::vector<Kind>& kinds) {
  Refusals refusals;
  for (const Obstacle& obstacle : loop.obstacles)
    if (std::ranges::count(kinds, obstacle.kind) > 0)
      refusals.push_back(explain(obstacle));
  return refusals;
}

Refusals explainPhis(const LoopFacts& loop) {
  Refusals refusals;
  // A loop that leaves from its top hands out each phi as it stands, so the exit is the cause.
  const Refusals exits = explainAll(loop, {Kind::EndInData, Kind::EarlyExit});
  for (const Phi& phi : loop.phis)
    if (phi.category == Phi::Category::None)
      refusals.push_back((phi.chain.breakage == Breakage::EarlyValueUsedAfter ||
                          (phi.chain.breakage == Breakage::NoCycle && phi.startsFromLoad)) &&
                                 !exits.empty()
                             ? exits.front()
                             : explainBreak(phi, loop));
  if (refusals.empty())
    return {{"A value that the loop carries is used in a way that LLVM cannot rebuild from lanes",
             "", Cause::Carried}};
  return refusals;
}

Refusal explainOrder(const LoopFacts& loop) {
  const auto phi = std::ranges::find_if(loop.phis, &Phi::needsExactMath);
  const bool isKnown = phi != loop.phis.end();
  return {say("Lanes would compute {} in another order, and floats would then round differently",
              isKnown ? quoted(phi->name) : "the result"),
          "LLVM may not regroup floating-point operations unless it is told so.", Cause::FloatOrder,
          isKnown ? phi->line : 0};
}

/// For a loop that may be vectorized, but no wider than this.
Refusal explainCap(const LoopFacts& loop) {
  const Dependence& nearest = *std::ranges::min_element(
      loop.dependences, {}, [](const Dependence& each) { return each.distance.value_or(INT_MAX); });
  return {say("{} and {} touch the same cell {}", quoted(nearest.first), quoted(nearest.second),
              nearest.distance ? counted(*nearest.distance, "iteration") + " apart"
                               : "in different iterations"),
          "Lanes that run together would do that in the wrong order, so this dependence distance "
          "caps the width.",
          Cause::Dependence, nearest.line};
}

Refusal explainCost(const LoopFacts& loop, const Configuration& configuration) {
  if (configuration.width == 1)
    return {"The width is set to 1", "", Cause::SwitchedOff};
  const Obstacle* dearest = nullptr;
  for (const Obstacle& each : loop.obstacles)
    if (each.kind >= Kind::Forbidden && (!dearest || each.kind < dearest->kind))
      dearest = &each;
  Refusal refusal =
      dearest
          ? explain(*dearest)
          : Refusal{"Vectorizing is legal, but LLVM's cost model expects no gain on this target",
                    "By its estimate, no width is cheaper per iteration than the scalar loop.",
                    Cause::Cost};
  // Without LLVM's prices, which come later, either of the two may be the dearer.
  if (const auto masked = std::ranges::find(loop.obstacles, Kind::GuardedStore, &Obstacle::kind);
      dearest && dearest->kind == Kind::Division && masked != loop.obstacles.end())
    refusal.text += ", and " + expenseOf(*masked);
  if (configuration.foldsTail)
    refusal.explanation += " A folded tail puts every load and store under a mask.";
  else if (loop.savesSize && !parseInteger(loop.tripCount))
    refusal.explanation = "To keep the code small, LLVM allows no remainder loop, so every load "
                          "and store would go under a mask.";
  return refusal;
}

Refusal explainSize(const Remark& remark, const LoopFacts& loop) {
  const auto mentions = [&](const char* words) {
    return remark.message.find(words) != std::string::npos;
  };
  return {say("Vector code would need {}", mentions("pointer checks")
                                               ? "a run-time check that the arrays do not overlap"
                                           : mentions("checks") ? "a run-time check"
                                                                : "a remainder loop"),
          loop.savesSize ? "LLVM adds no such code where it optimises for size."
                         : "LLVM adds no such code to a loop with so few iterations.",
          Cause::Size};
}

Refusal explainSwitchedOff(const LoopFacts& loop) {
  return {"Your flags switch the vectorizer off",
          "It then takes only loops that ask for it with a pragma.", Cause::SwitchedOff, loop.line};
}

bool names(const Remark& remark, const std::string& part) {
  return remark.name.find(part) != std::string::npos;
}

/// What a loop that may exit early must not do.
void addExitRule(Refusal& refusal, const Remark& remark) {
  if (refusal.cause != Cause::EarlyExit || refusal.obstacle->kind == Kind::EndInData)
    return;
  if (names(remark, "PotentiallyFaulting"))
    refusal.explanation = "Lanes past the exit would read memory that may not exist.";
  else if (names(remark, "Writes") || names(remark, "SideEffects"))
    refusal.explanation = "Lanes past the exit would write what the loop never writes.";
  else if (names(remark, "Recurrences"))
    refusal.explanation = "Lanes past the exit would spoil a value that the loop carries.";
}

Refusals explainRemark(const Remark& remark, const LoopFacts& loop,
                       const Configuration& configuration) {
  if (names(remark, "NonReductionValueUsedOutsideLoop") || names(remark, "UnidentifiedPHI"))
    return explainPhis(loop);
  if (names(remark, "OptForSize"))
    return {explainSize(remark, loop)};
  if (names(remark, "ForceOnly"))
    return {explainSwitchedOff(loop)};
  if (names(remark, "CantReorderFPOps"))
    return {explainOrder(loop)};
  if (names(remark, "VectorizationFactor") && !loop.dependences.empty())
    return {explainCap(loop)};
  if (remark.message.starts_with("UserVF ignored"))
    return {{"The width that was asked for may be unsafe here, so LLVM ignores it"}};
  if (names(remark, "VectorizationNotBeneficial"))
    return {explainCost(loop, configuration)};
  for (const Topic& topic : topics()) {
    if (std::ranges::none_of(topic.names,
                             [&](const std::string& part) { return names(remark, part); }))
      continue;
    Refusals found = explainAll(loop, topic.kinds);
    for (Refusal& refusal : found)
      addExitRule(refusal, remark);
    return found.empty() ? Refusals{{topic.text, "", topic.cause}} : found;
  }
  std::string message = remark.message.substr(0, remark.message.find('\n'));
  if (const std::string prefix = "loop not vectorized: "; message.starts_with(prefix))
    message.erase(0, prefix.size());
  return {{"LLVM says: " + shortened(message, 160)}};
}

/// The others only sum up, or speak of interleaving.
/// Whether `later` says nothing that `earlier` has not.
bool repeats(const Refusal& later, const Refusal& earlier) {
  if (later.obstacle && earlier.obstacle &&
      (later.cause == Cause::ReloadedValue || later.cause == Cause::Call))
    return later.obstacle->subject == earlier.obstacle->subject;
  if (later.obstacle && earlier.obstacle && later.cause == Cause::Overlap)
    return earlier.cause == Cause::Overlap;
  if (later.cause == Cause::UnknownDistance && earlier.cause == later.cause && later.obstacle &&
      earlier.obstacle && later.obstacle->subject == earlier.obstacle->other &&
      later.obstacle->other == earlier.obstacle->subject)
    return true;
  return later.text == earlier.text;
}

/// One fault often fails several of LLVM's tests. What it leads to is left out.
void dropConsequences(Refusals& refusals) {
  const auto has = [&](Cause cause) {
    return std::ranges::count(refusals, cause, &Refusal::cause) > 0;
  };
  const auto root = std::ranges::find_if(refusals, [](const Refusal& each) {
    return each.obstacle &&
           (each.obstacle->kind == Kind::Growth || each.obstacle->kind == Kind::StrictFloats);
  });
  if (root != refusals.end()) {
    refusals = {Refusal(*root)};
    return;
  }
  const bool isCarried = has(Cause::Carried) || has(Cause::FloatCompare);
  const bool isRuledOutBySize = has(Cause::Size);
  const bool hasNamed = std::ranges::any_of(
      refusals, [](const Refusal& each) { return each.obstacle || !each.explanation.empty(); });
  std::erase_if(refusals, [&](const Refusal& each) {
    return (hasNamed && !each.obstacle && each.explanation.empty()) ||
           (isRuledOutBySize && each.cause == Cause::Cost) ||
           (isCarried && each.cause == Cause::UnknownDistance && each.obstacle &&
            (each.obstacle->subject == each.obstacle->other ||
             each.obstacle->kind == Kind::UpdatedCell));
  });
  // The deeper cause goes first: a call makes LLVM reload what it may change, and a bound that is
  // reloaded makes a phi, or a call such as `strlen`, that would not be there otherwise.
  const auto rank = [](const Refusal& each) {
    if (each.cause == Cause::ReloadedBound)
      return each.obstacle->stores ? 0 : 2;
    return each.cause == Cause::Call || each.cause == Cause::ReplacedLoop ? 1 : 3;
  };
  std::ranges::stable_sort(refusals, {}, rank);
  Refusals kept;
  for (Refusal& refusal : refusals)
    if (std::ranges::none_of(kept,
                             [&](const Refusal& earlier) { return repeats(refusal, earlier); }))
      kept.push_back(std::move(refusal));
  refusals = std::move(kept);
}

} // namespace

Refusals explainRemarks(const LoopFacts& loop, const Outcome& outcome,
                        const Configuration& configuration) {
  if (!loop.hasVectorRegisters && !outcome.isVectorized())
    return {{.text = "This target, with these flags, has no vector registers",
             .explanation = "So there is nothing to hold the lanes.",
             .cause = Cause::Cost,
             .line = loop.line}};
  Refusals refusals;
  for (const Remark& remark : outcome.remarks) {
    if (!refuses(remark) || (outcome.isVectorized() && remark.name != "VectorizationFactor"))
      continue;
    for (Refusal& refusal : explainRemark(remark, loop, configuration)) {
      if (refusal.line == 0)
        refusal.line = remark.line > 0 ? remark.line : loop.line;
      refusal.remark = remark.message;
      refusals.push_back(std::move(refusal));
    }
  }
  dropConsequences(refusals);
  if (!refusals.empty())
    return refusals;
  // When it picks the width itself, LLVM keeps within a dependence distance without a word.
  const auto leavesNoRoom = [&](const Dependence& each) {
    return each.distance && *each.distance < 2 * outcome.width;
  };
  if (outcome.isVectorized() && std::ranges::any_of(loop.dependences, leavesNoRoom))
    return {explainCap(loop)};
  if (!outcome.isVectorized() && !configuration.vectorizes)
    return {explainSwitchedOff(loop)};
  if (!loop.obstacles.empty() && loop.obstacles.back().kind == Obstacle::Kind::HoistedCheck)
    return {explain(loop.obstacles.back())};
  return {};
}

} // namespace passwalk::vectorize
