#pragma once

// isl's parser, made to say where it gave up.

#include "engine/polyhedral/model/isl_tools.h"

namespace passwalk::loops {

template <typename Value>
struct Parsed {
  /// Null after a syntax error.
  Value value;
  /// The offset of the last letter that was read.
  std::size_t stop = 0;
};

Parsed<isl::union_map> parseMap(isl::ctx context, std::string text);
Parsed<isl::union_set> parseSet(isl::ctx context, std::string text);

/// isl reads no name such as `größe`. This spells it in as many plain letters as it has bytes.
std::string inAscii(std::string text);
isl::union_map withParameterRenamed(const isl::union_map& maps, const std::string& from,
                                    const std::string& to);

/// "near `0 <= i <`": what leads up to the offset on its line.
std::string near(const std::string& text, std::size_t offset);

} // namespace passwalk::loops
