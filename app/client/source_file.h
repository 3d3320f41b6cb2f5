#pragma once

#include "engine/trace/request.h"
#include "engine/trace/trace.h"

#include <QString>

namespace passwalk {

/// Sets the request's path and source from a file, or says why not.
std::optional<Failure> readSource(const QString& path, Request& request);

/// Atomic: on failure, which it describes, the old file is untouched.
std::optional<QString> writeText(const QString& path, const std::string& text);

} // namespace passwalk
