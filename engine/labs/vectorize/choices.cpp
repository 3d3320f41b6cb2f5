#include "engine/labs/vectorize/choices.h"

#include "engine/trace/say.h"

#include <algorithm>
#include <climits>

namespace passwalk::vectorize {
namespace {

std::string labelOf(const LoopPlace& place) {
  return say("line {}{}{}", place.line, place.copies > 1 ? say(", copy {}", place.copy + 1) : "",
             place.caller.empty() ? "" : say(", in {}", place.caller));
}

/// Less is better: first how far the line is from a range, then the size of that range, and then
/// how far it is from the loop itself.
std::array<int, 3> fitOf(const std::vector<LineRange>& ranges, int line) {
  const auto distanceTo = [&](const LineRange& range) {
    return std::max({range.first - line, line - range.last, 0});
  };
  std::array best{INT_MAX, 0, 0};
  for (const LineRange& range : ranges)
    best = std::min(best, {distanceTo(range), range.last - range.first, distanceTo(ranges[0])});
  return best;
}

std::size_t loopAt(int line, const std::vector<LoopPlace>& places,
                   const std::vector<LostLoop>& lost) {
  std::vector<std::array<int, 3>> fits;
  fits.reserve(places.size() + lost.size());
  for (const LoopPlace& place : places)
    fits.push_back(fitOf(place.surroundings, line));
  for (const LostLoop& loop : lost)
    fits.push_back(fitOf({{loop.line, loop.lastLine}}, line));
  return std::ranges::min_element(fits) - fits.begin();
}

} // namespace

std::size_t chooseLoop(Job& job, const std::vector<LoopPlace>& places,
                       const std::vector<LostLoop>& lost) {
  std::vector<Choice> choices;
  choices.reserve(places.size() + lost.size());
  for (const LoopPlace& place : places)
    choices.push_back({asText(choices.size() + 1), labelOf(place)});
  for (const LostLoop& loop : lost)
    choices.push_back({asText(choices.size() + 1),
                       say("line {}{}", loop.line, loop.pass.empty() ? "" : ", gone")});
  if (choices.size() < 2 && (choices.empty() || job.settings.requested("loop") != "1"))
    return 0;
  const auto isChore = [](const LoopPlace& place) { return place.isLibrarys && place.work < 1; };
  std::size_t first = std::ranges::min_element(places, {}, isChore) - places.begin();
  if (job.request.line > 0)
    first = loopAt(job.request.line, places, lost);
  else if (job.request.startsOnMostTelling)
    first = std::ranges::max_element(places, {}, &LoopPlace::work) - places.begin();
  return std::stoi(job.settings.settle("loop", asText(first + 1), std::move(choices))) - 1;
}

int choosePhi(Job& job, const std::vector<Phi>& phis) {
  if (phis.empty())
    return -1;
  std::vector<Choice> choices;
  for (const Phi& phi : phis) {
    const bool isTaken = std::ranges::count(choices, phi.name, &Choice::value) > 0;
    choices.push_back({isTaken ? say("{}.{}", phi.name, choices.size() + 1) : phi.name});
  }
  const auto rank = [](const Phi& phi) {
    return std::pair(phi.category == Phi::Category::None ? 3
                     : phi.category == Phi::Category::Reduction
                         ? 2
                         : int{phi.category == Phi::Category::Recurrence},
                     phi.name.find(' ') == std::string::npos);
  };
  const std::string chosen = job.settings.settle(
      "phi", choices[std::ranges::max_element(phis, {}, rank) - phis.begin()].value, choices);
  return static_cast<int>(std::ranges::find(choices, chosen, &Choice::value) - choices.begin());
}

} // namespace passwalk::vectorize
