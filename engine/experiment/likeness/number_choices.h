#pragma once

// Inputs for code that has its faults at particular values: a square, a multiple of 100, a minus
// sign before a digit.

#include <cstdint>
#include <vector>

namespace llvm {
class Function;
}

namespace passwalk::likeness {

/// For a function that takes only numbers. Each choice has one for every parameter, to be cut to
/// its width.
std::vector<std::vector<std::int64_t>> numberChoices(const llvm::Function& original,
                                                     const llvm::Function& edited);
/// Short arrays of the constants that code compares with: a few at random, and `withPairs`, each
/// one before each other.
std::vector<std::vector<std::int64_t>> cellChoices(const std::vector<double>& constants,
                                                   bool withPairs);

} // namespace passwalk::likeness
