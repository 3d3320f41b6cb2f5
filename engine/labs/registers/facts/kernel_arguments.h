#pragma once

// A GPU kernel fetches its arguments from memory, often several with one instruction.

#include <span>
#include <string>
#include <vector>

namespace llvm {
class MachineInstr;
class Value;
} // namespace llvm

namespace passwalk::registers {

/// The address at which the arguments lie.
bool isArgumentBlock(const llvm::Value& value);
/// For each 32-bit word that `load` fetches, the argument that it belongs to, or an empty name.
/// Empty if it fetches none of them.
std::vector<std::string> argumentWordsOf(const llvm::MachineInstr& load);
/// In their order, without the empty ones.
std::vector<std::string> distinctNames(std::span<const std::string> words);
/// Of more than three, the first and the last.
std::string joinedNames(std::vector<std::string> names, const std::string& link);

} // namespace passwalk::registers
