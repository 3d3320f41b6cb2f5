#include "engine/polyhedral/telling/rounding.h"

#include <array>
#include <charconv>
#include <limits>

namespace passwalk {
namespace {

std::optional<double> numberIn(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

/// Integers, and whatever is no number, stay as they are.
std::string withDigits(const std::string& text, int digits) {
  const std::optional<double> number = numberIn(text);
  if (!number || text.find('.') == std::string::npos)
    return text;
  std::array<char, 32> shown{};
  const std::string shorter(
      shown.data(),
      std::to_chars(shown.begin(), shown.end(), *number, std::chars_format::general, digits).ptr);
  return shorter.size() < text.size() ? shorter : text;
}

} // namespace

evaluate::Cell rounded(const evaluate::Cell& cell) {
  constexpr int fewestDigits = 6;
  for (int digits = fewestDigits; digits < std::numeric_limits<double>::max_digits10; ++digits) {
    evaluate::Cell shown{cell.name, withDigits(cell.original, digits),
                         withDigits(cell.transformed, digits), cell.differs};
    if (!cell.differs || numberIn(shown.original) != numberIn(shown.transformed))
      return shown;
  }
  return cell;
}

evaluate::Comparison rounded(evaluate::Comparison run) {
  const auto contrast = [](const evaluate::Cell& cell) {
    return cell.transformed + " instead of " + cell.original;
  };
  if (auto& first = run.firstDifference; first && run.reason.ends_with(contrast(*first))) {
    run.reason.resize(run.reason.size() - contrast(*first).size());
    first = rounded(*first);
    run.reason += contrast(*first);
  }
  if (run.returned)
    run.returned = rounded(*run.returned);
  for (evaluate::Written& array : run.written)
    for (evaluate::Cell& cell : array.cells)
      cell = rounded(cell);
  return run;
}

} // namespace passwalk
