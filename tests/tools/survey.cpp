// Photographs the window at 1280×720, and prints what is hard to read.
//
//     survey FOLDER [LAB[/FILE]]        every step of every example, in both themes
//     survey FOLDER LESSON [present]    every page of a lesson, before and after its answer
//
// QT_SCALE_FACTOR=2 gives the pictures of a dense screen.

#include "app/lessons/lesson_file.h"
#include "tests/support/legibility.h"
#include "tests/support/lesson_driver.h"
#include "tests/support/tracing.h"

#include <QApplication>
#include <QDir>
#include <QScrollArea>
#include <QScrollBar>

#include <iostream>

namespace {

using namespace passwalk;

QString numbered(int index) {
  return QStringLiteral("%1").arg(index + 1, 2, 10, QChar('0'));
}

void photograph(test::WindowDriver& driver, const QDir& folder, QString name, bool judges) {
  constexpr int fastQuality = 80;
  name.replace('/', '-').replace(':', '-');
  driver.window().grab().save(folder.filePath(name + ".png"), nullptr, fastQuality);
  QStringList flaws = test::flawsOf(driver.picture());
  if (const auto* page = driver.window().findChild<QScrollArea*>("page");
      page->isVisible() && page->verticalScrollBar()->maximum() > 0)
    flaws << QStringLiteral("the page scrolls by %1").arg(page->verticalScrollBar()->maximum());
  for (const QString& flaw : judges ? flaws : QStringList())
    std::cout << name.toStdString() << ": " << flaw.toStdString() << '\n';
}

void surveyExample(const Example& example, const QString& name, const QDir& folder) {
  test::WindowDriver driver(example.request.lab);
  driver.openExample(example);
  const std::vector<StepHeading> outline = driver.walk().outline();
  for (const QString theme : {"light", "dark"}) {
    for (int index = 0; index < outline.size(); ++index) {
      driver.walk().goToIndex(index);
      driver.settle();
      photograph(driver, folder,
                 QStringList{name, theme, numbered(index), qs(outline[index].id)}.join('-'),
                 theme == "light");
    }
    driver.press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
  }
}

void surveyLesson(const QString& path, bool presents, const QDir& folder) {
  test::LessonDriver driver(path);
  if (presents)
    driver.press(Qt::Key_F5);
  const auto take = [&](const QString& name) {
    driver.settleLesson();
    QTest::qWait(60); // The page scrolls to its verdict a moment later.
    photograph(driver, folder, QFileInfo(path).baseName() + '-' + name, true);
  };
  for (int index = 0; driver.run().isOpen() && index < driver.run().lesson().pages.size();
       ++index) {
    driver.run().goToPage(index);
    take(numbered(index) + 'a');
    if (driver.run().canReveal()) {
      driver.run().reveal();
      take(numbered(index) + 'b');
    }
  }
}

} // namespace

int main(int argc, char** argv) {
  const QString screen =
      test::scratchFile("screen.json", R"({"screens": [{"width": 1280, "height": 720}]})");
  qputenv("QT_QPA_PLATFORM", "offscreen:configfile=" + screen.toUtf8());

  const QApplication application(argc, argv);
  QApplication::setStyle("Fusion");
  const QStringList arguments = QApplication::arguments();
  if (arguments.size() < 2 || !QDir().mkpath(arguments[1])) {
    std::cerr << "usage: survey FOLDER [LAB[/FILE] | LESSON [present]]\n";
    return 2;
  }
  if (isLesson(arguments.value(2))) {
    surveyLesson(arguments[2], arguments.value(3) == "present", QDir(arguments[1]));
    return 0;
  }
  for (const LabInfo& lab : EngineClient::labs()) {
    int index = 0;
    for (const Example& example : examplesFor(lab.name)) {
      // Examples may share a file.
      const QString name = qs(example.request.path).section('/', -2) + '-' + numbered(index++);
      if (name.startsWith(arguments.value(2)))
        surveyExample(example, name, QDir(arguments[1]));
    }
  }
}
