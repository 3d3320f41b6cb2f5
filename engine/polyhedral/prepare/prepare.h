#pragma once

// Takes clang's unoptimised IR as far as Polly needs, and no further, so that what the user wrote
// can still be recognised.

#include "engine/polyhedral/facts.h"
#include "engine/polyhedral/options.h"
#include "engine/polyhedral/prepare/variables.h"

namespace passwalk::polyhedral {

/// Whether it calls a standard algorithm, whose loop preparation brings in.
bool callsLoops(const llvm::Function& function);

/// With `scalarsInMemory`, assigned scalars stay memory cells and loops are not rotated. Only
/// then are `variables` filled in.
Preparation prepare(llvm::Function& function, Pipeline& pipeline, const PollyOptions& options,
                    Variables& variables);

} // namespace passwalk::polyhedral
