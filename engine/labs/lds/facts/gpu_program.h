#pragma once

// From the user's file to the IR that the AMDGPU back end is given.

#include "engine/frontend/program.h"

namespace passwalk::lds {

inline const std::string defaultTriple = "amdgcn-amd-amdhsa";

struct GpuProgram {
  Program program;
  llvm::Function* function = nullptr;
  std::string gpu;
};

/// Settles the `gpu` and `function` options. OpenCL C and HIP are optimised as by `clang -O2`;
/// IR is taken as it stands. On bad input, fails the report and gives nothing.
std::optional<GpuProgram> loadGpuProgram(Job& job);

/// The module as `llc-22` can read it.
std::string backEndInput(const GpuProgram& loaded);

} // namespace passwalk::lds
