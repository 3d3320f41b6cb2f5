#pragma once

// The GPU pairing lab: AMDGPU's SILoadStoreOptimizer, which makes one LDS instruction out of two.
//
//     ds_read_b32 v1, v0
//     ds_read_b32 v2, v0 offset:32     ==>     ds_read2_b32 v[1:2], v0 offset1:8

#include "engine/trace/lab.h"

namespace passwalk::lds {

Lab lab();

} // namespace passwalk::lds
