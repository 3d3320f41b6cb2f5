#pragma once

#include "app/client/walk.h"
#include "app/editor/code_editor.h"
#include "app/window/style.h"

#include <QLineEdit>

namespace passwalk {

/// The step's IR or isl text, and the command that prints the same outside PassWalk.
class RawPane : public QFrame {
  Q_OBJECT

public:
  explicit RawPane(Walk& walk);

  void setTheme(const Theme& theme) { text_->setTheme(theme); }
  void setWanted(bool wanted);

Q_SIGNALS:
  /// The command reads this file of the trace.
  void saveRequested(const std::string& file);

private:
  void refresh();

  Walk& walk_;
  bool wanted_ = false;
  std::string file_;
  CodeEditor* text_ = new CodeEditor;
  QLineEdit* command_ = new QLineEdit;
  QPushButton* copy_ = makeButton("copy-command", tr("Copy"));
  QPushButton* save_ = makeButton("save-input", {});
};

} // namespace passwalk
