#include "engine/labs/vectorize/telling/numbers.h"

#include "engine/trace/words.h"

#include <cstdint>
#include <map>

namespace passwalk::vectorize {

std::string brief(const std::string& number) {
  static const std::map<std::string, std::string> names{{asText(INT32_MIN), "MIN"},
                                                        {asText(INT64_MIN), "MIN"},
                                                        {asText(INT32_MAX), "MAX"},
                                                        {asText(INT64_MAX), "MAX"},
                                                        {"undefined", "?"}};
  const auto name = names.find(number);
  return name == names.end() ? withDigits(number, briefDigits) : name->second;
}

} // namespace passwalk::vectorize
