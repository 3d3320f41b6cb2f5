#include "engine/trace/digits.h"

#include <array>
#include <charconv>
#include <limits>

namespace passwalk {

std::string withDigits(const std::string& number, int digits) {
  double value = 0;
  const char* end = number.data() + number.size();
  if (number.find('.') == std::string::npos ||
      std::from_chars(number.data(), end, value).ptr != end)
    return number;
  std::array<char, 32> text{};
  const std::string shorter(
      text.data(),
      std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr);
  return shorter.size() < number.size() ? shorter : number;
}

int digitsToTellApart(const std::string& one, const std::string& other, int fewest) {
  int digits = fewest;
  while (one != other && digits < std::numeric_limits<double>::max_digits10 &&
         withDigits(one, digits) == withDigits(other, digits))
    ++digits;
  return digits;
}

} // namespace passwalk
