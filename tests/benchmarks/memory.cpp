// The memory of the window and its workers together, the spare included.

#include "tests/benchmarks/bench.h"
#include "tests/benchmarks/timed_window.h"

#include <QCoreApplication>
#include <QFile>
#include <QRegularExpression>

namespace passwalk::bench {
namespace {

constexpr double allowedMegabytes = 400;

struct Megabytes {
  /// Counts a page once for each process that has it, as `top` does.
  double resident = 0;
  /// Shares each page out among the processes that have it.
  double proportional = 0;
};

Megabytes memoryOf(TimedWindow& window) {
  QList<qint64> processes{QCoreApplication::applicationPid()};
  for (const QProcess* worker : window.walk().client().findChildren<QProcess*>())
    processes << worker->processId();
  Megabytes sum;
  for (const qint64 process : processes) {
    QFile file(QStringLiteral("/proc/%1/smaps_rollup").arg(process));
    static const QRegularExpression sizes(R"(Rss: +(\d+) kB\nPss: +(\d+) kB)");
    const auto match = sizes.match(file.open(QIODevice::ReadOnly) ? file.readAll() : "");
    sum.resident += match.captured(1).toDouble() / 1024;
    sum.proportional += match.captured(2).toDouble() / 1024;
  }
  return sum;
}

void measureExamples(Bench& bench) {
  TimedWindow window;
  Megabytes peak;
  const auto sample = [&] {
    const Megabytes now = memoryOf(window);
    peak = {std::max(peak.resident, now.resident), std::max(peak.proportional, now.proportional)};
  };
  QTimer sampling;
  sampling.callOnTimeout(sample);
  sampling.start(10);
  for (const LabInfo& lab : EngineClient::labs())
    for (const Example& example : examplesFor(lab.name))
      window.tour(example.request);
  bench.print({"memory/examples/pss", "MB", peak.proportional, allowedMegabytes, 1});
  bench.print({"memory/examples/rss", "MB", peak.resident, allowedMegabytes, 1});
}

void measureManyEdits(Bench& bench) {
  TimedWindow window("alias");
  const auto memoryAfter = [&](int edits) {
    for (int edit = 0; edit < edits; ++edit) {
      window.renameFunction();
      // This cuts the typing pause short.
      window.walk().setPath(window.walk().request().path);
      window.awaitTrace();
      // Only after a pause is there a spare to take the next request.
      if (edit % 10 == 0)
        TimedWindow::rest(20);
    }
    TimedWindow::rest(1000);
    return memoryOf(window);
  };
  const Megabytes early = memoryAfter(50);
  const Megabytes late = memoryAfter(1000);
  // This one also moves as other programs load and unload LLVM, so it is not judged.
  bench.print({"memory/edits/pss", "MB", late.proportional, early.proportional});
  bench.print({"memory/edits/rss", "MB", late.resident, early.resident, 1.02});
}

} // namespace

void measureMemory(Bench& bench) {
  if (bench.wants("memory/examples"))
    measureExamples(bench);
  if (bench.wants("memory/edits"))
    measureManyEdits(bench);
}

} // namespace passwalk::bench
