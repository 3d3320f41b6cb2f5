#include "engine/labs/lds/facts/padding_edits.h"

#include "engine/frontend/tokens.h"
#include "engine/trace/say.h"
#include "engine/trace/source_lines.h"

#include <ranges>
#include <span>

namespace passwalk::lds {
namespace {

/// A place where the array is named, by token.
struct Mention {
  bool isWhole() const { return close > 0; }

  std::size_t name = 0;
  /// The brackets of its last subscript, or 0 if it has too few.
  std::size_t open = 0;
  std::size_t close = 0;
};

Mention mentionAt(const std::vector<Token>& tokens, std::size_t name, std::size_t dimensions) {
  Mention mention{.name = name, .close = name};
  for (; dimensions > 0; --dimensions) {
    mention.open = mention.close + 1;
    if (mention.open >= tokens.size() || tokens[mention.open].text != "[")
      return {name};
    mention.close = closingBracket(tokens, mention.open);
  }
  return mention.close < tokens.size() ? mention : Mention{name};
}

/// For `s[at]`, the initialiser in `int at = …;` stands for the subscript.
Mention throughVariable(const std::vector<Token>& tokens, const Mention& use) {
  if (use.close != use.open + 2 || !tokens[use.open + 1].isWord)
    return use;
  for (std::size_t at = use.name; at-- > 0;) {
    if (tokens[at].text != tokens[use.open + 1].text || tokens[at + 1].text != "=")
      continue;
    std::size_t end = at + 2;
    for (; end < use.name && tokens[end].text != ";" && tokens[end].text != ","; ++end)
      if (tokens[end].text == "(" || tokens[end].text == "[")
        end = closingBracket(tokens, end);
    return end < use.name ? Mention{use.name, at + 1, end} : use;
  }
  return use;
}

/// The last `[…]` of the declarator that runs from `first` to a comma, a semicolon or a bracket.
Mention lastDimensionFrom(const std::vector<Token>& tokens, std::size_t first) {
  Mention found;
  for (std::size_t at = first; at < tokens.size() && tokens[at].text != "," &&
                               tokens[at].text != ";" && tokens[at].text != ")";
       ++at) {
    if (tokens[at].text == "[")
      found = {first, at, closingBracket(tokens, at)};
    if (tokens[at].text == "[" || tokens[at].text == "(")
      at = closingBracket(tokens, at);
  }
  return found.close < tokens.size() && found.close > found.open + 1 ? found : Mention{};
}

/// Of `typedef float Tile[32][32];`, where the array is declared as a `Tile`.
Mention typedefOf(const std::vector<Token>& tokens, const Mention& declaration) {
  for (std::size_t at = 0; at + 1 < declaration.name; ++at)
    if (tokens[at].text == tokens[declaration.name - 1].text)
      return lastDimensionFrom(tokens, at);
  return {};
}

/// The parameter that the whole array is passed to, in a function that is declared earlier.
Mention parameterFor(const std::vector<Token>& tokens, const Mention& use) {
  std::size_t open = use.name;
  int position = 0;
  for (; open > 1 && (tokens[open].text != "(" || closingBracket(tokens, open) < use.name); --open)
    position += tokens[open].text == ",";
  for (std::size_t at = 0; at + 1 < open; ++at) {
    if (tokens[at].text != tokens[open - 1].text || tokens[at + 1].text != "(")
      continue;
    for (at += 2; position > 0 && at < open; ++at)
      position -= tokens[at].text == ",";
    return lastDimensionFrom(tokens, at);
  }
  return {};
}

/// The declaration, and then each use up to the end of its scope.
std::vector<Mention> mentionsOf(const std::vector<Token>& tokens, const SharedArray& array) {
  std::vector<Mention> mentions;
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size() && depth >= 0; ++at) {
    if (!mentions.empty())
      depth += static_cast<int>(tokens[at].text == "{") - static_cast<int>(tokens[at].text == "}");
    if (array.isParameter && !mentions.empty() && depth == 0 && tokens[at].text == "}")
      break;
    // Of a parameter only its function's line is known, and of an `extern` array none.
    const bool mayDeclare =
        tokens[at].line == array.line || (array.isSizedAtLaunch() && tokens[at].line > array.line);
    if (tokens[at].text == array.name && (!mentions.empty() || mayDeclare))
      mentions.push_back(mentionAt(tokens, at, array.dimensions.size()));
  }
  int macroLine = 0;
  for (std::size_t at = 1; !mentions.empty() && at < mentions.front().name; ++at)
    if (tokens[at].text == "define" && tokens[at - 1].text == "#")
      macroLine = tokens[at].line;
    else if (tokens[at].text == array.name && tokens[at].line == macroLine)
      mentions.push_back(mentionAt(tokens, at, array.dimensions.size()));
  return mentions;
}

/// One for each place, since two uses may lead to the same token.
class Insertions {
public:
  void before(const Token& token, const std::string& text) {
    texts_[{token.line, token.column - 1}] = text;
  }
  void after(const Token& token, const std::string& text) {
    texts_[{token.line, token.column - 1 + token.text.size()}] = text;
  }

