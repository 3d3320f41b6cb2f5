#include "engine/source/edits/restrict.h"

#include "engine/source/edits/syntax.h"
#include "engine/trace/words.h"

#include <clang/AST/TypeLoc.h>

namespace passwalk::edits {
namespace {

/// As double buffers are. C leaves it undefined to assign one `restrict` parameter to another.
bool isPointedElsewhere(const clang::ParmVarDecl& parameter) {
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(parameter.getDeclContext());
  const clang::Stmt* body =
      function && parameter.getType()->isPointerType() ? function->getBody() : nullptr;
  const auto assigns = [&](const clang::BinaryOperator* each) {
    return each->getOpcode() == clang::BO_Assign && variableOf(each->getLHS()) == &parameter &&
           !mentions(each->getRHS(), &parameter);
  };
  const auto swaps = [&](const clang::CallExpr* each) {
    return each->getDirectCallee() && each->getDirectCallee()->getNameAsString() == "swap" &&
           llvm::any_of(each->arguments(),
                        [&](auto* given) { return variableOf(given) == &parameter; });
  };
  return llvm::any_of(partsOf<clang::BinaryOperator>(body), assigns) ||
         llvm::any_of(partsOf<clang::CallExpr>(body), swaps);
}

/// False if it cannot be done. In C, `a[N]` becomes `a[restrict N]`; C++ has no such form.
bool qualify(const clang::ParmVarDecl& parameter, const FileText& file, Patch& patch) {
  const clang::LangOptions& language = parameter.getASTContext().getLangOpts();
  const std::string keyword = language.C99 && !language.CPlusPlus ? "restrict " : "__restrict ";
  const clang::QualType type = parameter.getType();
  const std::optional<Span> name = file.span(parameter.getLocation());
  if (!name || parameter.getLocation().isMacroID() || parameter.getName().empty() ||
      type.isRestrictQualified() || isPointedElsewhere(parameter) ||
      !(type->isObjectPointerType() || type->isReferenceType()))
    return false;
  if (!parameter.getOriginalType()->isArrayType()) {
    patch.insert(name->begin, keyword);
    return true;
  }
  const std::size_t open = file.all().find_first_not_of(" \t", name->end);
  const std::size_t close = file.all().find(']', open);
  if (close == std::string_view::npos || file.all()[open] != '[')
    return false;
  if (!language.CPlusPlus)
    patch.insert(open + 1, close == open + 1 ? trimmed(keyword) : keyword);
  else if (const std::string pointer = "*" + keyword + file.text(*name);
           type->getPointeeType()->isArrayType())
    patch.replace({name->begin, close + 1}, "(" + pointer + ")");
  else
    patch.replace({name->begin, close + 1}, pointer);
  return true;
}

/// `void f() __restrict`, in every declaration of the method. False if it cannot be done.
bool qualifyThis(const clang::FunctionDecl& function, const FileText& file, Patch& patch) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (!method || method->isStatic() || method->getParent()->isLambda() ||
      method->getMethodQualifiers().hasRestrict() ||
      llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method))
    return false;
  for (const clang::FunctionDecl* declaration : method->redecls()) {
    const clang::FunctionTypeLoc type = declaration->getFunctionTypeLoc();
    const std::optional<Span> close = type ? file.span(type.getRParenLoc()) : std::nullopt;
    if (!close)
      return false;
    patch.insert(close->end, " __restrict");
  }
  return true;
}

/// `a`, of `a + 1`, `&a[1]` and `(float *)a`.
const clang::Expr& baseOf(const clang::Expr& argument) {
  const clang::Expr* bare = argument.IgnoreParenCasts();
  if (const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(bare); sum && sum->isAdditiveOp())
    return baseOf(*sum->getLHS());
  if (const auto* address = llvm::dyn_cast<clang::UnaryOperator>(bare);
      address && address->getOpcode() == clang::UO_AddrOf)
    if (const auto* cell = llvm::dyn_cast<clang::ArraySubscriptExpr>(address->getSubExpr()))
      return baseOf(*cell->getBase());
  return *bare;
}

bool isReadOnly(const clang::ParmVarDecl& parameter) {
  const clang::QualType target = parameter.getType()->getPointeeType();
  return !target.isNull() && target.isConstQualified();
}

bool sharesArgument(const clang::CallExpr& call, const clang::FunctionDecl& function,
                    const clang::ParmVarDecl& parameter) {
  const unsigned own = parameter.getFunctionScopeIndex();
  if (call.getNumArgs() != function.getNumParams())
    return false;
  return llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl* other) {
    return other != &parameter && !other->getType()->getPointeeType().isNull() &&
           !(isReadOnly(parameter) && isReadOnly(*other)) &&
           areAlike(function.getASTContext(), baseOf(*call.getArg(own)),
                    baseOf(*call.getArg(other->getFunctionScopeIndex())));
  });
}

bool isPassedTwice(const clang::FunctionDecl& function, const clang::ParmVarDecl& parameter) {
  for (const clang::FunctionDecl* caller : definitionsIn(function.getASTContext()))
    for (const clang::CallExpr* call : partsOf<clang::CallExpr>(caller->getBody()))
      if (const clang::FunctionDecl* callee = call->getDirectCallee();
          callee && callee->getCanonicalDecl() == function.getCanonicalDecl() &&
          sharesArgument(*call, function, parameter))
        return true;
  return false;
}

} // namespace

std::vector<Edit> addRestrict(const Program& program, int line,
                              const std::vector<std::string>& names) {
  const clang::ASTContext* context = treeOf(program);
  if (!context)
    return {};
  const FileText file(*context);
  for (const clang::FunctionDecl* function : definitionsAt(*context, line)) {
    Patch patch(file);
    if (llvm::is_contained(names, "this") && !qualifyThis(*function, file, patch))
      continue;
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
      if (llvm::is_contained(names, parameter->getName()) && qualify(*parameter, file, patch) &&
          isPassedTwice(*function, *parameter))
        return {};
    }
    if (std::vector<Edit> edits = patch.edits(); !edits.empty())
      return edits;
  }
  return {};
}

std::vector<std::string> restrictableParameters(const Program& program, int line) {
  const clang::ASTContext* context = treeOf(program);
  if (!context)
    return {};
  const FileText file(*context);
  std::vector<std::string> names;
  for (const clang::FunctionDecl* function : definitionsAt(*context, line))
    for (const clang::ParmVarDecl* parameter : function->parameters())
      if (Patch unused(file); qualify(*parameter, file, unused))
        names.push_back(parameter->getNameAsString());
  return names;
}

} // namespace passwalk::edits
