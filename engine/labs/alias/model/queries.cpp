#include "engine/labs/alias/model/queries.h"

#include <array>

namespace passwalk::alias {

std::string nameOf(Rule rule) {
  static constexpr std::array names{"unexplained",
                                    "nowhere",
                                    "distinct-objects",
                                    "restrict",
                                    "newer-than-parameter",
                                    "not-escaped",
                                    "too-small",
                                    "separate-storage",
                                    "before-object",
                                    "same-address",
                                    "constant-distance",
                                    "interleaved",
                                    "unequal-indices",
                                    "bounded-distance",
                                    "whole-object",
                                    "every-case",
                                    "scopes",
                                    "types",
                                    "private-global",
                                    "owned-by-global",
                                    "address-spaces",
                                    "evolution",
                                    "switched-off",
                                    "unknown-objects",
                                    "escaped",
                                    "unknown-distance",
                                    "unknown-size",
                                    "mixed-cases"};
  static_assert(names.size() == static_cast<std::size_t>(Rule::MixedCases) + 1);
  return names[static_cast<int>(rule)];
}

} // namespace passwalk::alias
