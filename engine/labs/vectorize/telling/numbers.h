#pragma once

// The evaluator gives numbers as exact text. Pictures and captions show fewer digits.

#include <string>

namespace passwalk::vectorize {

inline constexpr int briefDigits = 5;

/// A float with at most this many significant digits. Anything else stays as it is.
std::string rounded(const std::string& number, int digits);
/// Fit for a small cell: a few digits of a float, and MIN or MAX for an integer's extremes.
std::string brief(const std::string& number);
/// The fewest digits, from `briefDigits` up, with which two different numbers look different.
int digitsToTellApart(const std::string& one, const std::string& other);

} // namespace passwalk::vectorize
