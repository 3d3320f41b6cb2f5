#pragma once

#include "engine/trace/action.h"
#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

struct ChainCard {
  std::string title;
  /// One word, set large: what came out of this stage.
  std::string value;
  /// In caption markup, wrapped below the value.
  std::string note;
  /// Quiet marks a stage that was not reached: it fades, and no arrow leads to it.
  Tone tone = Tone::Plain;
  std::string entity;
  Action action;
};

/// Stages that something passes through, as cards from left to right.
struct Chain {
  std::vector<ChainCard> cards;
};

} // namespace passwalk
