#pragma once

#include <string>

namespace passwalk {

/// Spells out the selected mark and what the step's mark links tie it to.
struct Details {
  /// Shown while no mark is selected.
  std::string hint;
};

} // namespace passwalk
