#pragma once

// Maximal static expansion gives each write a cell of its own, so that none is overwritten:
//
//     for (i…) {                    for (i…) {
//       t = a[i] + b[i];     ==>      t_exp[i] = a[i] + b[i];
//       c[i] += t * t;                c[i] += t_exp[i] * t_exp[i];
//     }                             }

#include "engine/trace/lab.h"

namespace passwalk::expand {

Lab lab();

} // namespace passwalk::expand
