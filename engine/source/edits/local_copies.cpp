// Moves what a loop keeps in memory into local variables, which no store can reach.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

using clang::Expr;
using Expressions = std::vector<const Expr*>;

/// A variable, cell or member that a pointer could reach.
bool liesInMemory(const Expr& place) {
  const Expr* bare = place.IgnoreParens();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(bare))
    return member->isArrow() || liesInMemory(*member->getBase());
  const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(bare);
  if (!reference)
    return arrayOf(*bare) != nullptr;
  const clang::VarDecl* variable = variableOf(bare);
  return variable && (variable->getType()->isReferenceType() ||
                      (variable->hasGlobalStorage() && !variable->getType().isConstQualified()));
}

/// A number or pointer that comes from memory: `p->n`, `*bias`, `v.size()`, `strlen(s)`.
bool isFetch(const Expr& expression) {
  if (!expression.getType()->isScalarType())
    return false;
  // `std::min` and `std::clamp` take theirs by reference.
  if (expression.isLValue() && expression.getType().isConstQualified())
    return liesInMemory(*expression.IgnoreImpCasts());
  if (const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&expression))
    return cast->getCastKind() == clang::CK_LValueToRValue && liesInMemory(*cast->getSubExpr());
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
  return call && call->isPRValue() && !llvm::isa<clang::CXXOperatorCallExpr>(call) &&
         (llvm::isa<clang::CXXMemberCallExpr>(call) ||
          llvm::any_of(call->arguments(),
                       [](const Expr* each) { return each->getType()->isPointerType(); }));
}

/// The call that gives the address of its elements, if they lie side by side. Otherwise null.
const char* dataCallOf(const Expr& container) {
  const clang::CXXRecordDecl* type = container.getType()->getAsCXXRecordDecl();
  if (!type || !type->isInStdNamespace())
    return nullptr;
  if (llvm::is_contained({"unique_ptr", "shared_ptr"}, type->getName()))
    return ".get()";
  return llvm::is_contained({"vector", "basic_string", "span", "basic_string_view"},
                            type->getName())
             ? ".data()"
             : nullptr;
}

std::string lastWord(const std::string& text) {
  llvm::StringRef head =
      llvm::StringRef(text).take_until([](char each) { return each == '[' || each == '('; });
  while (!head.empty() && !isOfName(head.back()))
    head = head.drop_back();
  const auto start = llvm::find_if_not(llvm::reverse(head), isOfName);
  return head.empty() ? "value" : std::string(start.base(), head.end());
}

/// Gives each expression, wherever the loop has it, one local variable.
class Locals {
public:
  explicit Locals(const SourceLoop& loop)
      : loop_(loop), effects_(loop.effects()), patch_(loop.file()) {}

  /// The largest fetches in `code` that the loop's text does not change.
  void copyFetches(const clang::Stmt* code, bool withContainers) {
    if (!code)
      return;
    if (const auto* expression = llvm::dyn_cast<Expr>(code)) {
      if (isFetch(*expression) && isSteady(*expression)) {
        copy(*expression);
        return;
      }
      if (const Subscript cell = subscriptOf(*expression);
          withContainers && cell.array && dataCallOf(*cell.array) && isSteady(*cell.array)) {
        copyData(*cell.array, *expression);
        copyFetches(cell.index, true);
        return;
      }
    }
    for (const clang::Stmt* child : code->children())
      copyFetches(child, withContainers);
  }

  void copy(const Expr& fetch) {
    if (const std::string name = introduce(fetch, isFetch); !name.empty())
      before_.push_back(loop_.declaration(fetch.getType(), name, loop_.text(fetch), true));
  }

  /// Writes it back after the loop.
  void keep(const Expr& place) {
    const std::string name = introduce(place, [](const Expr&) { return true; });
    if (name.empty())
      return;
    before_.push_back(loop_.declaration(place.getType(), name, loop_.text(place), false));
    after_.push_back(say("{} = {};", loop_.text(place), name));
  }

  Rewrites rewrites() const {
    if (before_.empty())
      return {};
    Rewrite rewrite = loop_.amended(patch_, before_, after_);
    for (const auto [name, subject] : llvm::zip(names_, subjects_))
      rewrite.locals[name] = subject;
    return about(rewrite, subjects_);
  }

private:
  /// What is only subscripted stays the same even where its cells are written.
  bool isSteady(const Expr& expression) const {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
    return effects_.leavesAlone(expression) &&
           (!call || !effects_.callsOut() || call->getNumArgs() == 0);
  }

  void copyData(const Expr& container, const Expr& cell) {
    Expressions subscripted;
    for (const Expr* part : partsOf<Expr>(&loop_.statement()))
      subscripted.push_back(subscriptOf(*part).array);
    const std::string name = introduce(
        container, [&](const Expr& part) { return llvm::is_contained(subscripted, &part); });
    if (name.empty())
      return;
    if (subjects_.back().starts_with('*'))
      subjects_.back() = "(" + subjects_.back() + ")";
    subjects_.back() += dataCallOf(container);
    before_.push_back(loop_.declaration(loop_.context().getPointerType(cell.getType()), name,
                                        subjects_.back(), true));
  }

