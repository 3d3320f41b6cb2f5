#include "engine/source/linear.h"

#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::source {
namespace {

/// Wraps round, as the IR's own arithmetic does.
std::int64_t multiplyAdd(std::int64_t sum, std::uint64_t first, std::uint64_t second) {
  return static_cast<std::int64_t>(sum + first * second);
}

std::uint64_t magnitude(std::int64_t number) {
  return number < 0 ? 0 - static_cast<std::uint64_t>(number) : number;
}

} // namespace

std::string bracketed(const std::string& text) {
  if (text.size() == 3 && text.starts_with('\''))
    return text;
  int nesting = 0;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    nesting += rest.starts_with('(') || rest.starts_with('[') || rest.starts_with("‹");
    nesting -= rest.starts_with(')') || rest.starts_with(']') || rest.starts_with("›");
    // Users also write `i+1` with no spaces.
    const bool isOperator = rest.size() < text.size() && !rest.starts_with("->") &&
                            std::string_view("+-*/%?|^").find(rest.front()) != std::string::npos &&
                            text.find_first_not_of("*&-") < text.size() - rest.size();
    if (nesting == 0 && (rest.starts_with(' ') || isOperator))
      return "(" + text + ")";
  }
  return text;
}

Linear& Linear::add(const Linear& other, std::int64_t factor) {
  constant = multiplyAdd(constant, other.constant, factor);
  for (Term term : other.terms) {
    const auto same = std::ranges::find_if(terms, [&](const Term& own) {
      return own.text == term.text && own.identity == term.identity && own.text != unknown;
    });
    term.factor = multiplyAdd(same == terms.end() ? 0 : same->factor, term.factor, factor);
    (same == terms.end() ? terms.emplace_back() : *same) = term;
  }
  std::erase_if(terms, [](const Term& term) { return term.factor == 0; });
  return *this;
}

bool Linear::hasAddress() const {
  return std::ranges::any_of(terms, [](const Term& term) { return term.pointeeBytes > 0; });
}

Linear Linear::withDifferences() const {
  Linear result = *this;
  for (Term& last : result.terms)
    for (Term& first : result.terms)
      if (last.pointeeBytes > 0 && last.factor > 0 && first.factor == -last.factor &&
          first.pointeeBytes == last.pointeeBytes) {
        last = {say("{} - {}", last.text, first.text), last.factor * last.pointeeBytes};
        first.factor = 0;
      }
  return result.add({});
}

std::optional<Linear> Linear::dividedBy(std::int64_t divisor) const {
  Linear result = withDifferences();
  if (divisor <= 0 || result.constant % divisor != 0)
    return std::nullopt;
  result.constant /= divisor;
  for (Term& term : result.terms) {
    if (term.factor % divisor != 0)
      return std::nullopt;
    term.factor /= divisor;
  }
  return result;
}

std::string Linear::text() const {
  std::vector<Term> parts = withDifferences().terms;
  if (constant != 0)
    parts.push_back({"", constant});
  // `7 - i` reads better than `-i + 7`.
  const auto positive = std::ranges::find_if(parts, [](const Term& t) { return t.factor > 0; });
  if (positive != parts.end())
    std::rotate(parts.begin(), positive, positive + 1);
  std::string text;
  for (const Term& part : parts) {
    const std::string size = asText(magnitude(part.factor));
    const bool isBare =
        part.factor == 1 &&
        (parts.size() == 1 || part.text.find_first_of("<>=&|^?") == std::string::npos);
    const std::string name = isBare ? part.text : bracketed(part.text);
    text += text.empty() ? (part.factor < 0 ? "-" : "") : (part.factor < 0 ? " - " : " + ");
    text += name.empty() ? size : size == "1" ? name : say("{} * {}", size, name);
  }
  return text.empty() ? "0" : text;
}

} // namespace passwalk::source
