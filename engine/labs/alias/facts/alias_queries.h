#pragma once

#include "engine/labs/alias/facts/inventory.h"
#include "engine/labs/alias/model/queries.h"

namespace passwalk::alias {

/// Asks about every two accesses, each pair afresh, as `aa-eval` does.
AliasMatrix askAllPairs(Oracle& oracle, const Inventory& inventory);

/// Asks about one pair, and keeps every detail.
Query followQuery(Oracle& oracle, const Inventory& inventory, Names& names, Pair pair);

/// Tries `restrict`, `static` and the providers that are off, and keeps what settles the pair.
std::vector<Remedy> findRemedies(const Oracle& oracle, const Inventory& inventory, Pair pair);

} // namespace passwalk::alias
