#pragma once

// IR as text for people: without the debug records that only serve to find source lines.

#include <string>

namespace llvm {
class Function;
class Module;
class Value;
} // namespace llvm

namespace passwalk {

/// A whole module that `opt-22` can read. With `only`, other functions are just declared.
std::string moduleText(const llvm::Module& module, const llvm::Function* only = nullptr);
std::string functionText(const llvm::Function& function);
/// "%n", "@A", "42".
std::string operandText(const llvm::Value& value);

} // namespace passwalk
