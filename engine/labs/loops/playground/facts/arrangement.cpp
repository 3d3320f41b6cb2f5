#include "engine/labs/loops/playground/facts/judge.h"
#include "engine/labs/loops/playground/facts/order.h"
#include "engine/polyhedral/model/instances.h"

#include <numeric>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

int componentOf(int depth) {
  return 2 * depth + 1;
}

/// Answers questions about the loops of a legal order, for all sizes.
class Carriers {
public:
  Carriers(const Nest& nest, const Order& order, const std::vector<isl::map>& times)
      : order_(order) {
    for (Constraint constraint : nest.constraints) {
      constraint.pairs = constraint.pairs.intersect_params(nest.validSizes)
                             .apply_domain(times[constraint.from])
                             .apply_range(times[constraint.to]);
      inTime_.push_back(constraint);
    }
  }

  /// A loop that carries no dependence is parallel. A run of loops in which none points backward
  /// has wavefronts: where the sum of their counts is the same, nothing depends on anything else.
  void mark(const Timing& timing, std::vector<Level>& loops) const {
    int start = -1;
    for (int depth = 0; depth < loops.size(); ++depth) {
      Level& loop = loops[depth];
      loop.isParallel = !anyPair(timing, depth, depth, isl_map_order_lt);
      loop.joinsFront =
          !loop.isParallel && start >= 0 && loop.countsTiles == loops[start].countsTiles &&
          isPerfect(timing, start, depth) && !anyPair(timing, start, depth, isl_map_order_gt);
      if (!loop.joinsFront)
        start = loop.isParallel ? -1 : depth;
    }
  }

private:
  bool isPerfect(const Timing& timing, int outer, int inner) const {
    return std::ranges::all_of(order_, [&](const Timing& other) {
      return other.shares(timing, outer) == other.shares(timing, inner);
    });
  }

  /// Of the dependences that no loop outside `start` carries, compares the counts at `depth`.
  bool anyPair(const Timing& timing, int start, int depth,
               decltype(&isl_map_order_lt) compare) const {
    return std::ranges::any_of(inTime_, [&](const Constraint& constraint) {
      if (!timing.shares(order_[constraint.from], depth) ||
          !timing.shares(order_[constraint.to], depth))
        return false;
      isl::map pairs = constraint.pairs;
      for (int outer = 0; outer < start; ++outer)
        pairs = pairs.equate(isl::dim::in, componentOf(outer), isl::dim::out, componentOf(outer));
      const int own = componentOf(depth);
      return isl::manage(compare(pairs.release(), isl_dim_in, own, isl_dim_out, own))
          .is_empty()
          .is_false();
    });
  }

  const Order& order_;
  std::vector<Constraint> inTime_;
};

std::vector<Coordinates> timesOfPoints(const Nest& nest, int index, const isl::map& time) {
  const Statement& statement = nest.region.statements[index];
  std::vector<Coordinates> times(statement.points.size(),
                                 Coordinates(time.range_tuple_dim().release()));
  const isl::map shown = time.intersect_params(nest.shownSizes)
                             .project_out_all_params()
                             .intersect_domain(nest.statements[index].shown);
  for (const Coordinates& pair : enumerate(shown.wrap(), mostPoints))
    if (const auto point = statement.points.find(std::span(pair).first(statement.loops.size())))
      times[*point].assign(pair.begin() + std::ssize(statement.loops), pair.end());
  return times;
}

void findPlaces(Placement& placement) {
  placement.places.resize(placement.times.size());
  for (const auto [depth, loop] : llvm::enumerate(placement.loops)) {
    if (loop.countsTiles)
      placement.tiles.resize(placement.times.size());
    else
      placement.axes.push_back(loop);
    for (auto [time, target] :
         llvm::zip(placement.times, loop.countsTiles ? placement.tiles : placement.places))
      target.push_back(time[componentOf(static_cast<int>(depth))]);
  }
}

/// Runs with the same time would hide each other, so their own iterators become further axes.
void spreadOut(const Nest& nest, int index, Placement& placement) {
  const Statement& statement = nest.region.statements[index];
  const auto distinct = [&] {
    return std::set(placement.places.begin(), placement.places.end()).size();
  };
  for (std::size_t depth = 0, before = distinct();
       depth < statement.loops.size() && before < placement.places.size(); ++depth) {
    for (auto [place, point] : llvm::zip(placement.places, statement.points.all()))
      place.push_back(point[depth]);
    if (const std::size_t after = distinct(); std::exchange(before, after) < after)
      placement.axes.push_back({.id = -1 - statement.loops[depth],
                                .formula = nest.statements[index].words.dimensions[depth]});
    else
      std::ranges::for_each(placement.places, [](Coordinates& place) { place.pop_back(); });
  }
}

/// Wider than a time, since it adds up counts that may each fill an int.
using Beat = std::vector<std::int64_t>;

/// The time without what may happen at once. A tile is one piece of work.
Beat beatOf(const std::vector<Level>& loops, const Coordinates& counts) {
  Beat time(counts.begin(), counts.end());
  std::size_t length = time.size();
  for (int depth = static_cast<int>(loops.size()) - 1; depth >= 0; --depth) {
    std::int64_t& count = time[componentOf(depth)];
    if (loops[depth].joinsFront)
      time[componentOf(depth - 1)] += count;
    if (loops[depth].joinsFront || loops[depth].isParallel)
      count = 0;
    if (loops[depth].countsTiles && length == time.size())
      length = componentOf(depth) + 1;
  }
  time.resize(length);
  return time;
}

void numberBeats(Arrangement& arrangement) {
  std::map<Beat, int> beats;
  for (const Placement& placement : arrangement.statements)
    for (const Coordinates& time : placement.times)
      beats[beatOf(placement.loops, time)];
  for (auto& [time, number] : beats)
    number = arrangement.beatCount++;
  for (Placement& placement : arrangement.statements)
    for (const Coordinates& time : placement.times)
      placement.beats.push_back(beats.at(beatOf(placement.loops, time)));
}

} // namespace

Arrangement arrange(const Nest& nest, const Order& order, bool isLegal) {
  const std::vector<isl::map> times = timesOf(nest, order);
  const Carriers carriers(nest, order, times);
  Arrangement arrangement{.schedule = text(scheduleOf(nest, order))};
  std::map<std::vector<int>, int> ids;
  std::vector<std::vector<Coordinates>> allTimes;
  for (int index = 0; index < order.size(); ++index) {
    Placement& placement = arrangement.statements.emplace_back();
    std::vector<int> path;
    for (const auto [loop, position] : llvm::zip(order[index].loops, order[index].positions)) {
      path.push_back(position);
      placement.loops.push_back({ids.emplace(path, ids.size()).first->second, loop.name,
                                 formula(loop.value, nest.statements[index].words),
                                 loop.countsTiles});
    }
    if (isLegal)
      carriers.mark(order[index], placement.loops);
    placement.times = allTimes.emplace_back(timesOfPoints(nest, index, times[index]));
    findPlaces(placement);
    spreadOut(nest, index, placement);
  }
  for (auto [placement, ranks] : llvm::zip(arrangement.statements, ranksByTime(allTimes)))
    placement.ranks = ranks;
  numberBeats(arrangement);
  arrangement.sequence.resize(order.size());
  std::iota(arrangement.sequence.begin(), arrangement.sequence.end(), 0);
  std::ranges::stable_sort(arrangement.sequence, {},
                           [&](int index) { return order[index].positions; });
  return arrangement;
}

} // namespace passwalk::loops
