#include "engine/labs/loops/playground/facts/moves.h"

#include "engine/labs/loops/playground/facts/isl_text.h"
#include "engine/labs/loops/playground/facts/order.h"
#include "engine/labs/loops/playground/script.h"
#include "engine/trace/say.h"

namespace passwalk::loops {
namespace {

using namespace polyhedral;

constexpr int largestNumber = 1024;
constexpr std::size_t deepestNest = 12;

Applied refuse(std::string why) {
  return {.error = std::move(why)};
}

/// One move, on the loops around one statement, which `depths` picks out.
struct Mover {
  Order& order;
  int statement = 0;
  /// The statement's timing before the move.
  Timing anchor;
  std::vector<int> depths;
  int number = 0;
  std::string statementName;

  std::string name(int depth) const { return code(anchor.loops[depth].name); }

  std::vector<Timing*> inside(int depth) const {
    std::vector<Timing*> members;
    for (Timing& timing : order)
      if (timing.shares(anchor, depth))
        members.push_back(&timing);
    return members;
  }

  std::optional<Applied> unlessPerfect(int outer, int inner) const {
    if (inside(outer).size() == inside(inner).size())
      return std::nullopt;
    return refuse(
        say("loop {} holds more than loop {}; distribute or fuse first", name(outer), name(inner)));
  }

  static void set(OrderedLoop& loop, const isl::pw_aff& value) {
    loop.value = value;
    loop.follows.clear();
  }

  Applied interchange() const {
    const auto [outer, inner] = std::ranges::minmax(depths);
    if (const std::optional<Applied> refusal = unlessPerfect(outer, inner))
      return *refusal;
    for (Timing* timing : inside(outer))
      std::swap(timing->loops[outer], timing->loops[inner]);
    return {say("Interchange {} and {}", name(outer), name(inner))};
  }

  Applied reverse() const {
    for (Timing* timing : inside(depths[0]))
      set(timing->loops[depths[0]], timing->loops[depths[0]].value.neg());
    return {"Reverse " + name(depths[0])};
  }

  Applied skew() const {
    const int moved = depths[0];
    const int by = depths[1];
    if (const std::optional<Applied> refusal = unlessPerfect(moved, std::max(moved, by)))
      return *refusal;
    for (Timing* timing : inside(moved))
      set(timing->loops[moved],
          timing->loops[moved].value.add(timing->loops[by].value.scale(number)));
    return {say("Skew {} by {}{}", name(moved), number == 1 ? "" : say("{} × ", number), name(by))};
  }

  Applied shift() const {
    OrderedLoop& loop = order[statement].loops[depths[0]];
    set(loop, loop.value.add_constant(number));
    return {say("Shift {} by {} along {}", code(statementName), number, name(depths[0]))};
  }

  Applied tile() const {
    const auto [outer, inner] = std::ranges::minmax(depths);
    if (const std::optional<Applied> refusal = unlessPerfect(outer, inner))
      return *refusal;
    if (number < 1 || anchor.loops.size() + depths.size() > deepestNest)
      return refuse(number < 1 ? "a tile needs a size of at least 1"
                               : say("that would nest more than {} loops", deepestNest));
    std::vector<std::string> names;
    const std::vector<Timing*> members = inside(outer);
    for (const int depth : std::set(depths.begin(), depths.end())) {
      const int added = static_cast<int>(names.size());
      for (Timing* timing : members) {
        const std::string& along = timing->loops[depth + added].name;
        const OrderedLoop tiles{{}, true, tileName(*timing, along), along, number};
        timing->loops.insert(timing->loops.begin() + outer + added, tiles);
        timing->positions.insert(timing->positions.begin() + outer + 1, 0);
      }
      names.push_back(name(depth));
    }
    return {say("Tile {} by {}", listed(names), number)};
  }

  Applied fuse() const {
    const int depth = depths[0];
    const Timing* next = nullptr;
    for (const Timing* timing : inside(depth - 1))
      if (timing->positions[depth] > anchor.positions[depth] &&
          (!next || timing->positions[depth] < next->positions[depth]))
        next = timing;
    if (!next || next->loops.size() <= depth)
      return refuse(say("no loop comes straight after loop {}", name(depth)));
    int end = 0;
    for (const Timing* timing : inside(depth))
      end = std::max(end, timing->positions[depth + 1] + 1);
    for (const Timing second = *next; Timing& timing : order)
      if (timing.shares(second, depth)) {
        timing.positions[depth] = anchor.positions[depth];
        timing.positions[depth + 1] += end;
      }
    return {say("Fuse {} with the next loop", name(depth))};
  }

