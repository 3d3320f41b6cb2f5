#pragma once

// What each loop does with the user's variables. Polly cannot tell: its counters and subscripts are
// no variables any more, and it knows nothing of where one is declared.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Instruction;
class Loop;
class Value;
} // namespace llvm

namespace passwalk {
class Pipeline;
} // namespace passwalk

namespace passwalk::polyhedral {

struct Touch {
  int line = 0;
  bool writes = false;
};

/// One variable from outside a loop. Of a struct or array, only the parts that every iteration
/// names alike, and only its `touches`.
struct VariableUse {
  bool isWritten() const;

  std::string name;
  /// As `storageName` gives it.
  std::string storage;
  bool isScalar = true;
  /// A struct or array that only the loop uses, and of which it reads only what it has just
  /// written.
  bool isScratch = false;
  std::vector<Touch> touches;
  /// An iteration may read it before writing it.
  bool readsOldValue = false;
  bool isAlwaysWritten = false;
  /// Later code of the function may read what the loop leaves in it.
  bool isReadAfter = false;
  /// A later loop writes it too, and may hide what this one leaves.
  bool isWrittenElsewhere = false;
  bool isGlobal = false;
  /// The loop gets at it in a way that would miss any thread's copy: through a function that names
  /// it, an earlier pointer or lambda, or as a `static` of its body.
  bool isNamedByCallee = false;
  /// The loop changes it, and tests it to see whether to go on.
  bool isCounter = false;
  /// Each iteration adds just this.
  std::optional<long> step;
  /// See `reductionOf`.
  std::string reduction;
  bool isFloat = false;
  /// What the loop reads of it reaches other memory, or picks a cell.
  bool showsValue = false;
  /// Whether it is written depends on a variable that the loop carries, as the place of a maximum
  /// does on that maximum. Each thread would go by its own.
  bool goesByRunningValue = false;
};

struct LoopVariables {
  /// Whether the loop's body declares this variable or array.
  bool declares(const llvm::Value& storage) const;
  /// Null unless it is among `outer`.
  const VariableUse* find(const llvm::Value& storage) const;

  std::vector<VariableUse> outer;
  std::set<std::string> inner;
  /// Those whose names stand in the loop, or in what it calls.
  std::set<std::string> named;
};

class Variables {
public:
  Variables() = default;
  /// Call once helpers are inlined, and before anything else. Works on a copy.
  Variables(llvm::Function& function, Pipeline& pipeline);

  /// For a loop of the function as it is by now. Null if it was not there then.
  const LoopVariables* of(const llvm::Loop& loop) const;

private:
  std::map<std::vector<unsigned>, LoopVariables> loops_;
};

/// Whether a member is touched by a method that the loop calls, which no thread's copy reaches.
bool isMemberInCallee(const llvm::Instruction& access, const llvm::Loop& loop);

/// Tells a function's variables and the globals apart, before preparation and after.
std::string storageName(const llvm::Value& storage);

} // namespace passwalk::polyhedral
