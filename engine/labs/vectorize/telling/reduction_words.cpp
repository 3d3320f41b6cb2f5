#include "engine/labs/vectorize/telling/reduction_words.h"

#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

ReductionWords wordsFor(const Phi& reduction) {
  using enum ReductionWords::Family;
  // The first whose key is part of the RecurKind's name.
  static const std::vector<std::pair<std::string, ReductionWords>> table{
      {"FindFirst", {Search, "search for the lowest matching index", "take the least of"}},
      {"FindLast", {Search, "search for the last matching index", "take the greatest of"}},
      {"AnyOf", {AnyOf, "test for any match", "OR together"}},
      {"Min", {Extreme, "minimum", "take the least of"}},
      {"Max", {Extreme, "maximum", "take the greatest of"}},
      {"Add", {Accumulates, "sum", "add"}},
      {"Sub", {Accumulates, "sum", "add"}},
      {"Mul", {Accumulates, "product", "multiply"}},
      {"And", {Accumulates, "bitwise AND", "AND together"}},
      {"Xor", {Accumulates, "bitwise XOR", "XOR together"}}};
  for (const auto& [key, words] : table)
    if (reduction.recurKind.find(key) != std::string::npos)
      return words;
  return {Accumulates, "bitwise OR", "OR together"};
}

std::string behaviourOf(const Phi& phi) {
  switch (phi.category) {
  case Phi::Category::Induction:
    return say("starts at {} and steps by {}", snippet(phi.start), snippet(phi.step));
  case Phi::Category::Reduction:
    return say("starts at {} and is a {}", snippet(phi.start), wordsFor(phi).noun);
  case Phi::Category::Recurrence:
    return say("{}, then holds the previous iteration's {}",
               phi.start == phi.name ? "is read from memory at first"
                                     : "starts at " + snippet(phi.start),
               snippet(phi.next));
  case Phi::Category::None:
    break;
  }
  return say("becomes {}, which fits no pattern", snippet(phi.next));
}

} // namespace passwalk::vectorize
