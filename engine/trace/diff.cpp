#include "engine/trace/diff.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace passwalk {
namespace {

struct Match {
  AlignedLines lines;
  int previous = -1;
};

/// Hunt and Szymanski's method, whose cost follows the number of equal pairs of lines.
std::vector<AlignedLines> commonLines(const std::vector<std::string>& before,
                                      const std::vector<std::string>& after) {
  std::map<std::string_view, std::vector<int>> places;
  for (int line = 0; line < after.size(); ++line)
    places[after[line]].push_back(line);

  std::vector<Match> matches;
  // For each length, the match that ends a subsequence of that length earliest.
  std::vector<int> ends;
  const auto lineOf = [&](int match) { return matches[match].lines.after; };
  for (int line = 0; line < before.size(); ++line)
    for (const int place : std::views::reverse(places[before[line]])) {
      const auto end = std::ranges::lower_bound(ends, place, {}, lineOf);
      if (end != ends.end() && lineOf(*end) == place)
        continue;
      matches.push_back({{line, place}, end == ends.begin() ? -1 : *(end - 1)});
      (end == ends.end() ? ends.emplace_back() : *end) = static_cast<int>(matches.size()) - 1;
    }

  std::vector<AlignedLines> common;
  for (int match = ends.empty() ? -1 : ends.back(); match >= 0; match = matches[match].previous)
    common.push_back(matches[match].lines);
  std::ranges::reverse(common);
  return common;
}

} // namespace

std::vector<AlignedLines> alignLines(const std::vector<std::string>& before,
                                     const std::vector<std::string>& after) {
  std::vector<AlignedLines> rows;
  AlignedLines next{0, 0};
  const auto catchUpTo = [&](std::size_t beforeEnd, std::size_t afterEnd) {
    while (next.before < beforeEnd)
      rows.push_back({.before = next.before++});
    while (next.after < afterEnd)
      rows.push_back({.after = next.after++});
  };
  for (const AlignedLines& common : commonLines(before, after)) {
    catchUpTo(common.before, common.after);
    rows.push_back({next.before++, next.after++});
  }
  catchUpTo(before.size(), after.size());
  return rows;
}

} // namespace passwalk
