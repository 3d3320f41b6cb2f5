#pragma once

// The query functions that read a picture's points and cells. They throw a `QueryError`.

#include "engine/trace/trace.h"

#include <QJsonArray>

namespace passwalk {

/// The entities of a set's marks, in the order in which they happen.
QJsonArray marksOf(const Trace& trace, const QString& set);
/// The far ends of the step's links that start at one of `marks` and are worded with `verb`.
QJsonArray followLinks(const Trace& trace, const Step& step, const QJsonArray& marks,
                       const QString& verb);
/// How many of the step's arrows have a legend that holds `words`.
int countArrows(const Trace& trace, const Step& step, const QString& words);

} // namespace passwalk
