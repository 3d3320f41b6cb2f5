#include "engine/labs/loops/playground/script.h"

#include "engine/trace/words.h"

#include <utility>

namespace passwalk::loops {

Script Script::parse(std::string_view text) {
  Script script;
  std::optional<std::size_t> bar;
  std::string entry;
  const auto endEntry = [&] {
    if (const std::string whole = trimmed(std::exchange(entry, {})); !whole.empty())
      script.entries.push_back(whole);
  };
  bool inBraces = false;
  for (const char letter : text) {
    inBraces = letter == '{' || (inBraces && letter != '}');
    if (inBraces || (letter != ';' && letter != '|'))
      entry += letter;
    else
      endEntry();
    if (!inBraces && letter == '|' && !bar)
      bar = script.entries.size();
  }
  endEntry();
  script.done = bar.value_or(script.entries.size());
  return script;
}

Action Script::upTo(std::size_t count) const {
  const auto middle = entries.begin() + static_cast<long>(count);
  std::string text = join({entries.begin(), middle}, "; ");
  if (middle != entries.end())
    text = trimmed(text + " | " + join({middle, entries.end()}, "; "));
  return {scheduleOption, text};
}

Action Script::then(const std::string& entry) const {
  Script longer = *this;
  longer.entries.resize(done);
  longer.entries.push_back(entry);
  return longer.upTo(done + 1);
}

Move parseMove(const std::string& entry) {
  std::vector<std::string> words = split(entry, ' ');
  std::erase(words, "");
  Move move{words.front()};
  if (words.size() > 2 && words[words.size() - 2] == "in") {
    move.statement = words.back();
    words.resize(words.size() - 2);
  }
  if (words.size() > 1 && parseInteger(words.back())) {
    move.number = parseInteger(words.back());
    words.pop_back();
  }
  move.loops.assign(words.begin() + 1, words.end());
  return move;
}

} // namespace passwalk::loops
