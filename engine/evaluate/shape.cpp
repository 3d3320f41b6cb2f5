#include "engine/evaluate/shape.h"

#include "engine/trace/say.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

namespace passwalk::evaluate {
namespace {

using Kind = Shape::Kind;

ShapePointer share(Shape shape) {
  shape.bytes = std::max<std::int64_t>(shape.bytes, 1);
  return std::make_shared<const Shape>(std::move(shape));
}

bool isPointer(const llvm::DIType& type) {
  return llvm::is_contained({llvm::dwarf::DW_TAG_pointer_type, llvm::dwarf::DW_TAG_reference_type,
                             llvm::dwarf::DW_TAG_rvalue_reference_type},
                            type.getTag());
}

/// Looks through typedefs and qualifiers.
const llvm::DIType* bare(const llvm::DIType* type) {
  while (llvm::isa_and_present<llvm::DIDerivedType>(type) && !isPointer(*type))
    type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
  return type;
}

ShapePointer describeReal(llvm::StringRef name, std::int64_t bytes) {
  using llvm::APFloat;
  const llvm::fltSemantics* format = name == "__bf16"        ? &APFloat::BFloat()
                                     : bytes == 2            ? &APFloat::IEEEhalf()
                                     : bytes == 4            ? &APFloat::IEEEsingle()
                                     : bytes == 8            ? &APFloat::IEEEdouble()
                                     : name.ends_with("128") ? &APFloat::IEEEquad()
                                                             : nullptr;
  return share({.kind = Kind::Real, .bytes = bytes, .format = format});
}

ShapePointer describeNumber(const llvm::DIBasicType& type, std::int64_t bytes) {
  if (type.getEncoding() == llvm::dwarf::DW_ATE_float)
    return describeReal(type.getName(), bytes);
  if (type.getEncoding() == llvm::dwarf::DW_ATE_complex_float)
    return share({.kind = Kind::Array,
                  .bytes = bytes,
                  .element = describeReal(type.getName(), bytes / 2),
                  .isComplex = true});
  if (type.getEncoding() == llvm::dwarf::DW_ATE_boolean)
    return share({.kind = Kind::Boolean, .bytes = bytes});
  const bool isUnsigned = type.getSignedness() == llvm::DIBasicType::Signedness::Unsigned;
  return share({.kind = isUnsigned ? Kind::Unsigned : Kind::Signed, .bytes = bytes});
}

/// 0 if it is no constant.
std::int64_t lengthOf(const llvm::DINode* dimension) {
  const auto* range = llvm::dyn_cast<llvm::DISubrange>(dimension);
  const auto bound = range ? range->getCount() : nullptr;
  const auto* count = llvm::dyn_cast_if_present<llvm::ConstantInt*>(bound);
  return count ? std::max<std::int64_t>(count->getSExtValue(), 0) : 0;
}

ShapePointer describeArray(const llvm::DICompositeType& array) {
  ShapePointer shape = shapeOf(array.getBaseType());
  for (unsigned index = array.getElements().size(); shape && index-- > 0;)
    if (const std::int64_t length = lengthOf(array.getElements()[index]); length > 0)
      shape = arrayOf(shape, length);
  return shape;
}

/// As in `float data[]` and `float data[0]`.
bool isFlexible(const llvm::DIType* type) {
  const auto* array = llvm::dyn_cast_if_present<llvm::DICompositeType>(bare(type));
  return array && array->getTag() == llvm::dwarf::DW_TAG_array_type && array->getSizeInBits() == 0;
}

ShapePointer describeRecord(const llvm::DICompositeType& record) {
  Shape shape{.kind = Kind::Record, .bytes = static_cast<std::int64_t>(record.getSizeInBits() / 8)};
  shape.type = &record;
  for (const llvm::DINode* node : record.getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
    shape.hasBitFields |= member && member->isBitField();
    if (!member || member->isStaticMember() || member->isBitField())
      continue;
    ShapePointer inner = shapeOf(member->getBaseType());
    if (inner && isFlexible(member->getBaseType()))
      inner = share(
          {.kind = Kind::Array, .bytes = inner->bytes, .element = inner, .isOpenEnded = true});
    if (inner && (inner->kind != Kind::Record || !inner->fields.empty() || inner->hasBitFields))
      shape.fields.emplace_back(member->getName().str(), member->getOffsetInBits() / 8, inner);
  }
  shape.isOpenEnded = !shape.fields.empty() && shape.fields.back().shape->isOpenEnded;
  return share(std::move(shape));
}

std::string elementName(const std::string& array, const Leaf& whole, std::int64_t index) {
  if (!whole.shape->isComplex)
    return say("{}[{}]", array, index);
  if (whole.field && whole.field->name == "_M_value")
    return array + (index == 0 ? ".real()" : ".imag()");
  return say("‹{} part of {}›", index == 0 ? "real" : "imaginary", array);
}

} // namespace

bool isNode(const Shape& shape) {
  return llvm::any_of(shape.fields, [&](const Field& field) {
    return field.shape->pointee && shape.type == bare(field.shape->pointee);
  });
}

bool isLength(const Field& field) {
  return field.shape->kind == Kind::Unsigned &&
         llvm::is_contained({"_M_len", "_M_extent_value", "_M_size"}, field.name);
}

const Field* fieldHolding(const Shape& record, std::int64_t offset) {
  for (const Field& field : record.fields)
    if (offset >= field.offset && (offset < field.offset + field.shape->bytes ||
                                   (record.isOpenEnded && &field == &record.fields.back())))
      return &field;
  return nullptr;
}

std::string addressOfCell(const std::string& cell) {
  // A complex number starts where its real part does.
  llvm::StringRef whole = cell;
  if (whole.consume_back(".real()") ||
      (whole.consume_front("‹real part of ") && whole.consume_back("›")))
    return "&" + whole.str();
  return whole.ends_with(".imag()") ? say("‹address of {}›", cell) : "&" + cell;
}

Leaf leafAt(const Shape& shape, std::int64_t offset, std::string* path) {
  static const Shape padding{.kind = Kind::Unsigned, .bytes = 1};
  Leaf leaf{&shape, shape.isOpenEnded ? 0 : offset - offset % shape.bytes};
  while (leaf.shape->kind == Kind::Array || leaf.shape->kind == Kind::Record) {
    const std::int64_t inside = offset - leaf.offset;
    if (const Shape* element = leaf.shape->element.get()) {
      if (path)
        *path = elementName(*path, leaf, inside / element->bytes);
      leaf = {element, offset - inside % element->bytes, leaf.field};
      continue;
    }
    const Field* field = fieldHolding(*leaf.shape, inside);
    if (!field)
      return {&padding, offset, nullptr, inside, leaf.shape->type && !leaf.shape->hasBitFields};
    leaf = {field->shape.get(), leaf.offset + field->offset, field};
    if (path && !field->name.empty() && !isLibraryName(field->name))
      *path = *path == "this" ? field->name : *path + "." + field->name;
    else if (path && (isLength(*field) || field->name == "_M_engaged"))
      *path += isLength(*field) ? ".size()" : ".has_value()";
  }
  return leaf;
}

ShapePointer shapeOf(llvm::Type& type, const llvm::DataLayout& layout) {
  if (!type.isSized())
    return share({});
  if (type.isVectorTy())
    return shapeOf(*type.getScalarType(), layout);
  if (type.isArrayTy())
    return arrayOf(shapeOf(*type.getArrayElementType(), layout), type.getArrayNumElements());
  Shape shape{.bytes =
                  static_cast<std::int64_t>(layout.getTypeAllocSize(&type).getKnownMinValue())};
  if (auto* record = llvm::dyn_cast<llvm::StructType>(&type)) {
    shape.kind = Kind::Record;
    for (const auto [index, member] : llvm::enumerate(record->elements()))
      shape.fields.emplace_back(
          asText(index), layout.getStructLayout(record)->getElementOffset(index).getKnownMinValue(),
          shapeOf(*member, layout));
  } else if (type.isIntegerTy(1)) {
    shape.kind = Kind::Boolean;
  } else if (type.isFloatingPointTy()) {
    shape.kind = Kind::Real;
    shape.format = &type.getFltSemantics();
  } else if (type.isPointerTy()) {
    shape.kind = Kind::Pointer;
  }
  return share(std::move(shape));
}

ShapePointer shapeOf(const llvm::DIType* type) {
  type = bare(type);
  if (!type || type->isForwardDecl())
    return nullptr;
  const auto bytes = static_cast<std::int64_t>(type->getSizeInBits() / 8);
  if (const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(type))
    return describeNumber(*basic, bytes);
  if (const auto* pointer = llvm::dyn_cast<llvm::DIDerivedType>(type))
    return share({.kind = Kind::Pointer,
                  .bytes = bytes > 0 ? bytes : 8,
                  .pointee = pointer->getBaseType(),
                  .isReference = type->getTag() != llvm::dwarf::DW_TAG_pointer_type});
  const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type);
  if (!composite || type->getTag() == llvm::dwarf::DW_TAG_enumeration_type)
    return share({.bytes = bytes});
  return type->getTag() == llvm::dwarf::DW_TAG_array_type ? describeArray(*composite)
                                                          : describeRecord(*composite);
}

ShapePointer shapeOf(const llvm::GlobalVariable& global) {
  const ShapePointer stored = shapeOf(*global.getValueType(), global.getDataLayout());
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> variables;
  global.getDebugInfo(variables);
  const ShapePointer declared =
      variables.empty() ? nullptr : shapeOf(variables.front()->getVariable()->getType());
  // The optimiser may have split or shrunk the global.
  return declared && declared->bytes == stored->bytes ? declared : stored;
}

std::size_t variableLengthsBehind(const llvm::DIType* pointer) {
  const ShapePointer shape = shapeOf(pointer);
  const auto* array =
      llvm::dyn_cast_if_present<llvm::DICompositeType>(shape ? bare(shape->pointee) : nullptr);
  if (!array || array->getTag() != llvm::dwarf::DW_TAG_array_type)
    return 0;
  return llvm::count_if(array->getElements(),
                        [](const llvm::DINode* range) { return lengthOf(range) == 0; });
}

ShapePointer arrayOf(const ShapePointer& element, std::int64_t count) {
  return share({.kind = Kind::Array, .bytes = element->bytes * count, .element = element});
}

} // namespace passwalk::evaluate
