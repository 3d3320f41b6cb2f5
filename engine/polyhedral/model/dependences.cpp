#include "engine/polyhedral/model/dependences.h"

#include "engine/polyhedral/model/instances.h"
#include "engine/trace/say.h"

#include <llvm/ADT/StringExtras.h>
#include <polly/Support/GICHelper.h>

namespace passwalk::polyhedral {
namespace {

constexpr std::array kinds{std::pair{DependenceKind::Raw, polly::Dependences::TYPE_RAW},
                           std::pair{DependenceKind::War, polly::Dependences::TYPE_WAR},
                           std::pair{DependenceKind::Waw, polly::Dependences::TYPE_WAW}};

/// A dependence with a few constant distances, as in a stencil, is listed once for each.
constexpr std::size_t mostListedDistances = 4;

/// Polly's verdict, were `pairs` the only dependences.
bool isParallel(const ScopView& view, const polly::Dependences& dependences, int loop,
                const isl::union_map& pairs) {
  isl::union_map upToLoop = isl::union_map::empty(view.scop.getIslCtx());
  const int depth = view.region.loops[loop].depth;
  for (auto [own, statement] : llvm::zip(view.statements, view.region.statements))
    if (llvm::is_contained(statement.loops, loop))
      upToLoop = upToLoop.unite(
          isl::map::identity(own.polly->getDomainSpace().map_from_set())
              .project_out(isl::dim::out, depth + 1, statement.loops.size() - depth - 1)
              .set_range_tuple(isl::id::alloc(view.scop.getIslCtx(), "trip", nullptr)));
  // What only arises where Polly's run-time check fails does not count.
  return dependences.isParallel(upToLoop.get(),
                                pairs.intersect_params(view.scop.getAssumedContext()).release());
}

/// What is left on the whole array comes from subscripts that run from one member into another.
void splitByMember(ScopView& view, OnArray whole, DependenceKind kind,
                   std::vector<OnArray>& found) {
  const auto accessesOf = [&](const isl::id& statement, bool writes) {
    return llvm::make_filter_range(
        *view.statements[view.statementIndex(statement)].polly,
        [array = whole.array, writes](const polly::MemoryAccess* access) {
          return access->getLatestScopArrayInfo() == array && access->isWrite() == writes;
        });
  };
  std::map<int, OnArray> members;
  for (const polly::MemoryAccess* first :
       accessesOf(whole.pairs.domain_tuple_id(), kind != DependenceKind::War))
    for (const polly::MemoryAccess* second :
         accessesOf(whole.pairs.range_tuple_id(), kind != DependenceKind::Raw))
      if (const int index = view.arrayIndex(*first); index == view.arrayIndex(*second)) {
        const isl::map pairs = whole.pairs.intersect(first->getLatestAccessRelation().apply_range(
            second->getLatestAccessRelation().reverse()));
        OnArray& own = members.try_emplace(index, whole.array, first, pairs).first->second;
        own.pairs = own.pairs.unite(pairs).coalesce();
      }
  for (const auto& [index, own] : members) {
    whole.pairs = whole.pairs.subtract(own.pairs);
    if (!own.pairs.is_empty())
      found.push_back(own);
  }
  if (!whole.pairs.is_empty())
    found.push_back(whole);
}

/// At the level of references, each end of a dependence is tagged with its array: [S[i] -> A[]].
std::vector<OnArray> byArray(ScopView& view, const polly::Dependences& tagged, DependenceKind kind,
                             int type) {
  std::vector<OnArray> found;
  const isl::map_list maps = tagged.getDependences(type).map_list();
  for (const isl::map& map : maps) {
    if (isl_map_domain_is_wrapping(map.get()) != isl_bool_true)
      continue;
    const OnArray whole{
        polly::ScopArrayInfo::getFromId(map.space().domain().unwrap().range_tuple_id()), nullptr,
        map.factor_domain()};
    if (view.isSplit(*whole.array))
      splitByMember(view, whole, kind, found);
    else
      found.push_back(whole);
  }
  return found;
}

std::string distanceBetween(const isl::val& least, const isl::val& most) {
  if (least.eq(most))
    return say("{}{}", least.is_neg() ? "−" : "",
               llvm::toString(polly::APIntFromVal(least.abs()), 10, false));
  return least.is_pos() ? "+" : most.is_neg() ? "−" : "*";
}

std::string directionBetween(const isl::val& least, const isl::val& most) {
  if (least.is_pos() || most.is_neg())
    return least.is_pos() ? "<" : ">";
  if (least.is_zero())
    return most.is_zero() ? "=" : "≤";
  return most.is_zero() ? "≥" : "*";
}

void describeDistances(const Region& region, const isl::set& distances, Dependence& dependence) {
  for (int depth = 0; depth < dimensions(distances); ++depth) {
    const isl::val least = distances.dim_min_val(depth);
    const isl::val most = distances.dim_max_val(depth);
    dependence.distance.push_back(distanceBetween(least, most));
    // Directions are in time, which runs against the counter of a loop that counts down.
    const bool down = region.loops[region.statements[dependence.from].loops[depth]].countsDown;
    dependence.direction.push_back(down ? directionBetween(most.neg(), least.neg())
                                        : directionBetween(least, most));
  }
}

class Lister {
public:
  Lister(ScopView& view, Dependences& result, std::size_t room)
      : view_(view), result_(result), room_(room) {
    for (const auto [index, statement] : llvm::enumerate(view.region.statements))
      for (const Access& access : statement.accesses) {
        auto& cells = cells_[{index, access.array, access.writes}];
        cells.resize(statement.points.size());
        for (std::size_t pair = 0; pair < access.pairs.size(); pair += 2)
          cells[access.pairs[pair]].push_back(access.pairs[pair + 1]);
      }
  }

