#pragma once

#include <QJsonValue>

#include <stdexcept>
#include <vector>

namespace passwalk {

struct QueryError : std::runtime_error {
  using runtime_error::runtime_error;
};

struct QueryNode {
  enum class Kind { Literal, Name, Operator, Call };
  Kind kind = Kind::Literal;
  /// The name, the function, or the operator. Both `a.b` and `a['b']` are the operator "[".
  QString word;
  QJsonValue literal;
  std::vector<QueryNode> operands;
};

/// Throws a `QueryError`.
QueryNode parseQuery(const QString& text);

} // namespace passwalk
