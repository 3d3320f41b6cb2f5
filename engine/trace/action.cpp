#include "engine/trace/action.h"

#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk {

Action Action::filledWith(const std::string& text) const {
  Action filled = *this;
  for (std::size_t at = 0; (at = filled.value.find("{}", at)) != std::string::npos;
       at += text.size())
    filled.value.replace(at, 2, text);
  return filled;
}

std::string applyEdits(const std::string& source, std::vector<Edit> edits) {
  std::vector<std::string> lines = split(source, '\n');
  std::ranges::sort(edits, std::greater{}, &Edit::firstLine);
  for (const Edit& edit : edits) {
    if (edit.firstLine < 1 || edit.lastLine < edit.firstLine || edit.lastLine > lines.size())
      continue;
    lines[edit.firstLine - 1] = edit.text;
    lines.erase(lines.begin() + edit.firstLine, lines.begin() + edit.lastLine);
  }
  return join(lines, "\n");
}

} // namespace passwalk
