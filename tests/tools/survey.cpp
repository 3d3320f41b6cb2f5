// survey FOLDER [LAB[/FILE]]: photographs the window at every step of every example, in both
// themes, and prints what is hard to read. QT_SCALE_FACTOR=2 gives the pictures of a dense screen.

#include "tests/support/legibility.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QDir>

#include <iostream>

namespace {

using namespace passwalk;

void survey(const Example& example, const QString& name, const QDir& folder) {
  test::WindowDriver driver(example.request.lab);
  driver.openExample(example);
  const std::vector<StepHeading> outline = driver.walk().outline();
  for (const QString theme : {"light", "dark"}) {
    for (int index = 0; index < outline.size(); ++index) {
      driver.walk().goToIndex(index);
      driver.settle();
      const QString shot = QStringLiteral("%1-%2-%3-%4")
                               .arg(QString(name).replace('/', '-'), theme)
                               .arg(index + 1, 2, 10, QChar('0'))
                               .arg(qs(outline[index].id).replace(':', '-'));
      constexpr int fastQuality = 80;
      driver.window().grab().save(folder.filePath(shot + ".png"), nullptr, fastQuality);
      if (theme == "light")
        for (const QString& flaw : test::flawsOf(driver.picture()))
          std::cout << shot.toStdString() << ": " << flaw.toStdString() << '\n';
    }
    driver.press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier);
  }
}

} // namespace

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  QApplication::setStyle("Fusion");
  const QStringList arguments = QApplication::arguments();
  if (arguments.size() < 2 || !QDir().mkpath(arguments[1])) {
    std::cerr << "usage: survey FOLDER [LAB[/FILE]]\n";
    return 2;
  }
  for (const LabInfo& lab : EngineClient::labs())
    for (const Example& example : examplesFor(lab.name))
      if (const QString name = qs(example.request.path).section('/', -2);
          name.startsWith(arguments.value(2)))
        survey(example, name, QDir(arguments[1]));
}
