#pragma once

#include <memory>
#include <string>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace passwalk {

/// Registers every back end. Calling it again costs nothing.
void initializeTargets();

/// Null for an empty or unknown triple, in which case passes assume nothing, as in `opt`.
std::unique_ptr<llvm::TargetMachine> createTargetMachine(const std::string& triple,
                                                         const std::string& cpu = {},
                                                         const std::string& features = {});

} // namespace passwalk
