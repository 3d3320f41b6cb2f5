#include "app/client/moved_lines.h"

#include "engine/trace/diff.h"
#include "engine/trace/words.h"

#include <algorithm>
#include <numeric>

namespace passwalk {
namespace {

/// For at least half of the longer line.
bool startAlike(const std::string& one, const std::string& other) {
  const std::string first = trimmed(one);
  const std::string second = trimmed(other);
  const auto shared = std::ranges::mismatch(first, second).in1 - first.begin();
  return 2 * shared >= std::max(std::ssize(first), std::ssize(second));
}

} // namespace

MovedLines::MovedLines(const std::string& before, const std::string& after) {
  // Aligning is quadratic at worst, so past this many changed lines they all count as gone.
  constexpr std::size_t mostAligned = 2000;
  std::vector<std::string> old = split(before, '\n');
  std::vector<std::string> fresh = split(after, '\n');
  places_.resize(old.size());
  while (!old.empty() && !fresh.empty() && old.back() == fresh.back()) {
    places_[old.size() - 1] = static_cast<int>(fresh.size());
    old.pop_back();
    fresh.pop_back();
  }
  const auto same = static_cast<int>(std::ranges::mismatch(old, fresh).in1 - old.begin());
  std::iota(places_.begin(), places_.begin() + same, 1);
  old.erase(old.begin(), old.begin() + same);
  fresh.erase(fresh.begin(), fresh.begin() + same);
  if (std::max(old.size(), fresh.size()) > mostAligned)
    old = fresh = std::vector<std::string>{};

  // Each added line stands for one of the lines that were removed just before it: the first that
  // starts alike, or else the next.
  std::vector<int> removed;
  for (const auto& [from, to] : alignLines(old, fresh)) {
    if (to < 0) {
      removed.push_back(from);
    } else if (from >= 0) {
      places_[same + from] = same + to + 1;
      removed.clear();
    } else if (!removed.empty()) {
      auto match =
          std::ranges::find_if(removed, [&](int each) { return startAlike(old[each], fresh[to]); });
      match = match == removed.end() ? removed.begin() : match;
      places_[same + *match] = same + to + 1;
      removed.erase(removed.begin(), match + 1);
    }
  }
}

} // namespace passwalk
