#include "engine/labs/vectorize/telling/numbers.h"

#include "engine/trace/words.h"

#include <array>
#include <charconv>
#include <limits>
#include <map>

namespace passwalk::vectorize {
namespace {

constexpr int allDigits = std::numeric_limits<double>::max_digits10;

} // namespace

std::string rounded(const std::string& number, int digits) {
  double value = 0;
  const char* end = number.data() + number.size();
  if (number.find('.') == std::string::npos ||
      std::from_chars(number.data(), end, value).ptr != end)
    return number;
  std::array<char, 32> text{};
  const std::string shorter(
      text.data(),
      std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr);
  // With many digits, 0.1 would come back as 0.10000000000000001.
  return digits <= briefDigits || shorter.size() < number.size() ? shorter : number;
}

std::string brief(const std::string& number) {
  static const std::map<std::string, std::string> names{{asText(INT32_MIN), "MIN"},
                                                        {asText(INT64_MIN), "MIN"},
                                                        {asText(INT32_MAX), "MAX"},
                                                        {asText(INT64_MAX), "MAX"},
                                                        {"undefined", "?"}};
  const auto name = names.find(number);
  return name == names.end() ? rounded(number, briefDigits) : name->second;
}

int digitsToTellApart(const std::string& one, const std::string& other) {
  int digits = briefDigits;
  while (one != other && digits < allDigits && rounded(one, digits) == rounded(other, digits))
    ++digits;
  return digits;
}

} // namespace passwalk::vectorize
