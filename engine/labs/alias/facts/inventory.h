#pragma once

// Everything in a function that touches memory: as LLVM sees it, and as the lab describes it.

#include "engine/labs/alias/facts/offsets.h"
#include "engine/labs/alias/facts/oracle.h"
#include "engine/labs/alias/model/effects.h"

namespace passwalk::alias {

/// LLVM's side of an `Access`.
struct Site {
  llvm::Instruction* instruction = nullptr;
  llvm::MemoryLocation location;
  Address address;
};

/// How the source spells an instruction, and each place that it accesses.
struct Spelling {
  std::string operation;
  std::vector<std::string> places;
};

struct Inventory {
  /// These two run side by side.
  std::vector<Access> accesses;
  std::vector<Site> sites;
  /// And so do these.
  std::vector<Operation> operations;
  std::vector<llvm::Instruction*> instructions;
  std::vector<Block> blocks;
  /// The first access to each distinct location.
  std::vector<int> locations;
};

/// Nothing for an instruction that mod/ref has no rule for, or that is only a marker.
std::optional<Operation::Kind> operationKind(const llvm::Instruction& instruction);
Spelling spell(const llvm::Instruction& instruction, Names& names);

/// `spellings` were taken before preparation, while `*p` had not yet become `x`.
Inventory takeInventory(Oracle& oracle, Names& names, const IdentityMap<Spelling>& spellings);

/// Leaves the module and the inventory as `-fno-strict-aliasing` would have made them.
void dropTypeTags(llvm::Module& module, Inventory& inventory);

} // namespace passwalk::alias
