#pragma once

// What goes into a function and what comes out of it.

#include "engine/evaluate/edit.h"
#include "engine/experiment/likeness/compiled_version.h"

namespace passwalk::likeness {

/// Why the two cannot be run on the same data, if they cannot.
std::optional<std::string> obstacleBetween(const llvm::Function& original,
                                           const llvm::Function& edited);

/// The user's names, and which memory counts as a result.
evaluate::Conditions conditionsFor(const CompiledVersion& original, const CompiledVersion& edited);

/// The constants that it, or a function that it calls, compares with, and an integer's neighbours.
/// Without 0 and the small integers, which any sample data has.
std::set<double> thresholdsOf(const llvm::Function& function);

/// Whether it, or a function that it calls, computes with 16-bit integers.
bool usesShorts(const llvm::Function& function);
/// Whether it keeps some sum in 8 bits.
bool countsInBytes(const llvm::Function& function);

/// Whether the edit has something that only long arrays or large sums could show to be wrong: a
/// narrower type, or a large number that the original lacks.
bool mayFailWhenLarge(const llvm::Function& original, const llvm::Function& edited);

/// The large numbers that only the edit has, in ascending order.
std::vector<std::uint64_t> newLargeNumbers(const llvm::Function& original,
                                           const llvm::Function& edited);

/// The line of a test that holds a counter of 8 or 16 bits against a wider variable, or 0.
int narrowCounterIn(const llvm::Function& function);

/// The sizes of work-group that a GPU function may be meant for, the likeliest first. Other code
/// gets a single work-item.
std::vector<std::array<int, 3>> groupSizes(const llvm::Function& function,
                                           const std::optional<std::array<int, 3>>& launch = {});
/// It gets no pointer and uses no global, so that no parameter is the size of an array outside.
bool takesOnlyNumbers(const llvm::Function& function);
bool isDeclaredUnsigned(const llvm::Argument& parameter);

} // namespace passwalk::likeness
