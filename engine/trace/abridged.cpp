#include "engine/trace/abridged.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace passwalk {
namespace {

bool isPlainLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The last word stays if it can, since it tells `pressure_old` from `pressure_new`.
std::string cutName(std::string_view name, std::size_t length) {
  constexpr std::size_t shortestHead = 3;
  std::string_view tail = lastWordOf(name);
  if (tail == name || shortestHead + tail.size() >= length)
    tail = "";
  return std::string(name.substr(0, length - 1 - tail.size())).append("…").append(tail);
}

/// Nothing if two names would then look alike.
std::optional<std::string> withNamesCut(std::string_view code, std::size_t longest) {
  static const std::set<std::string_view> keywords{"return", "switch", "sizeof", "unsigned",
                                                   "double", "float",  "store",  "while"};
  std::string text;
  std::map<std::string, std::string_view> owners;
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
    const bool wasCut = text.ends_with("…") || code.substr(word.size()).starts_with("…");
    const bool isCut = closing.empty() && word.size() > longest && !keywords.contains(word) &&
                       !wasCut && std::isdigit(static_cast<unsigned char>(word.front())) == 0;
    const std::string shown = isCut ? cutName(word, longest) : std::string(word);
    if (isCut && owners.try_emplace(shown, word).first->second != word)
      return std::nullopt;
    text += shown;
    code.remove_prefix(word.size());
  }
  return text;
}

/// `a->…->d` for the first chain such as `a->b.c->d`.
std::string withoutMiddleMembers(std::string_view code) {
  const auto linkAt = [&](std::size_t at) -> std::size_t {
    const std::size_t length =
        code.substr(at).starts_with("->") ? 2 : code.substr(at).starts_with('.');
    return at + length < code.size() &&
                   std::isalpha(static_cast<unsigned char>(code[at + length])) != 0
               ? length
               : 0;
  };
  for (std::size_t start = 0; start < code.size(); ++start) {
    std::size_t last = start;
    for (std::size_t at = start; linkAt(at) > 0;) {
      last = at;
      at = std::ranges::find_if_not(code.substr(at + linkAt(at)), isPlainLetter) - code.begin();
    }
    // `v.data()` needs its `v`.
    if (last > start + linkAt(start) + 4 && code.find('(', last) == std::string_view::npos)
      return std::string(code.substr(0, start + linkAt(start))) + "…" +
             std::string(code.substr(last));
  }
  return std::string(code);
}

/// As `a[i] * b[j]` does.
bool joinsAccesses(std::string_view code) {
  const std::size_t end = code.find("] ");
  return end != std::string_view::npos && code.find('[', end) != std::string_view::npos;
}

/// With `…` for what the longest of the innermost brackets hold. Nothing if none holds much.
std::optional<std::string> withBracketFolded(std::string_view code) {
  constexpr std::size_t leastFolded = 4;
  std::vector<std::size_t> open;
  std::string_view longest;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '(' || code[at] == '[')
      open.push_back(at + 1);
    if ((code[at] != ')' && code[at] != ']') || open.empty())
      continue;
    const std::string_view inside = code.substr(open.back(), at - open.back());
    const bool holdsLongest = !longest.empty() && longest.begin() > inside.begin();
    if (!holdsLongest && letterCount(inside) >= std::max(leastFolded, letterCount(longest)) &&
        inside.size() + 2 < code.size())
      longest = inside;
    open.pop_back();
  }
  if (longest.empty())
    return std::nullopt;
  return std::string(code).replace(longest.begin() - code.begin(), longest.size(), "…");
}

} // namespace

std::size_t letterCount(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string_view lastWordOf(std::string_view name) {
  const std::size_t mark = name.find_last_of("_ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
  return mark == std::string_view::npos ? name : name.substr(mark + (name[mark] == '_'));
}

std::string abridged(std::string_view code, std::size_t most, std::size_t shortestName) {
  if (letterCount(code) <= most)
    return std::string(code);
  const std::string ends = withoutMiddleMembers(code);
  // A name of more than this is cut in any case, which also bounds the work.
  constexpr std::size_t longestName = 40;
  for (std::size_t longest = std::min(most, longestName); longest >= shortestName; --longest)
    for (const std::string_view whole : {code, std::string_view(ends)})
      if (const auto text = withNamesCut(whole, longest); text && letterCount(*text) <= most)
        return *text;
  return std::string(code);
}

std::string shortCode(std::string_view code, std::size_t most, std::size_t shortestName) {
  // Each round reads the whole text.
  constexpr std::size_t longestFolded = 400;
  // In a formula the names say more than the subscripts, and in one access it is the other way
  // round.
  for (const std::size_t shortest : {joinsAccesses(code) ? most + 1 : shortestName, shortestName})
    for (std::optional<std::string> text(code); text && code.size() <= longestFolded;
         text = withBracketFolded(*text))
      if (std::string brief = abridged(*text, most, shortest); letterCount(brief) <= most)
        return brief;
  std::size_t end = 0;
  while (end < code.size() && letterCount(code.substr(0, end + 1)) < most)
    ++end;
  return letterCount(code) <= most ? std::string(code) : std::string(code.substr(0, end)) + "…";
}

} // namespace passwalk
