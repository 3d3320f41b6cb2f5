#pragma once

#include "engine/trace/request.h"
#include "engine/trace/trace.h"

#include <QString>

namespace passwalk {

/// With LF line ends, whatever the file has. Says why not, if it cannot.
std::optional<Failure> readText(const QString& path, std::string& text);

/// Sets the request's path and source from a file, or says why not.
std::optional<Failure> readSource(const QString& path, Request& request);

/// Atomic: on failure, which it describes, the old file is untouched.
std::optional<QString> writeText(const QString& path, const std::string& text);

} // namespace passwalk
