#pragma once

#include "app/window/main_window.h"

namespace passwalk::test {

/// A real main window at 1280×720 with fresh preferences, worked by clicks and keys. Each method
/// that may start the engine returns once the window has settled.
class WindowDriver {
public:
  /// `Again` keeps the settings and the data of the drivers before it, as a second start does.
  enum class Start { Fresh, Again };

  explicit WindowDriver(const std::string& lab = {}, const QString& file = {},
                        Start start = Start::Fresh);

  MainWindow& window() { return *window_; }
  Walk& walk() { return window_->walk(); }
  CodeEditor& editor() { return *find<CodeEditor>("editor"); }
  PictureView& picture() { return *find<PictureView>("picture"); }
  std::string stepId() { return walk().step() ? walk().step()->id : ""; }

  /// By object name. An option's input is "option:NAME".
  template <typename Widget>
  Widget* find(const QString& name) {
    for (Widget* widget : window_->findChildren<Widget*>(name))
      if (widget->isVisible())
        return widget;
    qFatal("the window shows no '%s'", qPrintable(name));
  }

  void settle();
  void openExample(const Example& example);
  /// Replaces all that is in the editor.
  void type(const QString& source);
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  void clickButton(const QString& name);
  void clickStep(const std::string& id);
  /// A mark or any other entity in the picture.
  void clickEntity(const std::string& entity);
  /// Picks from a drop-down list with the arrow keys.
  void choose(const QString& option, const QString& value);
  /// Opens the menu of the button `name`, and clicks the items that start with `texts` in turn.
  void clickMenu(const QString& name, const QStringList& texts);
  void drop(const QString& path);
  /// With no window manager, nothing gives the keys back after a dialog.
  void refocus();

private:
  std::unique_ptr<MainWindow> window_;
};

} // namespace passwalk::test
