#pragma once

#include <string>
#include <vector>

namespace passwalk {

struct Token {
  std::string text;
  bool isWord = false;
  /// Both from 1.
  int line = 0;
  int column = 0;
};

/// C tokens before preprocessing, without comments. For suggesting edits.
std::vector<Token> tokenize(const std::string& source);

/// The index of the bracket that closes the one at `open`, or the number of tokens.
std::size_t closingBracket(const std::vector<Token>& tokens, std::size_t open);

} // namespace passwalk
