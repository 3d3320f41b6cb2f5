#pragma once

#include "engine/trace/style.h"

#include <cstdint>
#include <string>
#include <vector>

namespace passwalk {

/// A run of bits within one 32-bit word. Bit 0 is the least significant.
struct BitField {
  int low = 0;
  int width = 0;
  std::string name;
  /// What the bits stand for here: "242", "v3".
  std::string meaning;
  std::string help;
  Tone tone = Tone::Quiet;
};

/// An encoding, one 32-bit word a row, cut into named fields.
struct BitFields {
  std::uint64_t bits = 0;
  std::vector<BitField> fields;
};

} // namespace passwalk
