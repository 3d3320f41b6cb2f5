#pragma once

// isl's expressions and constraints as a textbook would write them: "1 ≤ j ≤ i", "⌊i/4⌋".

#include "engine/polyhedral/model/isl_tools.h"

namespace passwalk::polyhedral {

struct Vocabulary {
  std::vector<std::string> dimensions;
  /// For parameters whose isl name is not what the user should see.
  std::map<std::string, std::string> parameters;
};

std::string formula(const isl::aff& expression, const Vocabulary& words);
/// One that comes in pieces, as under a bound with `min`, gives the first two: "i or k".
std::string formula(const isl::pw_aff& value, const Vocabulary& words);
/// Solved for its innermost dimension.
std::string formula(const isl::constraint& constraint, const Vocabulary& words);
/// Empty for a set that has no constraints.
std::string formula(const isl::set& set, const Vocabulary& words);

/// Without those that only define a floor.
std::vector<isl::constraint> constraintsOf(const isl::basic_set& set);

} // namespace passwalk::polyhedral
