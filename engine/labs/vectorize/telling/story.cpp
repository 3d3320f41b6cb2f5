#include "engine/labs/vectorize/telling/story.h"

#include <array>
#include <charconv>

namespace passwalk::vectorize {

const Phi* Story::reduction() const {
  return phi >= 0 && loop.phis[phi].category == Phi::Category::Reduction ? &loop.phis[phi]
                                                                         : nullptr;
}

std::string Story::width() const {
  return say(outcome.isScalable ? "vscale × {}" : "{}", outcome.width);
}

std::string Story::stride() const {
  return say(outcome.isScalable ? "vscale × {}" : "{}", outcome.width * outcome.interleave);
}

std::string Story::atSizes() const {
  std::vector<std::string> parts;
  for (const Size& size : controls.sizes)
    if (size.bounds)
      parts.push_back(say("{} = {}", code(size.name), size.value));
  return parts.empty() ? "" : say("with {}, ", listed(parts, 3));
}

std::string phiEntity(int phi) {
  return say("phi:{}", phi);
}

std::string blockEntity(Role role) {
  return say("block:{}", static_cast<int>(role));
}

std::string brief(const std::string& number) {
  static const std::map<std::string, std::string> names{{asText(INT32_MIN), "MIN"},
                                                        {asText(INT64_MIN), "MIN"},
                                                        {asText(INT32_MAX), "MAX"},
                                                        {asText(INT64_MAX), "MAX"},
                                                        {"undefined", "?"}};
  if (const auto name = names.find(number); name != names.end())
    return name->second;
  double value = 0;
  const char* end = number.data() + number.size();
  if (number.find('.') == std::string::npos ||
      std::from_chars(number.data(), end, value).ptr != end)
    return number;
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 5).ptr};
}

std::string snippet(const std::string& expression) {
  return code(shortened(expression, 36));
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    text[0] += 'A' - 'a';
  return text;
}

} // namespace passwalk::vectorize
