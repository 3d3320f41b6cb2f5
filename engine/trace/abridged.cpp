#include "engine/trace/abridged.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace passwalk {
namespace {

/// With its ellipsis.
constexpr std::size_t shortestName = 4;

bool isPlainLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::size_t widthOf(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string withNamesCut(std::string_view code, std::size_t longest) {
  static const std::set<std::string_view> keywords{"return", "switch", "sizeof", "unsigned",
                                                   "double", "float",  "store",  "while"};
  std::string text;
  while (!code.empty()) {
    // Phrases and literals are no names.
    const std::string_view closing = code.starts_with("‹")   ? "›"
                                     : code.starts_with('"') ? "\""
                                                             : "";
    const std::size_t length =
        closing.empty()
            ? std::ranges::find_if_not(code, isPlainLetter) - code.begin()
            : std::min(code.find(closing, 1), code.size() - closing.size()) + closing.size();
    const std::string_view word = code.substr(0, std::max<std::size_t>(length, 1));
    const bool isCut = closing.empty() && word.size() > longest && !keywords.contains(word) &&
                       std::isdigit(static_cast<unsigned char>(word.front())) == 0;
    text.append(word.substr(0, isCut ? longest - 1 : word.size())).append(isCut ? "…" : "");
    code.remove_prefix(word.size());
  }
  return text;
}

} // namespace

std::string abridged(std::string_view code, std::size_t most) {
  if (widthOf(code) > most && code.find("…") == std::string_view::npos &&
      widthOf(withNamesCut(code, shortestName)) <= most)
    for (std::size_t longest = most;; --longest)
      if (std::string text = withNamesCut(code, std::max(longest, shortestName));
          widthOf(text) <= most)
        return text;
  return std::string(code);
}

} // namespace passwalk
