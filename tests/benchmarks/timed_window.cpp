#include "tests/benchmarks/timed_window.h"

#include "tests/benchmarks/bench.h"

#include <QDir>
#include <QTest>

namespace passwalk::bench {

TimedWindow::TimedWindow(const std::string& lab) : driver_(lab) {
  driver_.window().resize(1600, 900);
  driver_.window().installEventFilter(this);
  connect(&walk(), &Walk::submitting, this, [this] { submitted_.start(); });
  driver_.settle();
}

void TimedWindow::open(const Request& request) {
  driver_.editor().setPlainText(qs(request.source));
  walk().open(request);
  awaitTrace();
  QCoreApplication::processEvents();
}

void TimedWindow::tour(const Request& request) {
  open(request);
  for (int step = 0; step < walk().outline().size(); ++step) {
    walk().goToIndex(step);
    QCoreApplication::processEvents();
    rest(2);
  }
}

void TimedWindow::renameFunction() {
  const QString old = qs(walk().latest().function);
  name_ = "edited" + std::to_string(++edits_);
  repainted_.reset();
  submitted_.invalidate();
  CodeEditor& editor = driver_.editor();
  QTextCursor cursor = editor.document()->find(old + '(');
  cursor.movePosition(QTextCursor::Left, QTextCursor::KeepAnchor);
  editor.setTextCursor(cursor);
  QTest::keyClicks(&editor, qs(name_));
}

void TimedWindow::setOption(const std::string& name, const std::string& value) {
  name_ = walk().latest().function;
  repainted_.reset();
  submitted_.invalidate();
  walk().setOption(name, value);
}

void TimedWindow::awaitRepaint() {
  while (!repainted_)
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

double TimedWindow::timeRepaint() {
  awaitTrace();
  if (walk().latest().function != name_)
    qFatal("the trace is not of the edited function");
  awaitRepaint();
  return *repainted_;
}

void TimedWindow::awaitTrace() {
  QEventLoop loop;
  connect(&walk(), &Walk::changed, &loop, [&] {
    if (!walk().isBusy())
      loop.quit();
  });
  if (walk().isBusy())
    loop.exec();
  if (const std::optional<Failure>& failure = walk().latest().failure)
    qFatal("the trace failed: %s", failure->message.c_str());
}

void TimedWindow::rest(int milliseconds) {
  QEventLoop loop;
  QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
  loop.exec();
}

void TimedWindow::awaitQuiet() {
  const QString store = qEnvironmentVariable("XDG_CACHE_HOME") + "/passwalk/preambles";
  rest(300);
  while (!QDir(store).entryList({"*.lock"}).isEmpty())
    rest(100);
}

bool TimedWindow::eventFilter(QObject* watched, QEvent* event) {
  // This event paints every widget that has changed, and flushes the result.
  if (event->type() != QEvent::UpdateRequest || repainted_ || !walk().step() ||
      !submitted_.isValid() || walk().trace().get() != &walk().latest())
    return false;
  watched->event(event);
  repainted_ = millisecondsSince(submitted_);
  return true;
}

} // namespace passwalk::bench
