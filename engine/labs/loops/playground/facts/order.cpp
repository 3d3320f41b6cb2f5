#include "engine/labs/loops/playground/facts/order.h"

#include "engine/trace/say.h"

#include <numeric>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// For each statement, the components of its time.
using Times = std::vector<std::vector<isl::pw_aff>>;

bool hasFloor(const isl::pw_aff& value) {
  return isl_aff_involves_locals(firstPiece(value).get()) == isl_bool_true;
}

std::optional<int> constantOf(const isl::pw_aff& value) {
  return value.isa_aff() && value.is_cst() ? toInt(value.as_aff().constant_val()) : std::nullopt;
}

/// Finds the loops in flat times: a component that is constant for each statement of a group puts
/// them in sequence, and any other is a loop around them all.
class LoopFinder {
public:
  explicit LoopFinder(Times times) : times_(std::move(times)), order_(times_.size()) {}

  Order find() {
    std::vector<int> all(times_.size());
    std::iota(all.begin(), all.end(), 0);
    int position = 0;
    place(all, 0, position);
    return order_;
  }

private:
  void place(const std::vector<int>& group, std::size_t component, int& position) {
    std::map<int, std::vector<int>> byConstant;
    bool isLoop = false;
    bool isOver = true;
    for (const int statement : group) {
      const std::vector<isl::pw_aff>& time = times_[statement];
      const std::optional<int> value = component < time.size() ? constantOf(time[component]) : 0;
      isOver &= component >= time.size();
      isLoop |= !value;
      byConstant[value.value_or(0)].push_back(statement);
    }
    if (!isLoop && !isOver) {
      for (const auto& [value, members] : byConstant)
        place(members, component + 1, position);
      return;
    }
    for (const int statement : group)
      order_[statement].positions.push_back(position);
    ++position;
    if (isLoop)
      addLoop(group, component);
  }

  void addLoop(const std::vector<int>& group, std::size_t component) {
    const std::size_t depth = order_[group.front()].loops.size();
    for (const int statement : group) {
      std::vector<isl::pw_aff>& time = times_[statement];
      while (time.size() <= component)
        time.push_back(time.empty() ? isl::pw_aff() : constant(time.front().domain_space(), 0));
      order_[statement].loops.push_back({time[component]});
    }
    for (std::size_t outer = 0; outer < depth; ++outer)
      undoRemainder(group, outer, depth);
    int position = 0;
    place(group, component + 1, position);

    const bool countsTiles = std::ranges::any_of(group, [&](int statement) {
      const std::vector<OrderedLoop>& loops = order_[statement].loops;
      return loops.size() > depth + 1 && hasFloor(loops[depth].value);
    });
    for (const int statement : group)
      order_[statement].loops[depth].countsTiles = countsTiles;
  }

  /// Inside the loop over ⌊i/4⌋, counting `i mod 4` is counting `i`, which plots better.
  void undoRemainder(const std::vector<int>& group, std::size_t outer, std::size_t depth) {
    constexpr int largestTile = 64;
    const auto sum = [&](int statement, int size) {
      const std::vector<OrderedLoop>& loops = order_[statement].loops;
      return loops[depth].value.add(loops[outer].value.scale(size));
    };
    const auto witness = std::ranges::find_if(group, [&](int statement) {
      const std::vector<OrderedLoop>& loops = order_[statement].loops;
      return hasFloor(loops[depth].value) && hasFloor(loops[outer].value);
    });
    for (int size = 2; witness != group.end() && size <= largestTile; ++size) {
      if (hasFloor(sum(*witness, size)))
        continue;
      for (const int statement : group)
        order_[statement].loops[depth].value = sum(statement, size);
      return;
    }
  }

  Times times_;
  Order order_;
};

void readTree(const isl::schedule_node& node, const std::vector<isl::set>& domains, Times& times) {
  const isl::union_set reaching = node.get_domain();
  const bool isChoice = node.isa<isl::schedule_node_filter>().is_true();
  for (std::size_t index = 0; index < domains.size(); ++index) {
    const isl::set& domain = domains[index];
    std::vector<isl::pw_aff>& time = times[index];
    const isl::union_set inside =
        isChoice ? node.as<isl::schedule_node_filter>().filter().intersect(reaching) : reaching;
    if (inside.extract_set(domain.space()).is_empty())
      continue;
    if (isChoice)
      time.push_back(constant(domain.space(), node.child_position().release()));
    if (!node.isa<isl::schedule_node_band>())
      continue;
    const auto band = node.as<isl::schedule_node_band>();
    for (int member = 0; member < band.n_member().release(); ++member)
      time.push_back(unbounded(isl::manage(
          isl_union_pw_aff_extract_pw_aff(band.partial_schedule().at(member).get(),
                                          domain.space().add_unnamed_tuple(1).release()))));
  }
  for (int child = 0; child < node.n_children().release(); ++child)
    readTree(node.child(child), domains, times);
}

/// Each time starts with a zero, so that none is empty.
Times zeros(const std::vector<isl::set>& domains) {
  Times times;
  for (const isl::set& domain : domains)
    times.push_back({constant(domain.space(), 0)});
  return times;
}

isl::map padded(isl::map time, int length) {
  time = isl::manage(isl_map_reset_tuple_id(time.flatten_range().release(), isl_dim_out));
  for (int next = time.range_tuple_dim().release(); next < length; ++next)
    time = time.add_dims(isl::dim::out, 1).fix_si(isl::dim::out, next, 0);
  return time;
}

