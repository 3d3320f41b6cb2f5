#pragma once

// Queries are how a lesson asks the engine for an answer instead of holding one:
//
//     regions[0].statements[0].points
//     all(loops, vectorized and run == 'same')
//     follow('array:A@4,3', 'written by')
//
// They can only read the trace, and always end. docs/lessons.md lists the functions.

#include "engine/trace/request.h"
#include "engine/trace/trace.h"

#include <QJsonValue>

namespace passwalk {

struct QueryResult {
  QJsonValue value;
  /// Empty if there is a value.
  std::string error;
};

/// What is wrong with a query's text, if anything. One that reads nothing from a trace is wrong.
std::optional<std::string> objectionToQuery(const std::string& query);

/// `step` gives the links that `follow` and `arrows` see.
QueryResult ask(const std::string& query, const Request& request, const Trace& trace,
                const std::string& step);

std::string jsonText(const QJsonValue& value);
/// For an empty id, the step that the window would open on. Null if there is none.
const Step* stepOrOpening(const Trace& trace, const std::string& id);

} // namespace passwalk
