#pragma once

// DeLICM moves a scalar into an array cell that is idle for as long as the scalar lives:
//
//     s = 0;                        x[i] = 0;
//     for (k…) s += A[i][k];  ==>   for (k…) x[i] += A[i][k];
//     x[i] = s;

#include "engine/trace/lab.h"

namespace passwalk::delicm {

Lab lab();

} // namespace passwalk::delicm
