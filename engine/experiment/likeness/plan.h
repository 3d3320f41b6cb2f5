#pragma once

// The sizes and the data on which a function and its edit are run.

#include "engine/evaluate/inputs.h"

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
  std::optional<std::pair<unsigned, std::int64_t>> setting;

  /// Its data is chosen, and so says little about the steps that drawn data takes.
  bool isPlanted() const {
    return threshold || outlier || !cells.empty() || !numbers.empty() || setting;
  }
};

/// `thresholds` are the constants that either version compares with.
std::vector<Trial> planTrials(const llvm::Function& original, const llvm::Function& edited,
                              const std::vector<double>& thresholds);

} // namespace passwalk::likeness
