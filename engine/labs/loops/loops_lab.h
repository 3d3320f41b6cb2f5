#pragma once

// The loops lab: Polly's model of a loop nest, its dependences, and the order that Polly picks.
//
//     for (i = 1; i < n; i++)          domain      { S[i] : 1 <= i < n }
//   S:  a[i] = a[i-1];          ==>    dependence  { S[i] -> S[i + 1] }, so the loop is sequential

#include "engine/trace/lab.h"

namespace passwalk::loops {

Lab lab();

} // namespace passwalk::loops
