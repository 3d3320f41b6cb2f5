#pragma once

#include "engine/labs/vectorize/facts/loop_facts.h"

namespace passwalk::vectorize {

struct ReductionWords {
  enum class Family { Accumulates, Extreme, AnyOf, Search };
  Family family = Family::Accumulates;
  /// "sum", "minimum"
  std::string noun;
  /// Goes before "the lanes": "add", "take the least of".
  std::string verb;
};

ReductionWords wordsFor(const Phi& reduction);
/// What the phi does, as a clause: "starts at `0` and steps by `1`".
std::string behaviourOf(const Phi& phi);

} // namespace passwalk::vectorize
