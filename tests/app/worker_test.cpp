// Whatever happens to the engine's process, the steps so far stay, and a message names the phase.

#include "tests/support/answers.h"
#include "tests/support/signals.h"
#include "tests/support/tracing.h"
#include "tests/support/window_driver.h"

#include <QDir>
#include <QSignalSpy>
#include <QTest>

#include <csignal>

using namespace passwalk;

namespace {

/// Its trace is far larger than a pipe, so the worker cannot finish before we have read it.
const Request large{.lab = "loops",
                    .path = "/test.c",
                    .source = R"(double A[99][99]; void f(int n) {
                      for (int i = 1; i < n; i++) for (int j = 1; j < n; j++) A[i][j] = A[i-1][j]; })",
                    .options = {{"param.n", "90"}}};

std::shared_ptr<const Trace> runAndInterrupt(EngineClient& client,
                                             const std::function<void()>& interrupt) {
  std::shared_ptr<const Trace> trace = client.submit(large);
  QSignalSpy progress(&client, &EngineClient::progressed);
  while (trace->steps.empty() && progress.wait(60'000)) {
  }
  interrupt();
  while (!trace->complete && progress.wait(60'000)) {
  }
  return trace;
}

bool isAlive(qint64 process) {
  return kill(static_cast<pid_t>(process), 0) == 0;
}

/// Runs in a copy of this program that has no engine beside it.
class WithoutEngine : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void editsAreSavedAndRunOnceItIsBack() {
    const QString path = test::scratchFile("own.c", "");
    test::WindowDriver driver({}, path);
    QVERIFY(driver.find<QLabel>("status")->text().contains(EngineClient::enginePath()));
    driver.type("void g(void) {}");
    driver.press(Qt::Key_S, Qt::ControlModifier);
    QCOMPARE(test::contentsOf(path), "void g(void) {}\n");
    QVERIFY(driver.find<QLabel>("status")->text().startsWith("Cannot start"));

    QFileInfo(EngineClient::enginePath()).dir().mkpath(".");
    QVERIFY(QFile::link(QCoreApplication::arguments().last(), EngineClient::enginePath()));
    driver.clickButton("banner-button");
    QCOMPARE(driver.walk().latest().function, "g");
  }
};

class WorkerTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void aCrashKeepsTheStepsSoFar() {
    EngineClient client;
    const auto trace =
        runAndInterrupt(client, [&] { test::sendSignal(client.processId(), SIGKILL); });
    QVERIFY(trace->findStep("loops") && !trace->findStep("generated"));
    QCOMPARE(trace->failure->kind, Failure::Kind::Crash);
    QCOMPARE(qs(trace->failure->message), qs("LLVM crashed while " + trace->phase));
  }

  void theWindowOutlivesItsWorkerAndRunsAgain() {
    test::WindowDriver driver;
    Walk& walk = driver.walk();
    QObject once;
    connect(&walk.client(), &EngineClient::progressed, &once, [&] {
      if (!walk.latest().steps.empty() && walk.client().processId() > 0)
        test::sendSignal(walk.client().processId(), SIGKILL);
    });
    driver.type(qs(large.source).replace("< n", "< 90"));
    walk.client().disconnect(&once);
    QVERIFY(driver.find<QLabel>("status")->text().startsWith("LLVM crashed while"));
    QVERIFY(walk.latest().findStep("loops") && walk.latest().failure &&
            driver.editor().document()->isModified());
    driver.clickButton("banner-button");
    QVERIFY(walk.trace()->findStep("generated") && !walk.latest().failure);
  }

  void aMissingEngineIsNamed() {
    const QString copy = test::scratchFile("alone/bin/worker_test");
    QVERIFY(QFile::copy(QCoreApplication::applicationFilePath(), copy));
    const test::Output output = test::run(copy, {"--without", EngineClient::enginePath()});
    QVERIFY2(output.status == 0, qPrintable(output.out + output.err));
  }

  void aCrashInClangNamesItsPhase() {
    EngineClient client;
    const auto trace = client.submit({.path = "/test.cpp", .source = "#include <regex>\n"});
    QSignalSpy progress(&client, &EngineClient::progressed);
    while (!trace->complete) {
      if (trace->phase == "compiling the source")
        test::sendSignal(client.processId(), SIGKILL);
      QVERIFY(progress.wait(60'000));
    }
    QVERIFY(qs(trace->failure->message).startsWith("LLVM crashed while compiling the source"));
  }

  void aHangEndsAtTheDeadline() {
    EngineClient client;
    client.setLimits({.deadlineSeconds = 5});
    qint64 process = 0;
    const auto trace =
        runAndInterrupt(client, [&] { test::sendSignal(process = client.processId(), SIGSTOP); });
    QVERIFY(trace->findStep("loops"));
    QCOMPARE(trace->failure->kind, Failure::Kind::Limit);
    QVERIFY(qs(trace->failure->message).startsWith(qs("stopped after 5 s while " + trace->phase)));
    QTRY_VERIFY(!isAlive(process));
  }

  void cancellingKeepsTheStepsSoFar() {
    EngineClient client;
    const auto trace = runAndInterrupt(client, [&] { client.cancel(); });
    QVERIFY(trace->findStep("loops"));
    QVERIFY(qs(trace->failure->message).startsWith("cancelled while"));
  }

  void aNewerRequestEndsTheOlder() {
    EngineClient client;
    const auto older = client.submit(large);
    const qint64 process = client.processId();
    const auto newer = client.run({.path = "/test.c", .source = "void g(void) {}"});
    QCOMPARE(qs(newer->function), "g");
    QVERIFY(older->steps.empty());
    QTRY_VERIFY(!isAlive(process));
  }

  void aHugeInitialiserEndsAtTheMemoryCap() {
#ifdef __SANITIZE_ADDRESS__
    QSKIP("The address sanitizer cannot run under a memory cap.");
#endif
    EngineClient client;
    client.setLimits({.deadlineSeconds = 300, .memoryMegabytes = 100});
    const auto trace =
        client.run({.path = "/test.c", .source = "int a[] = {[0 ... 99999999] = 1};"});
    QCOMPARE(trace->failure->kind, Failure::Kind::Limit);
    QVERIFY(
        qs(trace->failure->message).startsWith("reached the memory cap of 100 MB while compiling"));
  }
};

} // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  WithoutEngine withoutEngine;
  WorkerTest test;
  return QApplication::arguments().contains("--without") ? QTest::qExec(&withoutEngine)
                                                         : QTest::qExec(&test, argc, argv);
}

#include "worker_test.moc"
