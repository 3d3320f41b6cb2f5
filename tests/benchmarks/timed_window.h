#pragma once

#include "tests/support/window_driver.h"

#include <QElapsedTimer>

namespace passwalk::bench {

/// A real main window at 1600×900, with a stopwatch.
class TimedWindow : public QObject {
public:
  explicit TimedWindow(const std::string& lab = {});

  Walk& walk() { return driver_.walk(); }
  /// Opens a program, waits for its trace, and paints each step.
  void tour(const Request& request);
  /// Stays on the opening step.
  void open(const Request& request);
  /// Types a new name over the function's, so that no two requests have the same source.
  void renameFunction();
  void setOption(const std::string& name, const std::string& value);
  /// Waits out the pause that follows either. Gives the milliseconds from its end until the window
  /// has been painted with the new trace.
  double timeRepaint();
  /// Unlike `WindowDriver::settle`, these two sleep between events, as the application does.
  void awaitTrace();
  static void rest(int milliseconds);
  /// Until headers are precompiled and the next worker is ready, so that neither slows a baseline.
  static void awaitQuiet();
  void awaitRepaint();

  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  test::WindowDriver driver_;
  std::string name_;
  int edits_ = 0;
  QElapsedTimer submitted_;
  std::optional<double> repainted_;
};

} // namespace passwalk::bench
