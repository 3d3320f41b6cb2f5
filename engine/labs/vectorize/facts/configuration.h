#pragma once

#include "engine/frontend/program.h"

namespace passwalk::vectorize {

struct Target {
  /// The option's value.
  std::string name;
  std::string label;
  /// Empty takes IR as it stands.
  std::string triple;
  std::string cpu;
  std::string features;
  /// The same for clang.
  std::vector<std::string> flags;
  bool isScalable = false;
};

/// The last is for IR input only.
const std::vector<Target>& targets();

/// What the user asks of the compiler.
struct Configuration {
  Target target;
  /// 0 leaves the choice to LLVM.
  int width = 0;
  int interleave = 0;
  bool fastMath = false;
  bool foldsTail = false;
  bool unrollsEarly = false;
  /// Keeps earlier passes from replacing a loop by a library call or a formula.
  bool keepsLoops = false;
};

CompileOptions compileOptions(const Configuration& configuration, bool isIr);

} // namespace passwalk::vectorize