  Applied distribute() const {
    const int depth = depths[0];
    const std::vector<Timing*> members = inside(depth);
    std::set<int> parts;
    for (const Timing* timing : members)
      parts.insert(timing->positions[depth + 1]);
    if (parts.size() < 2)
      return refuse(say("loop {} holds only one thing", name(depth)));
    for (Timing* timing : inside(depth - 1))
      if (timing->positions[depth] > anchor.positions[depth])
        timing->positions[depth] += *parts.rbegin();
    for (Timing* timing : members)
      timing->positions[depth] += std::exchange(timing->positions[depth + 1], 0);
    return {"Distribute " + name(depth)};
  }
};

struct Verb {
  Applied (Mover::*carryOut)() const;
  /// 0 for any number of them.
  std::size_t loops;
  bool takesNumber;
  std::string_view example;
};

const std::map<std::string, Verb> verbs{
    {"distribute", {&Mover::distribute, 1, false, "distribute i"}},
    {"fuse", {&Mover::fuse, 1, false, "fuse i"}},
    {"interchange", {&Mover::interchange, 2, false, "interchange i j"}},
    {"reverse", {&Mover::reverse, 1, false, "reverse i"}},
    {"shift", {&Mover::shift, 1, true, "shift i 1"}},
    {"skew", {&Mover::skew, 2, true, "skew j i 1"}},
    {"tile", {&Mover::tile, 0, true, "tile i j 4"}}};

/// Shorter than `names` if the statement lacks one of them.
std::vector<int> depthsOf(const Timing& timing, const std::vector<std::string>& names) {
  std::vector<int> depths;
  for (const std::string& name : names)
    if (const auto found = std::ranges::find(timing.loops, name, &OrderedLoop::name);
        found != timing.loops.end())
      depths.push_back(static_cast<int>(found - timing.loops.begin()));
  return depths;
}

std::optional<int> statementOf(const Nest& nest, const Order& order, const Move& move) {
  std::optional<int> deepest;
  for (int index = 0; index < order.size(); ++index)
    if ((move.statement.empty() || move.statement == nest.region.statements[index].name) &&
        depthsOf(order[index], move.loops).size() == move.loops.size() &&
        (!deepest || order[index].loops.size() > order[*deepest].loops.size()))
      deepest = index;
  return deepest;
}

void cutTiles(Timing& timing) {
  // A loop over tiles may follow another, which lies further in.
  for (OrderedLoop& loop : llvm::reverse(timing.loops))
    for (const int depth : depthsOf(timing, {loop.follows}))
      loop.value = timing.loops[depth].value.scale_down(loop.tileSize).floor();
}

Applied applyMove(const Nest& nest, const Move& move, int tileSize, Order& order) {
  if (!verbs.contains(move.verb))
    return refuse(
        say("{} is neither an isl map nor one of interchange, reverse, skew, shift, tile, "
            "fuse, distribute and auto",
            code(shortened(move.verb, 30))));
  const Verb& verb = verbs.at(move.verb);
  const std::size_t distinct = std::set(move.loops.begin(), move.loops.end()).size();
  if (distinct == 0 || distinct != move.loops.size() ||
      (verb.loops > 0 && verb.loops != distinct) || (move.number && !verb.takesNumber))
    return refuse(say("write it like {}", code(verb.example)));
  const int number = move.number.value_or(move.verb == "tile" ? tileSize : 1);
  if (number < -largestNumber || number > largestNumber)
    return refuse(say("the number may be at most {}", largestNumber));
  const std::optional<int> statement = statementOf(nest, order, move);
  if (!statement)
    return refuse(say("no statement {}lies in {} {}",
                      move.statement.empty() ? "" : code(move.statement) + " ",
                      distinct == 1 ? "a loop" : "loops", code(join(move.loops, ", "))));

  const Timing& anchor = order[*statement];
  const Mover mover{order,  *statement,
                    anchor, depthsOf(anchor, move.loops),
                    number, nest.region.statements[*statement].name};
  const Applied applied = (mover.*verb.carryOut)();
  std::ranges::for_each(order, cutTiles);
  return applied;
}

Applied applyMap(const Nest& nest, std::string text, Order& order) {
  if (text.find('{') == std::string::npos)
    text = "{ " + text + " }";
  std::vector<std::string> parameters;
  parameters.reserve(nest.region.sizes.size());
  for (const auto& [name, value] : nest.region.sizes)
    parameters.push_back(name);
  if (text.starts_with('{') && !parameters.empty())
    text = "[" + join(parameters, ", ") + "] -> " + text;
  Parsed<isl::union_map> parsed = parseMap(nest.context(), inAscii(text));
  if (parsed.value.is_null())
    return refuse("the schedule has a syntax error " + near(text, parsed.stop));
  for (const std::string& name : parameters)
    if (inAscii(name) != name)
      parsed.value = withParameterRenamed(parsed.value, inAscii(name), name);
  return {"Your isl schedule", readOrder(nest, parsed.value, order)};
}

} // namespace

Applied apply(const Nest& nest, const std::string& entry, int tileSize, Order& order) {
  if (entry == "auto") {
    order = nest.automatic;
    return {"The automatic order"};
  }
  return entry.find_first_of("{[") == std::string::npos
             ? applyMove(nest, parseMove(entry), tileSize, order)
             : applyMap(nest, entry, order);
}

} // namespace passwalk::loops
