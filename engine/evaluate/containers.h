#pragma once

// libstdc++'s `std::vector` and `std::string`. Two of them are equal if their elements are,
// wherever those lie and whatever room is left behind them.

#include "engine/evaluate/memory.h"

namespace passwalk::evaluate {

struct Container {
  /// Of its own few words, in the object that holds it.
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
  ShapePointer element;
  bool isString = false;
  /// A `std::vector<bool>`, whose `element` is a word of 64.
  bool isBits = false;
};

/// The one that the byte at `offset` belongs to, in a row of `shape`s.
std::optional<Container> containerAt(const Shape& shape, std::int64_t offset);

struct Elements {
  Sample::Place first;
  std::int64_t count = 0;
};
/// `start` is the place of its own words. Nothing if they have not been set, or make no sense.
std::optional<Elements> elementsOf(const Container& container, Sample::Place start,
                                   const Sample& sample, Memory& memory);

} // namespace passwalk::evaluate
