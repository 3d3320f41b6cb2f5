#pragma once

// What a piece of code reads and writes, as far as its text tells.

#include "engine/source/edits/syntax.h"

namespace passwalk::edits {

using Statements = std::vector<const clang::Stmt*>;

/// `a` and `i` of `a[i]`, built in or overloaded. Both null for any other expression.
struct Subscript {
  const clang::Expr* array = nullptr;
  const clang::Expr* index = nullptr;
};
Subscript subscriptOf(const clang::Expr& expression);

/// `a` of `a[i][j]`, `a[i].x` and `*(a + i)`; `p->cells` of `p->cells[i]`. Null for no array's
/// cell.
const clang::Expr* arrayOf(const clang::Expr& cell);

class Effects {
public:
  explicit Effects(const clang::ASTContext& context, const Statements& code);

  /// What is assigned to, counted up or down, or handed out to be changed.
  const std::vector<const clang::Expr*>& targets() const { return targets_; }
  /// The cells of arrays that are read or written.
  const std::vector<const clang::Expr*>& cells() const { return cells_; }
  /// By `break`, `continue`, `goto` or `return`, or there is a label to jump to.
  bool jumps() const { return jumps_; }
  /// It calls what may do anything.
  bool callsOut() const { return callsOut_; }

  bool declares(const clang::VarDecl& variable) const {
    return llvm::is_contained(declared_, &variable);
  }
  bool writes(const clang::Expr& place) const;
  bool writesArrayOf(const clang::Expr& cell) const;
  /// It declares or changes a variable, or writes a member or cell, that `code` names.
  bool changesScalarOf(const clang::Stmt* code) const;
  /// By the text, the expression has one value throughout.
  bool leavesAlone(const clang::Expr& expression) const;
  /// It writes an array, and uses another that might overlap it.
  bool hasPointersThatMayOverlap() const;

private:
  void note(const clang::Stmt& part);
  void noteCall(const clang::CallExpr& call);

  const clang::ASTContext& context_;
  std::vector<const clang::Expr*> targets_;
  std::vector<const clang::Expr*> cells_;
  /// With what a method fetches from its object.
  std::vector<const clang::Expr*> stored_;
  std::vector<const clang::VarDecl*> declared_;
  bool jumps_ = false;
  bool callsOut_ = false;
};

} // namespace passwalk::edits
