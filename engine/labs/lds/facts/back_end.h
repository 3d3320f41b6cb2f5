#pragma once

// Runs the real AMDGPU back end, as `llc` does, with a probe on each side of the pass.

#include "engine/labs/lds/model/kernel.h"
#include "engine/trace/trace.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passwalk::lds {

struct BackEndOptions {
  std::string gpu;
  bool loadStoreVectorizer = true;
  /// The work-group's size in x, which decides the lanes' ids.
  int rowLength = 64;
};

struct Compilation {
  Kernel kernel;
  /// The same function from a back end that lacks the pass.
  Assembly withoutPass;
  /// What the back end found wrong with the function. It carries on regardless.
  std::vector<Diagnostic> complaints;
};

/// Uses up the function's module, which the back end rewrites.
Compilation compile(llvm::Function& function, const BackEndOptions& options);

/// Compiles two LDS accesses of `width` bytes at these element offsets from one base.
Kernel compileTwoAccesses(const std::string& gpu, bool writes, int width, int first, int second);

/// The size in x that the kernel demands, or else a usual one for its number of dimensions.
int likelyRowLength(const llvm::Function& function);

} // namespace passwalk::lds
