#pragma once

#include "engine/polyhedral/model/detection.h"
#include "engine/polyhedral/model/scop_view.h"

namespace passwalk::polyhedral {

Assumptions findAssumptions(ScopView& view, const DetectedRegion& detected);
/// To LLVM, `i % 256` is a counter of 8 bits, and Polly assumes that counters do not wrap.
bool wrapsEarly(llvm::Instruction& access, llvm::ScalarEvolution& evolution);

} // namespace passwalk::polyhedral
