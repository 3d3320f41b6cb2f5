#pragma once

// The evaluator gives numbers as exact text. Pictures and captions show fewer digits.

#include "engine/trace/digits.h"

namespace passwalk::vectorize {

inline constexpr int briefDigits = 5;

/// Fit for a small cell: a few digits of a float, and MIN or MAX for an integer's extremes.
std::string brief(const std::string& number);

} // namespace passwalk::vectorize
