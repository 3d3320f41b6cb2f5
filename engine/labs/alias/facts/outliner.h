#pragma once

#include "engine/labs/alias/facts/names.h"
#include "engine/labs/alias/model/experiments.h"

namespace llvm {
class MemoryLocation;
} // namespace llvm

namespace passwalk::alias {

/// Describes a function while a pass changes it. A thing keeps the name and the line that it had
/// at the start, although passes drop debug information as they go.
class Outliner {
public:
  Outliner(llvm::Function& function, bool isIr);

  std::string place(const llvm::MemoryLocation& location);
  std::string call(const llvm::CallBase& call);
  /// Passes strip `&p->x` to `p`, and `&a[0]` to `a`. This gives the name of the access again.
  std::string label(const llvm::MemoryLocation& location);
  std::string label(const llvm::CallBase& call);
  Snapshot snapshot();

private:
  std::string describe(const llvm::Instruction& instruction);

  llvm::Function& function_;
  Names names_;
  IdentityMap<std::string> places_;
  /// What the loads and stores were called, by stripped pointer and size.
  IdentityMap<std::map<Bytes, std::string>> accessed_;
  IdentityMap<int> lines_;
  /// Not of block copies, whose arguments are what MemCpyOpt changes.
  IdentityMap<std::string> texts_;
};

} // namespace passwalk::alias
