#pragma once

#include "app/window/file_commands.h"
#include "app/window/preferences.h"

namespace passwalk {

/// Exports what the window shows.
class ExportCommands : public QObject {
  Q_OBJECT

public:
  ExportCommands(Walk& walk, FileCommands& files, const Preferences& preferences);

  void exportStep();

Q_SIGNALS:
  /// Empty once a later command has succeeded.
  void failed(const QString& message);

private:
  Walk& walk_;
  FileCommands& files_;
  const Preferences& preferences_;
};

} // namespace passwalk
