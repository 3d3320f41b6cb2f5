#pragma once

// A name and a label for each range, from the values that were coalesced into it.

#include "engine/labs/registers/facts/value_names.h"
#include "engine/labs/registers/facts/view_reader.h"

namespace passwalk::registers {

/// `value` may be null.
bool fitsLabel(const ValueName* value);
/// The value's name or brief name if that fits, or else `‹t17›`.
std::string labelFor(const ValueName* value, llvm::Register held);

/// `loose` has the register of each piece of `allocation.loose`, and `joined` the coalesced code.
void nameRanges(Allocation& allocation, const std::vector<llvm::Register>& loose,
                const ViewReader& joined, const ValueNames& names);

} // namespace passwalk::registers
