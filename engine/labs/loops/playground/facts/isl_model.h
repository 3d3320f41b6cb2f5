#pragma once

// For an .isl file, the model that Polly would build for C.

#include "engine/labs/loops/playground/facts/isl_file.h"
#include "engine/labs/loops/playground/facts/nest.h"

namespace passwalk::loops {

/// Fills in `region` and the nest that refers to it, short of dependences. Settles the sizes.
/// On bad input, fails the report.
void buildModel(Job& job, const IslFile& file, polyhedral::Region& region, Nest& nest);

/// Value-based, by the same three data-flow problems that Polly gives isl.
void findDependences(polyhedral::Region& region, Nest& nest);

} // namespace passwalk::loops
