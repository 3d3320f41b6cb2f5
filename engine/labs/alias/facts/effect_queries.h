#pragma once

#include "engine/labs/alias/facts/inventory.h"

namespace passwalk::alias {

/// Asks about every operation with every location, and every call with every call.
EffectMatrix askAllEffects(Oracle& oracle, const Inventory& inventory);

EffectQuery followEffect(Oracle& oracle, const Inventory& inventory, Names& names, int operation,
                         int location);
/// Both are indices of operations.
CallQuery followCalls(Oracle& oracle, const Inventory& inventory, Names& names, int first,
                      int second);

Scan scanRange(Oracle& oracle, const Inventory& inventory, Range range);

} // namespace passwalk::alias
