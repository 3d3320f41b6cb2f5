#include "engine/source/edits/effects.h"

#include <clang/AST/Attr.h>

namespace passwalk::edits {
namespace {

using clang::Expr;

/// It hands out elements, but leaves the object's own members as they are.
bool onlyLooks(const clang::FunctionDecl& callee) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&callee);
  return method && (method->isConst() ||
                    llvm::is_contained({"operator[]", "operator()", "at", "data", "begin", "end"},
                                       method->getNameAsString()));
}

bool isHarmless(const clang::FunctionDecl& callee) {
  const unsigned builtIn = callee.getBuiltinID();
  const clang::Builtin::Context& builtIns = callee.getASTContext().BuiltinInfo;
  return onlyLooks(callee) || callee.hasAttr<clang::ConstAttr>() ||
         callee.hasAttr<clang::PureAttr>() || callee.isConstexpr() ||
         (builtIn != 0 && builtIns.isConstWithoutErrnoAndExceptions(builtIn)) ||
         (callee.getIdentifier() && callee.getName() == "strlen");
}

/// No other name reaches its cells.
bool standsAlone(const Expr& array) {
  const clang::VarDecl* variable = variableOf(&array);
  return variable &&
         (variable->getType()->isArrayType() || variable->getType().isRestrictQualified());
}

/// As `arrayOf`, and also the `m` of `m.at(i, j)`, or of an `m(i, j)` that gives a copy.
const Expr* storageOf(const Expr& cell) {
  const Expr* bare = cell.IgnoreParenImpCasts();
  if (const auto* call = llvm::dyn_cast<clang::CXXMemberCallExpr>(bare);
      call && (call->getNumArgs() > 0 || call->isLValue()))
    return call->getImplicitObjectArgument()->IgnoreParenImpCasts();
  if (const auto* call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(bare);
      call && call->isPRValue() &&
      (call->getOperator() == clang::OO_Subscript || call->getOperator() == clang::OO_Call))
    return call->getArg(0)->IgnoreParenImpCasts();
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(bare); member && !member->isArrow())
    return storageOf(*member->getBase());
  return arrayOf(*bare);
}

/// A member that is reached through a pointer, or a parameter that is a reference.
bool couldBeACell(const Expr& place) {
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&place))
    return member->isArrow();
  const auto* parameter = llvm::dyn_cast_or_null<clang::ParmVarDecl>(variableOf(&place));
  return parameter && parameter->getType()->isReferenceType();
}

} // namespace

Subscript subscriptOf(const Expr& expression) {
  const Expr* bare = expression.IgnoreParenImpCasts();
  if (const auto* cell = llvm::dyn_cast<clang::ArraySubscriptExpr>(bare))
    return {cell->getBase()->IgnoreParenImpCasts(), cell->getIdx()};
  if (const auto* call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(bare);
      call && call->getNumArgs() > 1 && call->isLValue() &&
      (call->getOperator() == clang::OO_Subscript || call->getOperator() == clang::OO_Call))
    return {call->getArg(0)->IgnoreParenImpCasts(), call->getArg(call->getNumArgs() - 1)};
  return {};
}

const Expr* arrayOf(const Expr& cell) {
  const Expr* bare = cell.IgnoreParenImpCasts();
  if (const Expr* array = subscriptOf(*bare).array)
    return subscriptOf(*array).array ? arrayOf(*array) : array;
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(bare))
    return member->isArrow() ? nullptr : arrayOf(*member->getBase());
  const auto* star = llvm::dyn_cast<clang::UnaryOperator>(bare);
  if (!star || star->getOpcode() != clang::UO_Deref)
    return nullptr;
  const Expr* pointer = star->getSubExpr()->IgnoreParenImpCasts();
  while (const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(pointer))
    pointer = sum->getLHS()->IgnoreParenImpCasts();
  const auto* step = llvm::dyn_cast<clang::UnaryOperator>(pointer);
  return step && step->isIncrementDecrementOp() ? step->getSubExpr() : pointer;
}

