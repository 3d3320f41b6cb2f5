#pragma once

// IR values as the expressions that a user would write.

#include <string>

namespace llvm {
class Instruction;
class SCEV;
class Value;
} // namespace llvm

namespace passwalk::vectorize {

/// `s + a[i]`. Conversions are left out, and phis go by the names of their variables.
std::string expression(const llvm::Value& value);
std::string expression(const llvm::SCEV& evolution);
/// Whether the variable that a value belongs to is declared unsigned.
bool isUnsigned(const llvm::Value& value);
/// The cell that a load or store touches: `a[i + 2]`.
std::string accessedCell(const llvm::Instruction& access);
/// "add", or for a call, what it calls.
std::string opcodeName(const llvm::Instruction& instruction);

} // namespace passwalk::vectorize
