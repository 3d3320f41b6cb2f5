#include "engine/evaluate/memory.h"

#include "engine/trace/say.h"

namespace passwalk::evaluate {
namespace {

constexpr std::uint8_t noBits = 0;
constexpr std::uint8_t allBits = 0xff;

std::int64_t bytesFor(unsigned width) {
  return (width + 7) / 8;
}

std::uint8_t byteOf(const llvm::APInt& bits, std::int64_t index) {
  return static_cast<std::uint8_t>(bits.getRawData()[index / 8] >> (index % 8 * 8));
}

/// For an open-ended record, it is the array at its end that has this length.
std::int64_t bytesOfRow(const Shape& shape, std::int64_t length) {
  if (!shape.isOpenEnded || shape.fields.empty())
    return length * shape.bytes;
  return shape.fields.back().offset + bytesOfRow(*shape.fields.back().shape, length);
}

} // namespace

Memory::Contents& Memory::contents(int id) {
  if (item_ > 0 && sample_.object(id).origin == Object::Origin::Stack)
    return stacks_[item_][id];
  if (id >= contents_.size())
    contents_.resize(id + 1);
  return contents_[id];
}

void Memory::create(int id, std::int64_t bytes, Fill fill) {
  if (bytes < 0 || bytes > sample_.largestObject())
    failRun(say("it asks for {} bytes of memory", static_cast<std::uint64_t>(bytes)));
  contents(id) = {.bytes = bytes, .fill = fill};
}

void Memory::resize(int id, std::int64_t bytes) {
  Contents old = std::move(contents(id));
  create(id, bytes, old.fill == Fill::Zeros ? Fill::Undefined : old.fill);
  for (std::int64_t offset = 0; old.fill == Fill::Zeros && offset < std::min(bytes, *old.bytes);
       ++offset)
    filled(old, {id, offset});
  for (const auto& [number, page] : old.pages)
    for (std::int64_t index = 0; index < pageSize && number * pageSize + index < bytes; ++index)
      at({id, number * pageSize + index}) = page[index];
}

void Memory::destroy(int id) {
  contents(id) = {.alive = false};
}

bool Memory::isAlive(int id) const {
  return id >= contents_.size() || contents_[id].alive;
}

bool Memory::isCreated(int id) const {
  return id < contents_.size() && contents_[id].bytes;
}

void Memory::refill(int id) {
  std::vector<std::pair<std::int64_t, Scalar>> pointers;
  for (const std::int64_t offset : writtenLeaves(id))
    if (const Shape& shape = *leafAt(*sample_.object(id).shape, offset).shape;
        shape.kind == Shape::Kind::Pointer)
      pointers.emplace_back(offset, read({id, offset}, sample_.widthOf(shape)));
  contents(id) = {.bytes = contents(id).bytes};
  for (const auto& [offset, pointer] : pointers)
    if (pointer.defined)
      write({id, offset}, pointer);
}

void Memory::forgetWrites() {
  for (Contents& object : contents_)
    for (auto& [number, page] : object.pages)
      for (Byte& byte : page)
        byte.written = false;
}

Sample::Place Memory::check(const Scalar& address, std::int64_t bytes, const char* verb) {
  if (!address.defined)
    failRun(say("it {} through a pointer or subscript that was never given a value", verb));
  const Sample::Place place = sample_.placeOf(address.bits.getLimitedValue());
  if (place.object < 0 || sample_.object(place.object).origin == Object::Origin::Code)
    failRun(say("it {} through a null or wild pointer", verb));
  Object& object = sample_.object(place.object);
  const Contents& held = contents(place.object);
  if (!held.alive)
    failRun(say("it {} {} after its memory was released", verb, code(object.label)));
  if (!object.shape)
    object.shape = std::make_shared<const Shape>();
  const std::int64_t size = held.bytes.value_or(
      object.bytes.value_or(bytesOfRow(*object.shape, sample_.inputs().arrayLength)));
  if (place.offset >= 0 && bytes >= 0 && bytes <= size - place.offset)
    return place;
  overrun_ = place.offset < 0 ? -1 : place.object;
  const Sample::Place outside{place.object,
                              place.offset < 0 ? place.offset : std::max(place.offset, size)};
  if (size == 0)
    failRun(say("it {} {}, although {} is empty", verb, code(sample_.cellName(outside)),
                code(object.label)));
  failRun(say("it {} {}, which is out of bounds: the {} is {}", verb,
              code(sample_.cellName(outside)), place.offset < 0 ? "first cell" : "last cell",
              code(sample_.cellName(
                  {place.object, place.offset < 0 ? 0 : std::max<std::int64_t>(size - 1, 0)}))));
}

Memory::Byte& Memory::Contents::at(std::int64_t offset) {
  if (const std::int64_t number = offset / pageSize; number != recentNumber) {
    recentPage = pages[number].data();
    recentNumber = number;
  }
  return recentPage[offset % pageSize];
}

const Memory::Byte& Memory::filled(Contents& contents, Sample::Place place) {
  Byte& byte = contents.at(place.offset);
  if (byte.filled)
    return byte;
  if (contents.fill != Fill::Sampled)
    return byte = {.known = contents.fill == Fill::Zeros ? allBits : noBits, .filled = true};
  const Leaf leaf = leafAt(*sample_.object(place.object).shape, place.offset);
  preset({place.object, leaf.offset}, sample_.initial(place.object, leaf));
  return byte;
}

void Memory::preset(Sample::Place place, const llvm::APInt& bits) {
  Contents& held = contents(place.object);
  for (std::int64_t index = 0; index < bytesFor(bits.getBitWidth()); ++index)
    if (Byte& byte = held.at(place.offset + index); !byte.filled)
      byte = {byteOf(bits, index), allBits, true};
}

Scalar Memory::read(Sample::Place place, unsigned width) {
  Contents& held = contents(place.object);
  const std::int64_t bytes = bytesFor(width);
  if (width <= widestPartial) {
    std::uint64_t bits = 0;
    std::uint64_t known = 0;
    const Byte* first = &held.at(place.offset);
    for (std::int64_t index = 0; index < bytes; ++index) {
      const Byte& byte = isOnPage(place, index) && first[index].filled
                             ? first[index]
                             : filled(held, {place.object, place.offset + index});
      bits |= std::uint64_t{byte.value} << (index * 8);
      known |= std::uint64_t{byte.known} << (index * 8);
    }
    return partly(llvm::APInt(width, bits, false, /*implicitTrunc=*/true), known);
  }
  // A record that is loaded as one integer may include padding that was never written.
  Scalar value = undefined(bytes * 8);
  for (std::int64_t index = 0; index < bytes; ++index) {
    const Byte& byte = filled(held, {place.object, place.offset + index});
    value.bits.insertBits(byte.value, index * 8, 8);
    value.defined |= byte.known != noBits;
  }
  return {value.bits.trunc(width), value.defined};
}

void Memory::write(Sample::Place place, const Scalar& value) {
  if (const Contents& whole = contents(place.object);
      whole.bytesIfWrittenFirst > 0 && whole.pages.empty())
    create(place.object, whole.bytesIfWrittenFirst, Fill::Undefined);
  Contents& held = contents(place.object);
  Byte* first = &held.at(place.offset);
  for (std::int64_t index = 0; index < bytesFor(value.bits.getBitWidth()); ++index)
    (isOnPage(place, index) ? first[index] : held.at(place.offset + index)) = {
        byteOf(value.bits, index), static_cast<std::uint8_t>(knownBits(value) >> (index % 8 * 8)),
        true, true};
}

Scalar Memory::load(const Scalar& address, unsigned width) {
  return read(check(address, bytesFor(width), "reads"), width);
}

void Memory::store(const Scalar& address, const Scalar& value) {
  write(check(address, bytesFor(value.bits.getBitWidth()), "writes"), value);
}

void Memory::copy(const Scalar& to, const Scalar& from, std::int64_t bytes) {
  if (bytes == 0)
    return;
  // A copy is often the first that a block or an array without a declared type sees.
  const int sourceId = sample_.placeOf(from.bits.getLimitedValue()).object;
  const int targetId = sample_.placeOf(to.bits.getLimitedValue()).object;
  if (sourceId >= 0 && targetId >= 0 && !sample_.object(targetId).shape)
    sample_.object(targetId).shape = sample_.object(sourceId).shape;
  Sample::Place source = check(from, bytes, "reads");
  Sample::Place target = check(to, bytes, "writes");
  std::vector<Byte> buffer(bytes);
  for (Byte& byte : buffer)
    byte = filled(contents(source.object), {source.object, source.offset++});
  for (const Byte& byte : buffer)
    at({target.object, target.offset++}) = {byte.value, byte.known, true, true};
}

std::vector<std::int64_t> Memory::writtenLeaves(int id) const {
  std::vector<std::int64_t> offsets;
  if (id >= contents_.size())
    return offsets;
  std::int64_t next = 0;
  for (const auto& [page, bytes] : contents_[id].pages)
    for (std::int64_t index = 0; index < pageSize; ++index)
      if (const std::int64_t offset = page * pageSize + index;
          offset >= next && bytes[index].written) {
        const Leaf leaf = leafAt(*sample_.object(id).shape, offset);
        offsets.push_back(leaf.offset);
        next = leaf.offset + leaf.shape->bytes;
      }
  return offsets;
}

} // namespace passwalk::evaluate
