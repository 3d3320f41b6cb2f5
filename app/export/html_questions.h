#pragma once

// The page has no engine, so each answer that a reader can give is judged ahead of time.

#include "app/export/handout.h"
#include "views/frame.h"

#include <QJsonArray>
#include <QJsonObject>

namespace passwalk {

/// The outcomes of giving up, and of each choice, or of the right number and any other.
QJsonObject questionJson(const HandoutPage& live);

/// What can be clicked in a picture of `trace`, with the outcomes. Empty if there is too much of
/// it, or nothing right.
QJsonArray targetsJson(const HandoutPage& live, const Trace& trace, const Frame& frame);

} // namespace passwalk
