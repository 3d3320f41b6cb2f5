#pragma once

// The options that the Polly labs share, and the LLVM flags that they amount to.

#include "engine/passes/llvm_flags.h"
#include "engine/trace/settings.h"

namespace passwalk {
struct Program;
} // namespace passwalk

namespace passwalk::polyhedral {

struct PollyOptions {
  /// The code is taken as it stands.
  bool isPrepared = false;
  /// It keeps Polly's own names and coordinates.
  bool usesIrNames = false;
  /// Each assigned scalar stays a memory cell and each store a statement, as in a textbook.
  bool scalarsInMemory = false;
  std::vector<LlvmFlag> flags;
  /// Inlines the library's own loops too, such as a random generator's, to see all that they write.
  bool opensLibraryLoops = false;
};

/// `region`, `param.*`, `scalars`, `granularity`, `hoist-loads` and `nonaffine`.
std::vector<Option> modelOptions();
/// `rows`, `columns` and `slice.*`.
std::vector<Option> plotOptions();

/// Settles the model options and applies their flags.
PollyOptions settlePollyOptions(Settings& settings, const Program& program, bool memoryByDefault);
/// The same for the loops lab's defaults, whatever the request says.
PollyOptions applyDefaultOptions(const Program& program, bool approximates = false);
/// Applies a flag, and adds it to those that commands show.
void addFlag(PollyOptions& options, const LlvmFlag& flag);

/// The file that the steps' commands read: the function as Polly gets it.
inline const std::string preparedFile = "prepared.ll";

} // namespace passwalk::polyhedral
