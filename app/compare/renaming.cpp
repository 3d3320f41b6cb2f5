#include "app/compare/renaming.h"

#include "engine/trace/words.h"

#include <algorithm>
#include <set>

namespace passwalk {
namespace {

/// Each name or number in one piece, and every other character by itself.
std::vector<std::string> piecesOf(const std::string& text) {
  std::vector<std::string> pieces;
  for (const char letter : text)
    if (!pieces.empty() && isOfName(letter) && isOfName(pieces.back().back()))
      pieces.back() += letter;
    else
      pieces.emplace_back(1, letter);
  return pieces;
}

bool isName(const std::string& piece) {
  return isOfName(piece[0]) && std::isdigit(static_cast<unsigned char>(piece[0])) == 0;
}

} // namespace

Renaming::Renaming(const Side& a, const Side& b, const LineLink& link) {
  const std::vector<std::string> old = split(a.request.source, '\n');
  const std::vector<std::string> fresh = split(b.request.source, '\n');
  std::map<std::string, std::set<std::string>> forerunners;
  std::size_t alike = 0;
  for (int line = 1; line <= std::ssize(old); ++line) {
    if (link(line) == 0 || link(line) > std::ssize(fresh))
      continue;
    const std::vector<std::string> before = piecesOf(trimmed(old[line - 1]));
    const std::vector<std::string> after = piecesOf(trimmed(fresh[link(line) - 1]));
    if (!std::ranges::equal(before, after, [](const std::string& one, const std::string& other) {
          return one == other || (isName(one) && isName(other));
        }))
      continue;
    ++alike;
    for (std::size_t index = 0; index < before.size(); ++index)
      forerunners[after[index]].insert(before[index]);
  }
  // Two names that have traded places, as in an interchange, are no renaming, unless they
  // have done so on every line.
  const bool isThroughout = alike + 1 >= old.size() && old.size() == fresh.size();
  for (const auto& [name, former] : forerunners)
    if (former.size() == 1 && (isThroughout || !forerunners.contains(*former.begin())))
      formerNames_[name] = *former.begin();
}

std::string Renaming::inNamesOfA(const std::string& markup) const {
  std::string text;
  bool isCode = false;
  for (const std::string& piece : piecesOf(markup)) {
    isCode ^= piece == "`";
    const auto former = formerNames_.find(piece);
    text += isCode && former != formerNames_.end() ? former->second : piece;
  }
  return text;
}

} // namespace passwalk
