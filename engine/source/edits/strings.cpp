// The rewrite of a loop that runs to the end of a C string.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

/// The `*p` of `*p != 0`, or of a bare `*p`. Null unless it is a `char`.
const clang::Expr* testedCharacter(const SourceLoop& loop) {
  const clang::Expr* test = loop.condition() ? loop.condition()->IgnoreParenImpCasts() : nullptr;
  if (const auto* unequal = llvm::dyn_cast_or_null<clang::BinaryOperator>(test);
      unequal && unequal->getOpcode() == clang::BO_NE && !unequal->isValueDependent() &&
      unequal->getRHS()->getIntegerConstantExpr(loop.context()).value_or(llvm::APSInt::get(1)) == 0)
    test = unequal->getLHS()->IgnoreParenImpCasts();
  return test && clang::ASTContext::hasSameUnqualifiedType(test->getType(), loop.context().CharTy)
             ? test
             : nullptr;
}

/// What the variable holds as the loop starts.
std::string firstValue(const SourceLoop& loop, const clang::VarDecl& variable) {
  const auto* counted = llvm::dyn_cast<clang::ForStmt>(&loop.statement());
  const clang::Stmt* start = counted ? counted->getInit() : nullptr;
  const clang::Expr* value = nullptr;
  if (const auto* group = llvm::dyn_cast_or_null<clang::DeclStmt>(start))
    value = llvm::is_contained(group->decls(), &variable) ? variable.getInit() : nullptr;
  for (const auto* assignment : partsOf<clang::BinaryOperator>(start))
    if (assignment->getOpcode() == clang::BO_Assign &&
        variableOf(assignment->getLHS()) == &variable)
      value = assignment->getRHS();
  if (!value)
    return variable.getNameAsString();
  return llvm::isa<clang::DeclRefExpr, clang::IntegerLiteral>(value->IgnoreImpCasts())
             ? loop.text(*value)
             : "";
}

/// The `p` of `*p++`, or of `c = *p++`.
const clang::VarDecl* steppedIn(const clang::Expr* character) {
  if (const auto* copy = llvm::dyn_cast_or_null<clang::BinaryOperator>(character))
    character =
        copy->getOpcode() == clang::BO_Assign ? copy->getRHS()->IgnoreParenImpCasts() : nullptr;
  const auto* read = llvm::dyn_cast_or_null<clang::UnaryOperator>(character);
  const auto* step = read && read->getOpcode() == clang::UO_Deref
                         ? llvm::dyn_cast<clang::UnaryOperator>(read->getSubExpr()->IgnoreParens())
                         : nullptr;
  return step && step->getOpcode() == clang::UO_PostInc ? variableOf(step->getSubExpr()) : nullptr;
}

} // namespace

Rewrites measureString(const SourceLoop& loop) {
  const clang::Expr* character = testedCharacter(loop);
  const clang::VarDecl* stepped = steppedIn(character);
  const auto* element = llvm::dyn_cast_or_null<clang::ArraySubscriptExpr>(character);
  const auto* pointee = llvm::dyn_cast_or_null<clang::UnaryOperator>(character);
  const clang::VarDecl* moving = stepped   ? stepped
                                 : element ? variableOf(element->getIdx())
                                 : pointee && pointee->getOpcode() == clang::UO_Deref
                                     ? variableOf(pointee->getSubExpr())
                                     : nullptr;
  const std::string first = moving ? firstValue(loop, *moving) : "";
  const std::optional<Span> test =
      first.empty() ? std::nullopt : loop.file().span(loop.condition()->getSourceRange());
  if (!test)
    return {};
  const std::string string = element ? loop.text(*element->getBase()) : first;
  const bool isDeclared = !loop.context()
                               .getTranslationUnitDecl()
                               ->lookup(&loop.context().Idents.get("strlen"))
                               .empty();
  const std::string length = say("{}strlen({}{})", isDeclared ? "" : "__builtin_", string,
                                 element && first != "0" ? " + " + first : "");
  const std::string end = loop.freshName(element ? "length" : "end");
  Patch patch(loop.file());
  // A test that also reads and steps must go on doing so, up to the final zero.
  patch.replace(*test,
                stepped ? say("{}, {} <= {}", loop.text(*character), moving->getNameAsString(), end)
                        : say("{} < {}", moving->getNameAsString(), end));
  return about(loop.amended(patch, {loop.declaration(moving->getType(), end,
                                                     first == "0" ? length : first + " + " + length,
                                                     false)}),
               {string});
}

} // namespace passwalk::edits
