#pragma once

// The options that the Polly labs share, and the LLVM flags that they amount to.

#include "engine/passes/llvm_flags.h"
#include "engine/trace/settings.h"

namespace passwalk::polyhedral {

struct PollyOptions {
  /// IR input is taken as it stands, and keeps Polly's own names and coordinates.
  bool isIr = false;
  /// Each assigned scalar stays a memory cell and each store a statement, as in a textbook.
  bool scalarsInMemory = false;
  std::vector<LlvmFlag> flags;
};

/// `region`, `param.*`, `scalars`, `granularity`, `hoist-loads` and `nonaffine`.
std::vector<Option> modelOptions();
/// `rows`, `columns` and `slice.*`.
std::vector<Option> plotOptions();

/// Settles the model options and applies their flags.
PollyOptions settlePollyOptions(Settings& settings, bool isIr, bool memoryByDefault);
/// Applies a flag, and adds it to those that commands show.
void addFlag(PollyOptions& options, const LlvmFlag& flag);

/// The file that `optCommand` reads: the function as Polly gets it.
inline const std::string preparedFile = "prepared.ll";
/// `phases` as in `polly-custom<…>`; `printers` such as "-polly-print-scops".
std::string optCommand(const PollyOptions& options, const std::string& phases,
                       const std::string& printers);

} // namespace passwalk::polyhedral
