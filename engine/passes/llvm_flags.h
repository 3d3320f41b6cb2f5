#pragma once

#include <string>
#include <vector>

namespace passwalk {

/// One of `opt`'s command-line options, without its dash.
struct LlvmFlag {
  std::string name;
  std::string value;
};

/// Sets LLVM's global options, for the rest of the process or until `resetFlags`.
void applyFlags(const std::vector<LlvmFlag>& flags);
/// Undoes every `applyFlags` so far.
void resetFlags();

/// The same flags as they would be typed after `opt-22`.
std::string spellFlags(const std::vector<LlvmFlag>& flags);

} // namespace passwalk
