#include "engine/labs/lds/model/source_expression.h"

#include "engine/frontend/tokens.h"

#include <algorithm>

namespace passwalk::lds {
namespace {

constexpr std::size_t longestExpression = 28;

/// One past the subscripts and members that follow the name at `first`.
std::size_t endOfPostfix(const std::vector<Token>& tokens, std::size_t first) {
  std::size_t end = first + 1;
  while (end + 1 < tokens.size()) {
    if (tokens[end].text == "[")
      end = closingBracket(tokens, end) + 1;
    else if (tokens[end].text == "." || tokens[end].text == "->")
      end += 2;
    else
      break;
  }
  return std::min(end, tokens.size());
}

/// Clang places a load at its array or its member, and a store at the `=` after its target.
std::string expressionAt(const std::string& line, int column) {
  const std::vector<Token> tokens = tokenize(line);
  const std::size_t place = std::ranges::find(tokens, column, &Token::column) - tokens.begin();
  if (place == tokens.size())
    return {};
  std::string found;
  for (std::size_t first = 0; first <= place; ++first) {
    const std::size_t end = endOfPostfix(tokens, first);
    const bool matches =
        tokens[place].text.ends_with('=') ? end == place : first == place || end == place + 1;
    if (!tokens[first].isWord || end == first + 1 || !matches)
      continue;
    const Token& last = tokens[end - 1];
    found = line.substr(tokens[first].column - 1,
                        last.column + last.text.size() - tokens[first].column);
    break;
  }
  return found.size() <= longestExpression ? found : "";
}

} // namespace

void nameAccesses(Kernel& kernel, const SourceLines& source) {
  for (Instruction& instruction : kernel.instructions)
    if (instruction.access && !instruction.access->loadsArguments)
      instruction.expression = expressionAt(source.at(instruction.line), instruction.column);
}

} // namespace passwalk::lds
