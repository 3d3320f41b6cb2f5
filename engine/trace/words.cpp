#include "engine/trace/words.h"

#include "engine/trace/say.h"

#include <charconv>

namespace passwalk {

std::string fillIn(std::string_view pattern, const std::vector<std::string>& values) {
  std::string text;
  for (const std::string& value : values) {
    const std::size_t gap = pattern.find("{}");
    if (gap == std::string_view::npos)
      break;
    text.append(pattern.substr(0, gap)).append(value);
    pattern.remove_prefix(gap + 2);
  }
  return text.append(pattern);
}

std::string code(std::string_view text) {
  return say("`{}`", text);
}

std::string counted(std::int64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1)
    return say("1 {}", singular);
  return plural.empty() ? say("{} {}s", count, singular) : say("{} {}", count, plural);
}

std::string ordinal(std::int64_t number) {
  const bool teen = number % 100 / 10 == 1;
  const std::int64_t last = teen ? 0 : number % 10;
  return say("{}{}", number, last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
}

std::string listed(std::vector<std::string> items, std::size_t most) {
  if (items.size() > most) {
    const std::size_t rest = items.size() - most + 1;
    items.resize(most - 1);
    items.push_back(say("{} more", rest));
  }
  if (items.size() < 2)
    return join(items, "");
  const std::string last = items.back();
  items.pop_back();
  return say("{} and {}", join(items, ", "), last);
}

std::string shortened(std::string_view text, std::size_t most) {
  if (text.size() <= most)
    return std::string(text);
  const auto continuesCharacter = [](char byte) { return (byte & 0xC0) == 0x80; };
  std::size_t end = most - 1;
  while (end > 0 && continuesCharacter(text[end]))
    --end;
  return say("{}…", text.substr(0, end));
}

bool isOfName(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return byte > 127 || std::isalnum(byte) != 0 || letter == '_';
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items)
    text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos)
    return {};
  return std::string(text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1));
}

std::optional<int> parseInteger(std::string_view text) {
  int number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || stop != text.end())
    return std::nullopt;
  return number;
}

} // namespace passwalk
