#pragma once

// The user's expressions, loops and variables, by the places that debug information gives them.

#include "engine/source/ast/text.h"
#include "engine/source/ast/type.h"
#include "engine/source/written.h"

#include <map>
#include <memory>
#include <set>
#include <span>

namespace llvm {
class DILocation;
class DIScope;
class DISubprogram;
class DIVariable;
} // namespace llvm

namespace passwalk {
struct ClangRun;
struct Program;
} // namespace passwalk

namespace passwalk::source {

struct Place {
  /// Without its folder.
  std::string file;
  int line = 0;
  int column = 0;
  auto operator<=>(const Place&) const = default;
};

/// An expression that names memory.
struct CellSite {
  Text text;
  /// The variable or member that it starts from.
  std::string root;
  Type type;
  Direction direction = Direction::Read;
  /// It is all that its function returns.
  bool isResult = false;
  /// A loop of its own function is around it.
  bool isInLoop = false;
};

struct CallSite {
  Text text;
  /// `accumulate`, `operator[]`. Empty for a call through a pointer.
  std::string callee;
  /// As written: `std::accumulate`.
  std::string writtenCallee;
  /// What stands before a member's name: `A.`, `p->`.
  Text object;
  /// By the callee's parameters.
  std::vector<Text> arguments;
  /// A reference, if the call names memory.
  Type type;
  std::string root;
  bool isResult = false;
  bool isInLoop = false;
  int lastLine = 0;
};

struct LoopSite {
  Loop loop;
  Place first;
  Place last;
};

struct Variable {
  std::string name;
  int line = 0;
  Type type;
  /// It is given more than one value, or may be.
  bool changes = false;
  /// In a method or an instance of a template, the function's mangled name.
  std::string instance;
};

/// The type that a function gives to what a `void *` points to.
struct Cast {
  /// The pointer as written: `p`, `job->data`.
  std::string operand;
  /// What stands for it with that type: `(int *)p`, or `r` after `int *r = p`.
  std::string text;
  Type pointee;
};

struct Literal {
  std::uint64_t value = 0;
  /// Empty for a decimal number that LLVM would print in the same way.
  std::string spelling;
};

struct Sites {
  /// The main file, and the headers that are not the system's.
  std::set<std::string> files;
  std::map<Place, std::vector<CellSite>> cells;
  std::map<Place, std::vector<CallSite>> calls;
  std::map<Place, LoopSite> loops;
  std::multimap<std::string, Variable> variables;
  /// By the file and the line of their function.
  std::map<Place, std::vector<Cast>> casts;
  /// By their file and line.
  std::map<Place, std::vector<Literal>> literals;
  /// By their names in the IR.
  std::map<std::string, Variable> globals;
};

/// Fills `Sites` one function at a time, since a trace looks at few of a long file's.
class SiteFinder {
public:
  virtual ~SiteFinder() = default;
  /// With those of the functions that hold the line.
  virtual const Sites& around(const Place& place) = 0;
  virtual const Sites& all() = 0;
};

std::unique_ptr<SiteFinder> findSites(clang::ASTContext& context);

class Index {
public:
  /// Without a run of clang, there is nothing to find.
  explicit Index(std::shared_ptr<ClangRun> run);
  /// All who ask about one program at the same time share one.
  static std::shared_ptr<const Index> of(const Program& program);

  bool hasSource() const { return run_ != nullptr; }
  bool isUsers(const llvm::DIScope& scope) const;
  std::span<const CellSite> cellsAt(const llvm::DILocation& location) const;
  std::span<const CallSite> callsAt(const llvm::DILocation& location) const;
  std::span<const Literal> literalsOnLineOf(const llvm::DILocation& location) const;
  const LoopSite* loopAt(const llvm::DILocation& location) const;
  /// The innermost one.
  const LoopSite* loopAround(const llvm::DILocation& location) const;
  /// Null for one of the library's or the compiler's.
  const Variable* variable(const llvm::DIVariable& variable) const;
  const Variable* global(const std::string& irName) const;
  /// Null unless the function takes the pointer for just one type.
  const Cast* castOf(const llvm::DISubprogram& function, const std::string& pointer) const;

private:
  /// Collected on first use.
  const Sites& sites(const Place& around = {}) const;

  std::shared_ptr<ClangRun> run_;
  mutable std::unique_ptr<SiteFinder> finder_;
};

} // namespace passwalk::source