  /// Puts a new name for each like expression that `admits`. Empty if that was done or cannot be.
  std::string introduce(const Expr& model, llvm::function_ref<bool(const Expr&)> admits) {
    const auto isLike = [&](const Expr* other) { return areAlike(loop_.context(), model, *other); };
    if (llvm::any_of(done_, isLike))
      return "";
    done_.push_back(&model);
    std::vector<Span> places;
    for (const Expr* part : partsOf<Expr>(&loop_.statement())) {
      if (!admits(*part) || !isLike(part))
        continue;
      const std::optional<Span> span =
          loop_.file().span(part->IgnoreParenImpCasts()->getSourceRange());
      if (!span)
        return "";
      if (places.empty() || places.back().begin != span->begin)
        places.push_back(*span);
    }
    subjects_.push_back(loop_.text(*model.IgnoreParenImpCasts()));
    names_.push_back(loop_.freshName("local_" + lastWord(subjects_.back()), names_));
    for (const Span& place : places)
      patch_.replace(place, names_.back());
    return names_.back();
  }

  const SourceLoop& loop_;
  Effects effects_;
  Patch patch_;
  Expressions done_;
  std::vector<std::string> names_;
  std::vector<std::string> subjects_;
  std::vector<std::string> before_;
  std::vector<std::string> after_;
};

/// The part of a condition that is always evaluated.
const Expr* firstTest(const Expr* condition) {
  const auto* both =
      condition ? llvm::dyn_cast<clang::BinaryOperator>(condition->IgnoreParenImpCasts()) : nullptr;
  return both && both->isLogicalOp() ? firstTest(both->getLHS()) : condition;
}

/// What it writes is then for other threads to see.
bool takesLock(const SourceLoop& loop) {
  const auto isOfLock = [](const clang::FunctionDecl* callee) {
    const std::string name = callee ? callee->getNameAsString() : "";
    return name == "lock" || name == "lock_guard" || name.ends_with("_lock");
  };
  return llvm::any_of(partsOf<clang::CallExpr>(&loop.body()),
                      [&](auto* call) { return isOfLock(call->getDirectCallee()); }) ||
         llvm::any_of(partsOf<clang::CXXConstructExpr>(&loop.body()),
                      [&](auto* made) { return isOfLock(made->getConstructor()); });
}

bool hasSteadyAddress(const Expr& place, const Effects& effects) {
  const Expr* bare = place.IgnoreParenImpCasts();
  if (const clang::VarDecl* variable = variableOf(bare))
    return !effects.declares(*variable);
  return llvm::all_of(bare->children(), [&](const clang::Stmt* child) {
    const auto& part = llvm::cast<Expr>(*child);
    const clang::QualType type = part.IgnoreParenImpCasts()->getType();
    return type->isArrayType() || type->isRecordType() ? hasSteadyAddress(part, effects)
                                                       : effects.leavesAlone(part);
  });
}

/// As `k` is in `for (j = k + 1; j < n; j++)`.
bool sharesVariableWithHeader(const SourceLoop& loop, const Expr& index) {
  const auto inBody = partsOf<clang::DeclRefExpr>(&loop.body());
  return llvm::any_of(partsOf<clang::DeclRefExpr>(&loop.statement()), [&](const auto* inHeader) {
    return !llvm::is_contained(inBody, inHeader) &&
           llvm::any_of(partsOf<clang::DeclRefExpr>(&index),
                        [&](const auto* use) { return use->getDecl() == inHeader->getDecl(); });
  });
}

/// Cells such as a pivot, in an array of which the loop writes other cells. One that has nothing to
/// do with the bounds, such as `a[64]`, may be overwritten at a size that no sample has.
Rewrites copyFixedCells(const SourceLoop& loop) {
  const Effects effects = loop.effects();
  Locals locals(loop);
  for (const auto* read : partsOf<clang::ImplicitCastExpr>(&loop.body())) {
    const auto isWritten = [&](const Expr* target) {
      return areAlike(loop.context(), *target, *read);
    };
    const Expr* index = subscriptOf(*read->IgnoreParenImpCasts()).index;
    if (isFetch(*read) && index && sharesVariableWithHeader(loop, *index) &&
        !effects.leavesAlone(*read) && hasSteadyAddress(*read, effects) &&
        llvm::none_of(effects.targets(), isWritten))
      locals.copy(*read);
  }
  return locals.rewrites();
}

} // namespace

Rewrites copyBound(const SourceLoop& loop) {
  Locals locals(loop);
  locals.copyFetches(firstTest(loop.condition()), false);
  return locals.rewrites();
}

Rewrites copyInvariants(const SourceLoop& loop) {
  Locals locals(loop);
  locals.copyFetches(firstTest(loop.condition()), false);
  locals.copyFetches(&loop.body(), true);
  Rewrites rewrites = locals.rewrites();
  llvm::append_range(rewrites, copyFixedCells(loop));
  return rewrites;
}

Rewrites keepInLocal(const SourceLoop& loop) {
  const bool leavesOtherwise = !partsOf<clang::ReturnStmt>(&loop.body()).empty() ||
                               !partsOf<clang::GotoStmt>(&loop.body()).empty() ||
                               !partsOf<clang::CXXThrowExpr>(&loop.body()).empty();
  const Effects effects = loop.effects();
  if (leavesOtherwise || loop.isSharedByThreads() || takesLock(loop))
    return {};
  Locals locals(loop);
  for (const Expr* target : effects.targets())
    if (target->getType()->isScalarType() && !target->getType().isVolatileQualified() &&
        liesInMemory(*target) && hasSteadyAddress(*target, effects))
      locals.keep(*target);
  return locals.rewrites();
}

} // namespace passwalk::edits
