#pragma once

// The user's names for values, counters and statements, from debug information.

#include <set>
#include <string>

namespace llvm {
class Function;
class Loop;
class PHINode;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace passwalk {
class SourceLines;
} // namespace passwalk

namespace passwalk::polyhedral {

/// The variable that holds the value, or that it was loaded from. Failing that, its IR name.
std::string sourceName(const llvm::Value& value);

struct Counter {
  std::string name;
  /// Null if the loop has no integer variable that moves in equal steps.
  llvm::PHINode* phi = nullptr;
};
Counter counterOf(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);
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
