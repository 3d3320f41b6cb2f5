#include "engine/source/ast/type.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>

namespace passwalk::source {
namespace {

bool isLibrarys(const clang::Decl& declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

std::string capturedName(const clang::CXXRecordDecl& closure, const clang::FieldDecl& field) {
  const clang::LambdaCapture& capture = *closure.getCapture(field.getFieldIndex());
  if (capture.capturesVariable())
    return capture.getCapturedVar()->getNameAsString();
  return capture.capturesThis() ? "this" : "";
}

Field describe(const clang::FieldDecl& field, std::int64_t offset) {
  Field found{field.getNameAsString(), offset,
              Type(field.getType().getTypePtr(), field.getASTContext())};
  if (const auto* closure = llvm::dyn_cast<clang::CXXRecordDecl>(field.getParent());
      closure && closure->isLambda()) {
    found.name = capturedName(*closure, field);
    found.isCapture = true;
  }
  found.isRestrict = field.getType().isRestrictQualified();
  found.isHidden =
      isLibrarys(field) && (found.name.starts_with('_') || field.getAccess() == clang::AS_private ||
                            field.getAccess() == clang::AS_protected);
  return found;
}

} // namespace

Type::Type(const clang::Type* type, const clang::ASTContext& context)
    : type_(type && !type->isDependentType() && !type->containsErrors()
                ? type->getCanonicalTypeInternal().getTypePtr()
                : nullptr),
      context_(&context) {}

Type::Kind Type::kind() const {
  if (!type_)
    return Kind::Unknown;
  if (type_->isPointerType())
    return Kind::Pointer;
  if (type_->isReferenceType())
    return Kind::Reference;
  if (type_->isArrayType() || type_->isVectorType())
    return Kind::Array;
  if (type_->isRecordType() || type_->isAnyComplexType())
    return Kind::Record;
  if (type_->isRealFloatingType())
    return Kind::Real;
  return type_->isIntegralOrEnumerationType() ? Kind::Integer : Kind::Unknown;
}

bool Type::isUnsigned() const {
  return type_ && type_->isUnsignedIntegerType() && !type_->isBooleanType();
}

bool Type::isClosure() const {
  const clang::CXXRecordDecl* record = type_ ? type_->getAsCXXRecordDecl() : nullptr;
  return record && record->isLambda();
}

bool Type::isOpenEnded() const {
  const clang::RecordDecl* record = bytes() > 0 ? type_->getAsRecordDecl() : nullptr;
  return record && record->hasFlexibleArrayMember();
}

std::int64_t Type::bytes() const {
  if (kind() == Kind::Reference)
    return context_->getTypeSizeInChars(context_->VoidPtrTy).getQuantity();
  // To C, an array of a `const int` many is of variable length.
  if (const auto* array = llvm::dyn_cast_if_present<clang::VariableArrayType>(type_))
    if (clang::Expr::EvalResult length; array->getSizeExpr() &&
                                        !array->getSizeExpr()->isValueDependent() &&
                                        array->getSizeExpr()->EvaluateAsInt(length, *context_))
      return std::max<std::int64_t>(length.Val.getInt().getExtValue(), 0) * element().bytes();
  if (kind() == Kind::Unknown || type_->isIncompleteType() || !type_->isConstantSizeType())
    return 0;
  return context_->getTypeSizeInChars(type_).getQuantity();
}

Type Type::element() const {
  if (!type_)
    return {};
  if (const auto* vector = llvm::dyn_cast<clang::VectorType>(type_))
    return {vector->getElementType().getTypePtr(), *context_};
  if (const auto* array = llvm::dyn_cast<clang::ArrayType>(type_))
    return {array->getElementType().getTypePtr(), *context_};
  return {type_->getPointeeType().getTypePtrOrNull(), *context_};
}

std::int64_t Type::length() const {
  return kind() == Kind::Array && element().bytes() > 0 ? bytes() / element().bytes() : 0;
}

std::string Type::libraryName() const {
  const clang::RecordDecl* record = type_ ? type_->getAsRecordDecl() : nullptr;
  return record && isLibrarys(*record) ? record->getNameAsString() : "";
}

bool Type::hasBitFieldAt(std::int64_t offset) const {
  const clang::RecordDecl* record = bytes() > 0 ? type_->getAsRecordDecl() : nullptr;
  return record && !record->isInvalidDecl() && !record->isUnion() &&
         llvm::any_of(record->fields(), [&](const clang::FieldDecl* member) {
           const auto first = static_cast<std::int64_t>(context_->getFieldOffset(member));
           return member->isBitField() && first / 8 <= offset &&
                  offset * 8 < first + member->getBitWidthValue();
         });
}

std::optional<Field> Type::fieldAt(std::int64_t offset) const {
  const clang::RecordDecl* record = bytes() > 0 ? type_->getAsRecordDecl() : nullptr;
  // The address does not tell which member of a union is meant.
  if (!record || record->isInvalidDecl() || record->isUnion())
    return std::nullopt;
  const clang::ASTRecordLayout& layout = context_->getASTRecordLayout(record);
  const auto holds = [&](const Field& field) {
    const bool isOpenEnded = field.type.kind() == Kind::Array && field.type.bytes() == 0;
    return offset >= field.offset && (isOpenEnded || offset < field.offset + field.type.bytes());
  };
  for (const clang::FieldDecl* member : record->fields()) {
    Field field = describe(*member, layout.getFieldOffset(member->getFieldIndex()) / 8);
    if (holds(field) && !member->isZeroSize(*context_) && !member->isBitField())
      return field;
  }
  const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(record);
  Field table{"virtual table", 0, Type(context_->VoidPtrTy.getTypePtr(), *context_), true};
  if (derived && layout.hasOwnVFPtr() && holds(table))
    return table;
  if (derived)
    for (const clang::CXXBaseSpecifier& specifier : derived->bases()) {
      const clang::CXXRecordDecl* base = specifier.getType()->getAsCXXRecordDecl();
      if (specifier.isVirtual() || base->isEmpty())
        continue;
      Field field{"", layout.getBaseClassOffset(base).getQuantity(),
                  Type(specifier.getType().getTypePtr(), *context_)};
      if (holds(field))
        return field;
    }
  return std::nullopt;
}

} // namespace passwalk::source