Effects::Effects(const clang::ASTContext& context, const Statements& code) : context_(context) {
  for (const clang::Stmt* statement : code)
    forEachPart(statement, [&](const clang::Stmt& part) { note(part); });
}

void Effects::note(const clang::Stmt& part) {
  jumps_ |= llvm::isa<clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt, clang::ReturnStmt,
                      clang::LabelStmt, clang::CXXThrowExpr>(part);
  if (const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(&part);
      assignment && assignment->isAssignmentOp())
    targets_.push_back(assignment->getLHS()->IgnoreParens());
  else if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&part);
           unary && (unary->isIncrementDecrementOp() || unary->getOpcode() == clang::UO_AddrOf))
    targets_.push_back(unary->getSubExpr()->IgnoreParens());
  else if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&part))
    noteCall(*call);
  else if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(&part))
    for (const clang::Decl* declaration : group->decls())
      declared_.push_back(llvm::dyn_cast<clang::VarDecl>(declaration));
  if (const auto* cell = llvm::dyn_cast<Expr>(&part);
      cell && cell->isLValue() && cell->getType()->isScalarType() && arrayOf(*cell))
    cells_.push_back(cell);
  if (const auto* cell = llvm::dyn_cast<Expr>(&part);
      cell && (cell->isLValue() || llvm::isa<clang::CallExpr>(cell)) && storageOf(*cell))
    stored_.push_back(cell);
}

void Effects::noteCall(const clang::CallExpr& call) {
  const clang::FunctionDecl* callee = call.getDirectCallee();
  if (callee && onlyLooks(*callee))
    return;
  callsOut_ |= !callee || !isHarmless(*callee);
  if (const auto* onObject = llvm::dyn_cast<clang::CXXMemberCallExpr>(&call))
    targets_.push_back(onObject->getImplicitObjectArgument()->IgnoreParenImpCasts());
  for (const Expr* argument : call.arguments())
    if (argument->isLValue() && !argument->getType().isConstQualified())
      targets_.push_back(argument->IgnoreParenImpCasts());
}

bool Effects::writes(const Expr& place) const {
  return llvm::any_of(targets_, [&](const Expr* each) { return areAlike(context_, *each, place); });
}

bool Effects::writesArrayOf(const Expr& cell) const {
  const Expr* array = arrayOf(cell);
  return array && llvm::any_of(targets_, [&](const Expr* target) {
           return arrayOf(*target) && areAlike(context_, *arrayOf(*target), *array);
         });
}

bool Effects::changesScalarOf(const clang::Stmt* code) const {
  return llvm::any_of(partsOf<Expr>(code), [&](const Expr* part) {
    const clang::VarDecl* variable = variableOf(part);
    return part->isLValue() && (writes(*part) || (variable && declares(*variable)));
  });
}

bool Effects::leavesAlone(const Expr& expression) const {
  const Effects own(context_, {&expression});
  return own.targets_.empty() && !own.callsOut_ && !changesScalarOf(&expression) &&
         llvm::none_of(own.cells_, [&](const Expr* cell) { return writesArrayOf(*cell); }) &&
         llvm::none_of(partsOf<Expr>(&expression),
                       [](const Expr* part) { return part->getType().isVolatileQualified(); });
}

bool Effects::hasPointersThatMayOverlap() const {
  for (const Expr* target : targets_)
    for (const Expr* cell : stored_) {
      const Expr* written = storageOf(*target);
      const Expr* other = storageOf(*cell);
      const auto isPromised = [](const Expr* array) {
        return array->getType().isRestrictQualified();
      };
      if (couldBeACell(*target) && !standsAlone(*other) &&
          clang::ASTContext::hasSameUnqualifiedType(target->getType(), cell->getType()))
        return true;
      if (written && !areAlike(context_, *written, *other) && !isPromised(written) &&
          !isPromised(other) && !(standsAlone(*written) && standsAlone(*other)))
        return true;
    }
  return false;
}

} // namespace passwalk::edits