  /// Splits the pairs by the outermost shared loop in which their ends differ.
  void addByCarrier(Dependence dependence, isl::map pairs) {
    const std::vector<int>& from = view_.region.statements[dependence.from].loops;
    const std::vector<int>& to = view_.region.statements[dependence.to].loops;
    const int shared = static_cast<int>(std::ranges::mismatch(from, to).in1 - from.begin());
    for (int depth = 0; depth < shared; ++depth) {
      dependence.carrier = from[depth];
      addByDistance(dependence, pairs.order_lt(isl::dim::in, depth, isl::dim::out, depth), shared);
      pairs = pairs.equate(isl::dim::in, depth, isl::dim::out, depth);
    }
    dependence.carrier = -1;
    addByDistance(dependence, pairs, shared);
  }

private:
  void addByDistance(Dependence dependence, const isl::map& pollyPairs, int shared) {
    if (pollyPairs.is_empty())
      return;
    const isl::map pairs = view_.pairsInUserTerms(pollyPairs);
    const isl::map onShared =
        pairs.intersect_params(view_.validSizes.unite(view_.shownSizes))
            .project_out(isl::dim::in, shared, pairs.domain_tuple_dim().release() - shared)
            .project_out(isl::dim::out, shared, pairs.range_tuple_dim().release() - shared);
    const isl::id same = isl::id::alloc(pairs.ctx(), "distance", nullptr);
    const isl::set distances =
        onShared.set_domain_tuple(same).set_range_tuple(same).deltas().project_out_all_params();
    if (distances.is_empty())
      return;
    const std::vector<Coordinates> shown = shownPairs(dependence, pairs);
    if (shown.empty())
      dependence.negativeSize = sizeThatMustBeNegative(pairs);
    const std::vector<Coordinates> few = fewDistances(distances);
    if (few.empty())
      add(dependence, distances, shown, {});
    for (const Coordinates& distance : few) {
      isl::set only = distances;
      for (int depth = 0; depth < shared; ++depth)
        only = only.fix_si(isl::dim::set, depth, distance[depth]);
      add(dependence, only, shown, distance);
    }
  }

  std::string sizeThatMustBeNegative(const isl::map& pairs) const {
    const isl::set sizes = pairs.wrap().params().intersect_params(view_.validSizes);
    for (const std::string& name : view_.parameters.variables())
      if (!sizes.is_empty() && sizes.is_disjoint(isl::manage(isl_pw_aff_nonneg_set(
                                   view_.parameters.variable(name, sizes.space()).release()))))
        return name;
    return "";
  }

  static std::vector<Coordinates> fewDistances(const isl::set& distances) {
    for (int depth = 0; depth < dimensions(distances); ++depth) {
      const auto spread = toInt(distances.dim_max_val(depth).sub(distances.dim_min_val(depth)));
      if (!spread || *spread > 4)
        return {};
    }
    const std::vector<Coordinates> few = enumerate(distances, mostListedDistances + 1);
    return few.size() <= mostListedDistances ? few : std::vector<Coordinates>{};
  }

  std::vector<Coordinates> shownPairs(const Dependence& dependence, const isl::map& pairs) {
    const isl::set shown = view_.atSizes(pairs)
                               .intersect_domain(view_.statements[dependence.from].shown)
                               .intersect_range(view_.statements[dependence.to].shown)
                               .wrap();
    // Even past the limit each dependence keeps a few pairs, to have an example.
    const std::size_t most = std::max<std::size_t>(room_, 50);
    std::vector<Coordinates> all = enumerate(shown, most);
    result_.truncated |= all.size() == most;
    room_ -= std::min(room_, all.size());
    return all;
  }

