#pragma once

#include "tests/support/window_driver.h"

#include <QTest>

namespace passwalk::test {

/// A window on a lesson.
class LessonDriver : public WindowDriver {
public:
  explicit LessonDriver(const QString& path = {}, Start start = Start::Fresh)
      : WindowDriver({}, path, start) {}

  LessonRun& run() { return window().lesson(); }

  /// Waits for the page's exercise to be judged too.
  void settleLesson() {
    settle();
    const auto isJudged = [this] {
      return !run().isOpen() || !run().page().exercise || run().verdict();
    };
    if (!QTest::qWaitFor(isJudged, 120'000))
      qFatal("the exercise was not judged");
    settle();
  }

  QString text(const QString& name) {
    settleLesson();
    return find<QTextBrowser>(name)->toPlainText().replace(QChar::Nbsp, ' ');
  }

  bool shows(const QString& name) {
    return std::ranges::any_of(window().findChildren<QWidget*>(name), &QWidget::isVisible);
  }
};

} // namespace passwalk::test
