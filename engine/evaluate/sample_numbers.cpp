#include "engine/evaluate/sample_numbers.h"

#include <llvm/ADT/StableHashing.h>

#include <array>
#include <bit>
#include <cmath>

namespace passwalk::evaluate {
namespace {

/// More than a byte can count.
constexpr std::int64_t runLength = 300;
/// Distinct subscripts are shuffled within groups of this many.
constexpr std::int64_t groupLength = 8;

std::uint64_t lowBits(std::uint64_t number, unsigned count) {
  return count >= 64 ? number : number % (std::uint64_t{1} << count);
}

std::int64_t extreme(std::uint64_t random, unsigned width) {
  const unsigned kind = random % 4;
  const bool isNegative = (random & 4) != 0;
  const unsigned length = 1 + (random >> 3) % width;
  static constexpr std::array<unsigned, 7> ends{7, 8, 15, 16, 31, 32, 63};
  const unsigned end = std::min(ends[(random >> 10) % ends.size()], width - 1);
  const std::uint64_t size =
      kind < 2 ? (std::uint64_t{1} << end) - kind : lowBits(std::rotr(random, 16), length);
  return static_cast<std::int64_t>(isNegative ? -size : size);
}

/// Bytes and shorts are summed in an `int`, and so can be as large as they get.
std::int64_t large(std::uint64_t random, unsigned width, bool isSigned) {
  const unsigned length = width < 32 ? width - (isSigned ? 1 : 0) : width - 11;
  return static_cast<std::int64_t>(lowBits(random, length) | std::uint64_t{1} << (length - 1));
}

} // namespace

std::uint64_t SampleNumbers::random(std::int64_t index) const {
  return llvm::stable_hash_combine(nameHash_, inputs_.seed,
                                   inputs_.spread == Spread::Runs ? index / runLength : index);
}

bool SampleNumbers::boolean(std::int64_t index) const {
  return random(index) % 2 == 1;
}

double SampleNumbers::real(std::int64_t index) const {
  const std::uint64_t drawn = random(index);
  const double sign = drawn >> 63 ? -1 : 1;
  const auto tenths = [&](int most) { return static_cast<double>(1 + drawn % most) / 10; };
  switch (inputs_.spread) {
  case Spread::Positive:
  case Spread::Ones:
  case Spread::Binary:
    return tenths(99);
  case Spread::Negative:
    return -tenths(99);
  case Spread::Tiny:
    return tenths(99) / 1000;
  case Spread::Signed:
  case Spread::Runs:
    return sign * tenths(99);
  case Spread::Wide:
    return sign * tenths(9999);
  case Spread::Large:
    return tenths(999'999'999);
  case Spread::Extreme:
    break;
  }
  const int power = static_cast<int>((drawn >> 32) % 31) - 15;
  return (drawn >> 48) % 8 == 0 ? 0 : sign * tenths(99) * std::pow(10, power);
}

std::int64_t SampleNumbers::integer(std::int64_t index, unsigned width, bool isSigned) const {
  const std::uint64_t drawn = random(index);
  const auto below = [&](int limit) {
    return (isSigned && drawn >> 63 ? -1 : 1) * static_cast<std::int64_t>(drawn % limit);
  };
  switch (inputs_.spread) {
  case Spread::Positive:
  case Spread::Tiny:
    return static_cast<std::int64_t>(1 + drawn % 9);
  case Spread::Signed:
    return below(10);
  case Spread::Wide:
    return below(1000);
  case Spread::Large:
    return large(drawn, std::min(width, 64U), isSigned);
  case Spread::Extreme:
    return extreme(drawn, std::min(width, 64U));
  case Spread::Runs:
    // Code that counts matches looks for one of its parameters, or for zero.
    return index < runLength ? inputs_.defaultNumber : index < 2 * runLength ? 0 : below(10);
  case Spread::Negative:
    return (isSigned ? -1 : 1) * static_cast<std::int64_t>(1 + drawn % 9);
  case Spread::Binary:
    return static_cast<std::int64_t>(1 + (drawn >> 20) % 2);
  case Spread::Ones:
    break;
  }
  return 1;
}

std::int64_t SampleNumbers::subscript(std::int64_t index, std::int64_t limit,
                                      bool isDistinct) const {
  if (isDistinct) {
    const std::int64_t first = index - index % groupLength;
    const auto shift = static_cast<std::int64_t>(random(first) % groupLength);
    return (first + (3 * index + shift) % groupLength) % limit;
  }
  const bool isSmall = inputs_.spread == Spread::Positive || inputs_.spread == Spread::Tiny ||
                       inputs_.spread == Spread::Signed || inputs_.spread == Spread::Binary;
  if (inputs_.spread == Spread::Ones)
    return 1 % limit;
  return static_cast<std::int64_t>(1 + random(index) % (isSmall ? 9 : 999)) % limit;
}

} // namespace passwalk::evaluate
