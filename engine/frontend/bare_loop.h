#pragma once

// Textbooks print loops with no function around them:
//
//     for (i = 1; i < N; i++)          double A[100];
//       A[i] = A[i-1];          ==>    void kernel(int N) {
//                                        int i;
//                                        for (i = 1; i < N; i++) ...

#include "engine/trace/trace.h"

namespace passwalk {

/// If `source` is such a loop: a plain explanation, with the edit that wraps it.
std::optional<Failure> offerToWrapBareLoop(const std::string& source);

} // namespace passwalk
