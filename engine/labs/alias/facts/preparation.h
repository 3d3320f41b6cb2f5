#pragma once

#include "engine/frontend/program.h"
#include "engine/labs/alias/model/accesses.h"

namespace passwalk::alias {

/// Judged by the accesses that will be left after `prepare`.
Interest interestOf(llvm::Function& function);

/// Moves the variables whose address is never taken into registers, inlines, and works out what
/// each function does to memory. Nothing else is optimised, so every other access is still there.
Preparation prepare(llvm::Function& function, bool inlineAll);

} // namespace passwalk::alias
