#pragma once

// Between isl's schedules and orders, which are loops that can be named and moved.

#include "engine/labs/loops/playground/facts/nest.h"

namespace passwalk::loops {

/// The loops have no names yet. `domains` gives the statements, in the tree's own terms.
Order orderOfTree(const isl::schedule& tree, const std::vector<isl::set>& domains);
/// Gives each loop the name of the iterator that it counts, or else a new one.
void nameLoops(const Nest& nest, Order& order);

/// Sets `order` and returns nothing, or says why the map is no schedule for this nest.
std::string readOrder(const Nest& nest, const isl::union_map& schedule, Order& order);

/// For each statement, from its runs to their times, which are all of one length.
std::vector<isl::map> timesOf(const Nest& nest, const Order& order);
isl::union_map scheduleOf(const Nest& nest, const Order& order);

/// Without the bounds on a value that has just one piece.
isl::pw_aff unbounded(const isl::pw_aff& value);
isl::pw_aff iteratorOf(const isl::set& domain, int depth);
/// "ii" for "i". Neither this nor a later name is among the timing's yet.
std::string tileName(const Timing& timing, const std::string& loop);

} // namespace passwalk::loops
