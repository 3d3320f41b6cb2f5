#pragma once

#include <QFile>

namespace passwalk {

/// A file of `resources/`, which are built into the program. Empty if there is none.
inline std::string resourceText(const std::string& path) {
  QFile file(":/" + QString::fromStdString(path));
  return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

} // namespace passwalk
