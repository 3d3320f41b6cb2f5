#pragma once

#include "engine/trace/action.h"
#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

struct TreeNode {
  /// 0 for a root. The parent is the nearest earlier node that is less deep.
  int depth = 0;
  /// The text and the quieter note that follows the badge are in caption markup.
  std::string text;
  std::string badge;
  std::string note;
  /// Of the badge and of the line from the parent.
  Tone tone = Tone::Quiet;
  Dash dash = Dash::Solid;
  std::string entity;
  Action action;
};

/// An indented outline, one node a row, which stays readable however deep or long it grows.
struct Tree {
  std::vector<TreeNode> nodes;
};

} // namespace passwalk
