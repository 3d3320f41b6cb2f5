#pragma once

#include "engine/labs/alias/model/accesses.h"

#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/ValueMap.h>

#include <map>
#include <set>

namespace llvm {
class CallBase;
class GEPOperator;
} // namespace llvm

namespace passwalk::alias {

/// A map that forgets deleted values, and does not hand their entries on to what replaces them.
struct KeepIdentity : llvm::ValueMapConfig<const llvm::Value*> {
  enum { FollowRAUW = false };
};
template <typename Mapped>
using IdentityMap = llvm::ValueMap<const llvm::Value*, Mapped, KeepIdentity>;

/// Spells IR values as the user would: as C expressions, or for IR input by their own names.
class Names {
public:
  Names(const llvm::Function& function, bool isIr);

  /// `p`, `&x`, `i + 1`.
  std::string value(const llvm::Value& value) { return spell(value, 0); }
  /// What a pointer points to: `*p`, `x`, `a[i]`. The size picks among the parts of a global.
  std::string place(const llvm::Value& pointer, std::optional<Bytes> size = {}) {
    return spellPlace(pointer, size, 0);
  }
  /// `f(&x, n)`.
  std::string call(const llvm::CallBase& call);
  /// The variable, where `value` would give its address or its definition.
  std::string variable(const llvm::Value& value);

private:
  std::string spell(const llvm::Value& value, int depth);
  std::string spellOperand(const llvm::Value& value, int depth);
  std::string spellComputation(const llvm::Instruction& instruction, int depth);
  std::string spellResult(const llvm::CallBase& call, int depth);
  std::string spellPlace(const llvm::Value& pointer, std::optional<Bytes> size, int depth);
  std::string spellElement(const llvm::GEPOperator& gep, int depth);
  std::string fieldName(const llvm::GEPOperator& gep, Bytes offset);
  std::string irName(const llvm::Value& value);

  const llvm::Function& function_;
  const bool isIr_;
  llvm::ModuleSlotTracker slots_;
  /// The fields of all the program's structs, by offset.
  std::map<Bytes, std::set<std::string>> fields_;
};

} // namespace passwalk::alias
