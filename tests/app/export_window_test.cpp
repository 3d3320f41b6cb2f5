#include "tests/app/export_samples.h"
#include "tests/support/answers.h"
#include "tests/support/window_driver.h"

#include <QClipboard>
#include <QMenu>
#include <QMimeData>
#include <QTest>

using namespace passwalk;
using namespace passwalk::test;

namespace {

QStringList visibleEntries(const QMenu& menu) {
  QStringList texts;
  for (const QAction* action : menu.actions())
    if (action->isVisible())
      texts << action->text();
  return texts;
}

/// Clicks an entry of the Export menu. Gives all that the menu offered.
QStringList choose(WindowDriver& driver, const QString& text) {
  QMenu& menu = *driver.find<QPushButton>("export")->menu();
  menu.popup({});
  QStringList offered = visibleEntries(menu);
  for (QAction* action : menu.actions())
    if (action->text() == text)
      QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(action).center());
  return offered;
}

bool finishes(WindowDriver& driver) {
  return QTest::qWaitFor([&] { return !driver.window().findChild<ExportDialog*>(); }, 100'000);
}

class ExportWindowTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() { qputenv("XDG_DATA_HOME", scratchFile("data").toUtf8()); }

  void copiesTheStepAndExportsAllSteps() {
    WindowDriver driver;
    driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    QVERIFY(finishes(driver));
    QCOMPARE(QApplication::clipboard()->image().size(), QSize(1920, 1080));
    QVERIFY(!choose(driver, "Copy as SVG").contains("Worksheet and key…"));
    QVERIFY(finishes(driver));
    QVERIFY(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("runs 28 times"));

    answerWithPath(scratchFile("steps.pdf"));
    choose(driver, "All steps as PDF…");
    QVERIFY(finishes(driver));
    QCOMPARE(pdfPages(scratchFile("steps.pdf")).size(), driver.walk().outline().size());
  }

  void aHeldQuestionKeepsItsAnswer() {
    WindowDriver driver({}, sampleLesson());
    driver.clickButton("next-page");
    driver.clickButton("next-page");
    const QString path = scratchFile("held.html");
    answerWithPath(path);
    QVERIFY(!choose(driver, "This step…").contains("All steps as PDF…"));
    QVERIFY(finishes(driver));
    const QByteArray page = contentsOf(path);
    QVERIFY(page.contains("And with"));
    QVERIFY(!page.contains("21 times") && !page.contains("Iterations") &&
            !page.contains("MISTAKE"));
  }

  void exportsALessonsHandouts() {
    WindowDriver driver({}, sampleLesson());
    answerWithPath(scratchFile("out/copy.md"));
    choose(driver, "The lesson without its solutions…");
    QVERIFY(finishes(driver));
    QVERIFY(contentsOf(scratchFile("out/copy.md")).contains("HINT"));

    const QString key = scratchFile("out/sheet-key.pdf", "old");
    answerWithPath(scratchFile("out/sheet.pdf"));
    QString question;
    answerWithButton("Yes", &question);
    choose(driver, "Worksheet and key…");
    QVERIFY(finishes(driver));
    QCOMPARE(question, "Replace sheet-key.pdf?");
    QVERIFY(pdfPages(key).join(' ').contains("SOLUTION"));
  }

  void aLongExportCanBeCancelled() {
    WindowDriver driver;
    driver.window().start(slowLesson());
    const QString path = scratchFile("old.pdf", "old");
    answerWithPath(path);
    answerWithButton("Yes");
    choose(driver, "The lesson as PDF…");
    auto* progress = driver.window().findChild<ExportDialog*>();
    QVERIFY(progress);
    QTRY_VERIFY(progress->isVisible() && progress->labelText() == "Asking LLVM…");
    QTest::mouseClick(progress->findChild<QPushButton*>(), Qt::LeftButton);
    QVERIFY(finishes(driver));
    QCOMPARE(contentsOf(path), "old");
  }
};

} // namespace

QTEST_MAIN(ExportWindowTest)
#include "export_window_test.moc"
