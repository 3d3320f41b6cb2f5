#pragma once

// The user's names for counters and statements, and names that isl can read.

#include "engine/source/names.h"

#include <set>
#include <string>

namespace llvm {
class Function;
class ScalarEvolution;
class SCEVAddRecExpr;
} // namespace llvm

namespace passwalk {
class SourceLines;
} // namespace passwalk

namespace passwalk::polyhedral {

/// The variable that holds a value which passes between statements, or else a phrase.
std::string scalarName(const source::Names& names, const llvm::Value& value);
/// `s_phi`. A phrase takes the ending between its marks.
std::string withEnding(const std::string& name, const std::string& ending);

/// The word that stands for an expression in options and in isl: `size` for `v.size()`.
std::string keyword(const std::string& expression);

struct Counter {
  std::string name;
  /// Null if the loop has no integer variable that moves in equal steps.
  llvm::PHINode* phi = nullptr;
  /// Its values as the body sees them: in `while (n--)`, a step further than the phi has them.
  const llvm::SCEVAddRecExpr* steps = nullptr;
};
Counter counterOf(const source::Names& names, const llvm::Loop& loop,
                  llvm::ScalarEvolution& evolution);
int lineOf(const llvm::Loop& loop);
int lastLineOf(const llvm::Loop& loop);

/// The label that stands directly before this place, or nothing.
std::string labelBefore(const llvm::Function& function, const SourceLines& source, int line,
                        int column);

/// Hands out distinct names that isl can read back.
class NamePool {
public:
  std::string take(const std::string& wish);
  bool has(const std::string& name) const { return taken_.contains(name); }

private:
  std::set<std::string> taken_;
};

} // namespace passwalk::polyhedral
