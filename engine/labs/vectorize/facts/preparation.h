#pragma once

#include "engine/labs/vectorize/facts/configuration.h"
#include "engine/labs/vectorize/facts/loop_facts.h"

namespace passwalk::vectorize {

/// Runs `-O2` on the function, and on what it calls, as far as the vectorizer. Gives the loops
/// whose back edge went missing on the way.
std::vector<LostLoop> optimizeUpToVectorizer(llvm::Function& function,
                                             const Configuration& configuration);

/// For IR input: does what clang's flags for the target and for fast-math would have done.
void applyToIr(llvm::Function& function, const Configuration& configuration);

} // namespace passwalk::vectorize
