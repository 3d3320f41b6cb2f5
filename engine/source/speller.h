#pragma once

#include "engine/source/cells.h"
#include "engine/source/holders.h"
#include "engine/source/quotes.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace llvm {
class GlobalVariable;
class LoadInst;
class PHINode;
class SCEV;
class SCEVAddRecExpr;
} // namespace llvm

namespace passwalk::source {

/// Answers one question of `Names`. Addresses, values and sums are made of each other, so they are
/// one class, with a file for each.
class Speller {
public:
  enum class Style {
    /// Stops at a value that a variable holds.
    Variables,
    /// Spells out arithmetic, down to phis, loads and parameters.
    Formula,
    /// Follows a moving pointer back to the array that it started in.
    Arrays
  };

  Speller(const Index& index, Style style) : index_(index), style_(style) {}

  // addresses.cpp
  Target target(const llvm::Value& pointer);
  Access access(const llvm::Instruction& instruction, Direction side);
  /// `pointer` and `type` may be null.
  std::optional<Quote> quote(const llvm::DILocation* location, Direction direction,
                             const llvm::Value* pointer, const llvm::Type* type,
                             int laterLoads = 0);

  // values.cpp
  std::string value(const llvm::Value& value, int depth = deepest);
  /// Of an instruction. A number is spelled as on that instruction's line.
  std::string operand(const llvm::Use& use, int depth = deepest);
  /// Empty if no variable holds it.
  std::string variable(const llvm::Value& value);

  // calls.cpp
  std::string call(const llvm::CallBase& call, int depth = deepest);
  /// The instruction's own operation, whatever variable holds its result.
  std::string computation(const llvm::Instruction& instruction, int depth = deepest - 1);

  // sums.cpp
  std::string value(const llvm::SCEV& evolution);

private:
  static constexpr int deepest = 5;

  Target rootTarget(const llvm::Value& pointer);
  Target asCast(Target found, const llvm::Value& pointer) const;
  Target globalTarget(const llvm::GlobalVariable& global);
  std::optional<Target> keeperOf(const llvm::Instruction& pointer, int hops);
  std::string unknownMemory(const llvm::Value& pointer) const;
  Target mergedTarget(const llvm::Instruction& merge);
  Target loadedTarget(const llvm::LoadInst& load);
  /// The variable, or the part of it, that is this value.
  std::optional<Cell> heldCell(const llvm::Value& value);
  Cell loadedCell(const llvm::LoadInst& load);

  /// For an intrinsic that stands for operators.
  std::optional<std::string> asArithmetic(const llvm::CallBase& call, int depth);
  std::string arithmetic(const llvm::Instruction& instruction, int depth);
  std::string oppositeOf(const llvm::FCmpInst& test, int depth);
  std::string pointerText(const llvm::Value& pointer);
  /// `text`, or within a larger expression the variable that got the result of a side effect.
  std::string asOperand(const llvm::Instruction& made, const std::string& text, int depth) const;
  std::string loaded(const llvm::LoadInst& load);
  std::string madeFrom(const llvm::Value& value) const;

  // phis.cpp
  std::string phiName(const llvm::PHINode& phi, int depth);
  /// A counter that a pass made, in terms of the user's own in the same loop: `i + 1`.
  std::optional<Linear> besideCounter(const llvm::PHINode& phi);
  std::string cellBehind(const llvm::PHINode& phi);

  /// See `EarlyStep`.
  std::optional<Linear> inCounterTerms(const llvm::Value& value) const;
  Linear sum(const llvm::Value& value, int depth = deepest);
  std::optional<Linear> sumOfParts(const llvm::Instruction& instruction, int depth);
  Linear sum(const llvm::SCEV& evolution);
  std::string pointerSum(const llvm::SCEV& evolution);
  std::vector<std::string> ingredients(const llvm::SCEV& evolution);
  Linear extreme(const llvm::SCEV& evolution);
  Linear recurrence(const llvm::SCEVAddRecExpr& walk);
  Linear address(const llvm::Value& pointer);

  /// False once the answer has taken long enough. IR is a graph, and its text a tree.
  bool spend() { return --budget_ > 0; }

  const Index& index_;
  Style style_;
  int budget_ = 400;
  /// The phis and selects that are being spelled.
  llvm::SmallPtrSet<const llvm::Value*, 8> open_;
  /// A sum had to be left in bytes.
  bool isInBytes_ = false;
};

/// For the load of a variable that is set just once, as an inlined parameter is: what was stored.
const llvm::Value* onlyValueIn(const llvm::LoadInst& load);
/// A value that has lost its own line is made from that of an operand. May be 0.
int lineBehind(const llvm::Value& value, int depth = 3);
/// Whether it is one of the bounds that the OpenMP library gives to a thread.
bool isThreadsBound(const llvm::Value& value);
/// `a - 1` rather than `a + -1`.
std::string plus(const std::string& left, const std::string& right);
/// For IR input.
std::string irName(const llvm::Value& value);

} // namespace passwalk::source
