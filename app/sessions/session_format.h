#pragma once

// Sessions as JSON. docs/sessions.md describes the fields.

#include "app/sessions/session.h"

#include <QJsonObject>

namespace passwalk {

inline constexpr int sessionFormat = 1;
inline constexpr std::size_t largestSessionBytes = 16 << 20;

/// With the paths as they are.
QJsonObject sessionJson(const Session& session);
/// Refuses to write what could not be opened again.
std::optional<QString> writeSessionJson(const QString& path, const QJsonObject& json);

std::optional<Failure> parseSession(const QByteArray& bytes, Session& session);

} // namespace passwalk
