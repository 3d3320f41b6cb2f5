#pragma once

// The alias lab: how LLVM's providers answer "can these two overlap?", and what a pass gains by it.
//
//     void f(float *out, int *k, int n) {        BasicAA  MayAlias   two parameters
//       for (int i = 0; i < n; i++)       ==>    TBAA     NoAlias    float is not int
//         out[i] = *k;                           so LICM loads *k once, before the loop
//     }

#include "engine/trace/lab.h"

namespace passwalk::alias {

Lab lab();

} // namespace passwalk::alias
