#pragma once

// A loop of the user's file, with what its rewrites need to know and to say.

#include "engine/source/edits/effects.h"
#include "engine/source/edits/loop_edits.h"

namespace passwalk::edits {

/// `for (i = start; i < bound; i++)`.
struct Count {
  const clang::VarDecl* counter = nullptr;
  const clang::Expr* start = nullptr;
  const clang::Expr* bound = nullptr;
};

class SourceLoop {
public:
  /// Nothing for a loop that a macro makes.
  static std::optional<SourceLoop> at(const Program& program, int line);
  /// The loop round this one.
  std::optional<SourceLoop> outer() const;

  const clang::ASTContext& context() const { return function_->getASTContext(); }
  const clang::FunctionDecl& function() const { return *function_; }
  const FileText& file() const { return file_; }
  const clang::Stmt& statement() const { return *path_.back(); }
  const clang::Stmt& body() const;
  /// Null for a range-for and for `for (;;)`.
  const clang::Expr* condition() const;
  /// Of the body, at its top level.
  Statements statements() const;
  Effects effects() const { return Effects(context(), {&statement()}); }

  Span span() const { return span_; }
  /// The whole lines just above the loop that are pragmas.
  std::vector<Span> pragmas() const;
  bool isSharedByThreads() const;

  /// The variable that the header of a `for` steps. May be null.
  const clang::VarDecl* counter() const;
  /// It is a `for` that would run the same iterations if it were written twice.
  bool canBeRepeated() const;
  std::optional<Count> count() const;
  /// The counter's last value may be read.
  bool isCounterUsedAfterwards() const;

  /// Empty for a part of a macro's body.
  std::string text(const clang::Stmt& part) const;
  /// With its semicolon, and with its further lines indented as if it started at the margin.
  std::string statementText(const clang::Stmt& statement, const Patch* patch = nullptr) const;
  /// `for (…)`.
  std::string header(const Patch* patch = nullptr) const;
  /// `header`, and then the statements as its body.
  std::string block(const std::string& header, const std::vector<std::string>& statements) const;
  std::vector<std::string> texts(const Statements& statements, const Patch* patch = nullptr) const;
  /// `float name = value;`.
  std::string declaration(clang::QualType type, const std::string& name, const std::string& value,
                          bool isConstant) const;
  /// One that the file does not use, and that is not among `taken`.
  std::string freshName(const std::string& wish, const std::vector<std::string>& taken = {}) const;

  /// Keeps the loop, with the changes of `patch` inside it, between new statements.
  Rewrite amended(Patch patch, const std::vector<std::string>& before = {},
                  const std::vector<std::string>& after = {}) const;
  /// Puts other statements in its place. `main` is the one that does its work, if one does.
  Rewrite replacedBy(const std::vector<std::string>& statements,
                     std::optional<std::size_t> main = {}) const;

private:
  SourceLoop(const clang::FunctionDecl& function, Statements path, Span span);
  static std::optional<SourceLoop> from(const clang::FunctionDecl& function, Statements path);
  bool standsInBlock() const;
  std::string step() const;

  const clang::FunctionDecl* function_;
  FileText file_;
  /// From the function's body down to the loop.
  Statements path_;
  Span span_;
};

/// Those of a block, or else the statement alone.
Statements statementsOf(const clang::Stmt& statement);

/// Null unless the statement is a plain `=`.
const clang::BinaryOperator* assignmentIn(const clang::Stmt* statement);
/// An `if` with no `else`, and with nothing else in its brackets than a condition. Otherwise null.
const clang::IfStmt* plainIf(const clang::Stmt* statement, const SourceLoop& loop);

// Each kind of rewrite. `rewritesOf` fills in `kind`.
using Rewrites = std::vector<Rewrite>;
Rewrites copyBound(const SourceLoop& loop);
Rewrites copyInvariants(const SourceLoop& loop);
Rewrites keepInLocal(const SourceLoop& loop);
Rewrites reorder(const SourceLoop& loop);
Rewrites readEarly(const SourceLoop& loop);
Rewrites splitBody(const SourceLoop& loop);
Rewrites takeOut(const SourceLoop& loop);
Rewrites interchange(const SourceLoop& loop);
Rewrites peel(const SourceLoop& loop);
Rewrites splitRange(const SourceLoop& loop);
Rewrites callMinMax(const SourceLoop& loop);
Rewrites findPlaceAfterwards(const SourceLoop& loop);
Rewrites findValueFirst(const SourceLoop& loop);
Rewrites storeAlways(const SourceLoop& loop);
Rewrites findEndFirst(const SourceLoop& loop);
Rewrites measureString(const SourceLoop& loop);
Rewrites runToEnd(const SourceLoop& loop);
Rewrites testAlways(const SourceLoop& loop);
Rewrites testBothSides(const SourceLoop& loop);
Rewrites gatherInInt(const SourceLoop& loop);
Rewrites allowInlining(const SourceLoop& loop);
Rewrites growFirst(const SourceLoop& loop);
Rewrites writeByParts(const SourceLoop& loop);
// The loop is the library's, and `line` that of the call.
Rewrites keepExtremeValue(const clang::ASTContext& context, int line);
Rewrites countMatches(const clang::ASTContext& context, int line);
Rewrites growBeforeAlgorithm(const clang::ASTContext& context, int line);

/// In brackets unless it is one word.
std::string operand(const SourceLoop& loop, const clang::Expr& expression);

/// The one rewrite, about these subjects.
Rewrites about(Rewrite rewrite, std::vector<std::string> subjects);

} // namespace passwalk::edits
