#pragma once

#include "app/library/examples.h"
#include "app/window/source_card.h"

class QMenu;

namespace passwalk {

/// Opening and saving. Nothing replaces unsaved edits without asking.
class FileCommands : public QObject {
  Q_OBJECT

public:
  FileCommands(Walk& walk, SourceCard& source);

  /// Open, save and so on, with their keys, which work anywhere in `window`.
  void fillMenu(QMenu& menu, QWidget& window);

  /// `request` gives the lab and options to open it with.
  bool openFile(const QString& path, Request request, const std::string& step = {});
  void openInCurrentLab(const QString& path);
  void openExample(const Example& example);
  /// Keeps the user's own code. An untouched example gives way to that lab's first.
  void switchLab(const std::string& lab);

  void askToOpen();
  bool save();
  bool saveAs();

  void saveTraceFile(const std::string& name);
  /// Offers to save any edits. False if the user would rather stay.
  bool mayDiscard();
  /// A lesson takes the editor, and keeps the edits itself, until something else is opened.
  void lendEditor();
  QString askForSavePath(const QString& title, const QString& name, const QString& filter = {});

Q_SIGNALS:
  /// Empty once a later command has succeeded.
  void failed(const QString& message);
  /// The editor is about to show something else.
  void replacing();
  /// The path is that of a lesson, or a folder of them.
  void lessonRequested(const QString& path);

private:
  void load(const Request& request, const std::string& step, bool isExample);
  bool saveTo(const QString& path);

  Walk& walk_;
  SourceCard& source_;

  bool isExample_ = false;
  bool isLent_ = false;
};

} // namespace passwalk
