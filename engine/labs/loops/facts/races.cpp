#include "engine/labs/loops/facts/races.h"

#include "engine/frontend/lines.h"
#include "engine/polyhedral/model/sharing.h"
#include "engine/trace/marks.h"
#include "engine/trace/say.h"

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Kind = SharingFinding::Kind;

isl::map cellsOf(const polly::MemoryAccess& access) {
  return access.getLatestAccessRelation().intersect_domain(access.getStatement()->getDomain());
}

/// A write, the read of a cell that its statement writes, or any use of one fixed cell.
bool updatesCell(const polly::MemoryAccess& access) {
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(access.getAccessInstruction());
  return !pointer || pointer->stripInBoundsConstantOffsets() == access.getOriginalBaseAddr() ||
         llvm::any_of(*access.getStatement(), [&](const polly::MemoryAccess* other) {
           return other->isWrite() &&
                  other->getLatestScopArrayInfo() == access.getLatestScopArrayInfo() &&
                  cellsOf(*other).is_equal(cellsOf(access));
         });
}

Kind underLock(const polly::MemoryAccess& first, const polly::MemoryAccess& second,
               const std::string& lock) {
  return lock == "ordered" || (updatesCell(first) && updatesCell(second)) ? Kind::Guarded
                                                                          : Kind::UnknownOrder;
}

/// Small sizes at which the set has a point, and then its first point.
isl::set example(isl::set set) {
  constexpr int handySize = 8;
  for (int size = 0; size < set.dim(isl::dim::param).release(); ++size)
    for (const isl::set& wish : {set.fix_si(isl::dim::param, size, handySize),
                                 set.lower_bound_si(isl::dim::param, size, 0)})
      if (!wish.is_empty()) {
        set = wish;
        break;
      }
  return set.intersect_params(isl::set(set.params().sample_point())).lexmin();
}

Coordinates pointOf(const isl::set& single) {
  const std::vector<Coordinates> points = enumerate(single.project_out_all_params(), 1);
  return points.empty() ? Coordinates(dimensions(single)) : points.front();
}

class RaceFinder {
public:
  RaceFinder(ScopView& view, int loop, const Directive& directive)
      : view_(view), depth_(view.region.loops[loop].depth), directive_(directive) {}

  /// In the user's terms: the runs of `first`, each to those of `second` in a later iteration that
  /// touch the same cell.
  isl::map meetings(const polly::MemoryAccess& first, const polly::MemoryAccess& second) const {
    isl::map same = cellsOf(first).apply_range(cellsOf(second).reverse());
    isl::map apart = isl::map::empty(same.space());
    const int shared = std::min<int>({depth_ + directive_.collapse,
                                      static_cast<int>(first.getStatement()->getNumIterators()),
                                      static_cast<int>(second.getStatement()->getNumIterators())});
    for (int depth = 0; depth < shared; ++depth) {
      if (depth >= depth_)
        apart = apart.unite(same.order_lt(isl::dim::in, depth, isl::dim::out, depth));
      same = same.equate(isl::dim::in, depth, isl::dim::out, depth);
    }
    if (directive_.chunk > 1 && directive_.collapse == 1) {
      const isl::set both = apart.wrap();
      const auto chunkOf = [&](unsigned position) {
        return isl::pw_aff::var_on_domain(isl::local_space(both.space()), isl::dim::set, position)
            .scale_down(directive_.chunk)
            .floor();
      };
      apart = both.intersect(chunkOf(depth_).lt_set(
                                 chunkOf(first.getStatement()->getNumIterators() + depth_)))
                  .unwrap();
    }
    return view_.pairsInUserTerms(apart).intersect_params(view_.validSizes);
  }

