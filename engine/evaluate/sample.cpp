#include "engine/evaluate/sample.h"

#include "engine/evaluate/containers.h"
#include "engine/evaluate/variables.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

namespace passwalk::evaluate {
namespace {

/// A GPU's private and shared memory have narrower pointers than its global memory.
unsigned narrowestPointer(const llvm::DataLayout& layout) {
  constexpr unsigned sharedMemory = 3;
  return std::min({layout.getPointerSizeInBits(), layout.getPointerSizeInBits(sharedMemory),
                   layout.getPointerSizeInBits(layout.getAllocaAddrSpace()), 64U});
}

/// The pointers in a record to `own`, its own type.
int countLinks(const Shape& shape, const llvm::DIType* own) {
  int links = shape.kind == Shape::Kind::Pointer && shape.pointee == own;
  if (shape.element && shape.element->bytes > 0)
    links += countLinks(*shape.element, own) *
             static_cast<int>(std::min<std::int64_t>(shape.bytes / shape.element->bytes, 8));
  for (const Field& field : shape.fields)
    links += field.shape ? countLinks(*field.shape, own) : 0;
  return links;
}

/// A list is as long as the arrays are, and a tree stays small.
std::int64_t deepestNode(int links, std::int64_t size) {
  return links == 1 ? std::max<std::int64_t>(size, 3) : links <= 3 ? 3 : 2;
}

} // namespace

Sample::Sample(const Inputs& inputs, const llvm::Module& module, Conditions conditions)
    : inputs_(inputs), conditions_(std::move(conditions)),
      longDouble_(module.getTargetTriple().isX86() ? llvm::APFloat::x87DoubleExtended()
                                                   : llvm::APFloat::IEEEquad()),
      hasSource_(hasSource(module)), addressBits_(narrowestPointer(module.getDataLayout())),
      spacing_(addressBits_ * 11 / 16) {}

const llvm::fltSemantics& Sample::formatOf(const Shape& real) const {
  return real.format ? *real.format : longDouble_;
}

unsigned Sample::widthOf(const Shape& leaf) const {
  return leaf.kind == Shape::Kind::Real ? llvm::APFloat::getSizeInBits(formatOf(leaf))
                                        : static_cast<unsigned>(leaf.bytes * 8);
}

int Sample::add(const std::string& key, Object object) {
  if (const auto known = ids_.find(key); known != ids_.end())
    return known->second;
  if (objects_.size() + 2 >= std::uint64_t{1} << (addressBits_ - spacing_))
    throw Halt(Stop::Kind::TooLong, "it uses more objects than the evaluator has room for");
  if (object.label.empty())
    object.label = object.name;
  objects_.push_back(std::move(object));
  return ids_[key] = objectCount() - 1;
}

Sample::Place Sample::placeOf(std::uint64_t address) const {
  const std::uint64_t slot = (address + largestObject()) >> spacing_;
  if (slot == 0 || slot > objects_.size())
    return {};
  const int id = static_cast<int>(slot - 1);
  return {id, static_cast<std::int64_t>(address - addressOf(id))};
}

std::string Sample::cellName(Place place) const {
  if (place.object < 0)
    return "nothing";
  const Object& object = objects_[place.object];
  if (!object.shape)
    return place.offset == 0 ? object.label : say("{} + {} bytes", object.label, place.offset);
  // A whole array takes its subscripts from its element, so that they can run out of bounds.
  const bool isArray = object.isSingle && object.shape->element && !object.shape->isComplex;
  const Shape& element = isArray ? *object.shape->element : *object.shape;
  const std::int64_t index = element.isOpenEnded && place.offset >= 0
                                 ? 0
                                 : llvm::divideFloorSigned(place.offset, element.bytes);
  const bool isBare = object.isSingle && !isArray && index == 0;
  std::string name = isBare ? object.label : say("{}[{}]", object.label, index);
  const std::string whole = name;
  const std::int64_t inside = place.offset - index * element.bytes;
  // Without debug information, a record's fields have only numbers.
  if (const Field* field = leafAt(element, inside, &name).field;
      hasSource_ && field && !field->name.empty() && llvm::isDigit(field->name.front()))
    return say("‹byte {} of {}›", inside, whole);
  if ((element.isOpenEnded || object.isLone) && !isBare && index == 0 &&
      name.starts_with(whole + "."))
    name.replace(0, whole.size() + 1, object.label + "->");
  return name;
}

bool Sample::isGiven(int id, const Leaf& leaf) const {
  const std::string& name = objects_[id].name;
  return inputs_.numbers.contains(name) || givenNumber(name, leaf.offset / leaf.shape->bytes);
}

std::optional<double> Sample::givenNumber(const std::string& name, std::int64_t index) const {
  const auto given = inputs_.data.find(name);
  if (given == inputs_.data.end() || index >= given->second.size())
    return std::nullopt;
  return given->second[index];
}

SampleNumbers Sample::numbersFor(const std::string& name) const {
  return {inputs_, llvm::xxh3_64bits(name), round_};
}

std::int64_t Sample::lengthOf(const Container& container, int id) {
  const Object& holder = objects_[id];
  const std::int64_t stride = inputs_.lengthStride.value_or(0);
  const std::int64_t row = holder.isSingle ? 0 : container.offset / holder.shape->bytes;
  if (holder.owner >= 0 && container.isString)
    return inputs_.defaultNumber + stride * (row % 3);
  if (holder.owner >= 0 && stride == 0)
    return inputs_.rowLength.value_or(inputs_.defaultNumber);
  // Rows are as long as the first, or with a negative stride, as the first or the second.
  const std::int64_t model = stride < 0 ? row % 2 : 0;
  const std::string name = cellName({id, container.offset - (row - model) * holder.shape->bytes});
  if (const auto known = std::ranges::find(containers_, name, &ContainerSize::name);
      known != containers_.end())
    return known->size;
  if (holder.owner >= 0 && objects_[holder.owner].owner >= 0)
    return inputs_.defaultNumber;
  const std::int64_t size = std::max<std::int64_t>(
      holder.owner >= 0, inputs_.defaultNumber + stride * std::ssize(containers_));
  return containers_.emplace_back(name, size).size;
}

/// A `std::vector<bool>` has a pointer and a bit's number for its start, the same for its end, and
/// the end of its room.
std::uint64_t Sample::bitsPointer(const Container& bits, int id, std::int64_t offset) {
  const std::int64_t length = lengthOf(bits, id);
  const std::string label = cellName({id, bits.offset});
  const int words = add(
      say("behind {} {}", id, bits.offset),
      {.name = label, .shape = bits.element, .label = say("‹words of {}›", label), .owner = id});
  const std::int64_t place = offset - bits.offset;
  return addressOf(words) + 8 * (place == 0 ? 0 : length / 64 + int{place > 16});
}

std::optional<std::int64_t> Sample::plantedNumber(const Object& object, std::int64_t index) {
  constexpr std::int64_t usual = 5;
  constexpr std::int64_t outlier = 2;
  if (object.isSingle && !object.shape->element)
    return std::nullopt;
  if (inputs_.outlier) {
    firstArray_ = firstArray_ ? firstArray_ : &object;
    return &object == firstArray_ && index == *inputs_.outlier ? outlier : usual;
  }
  const std::vector<std::int64_t>& sought = inputs_.sought;
  if (inputs_.isAllSought)
    return sought[index % sought.size()];
  if (!sought.empty() && !object.isSingle && index % 3 == 1)
    return sought[index / 3 % sought.size()];
  return std::nullopt;
}

std::uint64_t Sample::initialPointer(int id, const Leaf& leaf) {
  const std::optional<Container> container = containerAt(*objects_[id].shape, leaf.offset);
  if (container && container->isBits)
    return bitsPointer(*container, id, leaf.offset);
  // The three pointers of a std::vector, in libstdc++, belong to one array. So do a range's two.
  const std::string field = leaf.field ? leaf.field->name : "";
  const bool isEnd = leaf.field && leaf.field->offset > 0 &&
                     llvm::is_contained({"_M_finish", "end", "end_", "last", "finish"}, field);
  const int after = isEnd ? 1 : field == "_M_end_of_storage" ? 2 : 0;
  const Place start{id, leaf.offset - after * leaf.shape->bytes};
  const bool isVector = after > 0 || field == "_M_start";
  // An empty vector has no first element that a program could read unnoticed.
  if (isVector && field.starts_with("_M_") && inputs_.defaultNumber == 0)
    return 0;
  const ShapePointer element = shapeOf(leaf.shape->pointee);
  const std::int64_t length = container ? lengthOf(*container, id) : inputs_.defaultNumber;
  const int links = element ? countLinks(*element, leaf.shape->pointee) : 0;
  const ShapePointer& holder = objects_[id].shape;
  const int depth =
      links > 0 && holder && holder->bytes == element->bytes ? objects_[id].depth + 1 : 0;
  const bool isCutOff = links == 1 ? depth >= inputs_.defaultNumber
                                   : numbersFor(objects_[id].label).below(leaf.offset, 3) == 0;
  if (depth > deepestNode(links, inputs_.defaultNumber) ||
      (inputs_.variesLinks && depth > 0 && isCutOff))
    return 0;
  // Each node of a list repeats the name of the one before.
  constexpr std::size_t longestName = 200;
  std::string label = shortened(cellName(start), longestName);
  if (const std::string first = objects_[id].label + "[0]."; label.starts_with(first))
    label.replace(0, first.size(), objects_[id].label + "->");
  const int target =
      add(say("behind {} {}", id, start.offset),
          {.name = isVector && label == objects_[id].label ? objects_[id].name : label,
           .shape = element,
           .isSingle = leaf.shape->isReference,
           .label = label,
           .isLone = links > 0,
           .depth = depth,
           .owner = container ? id : -1});
  if (container)
    objects_[target].sizedBytes = (length + int{container->isString}) * element->bytes;
  if (container && (inputs_.lengthStride || inputs_.rowLength))
    objects_[target].bytes = objects_[target].sizedBytes;
  return addressOf(target) + (after > 0 && element ? length * element->bytes : 0);
}

std::int64_t Sample::initialInteger(int id, const Leaf& leaf) {
  Object& object = objects_[id];
  const Shape& shape = *leaf.shape;
  const std::int64_t index = leaf.offset / shape.bytes;
  const Object::Use use = object.uses[leaf.field];
  // A string's last words hold its capacity, which is its length.
  if (const std::optional<Container> text =
          leaf.field && isLibraryName(leaf.field->name) && !object.fetched.contains(leaf.offset)
              ? containerAt(*object.shape, leaf.offset)
              : std::nullopt) {
    if (text->isBits)
      return leaf.offset - text->offset > 16 ? lengthOf(*text, id) % 64 : 0;
    return lengthOf(*text, id) >> 8 * ((leaf.offset - text->offset) % 8);
  }
  if (const auto given = inputs_.numbers.find(object.name); given != inputs_.numbers.end())
    return given->second;
  if (const auto given = object.fetched.find(leaf.offset); given != object.fetched.end())
    return given->second;
  if (leaf.field && isLength(*leaf.field))
    return inputs_.defaultNumber;
  if (const std::optional<double> given = givenNumber(object.name, index))
    return llvm::APIntOps::RoundDoubleToAPInt(*given, 64).getSExtValue();
  const SampleNumbers numbers = numbersFor(object.name);
  const bool isSigned = shape.kind == Shape::Kind::Signed;
  if (shape.kind == Shape::Kind::Boolean)
    return numbers.boolean(index);
  // Rows have from 0 to 10 entries.
  if (use.startsRows)
    return index == 0 ? 0 : 5 * index + static_cast<std::int64_t>(numbers.below(index, 6));
  if (use.limit > 0) {
    const std::int64_t room = std::int64_t{1} << std::min(widthOf(shape) - isSigned, 62U);
    return numbers.subscript(leaf.field && !object.isSingle && !object.shape->isOpenEnded
                                 ? leaf.offset / object.shape->bytes
                                 : index,
                             std::min(use.limit, room), use.isDistinct);
  }
  // An array of `char` may be a string.
  if (isSigned && shape.bytes == 1 && !leaf.field && !object.isSingle &&
      (object.bytes ? index + 1 == *object.bytes : index == inputs_.defaultNumber))
    return 0;
  if (const std::optional<std::int64_t> planted = plantedNumber(object, index))
    return *planted;
  const std::int64_t number = numbers.integer(index, widthOf(shape), isSigned);
  // A short array of integers may hold subscripts for arrays of its own length.
  if (inputs_.spread == Spread::Positive && object.isSingle && object.shape->element)
    return number % std::max<std::int64_t>(object.shape->bytes / object.shape->element->bytes, 2);
  return number;
}

llvm::APInt Sample::initial(int id, const Leaf& leaf) {
  Object& object = objects_[id];
  const Shape& shape = *leaf.shape;
  if (shape.kind == Shape::Kind::Pointer)
    return integer(widthOf(shape), static_cast<std::int64_t>(initialPointer(id, leaf))).bits;
  if (shape.kind != Shape::Kind::Real)
    return integer(widthOf(shape), initialInteger(id, leaf)).bits;
  const std::int64_t index = leaf.offset / shape.bytes;
  const std::optional<std::int64_t> planted =
      inputs_.outlier ? plantedNumber(object, index) : std::nullopt;
  const double drawn =
      planted ? static_cast<double>(*planted) : numbersFor(object.name).real(index);
  const llvm::APInt bits =
      real(formatOf(shape), givenNumber(object.name, index).value_or(drawn)).bits;
  return bits.zext(std::max<unsigned>(shape.bytes * 8, bits.getBitWidth()));
}

} // namespace passwalk::evaluate
