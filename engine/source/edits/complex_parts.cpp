// `std::complex` arithmetic, written out in real and imaginary parts.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

using clang::Expr;

/// The `float` of `std::complex<float>`. Null for any other type.
clang::QualType partTypeOf(const Expr& number) {
  const auto* record = llvm::dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(
      number.getType()->getAsCXXRecordDecl());
  return record && record->isInStdNamespace() && record->getName() == "complex"
             ? record->getTemplateArgs()[0].getAsType()
             : clang::QualType();
}

struct ComplexParts {
  std::string real;
  std::string imaginary;
  bool isSum = false;
};

ComplexParts combined(const ComplexParts& left, char operation, const ComplexParts& right) {
  const auto tight = [](const ComplexParts& each) {
    return each.isSum ? ComplexParts{"(" + each.real + ")", "(" + each.imaginary + ")"} : each;
  };
  const ComplexParts x = operation == '*' ? tight(left) : left;
  const ComplexParts y = tight(right);
  if (operation == '*')
    return {say("{} * {} - {} * {}", x.real, y.real, x.imaginary, y.imaginary),
            say("{} * {} + {} * {}", x.real, y.imaginary, x.imaginary, y.real), true};
  const std::string sign(1, operation);
  return {say("{} {} {}", x.real, sign, y.real), say("{} {} {}", x.imaginary, sign, y.imaginary),
          true};
}

/// For sums, differences and products of complex variables and cells.
std::optional<ComplexParts> complexPartsOf(const SourceLoop& loop, const Expr& number) {
  const Expr& bare = *number.IgnoreUnlessSpelledInSource()->IgnoreParens();
  if (partTypeOf(bare).isNull())
    return std::nullopt;
  if (bare.isLValue()) {
    const std::string text = loop.text(bare);
    if (text.empty() || text.starts_with('*') ||
        !Effects(loop.context(), {&bare}).targets().empty())
      return std::nullopt;
    return ComplexParts{text + ".real()", text + ".imag()"};
  }
  const auto* call = llvm::dyn_cast<clang::CXXOperatorCallExpr>(bare.IgnoreImplicit());
  if (!call || call->getNumArgs() != 2 ||
      !llvm::is_contained({clang::OO_Plus, clang::OO_Minus, clang::OO_Star}, call->getOperator()))
    return std::nullopt;
  const std::optional<ComplexParts> left = complexPartsOf(loop, *call->getArg(0));
  const std::optional<ComplexParts> right = complexPartsOf(loop, *call->getArg(1));
  return left && right
             ? std::optional(combined(*left, *getOperatorSpelling(call->getOperator()), *right))
             : std::nullopt;
}

} // namespace

Rewrites writeByParts(const SourceLoop& loop) {
  std::vector<std::string> statements;
  std::vector<std::string> names;
  std::vector<std::string> targets;
  for (const clang::Stmt* statement : loop.statements()) {
    const auto* work = llvm::dyn_cast<Expr>(statement);
    const auto* change =
        work ? llvm::dyn_cast<clang::CXXOperatorCallExpr>(work->IgnoreImplicit()) : nullptr;
    const bool assigns = change && llvm::is_contained({clang::OO_Equal, clang::OO_PlusEqual,
                                                       clang::OO_MinusEqual, clang::OO_StarEqual},
                                                      change->getOperator());
    const auto old = assigns ? complexPartsOf(loop, *change->getArg(0)) : std::nullopt;
    auto value = old ? complexPartsOf(loop, *change->getArg(1)) : std::nullopt;
    if (!value) {
      statements.push_back(loop.statementText(*statement));
      continue;
    }
    if (change->getOperator() != clang::OO_Equal)
      value = combined(*old, *getOperatorSpelling(change->getOperator()), *value);
    targets.push_back(loop.text(*change->getArg(0)));
    for (const auto& [name, text] : {std::pair("re", value->real), {"im", value->imaginary}}) {
      names.push_back(loop.freshName(name, names));
      statements.push_back(
          loop.declaration(partTypeOf(*change->getArg(0)), names.back(), text, true));
    }
    statements.push_back(say("{}.real({});", targets.back(), names[names.size() - 2]));
    statements.push_back(say("{}.imag({});", targets.back(), names.back()));
  }
  if (targets.empty() || loop.isSharedByThreads())
    return {};
  return about(loop.replacedBy({loop.block(loop.header(), statements)}), targets);
}

} // namespace passwalk::edits
