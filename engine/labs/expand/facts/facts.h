#pragma once

#include "engine/passes/remarks.h"
#include "engine/polyhedral/storage/facts.h"

namespace passwalk::expand {

/// Parameters that were replaced by numbers.
using Constants = std::vector<std::pair<std::string, int>>;

/// What the pass did with one array or scalar.
struct Decision {
  int array = 0;
  /// The array that takes its place, or -1.
  int expanded = -1;
  std::optional<Remark> refusal;
};

struct Expansion {
  /// One for each of the old arrays, under its index.
  std::vector<Decision> decisions;
  std::vector<storage::Rewrite> rewrites;
  /// Includes the new arrays.
  std::vector<storage::Storage> storage;
  /// Some loop's bound was still a parameter.
  bool hasOpenBounds = false;
};

} // namespace passwalk::expand
