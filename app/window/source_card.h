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
  CodeEditor& editor() { return *editor_; }
  FindBar& findBar() { return *findBar_; }

private:
  void refresh();
  void showFileName();

  Walk& walk_;
  QLabel* fileName_;
  CodeEditor* editor_ = new CodeEditor;
  FindBar* findBar_ = new FindBar(*editor_);
  OptionPanel* sizes_;
  QScrollArea* sizesArea_;
  bool loading_ = false;
};

} // namespace passwalk
