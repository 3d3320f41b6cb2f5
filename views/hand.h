#pragma once

#include "views/frame.h"

#include <utility>

namespace passwalk {

/// What the mouse or the keys are dragging.
struct Hand {
  std::optional<Grip> grip;
  /// Outlasts the grip, until the trace that a drop asked for arrives.
  std::optional<Held> held;

  /// Lets go, and gives what the drag asks for, if anything.
  Action drop() {
    const Grip dropped = *std::exchange(grip, std::nullopt);
    const Action action = !held          ? Action{}
                          : dropped.drop ? dropped.drop(held->drag)
                                         : Action{held->option, std::to_string(held->value)};
    if (action.empty())
      held.reset();
    return action;
  }
};

} // namespace passwalk
