#include "app/lessons/query_syntax.h"

#include "engine/trace/say.h"

#include <QRegularExpression>

namespace passwalk {
namespace {

/// Also bounds the depth of the tree.
constexpr int mostTokens = 400;

/// From the loosest to the tightest.
const QList<QStringList> binaryOperators{
    {"or"}, {"and"}, {"==", "!=", "<", "<=", ">", ">=", "has"}, {"+", "-"}, {"*", "/", "%"}};
constexpr int comparisonLevel = 2;

using Kind = QueryNode::Kind;

bool isWord(const QString& token) {
  return !token.isEmpty() && (token[0].isLetter() || token[0] == '_');
}

class Parser {
public:
  explicit Parser(const QString& text) {
    static const QRegularExpression token(R"('[^']*'|\d+(\.\d+)?|\w+|[=!<>]=|\S)");
    for (const QRegularExpressionMatch& match : token.globalMatch(text))
      tokens_ << match.captured();
    if (tokens_.size() > mostTokens)
      throw QueryError(say("a query has at most {} words and signs", mostTokens));
  }

  QueryNode whole() {
    QueryNode node = binary(0);
    if (!tokens_.isEmpty())
      fail("its end");
    return node;
  }

private:
  [[noreturn]] void fail(const std::string& wanted) const {
    static const QMap<QString, std::string> spellings{
        {"&", "and"}, {"|", "or"}, {"!", "not"}, {"=", "=="}};
    if (spellings.contains(tokens_.value(0)))
      throw QueryError(
          say("the query has {}; write '{}'", tokens_[0].toStdString(), spellings[tokens_[0]]));
    throw QueryError(tokens_.isEmpty() ? say("the query ends where it needs {}", wanted)
                                       : say("the query has {} where it needs {}",
                                             tokens_[0].toStdString(), wanted));
  }

  bool accept(const QString& token) {
    return tokens_.value(0) == token && !tokens_.takeFirst().isEmpty();
  }

  void expect(const QString& token) {
    if (!accept(token))
      fail(token.toStdString());
  }

  QueryNode binary(int level) {
    if (level == binaryOperators.size())
      return postfix();
    if (level == comparisonLevel && accept("not"))
      return {Kind::Operator, "not", {}, {binary(level)}};
    QueryNode node = binary(level + 1);
    while (binaryOperators[level].contains(tokens_.value(0)))
      node = {Kind::Operator, tokens_.takeFirst(), {}, {node, binary(level + 1)}};
    return node;
  }

  QueryNode postfix() {
    if (accept("-"))
      return {Kind::Operator, "-", {}, {{.literal = 0}, postfix()}};
    QueryNode node = primary();
    while (true) {
      if (accept(".")) {
        if (!isWord(tokens_.value(0)))
          fail("a field's name");
        node = {Kind::Operator, "[", {}, {node, {.literal = tokens_.takeFirst()}}};
      } else if (accept("[")) {
        node = {Kind::Operator, "[", {}, {node, binary(0)}};
        expect("]");
      } else {
        return node;
      }
    }
  }

  QueryNode primary() {
    static const QMap<QString, QJsonValue> constants{
        {"true", true}, {"false", false}, {"null", {}}};
    if (accept("(")) {
      QueryNode node = binary(0);
      expect(")");
      return node;
    }
    const QString token = tokens_.value(0);
    const bool isText = token.size() > 1 && token[0] == '\'';
    const bool isNumber = !token.isEmpty() && token[0].isDigit();
    if (!isText && !isNumber && !isWord(token))
      fail("a name, a number, or text in single quotes");
    tokens_.removeFirst();
    if (isText)
      return {.literal = token.sliced(1).chopped(1)};
    if (isNumber)
      return {.literal = token.toDouble()};
    if (constants.contains(token))
      return {.literal = constants[token]};
    return accept("(") ? call(token) : QueryNode{Kind::Name, token};
  }

  QueryNode call(const QString& function) {
    QueryNode node{Kind::Call, function};
    while (!accept(")")) {
      if (!node.operands.empty() && !accept(","))
        fail("a comma or )");
      node.operands.push_back(binary(0));
    }
    return node;
  }

  QStringList tokens_;
};

} // namespace

QueryNode parseQuery(const QString& text) {
  return Parser(text).whole();
}

} // namespace passwalk