  std::vector<Edit> editsOf(const SourceLines& source) const {
    std::vector<Edit> edits;
    for (const auto& [place, text] : std::views::reverse(texts_)) {
      const auto [line, offset] = place;
      if (edits.empty() || edits.front().firstLine != line)
        edits.insert(edits.begin(), {line, line, source.at(line)});
      edits.front().text.insert(std::min(offset, edits.front().text.size()), text);
    }
    return edits;
  }

private:
  std::map<std::pair<int, std::size_t>, std::string> texts_;
};

void lengthen(Insertions& out, const std::vector<Token>& tokens, const Mention& declaration,
              int elements) {
  const bool bindsLoosely =
      std::any_of(&tokens[declaration.open + 1], &tokens[declaration.close], [](const Token& each) {
        return each.text.find_first_of("<>&|^?") != std::string::npos;
      });
  if (bindsLoosely)
    out.after(tokens[declaration.open], "(");
  out.after(tokens[declaration.close - 1], say("{} + {}", bindsLoosely ? ")" : "", elements));
}

/// The last place in the subscript where `factor` is multiplied by something.
const Token* findFactor(const std::vector<Token>& tokens, const Mention& mention,
                        const std::string& factor) {
  for (std::size_t at = mention.close - 1; mention.isWhole() && at > mention.open; --at)
    if (tokens[at].text == factor && (tokens[at - 1].text == "*" || tokens[at + 1].text == "*"))
      return &tokens[at];
  return nullptr;
}

/// An array of one dimension has rows if every subscript multiplies by one constant.
void widenStride(Insertions& out, const std::vector<Token>& tokens,
                 const std::vector<Mention>& mentions, int length, int elements) {
  for (std::size_t at = mentions[1].open + 1; at < mentions[1].close; ++at) {
    const std::string& stride = tokens[at].text;
    const auto factorIn = [&](const Mention& each) { return findFactor(tokens, each, stride); };
    const int number = parseInteger(stride).value_or(0);
    const bool mayBeRow =
        factorIn(mentions[0]) || number >= 2 || (length == 0 && std::isupper(stride[0]));
    if (!std::all_of(mentions.begin() + 1, mentions.end(), factorIn) || !mayBeRow ||
        !std::isalnum(stride[0]))
      continue;
    if (!factorIn(mentions[0]) && length > 0)
      lengthen(out, tokens, mentions[0], elements * ((length + number - 1) / number));
    for (const Mention& mention : mentions)
      if (const Token* factor = factorIn(mention)) {
        out.before(*factor, "(");
        out.after(*factor, say(" + {})", elements));
      }
    return;
  }
}

} // namespace

std::vector<Edit> padRows(const std::string& source, const SharedArray& array, int elements) {
  const std::vector<Token> tokens = tokenize(source);
  std::vector<Mention> mentions = mentionsOf(tokens, array);
  const bool isFlat = array.dimensions.size() == 1;
  if (mentions.size() < (isFlat ? 2 : 1))
    return {};
  if (!mentions[0].isWhole() && !isFlat)
    mentions[0] = typedefOf(tokens, mentions[0]);
  if (!mentions[0].isWhole() && !(array.isParameter && isFlat))
    return {};
  for (Mention& use : std::span(mentions).subspan(1))
    use = isFlat                                     ? throughVariable(tokens, use)
          : mentionAt(tokens, use.name, 1).isWhole() ? Mention{}
                                                     : parameterFor(tokens, use);
  Insertions insertions;
  if (isFlat)
    widenStride(insertions, tokens, mentions, array.dimensions[0], elements);
  for (const Mention& each : mentions)
    if (!isFlat && each.isWhole())
      lengthen(insertions, tokens, each, elements);
  return insertions.editsOf(SourceLines(source));
}

bool hidesItsLayout(const std::string& source, const SharedArray& array) {
  const std::vector<Token> tokens = tokenize(source);
  const std::vector<Mention> mentions = mentionsOf(tokens, array);
  return array.dimensions.size() > 1 && mentions.size() > 1 &&
         std::ranges::all_of(mentions, [&](const Mention& mention) {
           return mention.isWhole() && (mention.name == 0 || tokens[mention.name - 1].text != "&");
         });
}

} // namespace passwalk::lds
