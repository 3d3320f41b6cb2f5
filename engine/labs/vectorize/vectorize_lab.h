#pragma once

// The vectorize lab: how LoopVectorize reads a loop's phis, and the code that it wraps round it.
//
//     s = 100;                          <100, 0, 0, 0> + a[0..3] + a[4..7]
//     for (i = 0; i < 10; i++)    ==>   add the four lanes
//       s += a[i];                      + a[8] + a[9], in the scalar loop

#include "engine/trace/lab.h"

namespace passwalk::vectorize {

Lab lab();

} // namespace passwalk::vectorize
