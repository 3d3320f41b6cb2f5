#pragma once

#include <set>
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace passwalk::likeness {

/// What the trials have run of a function. They say nothing of the rest.
class Coverage {
public:
  explicit Coverage(const llvm::Function& function);

  void add(const std::set<const llvm::BasicBlock*>& blocks);
  bool isWhole() const { return unreached_.empty(); }
  /// Those at which arrays, members or globals are touched only in blocks that never ran.
  std::vector<int> unreachedLines() const;
  /// Some loop that touches memory never ran any such part.
  bool missesLoop() const;

private:
  const llvm::Function& function_;
  /// The blocks that touch such memory.
  std::set<const llvm::BasicBlock*> all_;
  std::set<const llvm::BasicBlock*> unreached_;
};

} // namespace passwalk::likeness
