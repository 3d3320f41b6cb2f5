#pragma once

#include "engine/labs/loops/playground/facts/nest.h"

namespace passwalk::loops {

/// In caption markup: what was done, or else why it could not be.
struct Applied {
  std::string description;
  std::string error;
};

/// Carries out one entry of a script, legal or not. After an error `order` is as it was.
Applied apply(const Nest& nest, const std::string& entry, int tileSize, Order& order);

} // namespace passwalk::loops
