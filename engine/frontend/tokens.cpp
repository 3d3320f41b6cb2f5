#include "engine/frontend/tokens.h"

#include <clang/Lex/Lexer.h>

namespace passwalk {

std::vector<Token> tokenize(const std::string& source) {
  clang::LangOptions language;
  language.LineComment = true;
  const char* begin = source.c_str();
  clang::Lexer lexer({}, language, begin, begin, begin + source.size());

  std::vector<Token> tokens;
  const char* counted = begin;
  const char* lineStart = begin;
  int line = 1;
  clang::Token token{};
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    const char* start = lexer.getBufferLocation() - token.getLength();
    for (; counted < start; ++counted)
      if (*counted == '\n') {
        ++line;
        lineStart = counted + 1;
      }
    tokens.push_back({.text = std::string(start, token.getLength()),
                      .isWord = token.is(clang::tok::raw_identifier),
                      .line = line,
                      .column = static_cast<int>(start - lineStart) + 1});
  }
  return tokens;
}

std::size_t closingBracket(const std::vector<Token>& tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t index = open; index < tokens.size(); ++index) {
    const std::string& text = tokens[index].text;
    depth += text == "(" || text == "[" || text == "{";
    depth -= text == ")" || text == "]" || text == "}";
    if (depth == 0)
      return index;
  }
  return tokens.size();
}

} // namespace passwalk
