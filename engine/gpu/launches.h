#pragma once

// What the host code of a CUDA or HIP file says about how a kernel is started.

#include "engine/frontend/program.h"

#include <array>

namespace passwalk {

struct Launch {
  /// Threads in x, y and z.
  std::array<int, 3> workGroup{};
  /// 0 unless the launch and the kernel are both in the user's file.
  int line = 0;
  /// A size is only the first value of a variable, which the command line or the like may change.
  bool isGuess = false;
  /// The integer arguments that are constants, by their position.
  std::map<int, std::int64_t> arguments;
  /// For `extern __shared__` arrays. 0 unless it is a constant.
  std::int64_t sharedBytes = 0;
  /// A later launch of the kernel has another size, or other constant arguments.
  bool hasOthers = false;
};

/// The first launch of the kernel whose work-group can be worked out without running the program,
/// or else guessed.
std::optional<Launch> launchOf(const Program& program, const llvm::Function& kernel);

} // namespace passwalk