  void add(Dependence dependence, const isl::set& distances, const std::vector<Coordinates>& pairs,
           const Coordinates& onlyDistance) {
    describeDistances(view_.region, distances, dependence);
    const Statement& from = view_.region.statements[dependence.from];
    for (const std::span<const int> pair : pairs) {
      const std::span<const int> target = pair.subspan(from.loops.size());
      bool matches = true;
      for (std::size_t depth = 0; depth < onlyDistance.size(); ++depth)
        matches &= target[depth] - pair[depth] == onlyDistance[depth];
      const auto first = from.points.find(pair.first(from.loops.size()));
      const auto second = view_.region.statements[dependence.to].points.find(target);
      if (!matches || !first || !second)
        continue;
      dependence.pairs.insert(dependence.pairs.end(), {*first, *second});
      dependence.cells.push_back(sharedCell(dependence, *first, *second));
    }
    result_.all.push_back(std::move(dependence));
  }

  int sharedCell(const Dependence& dependence, int first, int second) {
    const auto& earlier =
        cells_[{dependence.from, dependence.array, dependence.kind != DependenceKind::War}];
    const auto& later =
        cells_[{dependence.to, dependence.array, dependence.kind != DependenceKind::Raw}];
    if (earlier.empty() || later.empty())
      return -1;
    const auto found = std::ranges::find_first_of(earlier[first], later[second]);
    return found == earlier[first].end() ? -1 : *found;
  }

  ScopView& view_;
  Dependences& result_;
  std::size_t room_;
  /// By statement, array and "writes": the cells that each point touches.
  std::map<std::tuple<int, int, bool>, std::vector<std::vector<int>>> cells_;
};

} // namespace

Dependences summariseDependences(const ScopView& view,
                                 polly::DependenceAnalysis::Result& analysis) {
  const polly::Dependences& source = analysis.getDependences(polly::Dependences::AL_Statement);
  Dependences result{.known = source.hasValidDependences()};
  if (!result.known)
    return result;
  for (const auto& [kind, type] : kinds) {
    isl::union_map all = isl::union_map::empty(view.scop.getIslCtx());
    const isl::map_list maps = source.getDependences(type).map_list();
    for (const isl::map& pairs : maps)
      all = all.unite(view.pairsInUserTerms(pairs));
    result.relations[kind] = text(all);
  }
  const int everyKind =
      polly::Dependences::TYPE_RAW | polly::Dependences::TYPE_WAR | polly::Dependences::TYPE_WAW;
  for (int loop = 0; loop < view.loops.size(); ++loop)
    result.parallel.push_back(isParallel(view, source, loop, source.getDependences(everyKind)));
  return result;
}

int OnArray::index(ScopView& view) const {
  return member ? view.arrayIndex(*member) : view.arrayIndex(array);
}

const std::map<DependenceKind, std::vector<OnArray>>& TaggedDependences::byKind() {
  const polly::Dependences& tagged = analysis.getDependences(polly::Dependences::AL_Reference);
  if (known_.empty() && tagged.hasValidDependences())
    for (const auto& [kind, type] : kinds)
      known_[kind] = byArray(view, tagged, kind, type);
  return known_;
}

std::vector<Carried> carriedBy(TaggedDependences& all, int loop) {
  ScopView& view = all.view;
  const polly::Dependences& tagged = all.analysis.getDependences(polly::Dependences::AL_Reference);
  // The members of a struct count one by one.
  std::map<const polly::ScopArrayInfo*, std::map<int, DependenceKind>> strongest;
  for (const auto& [kind, onArrays] : all.byKind())
    for (const OnArray& on : onArrays)
      if (std::map<int, DependenceKind>& members = strongest[on.array];
          (members.empty() || !members.contains(on.index(view))) &&
          !isParallel(view, tagged, loop, on.pairs))
        members.try_emplace(on.index(view), kind);
  std::vector<Carried> found;
  for (const polly::ScopArrayInfo* array : view.scop.arrays())
    for (const auto& [index, kind] : strongest[array])
      found.push_back({array, index, kind});
  return found;
}

Dependences listDependences(TaggedDependences& all, bool withAllPairs) {
  ScopView& view = all.view;
  Dependences result = summariseDependences(view, all.analysis);
  if (!result.known)
    return result;
  if (all.byKind().empty())
    return {};
  Lister lister(view, result, withAllPairs ? mostPairs : 0);
  for (const auto& [kind, onArrays] : all.byKind())
    for (const OnArray& on : onArrays)
      lister.addByCarrier({.kind = kind,
                           .from = view.statementIndex(on.pairs.domain_tuple_id()),
                           .to = view.statementIndex(on.pairs.range_tuple_id()),
                           .array = on.index(view)},
                          on.pairs);
  // isl's own order depends on addresses.
  std::ranges::stable_sort(result.all, {}, [](const Dependence& dependence) {
    return std::tie(dependence.kind, dependence.from, dependence.to, dependence.array);
  });
  return result;
}

} // namespace passwalk::polyhedral
