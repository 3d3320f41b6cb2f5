#pragma once

// What isl says about an order.

#include "engine/labs/loops/playground/facts/facts.h"
#include "engine/labs/loops/playground/facts/nest.h"

namespace passwalk::loops {

/// For all sizes: every dependence's first run comes strictly before its second.
bool isLegal(const Nest& nest, const Order& order);
Legality judge(const Nest& nest, const Order& order);

/// Loops are found parallel only in an order that `isLegal`.
Arrangement arrange(const Nest& nest, const Order& order, bool isLegal);

std::vector<GeneratedLine> generateCode(const Nest& nest, const Order& order,
                                        const Arrangement& arrangement);

} // namespace passwalk::loops
