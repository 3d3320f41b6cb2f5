#pragma once

#include <string>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace passwalk::source {

/// Without its class, its namespace and its template arguments: `push_back`.
std::string bareName(const llvm::Function& function);
/// C's sign for arithmetic or a comparison, whatever the type: `/` for `sdiv`.
std::string symbolOf(const llvm::Instruction& instruction);
/// The `x` of `(x << 16) >> 16`, which is how LLVM cuts an `int` to a `short`; likewise for a
/// `char`. Null for anything else.
const llvm::Value* narrowedIn(const llvm::Value& value);

} // namespace passwalk::source
