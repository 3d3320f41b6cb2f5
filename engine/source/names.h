#pragma once

// From IR to the user's words. An access is quoted from the source, at the place that its debug
// location names. What has no such place is rebuilt from the user's variables and their types, and
// what cannot be rebuilt is a phrase (see phrase.h), such as `‹a value made from line 9›`.

#include "engine/source/phrase.h"
#include "engine/source/written.h"

#include <memory>
#include <optional>

namespace llvm {
class CallBase;
class DILocation;
class Instruction;
class Loop;
class PHINode;
class SCEV;
class Use;
class Value;
} // namespace llvm

namespace passwalk {
struct Program;
} // namespace passwalk

namespace passwalk::source {

class Index;

/// Serves the program's module and any copy of it, before, amid or after optimisation. It holds on
/// to no IR, is cheap to copy, and may outlive the program. Under `Program::usesIrNames`, values go
/// by their names in the IR, without the `%`.
class Names {
public:
  explicit Names(const Program& program);

  /// For a load, a store, an atomic operation, or one side of a `memcpy` or `memset`. The
  /// direction matters only for a copy.
  Access access(const llvm::Instruction& instruction, Direction side = Direction::Write) const;
  /// For a machine instruction, which has only a location. `pointer`, from its memory operand, may
  /// be null; it tells apart the accesses of one macro, and stands in for a lost location.
  std::optional<Access> accessAt(const llvm::DILocation* location, Direction direction,
                                 const llvm::Value* pointer = nullptr) const;
  /// What a pointer points to: `*p`, `x`, `a[i].y`. `bytes` picks between a struct and its first
  /// member; 0 means the largest thing that starts there.
  std::string place(const llvm::Value& pointer, std::int64_t bytes = 0) const;
  Array array(const llvm::Value& pointer) const;

  /// The variable that holds the value, or else how it is computed: `n`, `v.size()`, `&x`, `i + 1`.
  /// A phi goes by its variable, or by the cell that it stands for. Conversions are left out.
  std::string value(const llvm::Value& value) const;
  /// The same for an instruction's operand, where a number keeps the user's spelling: `','`.
  std::string operand(const llvm::Use& use) const;
  /// The computation even where a variable holds it: `s + a[i]`; for a store, `a[i] = s`.
  std::string formula(const llvm::Value& value) const;
  /// A bound, a step or a trip count: `n - 1`, `v.size()`, `last - first`.
  std::string value(const llvm::SCEV& evolution) const;
  /// The user's variable that is, or holds, exactly this value. Empty if there is none.
  std::string variable(const llvm::Value& value) const;
  /// Whether that variable is declared unsigned.
  bool isUnsigned(const llvm::Value& value) const;
  /// `f(&x, n)`. For a call that the library makes, the user's call that leads to it.
  std::string call(const llvm::CallBase& call) const;
  /// For a call that the library makes, the function that the user called: `sort`.
  std::optional<std::string> outermostCallee(const llvm::CallBase& call) const;

  Loop loop(const llvm::Loop& loop) const;
  /// The user's call in `outer` from which `inner` was inlined, if it was.
  std::optional<Call> callHolding(const llvm::Loop& inner, const llvm::Loop& outer) const;
  /// The header phi that is the loop's `counter`. May be null.
  llvm::PHINode* counter(const llvm::Loop& loop) const;

private:
  std::shared_ptr<const Index> index_;
};

/// "add", or for a call, the bare name of what it calls: "sqrt", "smin".
std::string operationName(const llvm::Instruction& instruction);

} // namespace passwalk::source
