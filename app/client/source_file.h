#pragma once

#include "engine/trace/request.h"
#include "engine/trace/trace.h"

#include <QString>

namespace passwalk {

/// Refuses anything but a regular file of at most `most` bytes.
std::optional<Failure> readBytes(const QString& path, std::size_t most, QByteArray& bytes);

/// With LF line ends, whatever the file has. Says why not, if it cannot.
std::optional<Failure> readText(const QString& path, std::string& text);

/// Sets the request's path and source from a file, or says why not.
std::optional<Failure> readSource(const QString& path, Request& request);

/// Atomic: on failure, which it describes, the old file is untouched.
std::optional<QString> writeText(const QString& path, const std::string& text);

/// UTF-8, or what a byte-order mark says, with LF line ends.
QString decodedText(const QByteArray& bytes);

/// `text` with the byte-order mark, the encoding and the line ends of the file `model`.
QByteArray encodedLike(const QByteArray& model, QString text);

} // namespace passwalk
