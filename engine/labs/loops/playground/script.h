#pragma once

// The value of the `schedule` option: a list of transformations, of which the last may be undone.
//
//     skew j i 1; tile i j | reverse j          two are in force, and one can be redone
//     { S[i, j] -> [j, i] }; reverse i          an isl map replaces the order before it

#include "engine/trace/action.h"

#include <optional>
#include <string_view>

namespace passwalk::loops {

inline const std::string scheduleOption = "schedule";
inline constexpr std::size_t mostMoves = 24;

struct Script {
  static Script parse(std::string_view text);

  /// Keeps the first `count` entries in force, and the rest for redoing.
  Action upTo(std::size_t count) const;
  /// Adds an entry, and forgets those that were undone.
  Action then(const std::string& entry) const;

  std::vector<std::string> entries;
  std::size_t done = 0;
};

/// "skew j i 2 in S1", taken apart.
struct Move {
  std::string verb;
  std::vector<std::string> loops;
  std::optional<int> number;
  /// Whose loops are meant; empty for the deepest statement that has them.
  std::string statement;
};
Move parseMove(const std::string& entry);

} // namespace passwalk::loops
