#pragma once

// Takes clang's unoptimised IR as far as Polly needs, and no further, so that what the user wrote
// can still be recognised.

#include "engine/polyhedral/facts.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passwalk {
class Pipeline;
} // namespace passwalk

namespace passwalk::polyhedral {

/// With `scalarsInMemory`, assigned scalars stay memory cells and loops are not rotated.
Preparation prepare(llvm::Function& function, Pipeline& pipeline, bool scalarsInMemory);

} // namespace passwalk::polyhedral
