#include "engine/evaluate/containers.h"

#include <llvm/ADT/STLExtras.h>

namespace passwalk::evaluate {
namespace {

constexpr std::int64_t wordBytes = 8;
constexpr std::int64_t mostElements = 1 << 20;

/// Both start with a pointer to their elements. The next word is a vector's end, and a string's
/// length.
std::optional<Container> asContainer(const Shape& record, std::int64_t offset) {
  const auto has = [&](std::string_view name) {
    return llvm::any_of(record.fields, [&](const Field& field) { return field.name == name; });
  };
  if (!has("_M_string_length") && !has("_M_end_of_storage"))
    return std::nullopt;
  const Leaf first = leafAt(record, 0);
  const bool isString = has("_M_string_length");
  const bool isBits = !isString && first.field && first.field->name == "_M_p";
  if (!first.field || first.field->name != (isString || isBits ? "_M_p" : "_M_start") ||
      first.shape->bytes != wordBytes)
    return std::nullopt;
  ShapePointer element = shapeOf(first.shape->pointee);
  return element
             ? std::optional(Container{offset, record.bytes, std::move(element), isString, isBits})
             : std::nullopt;
}

} // namespace

std::optional<Container> containerAt(const Shape& shape, std::int64_t offset) {
  std::int64_t start = shape.isOpenEnded ? 0 : offset - offset % shape.bytes;
  for (const Shape* part = &shape; part;) {
    if (part->element) {
      part = part->element.get();
      start = offset - (offset - start) % part->bytes;
      continue;
    }
    if (std::optional<Container> found = asContainer(*part, start))
      return found;
    const Field* field = fieldHolding(*part, offset - start);
    start += field ? field->offset : 0;
    part = field ? field->shape.get() : nullptr;
  }
  return std::nullopt;
}

std::optional<Elements> elementsOf(const Container& container, Sample::Place start,
                                   const Sample& sample, Memory& memory) {
  const auto word = [&](int index, unsigned width = 8 * wordBytes) {
    return memory.read({start.object, start.offset + index * wordBytes}, width);
  };
  const Scalar first = word(0);
  const Scalar second = word(container.isBits ? 2 : 1);
  if (!first.defined || !second.defined)
    return std::nullopt;
  const std::int64_t bytes = (second.bits - first.bits).getSExtValue();
  const Elements elements{sample.placeOf(first.bits.getZExtValue()),
                          container.isString ? second.bits.getSExtValue()
                          : container.isBits ? 8 * bytes + word(3, 32).bits.getSExtValue()
                                             : bytes / container.element->bytes};
  const bool isSound =
      elements.count == 0 ||
      (elements.count > 0 && elements.count <= mostElements && elements.first.object >= 0 &&
       elements.first.offset >= 0 && memory.isAlive(elements.first.object));
  return isSound ? std::optional(elements) : std::nullopt;
}

} // namespace passwalk::evaluate
