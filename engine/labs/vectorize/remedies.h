#pragma once

// The changes that are worth trying against each cause.

#include "engine/experiment/experiment.h"
#include "engine/labs/vectorize/telling/refusal_words.h"
#include "engine/source/edits/loop_edits.h"

namespace passwalk::vectorize {

struct Remedy {
  experiment::Change change;
  /// Completes "With …, the loop is vectorized": "`width` copied to a local".
  std::string state;
  /// What the user should know before taking it, as a sentence.
  std::string warning;
  /// Where the loop starts afterwards.
  LineRange lines;
  /// It overrules LLVM's judgement of speed, so it is tried when nothing else has worked.
  bool isLastResort = false;
  /// Once one of a family works, the others would say nothing new.
  std::string family;
  /// See `Rewrite::locals`.
  std::map<std::string, std::string> locals;
  bool swapsLoops = false;
};

/// A loop that stays scalar, in the request as it stands or after earlier remedies.
struct ScalarCase {
  const Request& request;
  const Program& program;
  const Configuration& configuration;
  const LoopPlace& place;
  const LoopFacts& loop;
  const std::vector<Refusal>& refusals;
};

/// The likeliest and most harmless first.
std::vector<Remedy> remediesFor(const ScalarCase& scalar);

/// With its label, its words and its caveat.
Remedy remedyFrom(const edits::Rewrite& rewrite);

} // namespace passwalk::vectorize
