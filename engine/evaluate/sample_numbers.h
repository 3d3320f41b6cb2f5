#pragma once

// The numbers of sample data. They are no ramp, which is a stencil's fixed point and so hides
// wrong orders.

#include "engine/evaluate/inputs.h"

namespace passwalk::evaluate {

/// Draws the numbers of one array. The same name, seed and index always give the same number.
class SampleNumbers {
public:
  /// Each `round` has other numbers.
  SampleNumbers(const Inputs& inputs, std::uint64_t nameHash, unsigned round = 0)
      : inputs_(inputs), nameHash_(nameHash + round) {}

  bool boolean(std::int64_t index) const;
  std::size_t below(std::int64_t index, std::size_t limit) const { return random(index) % limit; }
  double real(std::int64_t index) const;
  /// To be cut to `width` bits.
  std::int64_t integer(std::int64_t index, unsigned width, bool isSigned) const;
  /// From 0 to below `limit`.
  std::int64_t subscript(std::int64_t index, std::int64_t limit, bool isDistinct) const;

private:
  std::uint64_t random(std::int64_t index) const;

  const Inputs& inputs_;
  std::uint64_t nameHash_;
};

} // namespace passwalk::evaluate
