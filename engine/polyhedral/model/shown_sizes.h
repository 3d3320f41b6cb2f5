#pragma once

// Sizes are shrunk to fit a picture, but only as far as the picture still tells the file's story.

#include "engine/frontend/program.h"
#include "engine/polyhedral/options.h"

namespace passwalk::polyhedral {

/// May replace the program, which `loadAtSmallSizes` gave, by one at larger sizes. Returns the
/// function as it is in that one.
llvm::Function* growUntilFaithful(Job& job, Program& program, llvm::Function& function,
                                  const PollyOptions& options);

} // namespace passwalk::polyhedral
