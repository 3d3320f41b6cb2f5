#pragma once

#include "engine/source/ast/index.h"

namespace llvm {
class DILocalVariable;
class DIType;
class Value;
} // namespace llvm

namespace passwalk::source {

/// A variable of the user's that debug information ties to a value.
struct Holder {
  const Variable* variable = nullptr;
  const llvm::DILocalVariable* identity = nullptr;
  /// Without any reference.
  Type type;
  /// How often the value must be dereferenced to give the variable: 1 for its alloca or for a
  /// reference, 2 for the alloca of a reference.
  int indirections = 0;
  /// The value is the part of the variable that starts here.
  std::int64_t offset = 0;
  /// The size of that part, or 0 for the whole.
  std::int64_t bytes = 0;
  /// How many inlined calls the variable lies in.
  int depth = 0;
  bool isParameter = false;
  /// The variable holds no other value.
  bool isSteady = false;
  /// It is given the value at the very top of the block that makes it.
  bool startsBlock = false;
};

/// OpenMP hands a variable to an outlined body by a reference that the AST does not have.
bool isReference(const llvm::DIType* type);

/// Those of the outermost function come first, and there the one that was declared first.
std::vector<Holder> holdersOf(const Index& index, const llvm::Value& value);
/// The variable that the value is best known by. After `int i = *start`, that is not `i`, which
/// moves on; nor is it a parameter of a helper that the value is handed to.
std::optional<Holder> ownHolder(const Index& index, const llvm::Value& value);

/// In a loop that counts down from `n - 1`, LLVM may start a phi at `n`, and step it first. The
/// user's counter is then the phi's next value.
struct EarlyStep {
  const Variable* counter = nullptr;
  std::int64_t step = 0;
};
/// For that phi or its next value.
std::optional<EarlyStep> earlyStepOf(const Index& index, const llvm::Value& value);

} // namespace passwalk::source
