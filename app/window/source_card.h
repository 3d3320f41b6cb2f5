#pragma once

#include "app/client/walk.h"
#include "app/editor/code_editor.h"
#include "app/editor/find_bar.h"

#include <QFrame>

class QScrollArea;

namespace passwalk {

class OptionPanel;

/// The editor, with the function picker above it and the size sliders below.
class SourceCard : public QFrame {
public:
  explicit SourceCard(Walk& walk);

  /// Replaces the text and its undo history.
  void load(const Request& request);
  /// Replaces the text in a way that can be undone.
  void replaceText(const std::string& source);
  /// For a lesson that asks about this very code.
  void setLocked(bool code, bool options);
  /// At which all of the code shows.
  int wholeHeight() const;
  CodeEditor& editor() { return *editor_; }
  FindBar& findBar() { return *findBar_; }

private:
  void refresh();
  void showFileName();

  Walk& walk_;
  QLabel* fileName_;
  CodeEditor* editor_ = new CodeEditor;
  FindBar* findBar_ = new FindBar(*editor_);
  OptionPanel* pickers_ = nullptr;
  OptionPanel* sizes_;
  QScrollArea* sizesArea_;
  bool loading_ = false;
  bool isBitcode_ = false;
};

} // namespace passwalk