  void describe(const polly::MemoryAccess& first, const polly::MemoryAccess& second,
                const isl::map& pairs, SharingFinding& race) const {
    const isl::map pair = example(pairs.wrap()).unwrap();
    race.first = side(first, pair.domain());
    race.second = side(second, pair.range());
    race.line = first.isWrite() ? race.first.line : race.second.line;
    race.isConditional =
        first.getStatement()->isRegionStmt() || second.getStatement()->isRegionStmt();
    const Coordinates cell = pointOf(cellOfBoth(first, second, pair));
    race.name = view_.region.arrays[view_.arrayIndex(first)].name;
    race.cell = MarkSet{.name = race.name,
                        .axes = std::vector<std::string>(cell.size()),
                        .coordinates = cell,
                        .glyph = Glyph::Cell}
                    .label(0);
    race.sizes.clear();
    const isl::space line(pair.ctx(), 0, 1);
    for (const std::string& size : view_.parameters.variables()) {
      const isl::set value = isl::pw_aff::var_on_domain(isl::local_space(line), isl::dim::set, 0)
                                 .eq_set(view_.parameters.variable(size, line))
                                 .intersect_params(pair.domain().params())
                                 .project_out_all_params();
      // A range-for counts its vector in a size of its own.
      const auto spellsAlike = [&](const std::string& other) {
        return view_.region.spelled(other) == view_.region.spelled(size);
      };
      if (isBounded(value) && !view_.region.spelled(size).ends_with(".data()") &&
          llvm::count_if(view_.parameters.variables(), spellsAlike) == 1)
        race.sizes.push_back(say("{} = {}", view_.region.spelled(size), pointOf(value).front()));
    }
  }

private:
  /// Two blocks may share only a few of their cells.
  isl::set cellOfBoth(const polly::MemoryAccess& first, const polly::MemoryAccess& second,
                      const isl::map& pair) const {
    const isl::set own = pair.domain().apply(view_.accessInUserTerms(first));
    const isl::set other = pair.range().apply(view_.accessInUserTerms(second));
    return own.has_equal_space(other) && !own.is_disjoint(other) ? own.intersect(other) : own;
  }

  RacingAccess side(const polly::MemoryAccess& access, const isl::set& run) const {
    const Statement& statement =
        view_.region.statements[view_.statementIndex(access.getStatement()->getDomainId())];
    const Coordinates point = pointOf(run);
    std::vector<std::string> counters;
    for (int depth = depth_; depth < std::min<int>(depth_ + directive_.collapse, point.size());
         ++depth)
      counters.push_back(say("{} = {}", view_.region.iterators(statement)[depth], point[depth]));
    return {join(counters, ", "), access.isWrite(), userLine(*access.getAccessInstruction())};
  }

  ScopView& view_;
  int depth_;
  const Directive& directive_;
};

} // namespace

SharingFinding findRace(ScopView& view, int loop, const polly::ScopArrayInfo& array,
                        const Directive& directive) {
  SharingFinding found{.kind = Kind::Disjoint, .name = view.wholeName(array)};
  const RaceFinder finder(view, loop, directive);
  std::vector<polly::MemoryAccess*> accesses = accessesIn(view, loop, &array);
  // A value that one iteration writes and a later one reads makes the plainest example.
  std::ranges::stable_partition(accesses, std::mem_fn(&polly::MemoryAccess::isWrite));
  for (const polly::MemoryAccess* first : accesses)
    for (const polly::MemoryAccess* second : llvm::reverse(accesses)) {
      const isl::map pairs =
          first->isWrite() || second->isWrite() ? finder.meetings(*first, *second) : isl::map();
      if (pairs.is_null() || pairs.is_empty())
        continue;
      const std::string lock = directive.lockAt(userLine(*first->getAccessInstruction()));
      const polly::MemoryAccess* vague = first->isAffine() ? second : first;
      if (!lock.empty() && lock == directive.lockAt(userLine(*second->getAccessInstruction()))) {
        if (found.kind == Kind::Disjoint || found.kind == Kind::Guarded)
          found = {underLock(*first, *second, lock), found.name, lock,
                   userLine(*first->getAccessInstruction())};
      } else if (!vague->isAffine()) {
        found = {Kind::UnknownCells, found.name, "", userLine(*vague->getAccessInstruction()),
                 view.names.access(*vague->getAccessInstruction()).text};
      } else {
        found = {Kind::Race, found.name};
        finder.describe(*first, *second, pairs, found);
        return found;
      }
    }
  return found;
}

std::optional<int> subscriptOutside(ScopView& view, int loop, const polly::ScopArrayInfo& array,
                                    const Clause::Section& section) {
  for (const polly::MemoryAccess* access : accessesIn(view, loop, &array)) {
    if (!access->isAffine() || access->getStatement()->isRegionStmt())
      continue;
    const isl::set cells = view.accessInUserTerms(*access).range();
    const isl::set all = cells.project_out_all_params();
    if (dimensions(cells) == 0 || !all.intersect_params(cells.params()).is_equal(cells))
      continue;
    for (const std::optional<int> end : {toInt(all.dim_max_val(0)), toInt(all.dim_min_val(0))})
      if (end && (*end < section.first || section.last < *end))
        return end;
  }
  return std::nullopt;
}

} // namespace passwalk::loops
