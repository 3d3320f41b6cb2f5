#pragma once

// What debug information tells of the values that hold a run's data: their names and types.

#include "engine/evaluate/shape.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace llvm {
class AllocaInst;
class Module;
} // namespace llvm

namespace passwalk::evaluate {

/// The user's variable that holds a value, or that an `alloca` makes room for. May be null.
const llvm::DILocalVariable* variableOf(const llvm::Value& value);

/// What a pointer points to, as far as the source says.
struct Pointee {
  /// Empty if no variable holds the pointer.
  std::string label;
  ShapePointer shape;
  /// Behind a reference or `this`.
  bool isSingle = false;
};

Pointee pointeeOf(const llvm::Value& pointer);
/// A parameter's, with the rows that `Inputs` gives it.
Pointee pointeeOf(const llvm::Argument& argument, const Inputs& inputs);

/// Whether clang made its debug information. If not, things go by their names in the IR.
bool hasSource(const llvm::Module& module);

/// The variable that an `alloca` makes room for, or else a phrase for it.
Pointee describeLocal(const llvm::AllocaInst& local);

/// As the source spells it, or else a phrase.
std::string labelOf(const llvm::GlobalVariable& global);
/// For a piece of a small record that arrives in registers: `v.size()`, or empty if it holds
/// several members. Nothing for any other parameter.
std::optional<std::string> memberIn(const llvm::Argument& argument);
/// A parameter such as `std::vector<int> v`, which arrives as a pointer to the callee's own copy.
bool isCopyOfRecord(const llvm::Argument& argument);

} // namespace passwalk::evaluate
