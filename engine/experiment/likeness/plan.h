#pragma once

// The sizes and the data on which a function and its edit are run.

#include "engine/evaluate/inputs.h"
#include "engine/experiment/likeness/roles.h"

#include <optional>

namespace llvm {
class Function;
}

namespace passwalk::likeness {

inline constexpr int firstSize = 13;
/// Past this size, a scratch array of the edit may be too short, or its method too slow.
inline constexpr int largestUsualSize = 517;
/// So many large bytes add up to more than 24 bits hold, or a float.
inline constexpr int sizeFor24Bits = 100'003;

struct Trial {
  /// Of the first integer input. Each further one adds `stride`, so that no two can be mixed up.
  int size = 0;
  int stride = 0;
  evaluate::Spread spread = evaluate::Spread::Positive;
  int groupId = 0;
  /// If set, the data are the constants that the code compares with, starting at this one.
  std::optional<std::size_t> threshold;
  /// As in `evaluate::Inputs`.
  std::optional<std::int64_t> outlier;
  std::optional<int> lengthStride;
  /// What the cells of every array hold, in turn.
  std::vector<std::int64_t> cells;
  /// For each parameter, even one that bounds a loop.
  std::vector<std::int64_t> numbers;

  /// One integer parameter, by its place, has this value: a switch that the sizes leave as it is.
  std::optional<Setting> setting;
  /// Such a trial is needed only while some access has not run.
  bool isForCoverage = false;

  /// If set, only the input in this place has `size`, as a text does, and the others are short, as
  /// a pattern is. At -1 only the vectors are long.
  std::optional<int> leader;
  int shortSize = 0;
  /// The other way round: it alone is short, as a radius is.
  bool leaderIsShort = false;
  /// As in `evaluate::Inputs`.
  std::optional<int> rowLength;
  /// Above 0 for one of many tiny trials that differ in little but their data.
  unsigned draw = 0;

  int sizeAt(int place) const {
    const bool isShort = leader && (place == *leader) == leaderIsShort;
    return isShort ? shortSize : std::max(0, size + stride * place);
  }

  /// Its data is chosen, and so says little about the steps that drawn data takes.
  bool isPlanted() const {
    return threshold || outlier || !cells.empty() || !numbers.empty() || setting || leader ||
           draw > 0;
  }
};

/// `thresholds` are the constants that either version compares with. Each of the first `leaders`
/// integer inputs leads in turn; -1 leaves such trials out.
std::vector<Trial> planTrials(const llvm::Function& original, const llvm::Function& edited,
                              const Roles& roles, const std::vector<double>& thresholds,
                              int leaders);

} // namespace passwalk::likeness
