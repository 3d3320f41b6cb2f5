#include "engine/source/edits/hoisting.h"

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

#include <clang/Basic/SourceManager.h>

namespace passwalk::edits {
namespace {

/// The outermost number or pointer whose instruction has this debug location.
const clang::Expr* valueAt(const SourceLoop& loop, int line, int column) {
  const clang::SourceManager& sources = loop.context().getSourceManager();
  const auto isThere = [&](const clang::Expr* part) {
    return loop.file().line(part->getExprLoc()) == line &&
           sources.getExpansionColumnNumber(part->getExprLoc()) == column;
  };
  for (const clang::Expr* part : partsOf<clang::Expr>(&loop.statement()))
    if (part->isPRValue() && part->getType()->isScalarType() &&
        (isThere(part) || isThere(part->IgnoreImpCasts())) && !loop.text(*part).empty())
      return part->IgnoreParenImpCasts();
  return nullptr;
}

/// For a call of the file's own function, only what it is given counts.
bool isLeftAlone(const clang::Expr& value, const SourceLoop& loop) {
  const Effects effects = loop.effects();
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&value);
  if (!call || call->getStmtClass() != clang::Stmt::CallExprClass || !call->getDirectCallee() ||
      !call->getDirectCallee()->hasBody())
    return effects.leavesAlone(value);
  return llvm::all_of(call->arguments(), [&](const clang::Expr* argument) {
    return effects.leavesAlone(*argument) &&
           llvm::none_of(effects.targets(), [&](const clang::Expr* target) {
             return arrayOf(*target) && areAlike(loop.context(), *arrayOf(*target), *argument);
           });
  });
}

} // namespace

std::optional<Rewrite> hoistByHand(const Program& program, int loopLine, int line, int column) {
  std::optional<SourceLoop> loop = SourceLoop::at(program, loopLine);
  const clang::Expr* value = loop ? valueAt(*loop, line, column) : nullptr;
  if (!value || !value->getType()->isScalarType() || !isLeftAlone(*value, *loop))
    return std::nullopt;
  // It stays behind an `if` or a `continue` between two loops, which may be what makes it safe.
  while (loop->outer() && isLeftAlone(*value, *loop->outer()) &&
         !loop->outer()->effects().jumps() &&
         llvm::is_contained(loop->outer()->statements(), &loop->statement()))
    loop.emplace(*loop->outer());
  const std::string name = loop->freshName("once");
  Patch patch(loop->file());
  for (const clang::Expr* part : partsOf<clang::Expr>(&loop->statement()))
    if (part == part->IgnoreParenImpCasts() && areAlike(loop->context(), *part, *value))
      if (const std::optional<Span> span = loop->file().span(part->getSourceRange()))
        patch.replace(*span, name);
  const std::string text = loop->text(*value);
  return about(loop->amended(patch, {loop->declaration(value->getType(), name, text, true)}),
               {text})
      .front();
}

std::vector<Edit> addCalleeAttribute(const Program& program, int loopLine, int line, int column,
                                     const std::string& name) {
  const std::optional<SourceLoop> loop = SourceLoop::at(program, loopLine);
  const auto* call =
      llvm::dyn_cast_or_null<clang::CallExpr>(loop ? valueAt(*loop, line, column) : nullptr);
  const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || callee->hasBody() || callee->isImplicit())
    return {};
  const std::optional<Span> start = loop->file().span(callee->getFirstDecl()->getBeginLoc());
  if (!start)
    return {};
  Patch patch(loop->file());
  patch.insert(start->begin, say("__attribute__(({})) ", name));
  return patch.edits();
}

} // namespace passwalk::edits
