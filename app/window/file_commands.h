#pragma once

#include "app/library/examples.h"
#include "app/window/preferences.h"
#include "app/window/source_card.h"

namespace passwalk {

/// Opening, saving and exporting. Nothing replaces unsaved edits without asking.
class FileCommands : public QObject {
  Q_OBJECT

public:
  FileCommands(Walk& walk, SourceCard& source, const Preferences& preferences);

  /// `request` gives the lab and options to open it with.
  bool openFile(const QString& path, Request request, const std::string& step = {});
  void openInCurrentLab(const QString& path);
  void openExample(const Example& example);
  /// Keeps the user's own code. An untouched example gives way to that lab's first.
  void switchLab(const std::string& lab);

  void askToOpen();
  bool save();
  bool saveAs();
  void exportStep();
  void saveTraceFile(const std::string& name);
  /// Offers to save any edits. False if the user would rather stay.
  bool mayDiscard();

Q_SIGNALS:
  /// Empty once a later command has succeeded.
  void failed(const QString& message);

private:
  void load(const Request& request, const std::string& step, bool isExample);
  bool saveTo(const QString& path);
  QString askForSavePath(const QString& title, const QString& name, const QString& filter = {});

  Walk& walk_;
  SourceCard& source_;
  const Preferences& preferences_;
  bool isExample_ = false;
};

} // namespace passwalk
