#include "engine/labs/loops/playground/facts/judge.h"
#include "engine/labs/loops/playground/facts/order.h"
#include "engine/trace/words.h"

#include <isl/ast_build.h>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// isl names counters by depth, so a loop keeps its name only if its neighbours have the same.
std::vector<std::string> counterNames(const Arrangement& arrangement) {
  std::vector<std::string> names;
  for (const Placement& placement : arrangement.statements)
    for (const auto [depth, loop] : llvm::enumerate(placement.loops)) {
      if (depth == names.size())
        names.push_back(loop.label());
      else if (names[depth] != loop.label())
        names[depth] = names[depth].starts_with(loop.name) ? loop.name + "′" : say("c{}", depth);
    }
  return names;
}

std::string printLoops(const Nest& nest, const Order& order,
                       const std::vector<std::string>& counters) {
  isl::id_list ids(nest.context(), 0);
  for (const auto [depth, counter] : llvm::enumerate(counters))
    ids = ids.add(isl::id::alloc(nest.context(), say("p{}_", depth), nullptr))
              .add(isl::id::alloc(nest.context(), counter, nullptr));
  isl::union_map schedule = isl::union_map::empty(nest.context());
  const std::vector<isl::map> times = timesOf(nest, order);
  for (std::size_t index = 0; index < times.size(); ++index)
    schedule = schedule.unite(times[index].intersect_domain(nest.statements[index].domain));
  // Knowing that something runs spares the tests for sizes at which nothing does.
  const isl::set context = schedule.domain().params().unite(nest.shownSizes).simple_hull();
  return isl::manage(isl_ast_build_set_iterators(isl::ast_build::from_context(context).release(),
                                                 ids.release()))
      .node_from_schedule_map(schedule)
      .to_C_str();
}

std::string tightened(std::string line) {
  for (const auto& [longer, shorter] :
       {std::pair<std::string, std::string>{"(int ", "("}, {" += 1)", "++)"}, {" * ", "*"}})
    for (std::size_t at = 0; (at = line.find(longer)) != std::string::npos;)
      line.replace(at, longer.size(), shorter);
  return line;
}

} // namespace

std::vector<GeneratedLine> generateCode(const Nest& nest, const Order& order,
                                        const Arrangement& arrangement) {
  const std::vector<std::string> counters = counterNames(arrangement);
  std::vector<GeneratedLine> lines;
  for (const std::string& line : split(trimmed(printLoops(nest, order, counters)), '\n'))
    lines.push_back({tightened(line)});

  // From the bottom up, the call seen last is inside the loop at hand.
  const Placement* below = nullptr;
  for (GeneratedLine& line : llvm::reverse(lines)) {
    const std::string text = trimmed(line.text);
    for (const auto [index, statement] : llvm::enumerate(nest.region.statements))
      if (text.starts_with(statement.name + "(")) {
        line.statement = static_cast<int>(index);
        below = &arrangement.statements[index];
      }
    for (std::size_t depth = 0; below && depth < below->loops.size(); ++depth)
      line.isParallel |=
          below->loops[depth].isParallel && text.starts_with(say("for ({} =", counters[depth]));
  }
  return lines;
}

} // namespace passwalk::loops
