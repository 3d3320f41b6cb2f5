#pragma once

// Why a loop stays scalar, in plain words. Nothing here gives advice: that has to be tried first.

#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

/// Refusals of one kind call for the same experiments.
enum class Cause {
  ReloadedBound,
  ReloadedValue,
  EarlyExit,
  Uncounted,
  Carried,
  FloatCompare,
  FloatOrder,
  Call,
  MathCall,
  ReplacedLoop,
  Dependence,
  Forwarding,
  UnknownDistance,
  Scattered,
  Overlap,
  SharedCell,
  Cost,
  Size,
  SwitchedOff,
  Other
};

struct Refusal {
  /// A sentence without its full stop.
  std::string text;
  /// Why that matters to vectors, in whole sentences.
  std::string explanation;
  Cause cause = Cause::Other;
  int line = 0;
  /// What it rests on, if it names an expression.
  std::optional<Obstacle> obstacle;
  /// LLVM's own words, if it has any.
  std::string remark;
  /// Buttons that show more. None of them is a fix.
  std::vector<Offer> offers;
};

/// A name from `source::Names`, short enough for a caption.
std::string quoted(const std::string& name);

Refusal explain(const LostLoop& loop);
Refusal explain(const Obstacle& obstacle);
/// For what makes vector code dear. It completes "a loop that …".
std::string expenseOf(const Obstacle& obstacle);
/// For a phi that fits no pattern.
Refusal explainBreak(const Phi& phi, const LoopFacts& loop);

/// One for each different thing that the remarks object to. For a loop that was vectorized, those
/// that overrule a request.
std::vector<Refusal> explainRemarks(const LoopFacts& loop, const Outcome& outcome,
                                    const Configuration& configuration);

} // namespace passwalk::vectorize
