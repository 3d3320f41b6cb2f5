#include "engine/labs/loops/facts/finders.h"
#include "engine/polyhedral/geometry.h"
#include "engine/polyhedral/model/instances.h"

#include <isl/constraint.h>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// The iterations of the loop at `depth` and those around it, with the inner iterators left free.
/// A loop's latch runs once for each of its iterations, whether or not the loop is rotated.
isl::set iterationsOf(const ScopView& view, const StatementView& statement, int depth) {
  const int all = dimensions(statement.domain);
  llvm::BasicBlock* latch = statement.polly->getLoopForDimension(depth)->getLoopLatch();
  isl::set trips = statement.polly->getDomain();
  if (latch && view.scop.isDomainDefined(latch) &&
      dimensions(view.scop.getDomainConditions(latch)) == depth + 1) {
    const isl::set ofLatch = view.scop.getDomainConditions(latch)
                                 .add_dims(isl::dim::set, all - depth - 1)
                                 .set_tuple_id(statement.polly->getDomainId());
    // After a `break`, the last iteration does not reach the latch.
    if (trips.is_subset(ofLatch))
      trips = ofLatch;
  }
  return view.parameters.translate(trips.apply(statement.toUser))
      .eliminate(isl::dim::set, depth + 1, all - depth - 1)
      .coalesce();
}

/// One tick more on each side of the statement's points, to have something to cut away.
std::vector<int> candidatesAlong(const Statement& statement, int depth) {
  if (depth < 0)
    return {0};
  std::set<int> values;
  for (const Coordinates& point : statement.points.all())
    values.insert(point[depth]);
  if (values.empty())
    values = {0, 4};
  values.insert({*values.begin() - 1, *values.rbegin() + 1});
  return ticksFor(values);
}

class Cutter {
public:
  Cutter(const ScopView& view, int statement, const Coordinates& through)
      : view_(view), index_(statement), statement_(view.region.statements[statement]),
        through_(through) {}

  /// `innermost` is the deepest iterator that the cut is about.
  Cut cut(const isl::set& before, const isl::set& after, int innermost) const {
    const int depth = static_cast<int>(statement_.loops.size());
    Cut cut{.down = depth > 1 ? std::max(innermost - 1, 0) : -1,
            .across = depth > 1 ? std::max(innermost, 1) : 0,
            .raw = text(after)};
    const isl::set news = after.gist(before).coalesce();
    cut.formula = formula(news, view_.vocabulary(index_));
    for (int outer = 0; outer < cut.down; ++outer)
      cut.held.emplace_back(view_.region.iterators(statement_)[outer], through_[outer]);
    const std::vector<int> columns = candidatesAlong(statement_, cut.across);
    for (const int row : candidatesAlong(statement_, cut.down))
      for (const int column : columns)
        cut.candidates.push_back({row, column});
    cut.before = candidatesIn(before, cut);
    cut.after = candidatesIn(after, cut);
    if (news.n_basic_set().release() == 1)
      for (const isl::constraint& constraint : constraintsOf(news.basic_set_list().at(0)))
        addHalfPlane(constraint, cut);
    return cut;
  }

private:
  /// The set in the plane of the cut, as (down, across).
  isl::set inPlane(isl::set set, const Cut& cut) const {
    for (int outer = 0; outer < cut.down; ++outer)
      set = set.fix_si(isl::dim::set, outer, through_[outer]);
    set = view_.atSizes(set);
    return cut.down < 0 ? set.insert_dims(isl::dim::set, 0, 1).fix_si(isl::dim::set, 0, 0)
                        : keepDimensions(set, cut.down, 2);
  }

  std::vector<Coordinates> candidatesIn(const isl::set& set, const Cut& cut) const {
    const isl::set plane = inPlane(set, cut);
    std::vector<Coordinates> inside;
    for (const Coordinates& candidate : cut.candidates) {
      isl_point* point = isl_point_zero(plane.space().release());
      for (const int axis : {0, 1})
        point = isl_point_set_coordinate_val(
            point, isl_dim_set, axis, isl_val_int_from_si(plane.ctx().get(), candidate[axis]));
      if (isl::set(isl::manage(point)).is_subset(plane))
        inside.push_back(candidate);
    }
    return inside;
  }

  void addHalfPlane(const isl::constraint& constraint, Cut& cut) const {
    if (isl_constraint_is_equality(constraint.get()) == isl_bool_true)
      return;
    const isl::set plane =
        inPlane(isl::manage(isl_basic_set_from_constraint(constraint.copy())), cut);
    if (plane.n_basic_set().release() != 1 || plane.involves_locals())
      return;
    for (const isl::constraint& flat : constraintsOf(plane.basic_set_list().at(0))) {
      const auto coefficient = [&](int axis) {
        return toInt(
            isl::manage(isl_constraint_get_coefficient_val(flat.get(), isl_dim_set, axis)));
      };
      const std::optional<int> across = coefficient(1);
      const std::optional<int> down = coefficient(0);
      const std::optional<int> offset =
          toInt(isl::manage(isl_constraint_get_constant_val(flat.get())));
      // With larger numbers, the line lies far outside the picture.
      if (isl_constraint_is_equality(flat.get()) != isl_bool_true && across && down && offset)
        cut.halfPlanes.push_back(
            {formula(constraint, view_.vocabulary(index_)), *across, *down, *offset});
    }
  }

  const ScopView& view_;
  int index_;
  const Statement& statement_;
  const Coordinates& through_;
};

} // namespace

std::vector<Cut> findCuts(const ScopView& view, int statement, const Coordinates& through) {
  const StatementView& own = view.statements[statement];
  const std::vector<int>& loops = view.region.statements[statement].loops;
  const Cutter cutter(view, statement, through);
  std::vector<Cut> cuts;
  isl::set before = isl::set::universe(own.domain.space());
  for (int depth = 0; depth < loops.size(); ++depth) {
    const isl::set after = iterationsOf(view, own, depth).intersect(before);
    cuts.push_back(cutter.cut(before, after, depth));
    cuts.back().loop = loops[depth];
    before = after;
  }
  if (!loops.empty() && !before.intersect_params(view.guards).is_subset(own.domain))
    cuts.push_back(cutter.cut(before, own.domain, static_cast<int>(loops.size()) - 1));
  return cuts;
}

} // namespace passwalk::loops