std::string spelled(const Nest& nest, std::size_t index) {
  return code(say("{}[{}]", nest.region.statements[index].name,
                  join(nest.statements[index].words.dimensions, ", ")));
}

/// Sorts the schedule's maps by statement, or says what does not belong.
std::string gather(const Nest& nest, const isl::union_map& schedule, std::vector<isl::map>& times) {
  const isl::map_list maps = schedule.map_list();
  int length = 1;
  for (const isl::map& map : maps)
    length = std::max<int>(length, map.range_tuple_dim().release());
  for (const NestStatement& statement : nest.statements)
    times.push_back(isl::map::empty(statement.domain.space().add_unnamed_tuple(length)));
  for (const isl::map& map : maps) {
    const std::string name = map.has_domain_tuple_id() ? map.domain_tuple_id().name() : "S";
    const auto& statements = nest.region.statements;
    const std::size_t index =
        std::ranges::find(statements, name, &Statement::name) - statements.begin();
    if (index == statements.size())
      return say("there is no statement {}; the first is {}", code(name), spelled(nest, 0));
    if (map.domain_tuple_dim().release() != statements[index].loops.size())
      return say("{} has {}", spelled(nest, index),
                 counted(std::ssize(statements[index].loops), "iterator"));
    times[index] = times[index].unite(
        padded(map.flatten_domain(), length).set_domain_tuple(times[index].domain_tuple_id()));
  }
  return {};
}

bool hasName(const Timing& timing, const std::string& name) {
  return std::ranges::count(timing.loops, name, &OrderedLoop::name) > 0;
}

} // namespace

isl::pw_aff unbounded(const isl::pw_aff& value) {
  const isl::pw_aff whole = value.coalesce();
  return whole.n_piece().release() > 1 ? whole : isl::pw_aff(firstPiece(whole));
}

isl::pw_aff iteratorOf(const isl::set& domain, int depth) {
  return isl::pw_aff::var_on_domain(isl::local_space(domain.space()), isl::dim::set, depth);
}

std::string tileName(const Timing& timing, const std::string& loop) {
  std::string name = loop.size() == 1 ? loop + loop : loop + "_tile";
  while (hasName(timing, name))
    name += name.back();
  return name;
}

Order orderOfTree(const isl::schedule& tree, const std::vector<isl::set>& domains) {
  Times times = zeros(domains);
  readTree(tree.root().child(0), domains, times);
  return LoopFinder(times).find();
}

void nameLoops(const Nest& nest, Order& order) {
  for (auto [timing, statement] : llvm::zip(order, nest.statements))
    for (auto [depth, loop] : llvm::enumerate(timing.loops)) {
      std::string name = say("c{}", depth);
      for (const auto [index, iterator] : llvm::enumerate(statement.words.dimensions))
        if (isl_pw_aff_involves_dims(loop.value.get(), isl_dim_in, index, 1) == isl_bool_true &&
            (loop.countsTiles || !hasName(timing, iterator)))
          name = loop.countsTiles ? tileName(timing, iterator) : iterator;
      loop.name = name;
    }
}

std::string readOrder(const Nest& nest, const isl::union_map& schedule, Order& order) {
  const isl::space space = schedule.space();
  for (int index = 0; index < space.dim(isl::dim::param).release(); ++index)
    if (const isl::id name = space.dim_id(isl::dim::param, index);
        nest.shownSizes.find_dim_by_id(isl::dim::param, name) < 0)
      return say("there is no parameter {}", code(name.name()));
  std::vector<isl::map> maps;
  if (const std::string error = gather(nest, schedule, maps); !error.empty())
    return error;

  Times times;
  for (std::size_t index = 0; index < maps.size(); ++index) {
    const isl::map& map = maps[index];
    const isl::set domain = nest.statements[index].domain.intersect_params(nest.validSizes);
    if (!domain.is_subset(map.domain()))
      return say("the schedule leaves out {}{}", map.is_empty() ? "" : "some runs of ",
                 spelled(nest, index));
    const isl::map time = map.is_single_valued() ? map : map.intersect_domain(domain);
    if (!time.is_single_valued())
      return say("the schedule gives a run of {} more than one time", spelled(nest, index));
    const isl::pw_multi_aff values = time.as_pw_multi_aff();
    times.emplace_back();
    for (int component = 0; component < time.range_tuple_dim().release(); ++component)
      times.back().push_back(unbounded(values.at(component)));
  }
  order = LoopFinder(times).find();
  nameLoops(nest, order);
  return {};
}

std::vector<isl::map> timesOf(const Nest& nest, const Order& order) {
  std::size_t depth = 0;
  for (const Timing& timing : order)
    depth = std::max(depth, timing.loops.size());
  std::vector<isl::map> times;
  for (const auto [timing, statement] : llvm::zip(order, nest.statements)) {
    const isl::space space = statement.domain.space();
    isl::map time = constant(space, timing.positions.front()).as_map();
    for (const auto [loop, position] : llvm::zip(timing.loops, llvm::drop_begin(timing.positions)))
      for (const isl::pw_aff& component : {loop.value, constant(space, position)})
        time = time.flat_range_product(component.as_map()).as_map();
    times.push_back(padded(time, static_cast<int>(2 * depth + 1)));
  }
  return times;
}

isl::union_map scheduleOf(const Nest& nest, const Order& order) {
  isl::union_map schedule = isl::union_map::empty(nest.context());
  for (const isl::map& time : timesOf(nest, order))
    schedule = schedule.unite(time);
  return schedule;
}

} // namespace passwalk::loops
