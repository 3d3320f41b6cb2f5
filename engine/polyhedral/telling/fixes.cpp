#include "engine/polyhedral/telling/fixes.h"

#include "engine/frontend/tokens.h"
#include "engine/trace/source_lines.h"
#include "engine/trace/words.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace passwalk::polyhedral {
namespace {

struct Respelling {
  const Token* token;
  std::string text;
};

/// `changes` must be in source order.
std::vector<Edit> respell(const Request& request, const std::vector<Respelling>& changes) {
  const SourceLines source(request.source);
  std::vector<Edit> edits;
  for (const Respelling& change : std::views::reverse(changes)) {
    const Token& token = *change.token;
    if (edits.empty() || edits.back().firstLine != token.line)
      edits.push_back({token.line, token.line, source.at(token.line)});
    edits.back().text.replace(token.column - 1, token.text.size(), change.text);
  }
  return edits;
}

/// From the opening bracket of the function's definition to the closing one.
std::span<const Token> parameterList(const std::vector<Token>& tokens,
                                     const std::string& function) {
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    if (tokens[index].text != function || tokens[index + 1].text != "(")
      continue;
    const std::size_t close = closingBracket(tokens, index + 1);
    if (close + 1 < tokens.size() && tokens[close + 1].text == "{")
      return std::span(tokens).subspan(index + 1, close - index);
  }
  return {};
}

bool endsStatement(const Token& token) {
  return token.text == ";" || token.text == "{" || token.text == "}" || token.text == "else";
}

} // namespace

std::vector<Edit> commentOutCall(const Request& request, int line, int column) {
  const std::vector<Token> tokens = tokenize(request.source);
  const auto at = std::ranges::find_if(
      tokens, [&](const Token& token) { return token.line == line && token.column == column; });
  if (at == tokens.end() || at == tokens.begin())
    return {};
  auto first = at;
  while (first - 1 != tokens.begin() && ((first - 1)->isWord || (first - 1)->text == "::") &&
         !endsStatement(*(first - 1)))
    --first;
  const auto end = std::find_if(at, tokens.end(), endsStatement);
  const std::string& before = (first - 1)->text;
  const bool startsStatement = endsStatement(*(first - 1)) || before == ")" || before == ":";
  const bool isWholeStatement =
      at->text == "<<" || at->text == ">>" ||
      (first == at && closingBracket(tokens, at - tokens.begin() + 1) + 1 == end - tokens.begin());
  if (end == tokens.end() || end->text != ";" || !startsStatement || !isWholeStatement)
    return {};
  return respell(request, {{&*first, "/* " + first->text}, {&*end, " */;"}});
}

std::vector<Edit> makeRowsContiguous(const Request& request, const std::string& function,
                                     const std::string& array) {
  const std::vector<Token> tokens = tokenize(request.source);
  const std::span<const Token> list = parameterList(tokens, function);
  // A caller would go on passing its pointers to rows.
  if (std::ranges::count(tokens, function, &Token::text) > 1)
    return {};
  for (std::size_t index = 3; index < list.size(); ++index) {
    if (list[index].text != array || list[index - 1].text != "*" || list[index - 2].text != "*")
      continue;
    const Token& type = list[index - 3];
    const bool isSpaced = list[index].column - type.column > type.text.size() + 2;
    return respell(request, {{&list[index - 2], ""},
                             {&list[index - 1], isSpaced ? "" : " "},
                             {&list[index], array + "[][100]"}});
  }
  return {};
}

std::vector<Edit> addRestrict(const Request& request, const std::string& function,
                              const std::vector<std::string>& arrays) {
  const bool isC = languageOf(request.path) == Language::C;
  const std::vector<Token> tokens = tokenize(request.source);
  const std::span<const Token> list = parameterList(tokens, function);
  std::vector<Respelling> changes;
  for (std::size_t index = 1; index + 1 < list.size(); ++index) {
    if (std::ranges::count(arrays, list[index].text) == 0)
      continue;
    if (list[index - 1].text == "*")
      changes.push_back({&list[index], (isC ? "restrict " : "__restrict ") + list[index].text});
    else if (isC && list[index + 1].text == "[")
      changes.push_back({&list[index + 1], "[restrict "});
  }
  return respell(request, changes);
}

} // namespace passwalk::polyhedral
