#pragma once

// The memory that a loop touches, read from its subscripts. This serves where Polly has no model:
// for rows that are pointers, inner loops that end on data, and calls.

#include "engine/labs/loops/facts/directives.h"
#include "engine/labs/loops/facts/facts.h"
#include "engine/source/names.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace passwalk::loops {

struct ScaledIndex {
  llvm::Value* index = nullptr;
  std::int64_t bytes = 0;
  /// Of the array that it subscripts, or 0 if the type gives none.
  std::int64_t length = 0;

  bool operator==(const ScaledIndex&) const = default;
};

/// The way from a pointer to the cell that is used, or to one that holds the next pointer.
struct Offset {
  std::vector<ScaledIndex> indices;
  std::int64_t constant = 0;
  /// Of that cell.
  std::int64_t size = 0;
  /// It holds a pointer, and is an element of an array of pointers or of containers.
  bool holdsRow = false;

  bool operator==(const Offset&) const = default;
};

struct CellUse {
  /// They start from one pointer, and follow as many more.
  bool sharesArrayWith(const CellUse& other) const {
    return root == other.root && path.size() == other.path.size();
  }

  llvm::Instruction* instruction = nullptr;
  bool writes = false;
  /// Null if it could lead anywhere.
  llvm::Value* root = nullptr;
  /// `rows[i][j]` has two offsets.
  std::vector<Offset> path;
  /// The last offset is not known, or the loop changes the pointer that it starts from.
  bool isVague = false;
  /// Of a block whose start is known, and which only this makes vague. Otherwise null.
  llvm::Value* length = nullptr;
};

struct CellUses {
  CellUses(const llvm::Loop& loop, int collapse, llvm::ScalarEvolution& evolution);

  /// The loops whose iterations are shared out, outermost first.
  std::vector<const llvm::Loop*> shared;
  llvm::ScalarEvolution& evolution;
  std::vector<CellUse> all;
  /// Each load that gives the same throughout, with the first that reads its cell.
  std::map<const llvm::Value*, const llvm::Value*> steady;
  /// Those that may touch other memory.
  std::vector<const llvm::CallBase*> calls;
};

/// Whether their bytes differ for any subscripts, as those of two members of a struct do. A size
/// of 0 is unknown.
bool areDifferentParts(const Offset& one, const Offset& other);

/// As the block of `memcpy(a + i * n, …, n * sizeof *a)` does, which ends where the next starts.
bool fillsItsRow(const CellUses& uses, const CellUse& block);

/// Proves that two iterations never meet in these two, if subscripts stay in their rows and rows do
/// not overlap.
bool keepApart(const CellUses& uses, const CellUse& one, const CellUse& other);

/// Walks the first iterations at small sizes, and looks for two that meet in a cell which one of
/// `writes` writes.
std::optional<SharingFinding> findMeeting(const CellUses& uses,
                                          llvm::ArrayRef<const CellUse*> writes,
                                          const Directive& directive, const source::Names& names);

/// "atomic", "critical" and so on. Empty if nothing guards it.
std::string lockOf(const CellUse& use, const Directive& directive);

} // namespace passwalk::loops
