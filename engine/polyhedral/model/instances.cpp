#include "engine/polyhedral/model/instances.h"

#include "engine/polyhedral/model/array_names.h"
#include "engine/polyhedral/model/assumptions.h"
#include "engine/trace/words.h"

#include <isl/ilp.h>

namespace passwalk::polyhedral {
namespace {

constexpr int preferredSize = 8;
constexpr int longestWholeAxis = 32;
constexpr int longestRequestedAxis = 256;
constexpr int cornerSide = 10;

void narrowIfPossible(isl::set& sizes, const isl::set& wish) {
  if (const isl::set both = sizes.intersect_params(wish); !both.is_empty())
    sizes = both.coalesce();
}

/// The sizes at which each loop around the statement makes more than `trips` trips.
void wishForTrips(const ScopView& view, const StatementView& statement, int trips,
                  isl::set& sizes) {
  const isl::set domain = statement.polly->getDomain();
  narrowIfPossible(sizes, statement.domain.params());
  for (int depth = 0; depth < dimensions(domain); ++depth)
    narrowIfPossible(sizes, view.parameters.translate(
                                domain.lower_bound_si(isl::dim::set, depth, trips).params()));
}

/// The sizes at which `a[i]` and `a[i - delay]` meet, so that the dependence can be drawn.
void wishForMeetings(const ScopView& view, const StatementView& statement, isl::set& sizes) {
  const isl::set domain = statement.polly->getDomain();
  // At a size of 0, any two subscripts might meet.
  isl::set positive = isl::set::universe(sizes.space());
  for (const std::string& name : view.parameters.variables())
    positive = positive.intersect(
        view.parameters.variable(name, sizes.space()).gt_set(constant(sizes.space(), 0)));
  for (const polly::MemoryAccess* write : *statement.polly)
    for (const polly::MemoryAccess* read : *statement.polly) {
      if (!write->isWrite() || !read->isRead() || !write->isAffine() || !read->isAffine() ||
          write->getScopArrayInfo() != read->getScopArrayInfo())
        continue;
      const isl::map meeting =
          write->getAccessRelation().apply_range(read->getAccessRelation().reverse());
      if (isl_map_involves_dims(meeting.get(), isl_dim_param, 0,
                                isl_map_dim(meeting.get(), isl_dim_param)) == isl_bool_true)
        narrowIfPossible(
            sizes,
            view.parameters
                .translate(
                    meeting.intersect_domain(domain).intersect_range(domain).deltas().params())
                .intersect_params(positive));
    }
}

/// Fixes one more variable, in `sizes` and in `chosen`, as near to the preferred size as it can be.
int choose(ScopView& view, const std::string& name, isl::set& sizes, Sizes& chosen) {
  const isl::pw_aff variable = view.parameters.variable(name, sizes.space());
  // With `i` equal to `k`, the rows `d[i]` and `d[k]` would be one, which Polly takes for two.
  for (const auto& [other, value] : chosen)
    if (view.parameters.isCounter(name) && view.parameters.isCounter(other))
      narrowIfPossible(sizes, variable.ne_set(constant(sizes.space(), value)));
  for (const bool heedsProducts : {true, false})
    for (int distance = 0; distance <= (heedsProducts && view.parameters.hasProducts() ? 16 : 64);
         ++distance)
      for (const int value : {preferredSize - distance, preferredSize + distance}) {
        chosen[name] = value;
        isl::set rest = sizes.intersect(variable.eq_set(constant(sizes.space(), value)));
        if (heedsProducts && !rest.is_empty())
          rest = rest.intersect(view.parameters.productsGiven(chosen));
        if (!rest.is_empty()) {
          sizes = rest.coalesce();
          return value;
        }
      }
  return chosen[name] = preferredSize;
}

/// The statement's first `side` trips of each loop that makes more than `longest`.
isl::set corner(const ScopView& view, const StatementView& statement, int longest, int side) {
  const isl::map toUser = view.atSizes(view.parameters.translate(statement.toUser));
  const isl::set whole = view.atSizes(statement.domain.intersect_params(
                                          view.parameters.translate(view.scop.getContext())))
                             .apply(toUser.reverse());
  isl::set kept = whole;
  for (int depth = 0; depth < dimensions(whole) && !kept.is_empty(); ++depth) {
    const std::optional<int> first = toInt(kept.dim_min_val(depth));
    const std::optional<int> last = toInt(kept.dim_max_val(depth));
    const long start = first.value_or(0);
    if (!last || *last - start >= longest)
      kept = kept.lower_bound_val(isl::dim::set, depth, isl::val(kept.ctx(), start))
                 .upper_bound_val(isl::dim::set, depth, isl::val(kept.ctx(), start + side - 1));
  }
  return kept.apply(toUser);
}

/// False if the points do not fit.
bool listPoints(ScopView& view, int longest, int side) {
  std::size_t room = mostPoints;
  for (auto [own, statement] : llvm::zip(view.statements, view.region.statements)) {
    own.shown = corner(view, own, longest, side);
    const std::vector<Coordinates> points = enumerate(own.shown, room + 1);
    if (points.size() > room && side > 1)
      return false;
    room -= std::min(room, points.size());
    statement.points = {};
    for (const Coordinates& point : points)
      statement.points.add(point);
    statement.truncated = !own.shown.is_empty() && !view.atSizes(own.domain).is_subset(own.shown);
  }
  return true;
}

Access describe(ScopView& view, int index, const polly::MemoryAccess& source) {
  const isl::map relation = view.accessInUserTerms(source);
  Access access{.array = view.arrayIndex(source),
                .writes = source.isWrite(),
                .isUncertain = source.isMayWrite(),
                .relation = text(relation.gist_domain(view.statements[index].domain))};
  const isl::set pairs =
      view.atSizes(relation).intersect_domain(view.statements[index].shown).wrap();
  access.touchesAnyCell = !source.isAffine() || !isBounded(pairs);
  if (access.touchesAnyCell)
    return access;
  view.nameMemberCells(source, pairs.unwrap().range());
  const Statement& statement = view.region.statements[index];
  for (const Coordinates& pair : enumerate(pairs, mostPairs)) {
    const std::span<const int> both = pair;
    if (const auto point = statement.points.find(both.first(statement.loops.size())))
      access.pairs.insert(access.pairs.end(), {*point, view.region.arrays[access.array].cells.add(
                                                           both.subspan(statement.loops.size()))});
  }
  return access;
}

/// Polly moves loads that never change out of their statements, but the user wrote them there.
std::vector<const polly::MemoryAccess*> accessesOf(ScopView& view, polly::ScopStmt& statement) {
  std::vector<const polly::MemoryAccess*> accesses(statement.begin(), statement.end());
  for (const polly::InvariantEquivClassTy& hoisted : view.scop.getInvariantAccesses())
    for (const polly::MemoryAccess* load : hoisted.InvariantAccesses)
      if (load->getStatement() == &statement && !load->getElementType()->isPointerTy() &&
          !nameArray(view.names, view.scop, *load->getScopArrayInfo()).isBookkeeping)
        accesses.push_back(load);
  std::ranges::stable_partition(accesses, std::mem_fn(&polly::MemoryAccess::isRead));
  return accesses;
}

/// As `ScopStmt::getSchedule`, which would work out the whole schedule again for each statement.
isl::map scheduleOf(const polly::ScopStmt& statement, const isl::union_map& whole) {
  const isl::set domain = statement.getDomain();
  const isl::union_map own =
      whole.is_null() ? whole : whole.intersect_domain(isl::union_set(domain));
  if (own.is_null() || own.is_empty())
    return statement.getSchedule();
  return isl::map::from_union_map(own).coalesce().gist_domain(domain).coalesce();
}

} // namespace

void settleSizes(ScopView& view, Settings& settings, Sizes& sizes, Option::Place place) {
  const isl::space space = view.validSizes.space();
  const auto variable = [&](const std::string& name) {
    return view.parameters.variable(name, space);
  };
  isl::set allowed = view.validSizes;
  // Requested values are left out of this, so that dragging one slider moves no other.
  for (const std::string& name : view.parameters.variables())
    narrowIfPossible(allowed, variable(name)
                                  .ge_set(constant(space, 0))
                                  .intersect(variable(name).le_set(constant(space, 64))));
  for (const int trips : {0, view.parameters.hasPointer() ? 7 : 2})
    for (const StatementView& statement : view.statements)
      wishForTrips(view, statement, trips, allowed);
  for (const StatementView& statement : view.statements)
    wishForMeetings(view, statement, allowed);

  Sizes defaults;
  for (const std::string& name : view.parameters.variables()) {
    const int fallback = choose(view, name, allowed, defaults);
    if (sizes.contains(name))
      continue;
    Option option = settings.declared("param." + name);
    option.label = view.region.spelled(name);
    option.place = place;
    option.value = asText(fallback);
    option.sliderMaximum = std::max(option.sliderMaximum, 2 * fallback);
    sizes[name] = std::stoi(settings.settle(option));
  }
}

void showAt(ScopView& view, const Sizes& sizes, int largestRequestedSize) {
  Region& region = view.region;
  view.shownSizes = view.parameters.at(sizes);
  region.assumptionsHold = !view.validSizes.intersect(view.shownSizes).is_empty();
  region.hasRelatedSizes = view.parameters.areRelated();
  for (const polly::ScopStmt& statement : view.scop)
    for (const polly::MemoryAccess* access : statement)
      if (access->isWrite() && access->isOriginalArrayKind() &&
          wrapsEarly(*access->getAccessInstruction(), *view.scop.getSE()))
        region.wrappingWrite = view.names.access(*access->getAccessInstruction()).text;
  region.sizes.clear();
  for (const std::string& name : view.parameters.variables())
    region.sizes.emplace_back(name, sizes.at(name));

  const int longest = std::clamp(2 * std::min(largestRequestedSize, longestRequestedAxis) + 1,
                                 longestWholeAxis, longestRequestedAxis);
  bool fits = listPoints(view, longest, cornerSide);
  for (int side = cornerSide; !fits; --side)
    fits = listPoints(view, side, side);

  std::vector<std::vector<Coordinates>> times;
  isl::union_map schedule = isl::union_map::empty(view.scop.getIslCtx());
  const isl::union_map whole = view.scop.getSchedule();
  for (int index = 0; index < view.statements.size(); ++index) {
    const isl::map own = scheduleOf(*view.statements[index].polly, whole);
    times.push_back(imagesOfPoints(view, index, own));
    schedule = schedule.unite(view.withUserDomain(own).gist_domain(view.statements[index].domain));
  }
  region.schedule = text(schedule);
  for (auto [statement, ranks] : llvm::zip(region.statements, ranksByTime(times)))
    statement.ranks = ranks;
}

void listAccesses(ScopView& view) {
  for (int index = 0; index < view.statements.size(); ++index) {
    std::vector<Access> accesses;
    for (const polly::MemoryAccess* access : accessesOf(view, *view.statements[index].polly))
      accesses.push_back(describe(view, index, *access));
    view.region.statements[index].accesses = std::move(accesses);
  }
}

std::vector<Coordinates> imagesOfPoints(const ScopView& view, int statement,
                                        const isl::map& function) {
  const Statement& facts = view.region.statements[statement];
  std::vector<Coordinates> images(facts.points.size(),
                                  Coordinates(function.range_tuple_dim().release()));
  if (images.empty())
    return images;
  const isl::map shown = view.atSizes(view.withUserDomain(function))
                             .intersect_domain(view.statements[statement].shown);
  for (const Coordinates& pair : enumerate(shown.wrap(), mostPoints))
    if (const auto point = facts.points.find(std::span(pair).first(facts.loops.size())))
      images[*point].assign(pair.begin() + facts.loops.size(), pair.end());
  return images;
}

std::vector<std::vector<int>> ranksByTime(const std::vector<std::vector<Coordinates>>& times) {
  std::vector<std::vector<int>> ranks;
  std::vector<std::pair<const Coordinates*, int*>> order;
  ranks.reserve(times.size());
  for (const std::vector<Coordinates>& statement : times)
    for (auto [time, rank] : llvm::zip(statement, ranks.emplace_back(statement.size())))
      order.emplace_back(&time, &rank);
  std::ranges::stable_sort(order, [](const auto& a, const auto& b) { return *a.first < *b.first; });
  for (const auto [position, entry] : llvm::enumerate(order))
    *entry.second = static_cast<int>(position);
  return ranks;
}

} // namespace passwalk::polyhedral
