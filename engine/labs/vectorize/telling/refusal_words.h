#pragma once

// Why a loop stays scalar, in plain words, and what would change that.

#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

struct Refusal {
  /// A sentence without its full stop.
  std::string text;
  std::string advice;
  std::vector<Offer> offers;
  int line = 0;
  /// LLVM's own words, if it has any.
  std::string remark;
};

Offer switchTo(std::string label, std::string option, std::string value);
/// The offer to turn it on, unless it is on.
std::vector<Offer> fastMath(const Configuration& configuration);

Refusal explain(const LostLoop& loop);
Refusal explainBreak(const Phi& phi, const Configuration& configuration);

/// One for each different remark that refuses the loop. For a loop that was vectorized, those that
/// overrule a request.
std::vector<Refusal> explainRemarks(const LoopFacts& loop, const Outcome& outcome,
                                    const Configuration& configuration);

} // namespace passwalk::vectorize
