#pragma once

// Small helpers for writing captions.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace passwalk {

/// Fills each `{}` in turn, in a pattern that is only known at run time.
std::string fillIn(std::string_view pattern, const std::vector<std::string>& values);

inline std::string asText(std::string_view text) {
  return std::string(text);
}
template <typename Number>
  requires std::is_integral_v<Number>
std::string asText(Number number) {
  return std::to_string(number);
}

// Our own source has the checked `say` of say.h. Programs built on the library need no {fmt}.
#ifndef PASSWALK_OWN_SOURCE
/// Fills each `{}` in turn.
template <typename... Values>
std::string say(std::string_view pattern, const Values&... values) {
  return fillIn(pattern, {asText(values)...});
}
#endif

/// Marks program text inside a caption, which views set in the code font.
std::string code(std::string_view text);
/// "1 loop", "3 loops".
std::string counted(std::int64_t count, std::string_view singular, std::string_view plural = {});
/// "1st", "12th", "23rd".
std::string ordinal(std::int64_t number);
/// "a, b and c"; past `most` items, "a, b and 4 more".
std::string listed(std::vector<std::string> items, std::size_t most = 6);
/// Cuts to at most `most` bytes, between characters, and marks the cut with an ellipsis.
std::string shortened(std::string_view text, std::size_t most);

/// A byte of a name or a number. C and C++ allow letters beyond ASCII.
bool isOfName(char letter);

std::string join(const std::vector<std::string>& items, std::string_view separator);
std::vector<std::string> split(std::string_view text, char separator);
std::string trimmed(std::string_view text);
std::optional<int> parseInteger(std::string_view text);

} // namespace passwalk
