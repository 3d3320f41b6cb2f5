#pragma once

#include "engine/trace/action.h"

#include <string>
#include <vector>

namespace passwalk {

enum class Verdict { Holds, Fails, Partly, Note };

/// The texts are in caption markup: program text between backticks.
struct ChecklistItem {
  Verdict verdict = Verdict::Note;
  std::string text;
  /// Short, in a column on the right: this case's numbers.
  std::string detail;
  /// Wrapped below the text.
  std::string explanation;
  std::string entity;
  int indent = 0;
  /// The item that settles the matter.
  bool decisive = false;
  Action action;
};

struct Checklist {
  std::vector<ChecklistItem> items;
};

} // namespace passwalk
