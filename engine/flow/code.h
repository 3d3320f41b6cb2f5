#pragma once

// One function as blocks, statements and variables. Plain data: things refer to each other by
// index.

#include <map>
#include <set>
#include <string>
#include <vector>

namespace passwalk::flow {

using Indices = std::set<int>;

/// A stack slot, or in code that is in SSA form already, a value.
struct Variable {
  std::string name;
  /// Tells apart two of one name: `i`, `i@12`.
  std::string key;
  std::string irName;
  int line = 0;
  /// False for what the compiler made for itself, such as `retval`.
  bool isOwn = true;
  bool isUnsigned = false;
  bool isParameter = false;
  bool isReference = false;
  bool refersToConstant = false;
  /// A `const` whose value clang knows, and so never reads.
  bool isFolded = false;
  /// The round of mem2reg that takes it out of memory, from 1. 0 if none does.
  int round = 0;
  /// The blocks in which the real pass leaves a phi for it.
  Indices phis;
};

/// One value of a variable, with the one place that gives it.
struct Version {
  enum class Kind { Unwritten, Write, Phi };
  Kind kind = Kind::Write;
  int variable = 0;
  /// -1 for a value of the IR, which needs none.
  int number = -1;
  int block = 0;
  int line = 0;
  /// Of a phi: the version that arrives from each predecessor that can run.
  std::map<int, int> incoming;
};

struct Touch {
  int variable = 0;
  bool writes = false;
  int line = 0;
  /// -1 in a block that cannot run.
  int version = -1;
};

struct Piece {
  /// Ends in the variable's name, if there is a version.
  std::string text;
  int version = -1;
  /// The user did not write it, so it shows only along with its number.
  bool isAside = false;
};

struct Statement {
  std::vector<Piece> pieces;
  int line = 0;
  std::vector<Touch> touches;
  /// It decides which way the block is left.
  bool isTest = false;
};

struct Jump {
  int to = 0;
  /// "yes", "no", a `switch`'s cases, or nothing.
  std::string label;
};

struct Block {
  std::string name;
  std::vector<Statement> statements;
  /// Of variables that leave memory, in order.
  std::vector<Touch> touches;
  /// The values that the IR's own phis take from this block.
  Indices handedOn;
  std::vector<Jump> jumps;
  Indices predecessors;
  /// Its place in reverse postorder. -1 if no path leads to it.
  int rank = -1;
  int idom = -1;
  std::vector<int> children;
  Indices frontier;
  /// The versions that start here, before LLVM drops those that merge only one value.
  std::vector<int> phis;

  bool canRun() const { return rank >= 0; }
  bool jumpsTo(int block) const;
};

struct Code {
  std::vector<Block> blocks;
  std::vector<Variable> variables;
  std::vector<Version> versions;
  /// The variables are the IR's values, not stack slots.
  bool isOfValues = false;
  bool isMarkedOptnone = false;
  /// The variables whose phis or reads the real pass settles otherwise than our replay.
  Indices unexplained;

  bool dominates(int above, int below) const;
  /// The blocks that can run, each before its children in the dominator tree.
  std::vector<int> treeOrder() const;
  /// Those that can be reached from the entry without entering `avoided`.
  Indices reachedWithout(int avoided) const;
  /// A shortest one, ends included, from `from` to a block of `goals` that passes through none of
  /// `walls` on the way. Empty if there is none.
  std::vector<int> path(int from, const Indices& goals, const Indices& walls) const;
  /// The real pass leaves this phi.
  bool keeps(const Version& phi) const { return variables[phi.variable].phis.contains(phi.block); }
  /// A path on which nothing has written the variable leads to this phi.
  bool mergesUnwritten(const Version& phi) const;
  /// With its number as a subscript: `s₂`.
  std::string nameOf(int version) const;
};

std::string subscript(int number);

} // namespace passwalk::flow
