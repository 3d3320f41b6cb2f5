#pragma once

// Fractions with no more digits than a reader needs.

#include <string>

namespace passwalk {

/// Integers, whatever is no number, and whatever would not get shorter, stay as they are.
std::string withDigits(const std::string& number, int digits);
/// `fewest`, or as many more as it takes for two different numbers to look different.
int digitsToTellApart(const std::string& one, const std::string& other, int fewest);

} // namespace passwalk
