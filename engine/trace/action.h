#pragma once

#include <string>
#include <vector>

namespace passwalk {

/// Replaces whole source lines, counted from 1, `lastLine` included.
struct Edit {
  int firstLine = 0;
  int lastLine = 0;
  std::string text;
};

/// What a click, a drag or a typed value asks for. Views emit actions without understanding them,
/// and the app turns them into the next request.
struct Action {
  std::string option;
  /// A drag or a typed value fills in each `{}`.
  std::string value;
  std::vector<Edit> edits;
  /// The step to show afterwards; empty stays on the current one.
  std::string step;

  bool empty() const { return option.empty() && edits.empty() && step.empty(); }
  /// With `text` in place of each `{}` in the value.
  Action filledWith(const std::string& text) const;
};

/// A fix or an experiment, shown as a button.
struct Offer {
  std::string label;
  Action action;
};

/// The edits must not overlap.
std::string applyEdits(const std::string& source, std::vector<Edit> edits);

} // namespace passwalk
