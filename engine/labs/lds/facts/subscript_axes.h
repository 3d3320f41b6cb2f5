#pragma once

// What a kernel's subscripts say about the work-group that it was written for.

#include "engine/labs/lds/facts/work_group.h"

namespace passwalk::lds {

/// Without what looks like padding or a halo: 33 and 34 are 32.
int sideFor(int length);

/// The largest work-group whose ids stay inside an array of two or more dimensions, where each of
/// the first `axes` ids is a subscript of it. `t[y + 24][x]` in `t[32][32]` gives 32×8.
std::optional<std::array<int, 3>> sizeThatFills(const llvm::Function& kernel,
                                                const SharedArray& array, int axes);

} // namespace passwalk::lds
