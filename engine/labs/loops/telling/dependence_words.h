#pragma once

#include "engine/polyhedral/facts.h"

namespace passwalk::loops {

/// "(1, 0)", or a dash when the two statements share no loop.
std::string vectorText(const std::vector<std::string>& components);

/// "`S[4,3]` writes `A[4][3]`, and `S[5,3]` reads it"
std::string describePair(const polyhedral::Region& region, const polyhedral::Dependence& dependence,
                         int pair);

/// It leads to a read of a scalar that the same iteration sets first.
bool isOnlyFeared(const polyhedral::Region& region, const polyhedral::Dependence& dependence);

} // namespace passwalk::loops
