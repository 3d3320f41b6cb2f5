// German writes 2,5 for 2.5, which must reach neither JSON, SVG, Graphviz nor the window's layout.

#include "tests/support/answers.h"
#include "tests/support/tracing.h"
#include "tests/support/window_driver.h"

#include <QTest>

#include <iostream>

using namespace passwalk;
using namespace passwalk::test;

namespace {

const QString german = "de_DE.UTF-8";
const QString plain = "C.UTF-8";

Output runUnder(const QString& locale, const QStringList& command) {
  return run("env", QStringList{"LOCPATH=" + scratchFile("locales"), "LC_ALL=" + locale} + command);
}

/// Prints how this process writes numbers, and then a digest of the window at each step.
int photograph() {
  std::cout << std::to_string(2.5) << ' ' << QLocale().toString(2.5).toStdString() << '\n';
  for (const LabInfo& lab : EngineClient::labs()) {
    WindowDriver driver(lab.name);
    for (const StepHeading& step : std::vector(driver.walk().outline())) {
      driver.clickStep(step.id);
      const QImage image = driver.window().grab().toImage();
      std::cout << lab.name << ' ' << step.id << ' '
                << qHashBits(image.constBits(), image.sizeInBytes()) << '\n';
    }
  }
  return 0;
}

class LocaleTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void initTestCase() {
    const Output made =
        run("localedef", {"-i", "de_DE", "-f", "UTF-8", scratchFile("locales/" + german)});
    QVERIFY2(made.status == 0,
             qPrintable("localedef, of the package locales, failed: " + made.err));
    QCOMPARE(runUnder(german, {"locale", "decimal_point"}).out, ",\n");
  }

  void theWindowLooksTheSame() {
    const QStringList command{QCoreApplication::applicationFilePath(), "--photograph"};
    QStringList theirs = runUnder(german, command).out.split('\n');
    QStringList ours = runUnder(plain, command).out.split('\n');
    QCOMPARE(theirs.takeFirst(), "2,500000 2,5");
    QCOMPARE(ours.takeFirst(), "2.500000 2.5");
    QVERIFY(ours.join(' ').contains(qs(EngineClient::labs().back().name)));
    QCOMPARE(theirs, ours);
  }

  void jsonAndSvgAreTheSame() {
    const QString passwalk = QCoreApplication::applicationDirPath() + "/passwalk";
    for (const LabInfo& lab : EngineClient::labs()) {
      const Request example = examplesFor(lab.name).front().request;
      const QStringList request{scratchFile(qs(example.path).mid(1), example.source.c_str()),
                                "--lab", qs(lab.name), "--deadline", "120.5"};
      const auto outputsUnder = [&](const QString& locale) {
        QStringList outputs{
            runUnder(locale, QStringList{passwalk, "trace", "--format=json", "--scenes"} + request)
                .out};
        const QString svg = scratchFile(locale + "/step.svg");
        const Output paths =
            runUnder(locale, QStringList{passwalk, "export", "--step=all", "-o", svg} + request);
        for (const QString& path : paths.out.trimmed().split('\n'))
          outputs << contentsOf(path);
        return outputs;
      };
      const QStringList ours = outputsUnder(plain);
      QVERIFY(ours.first().contains("\"scenes\"") && ours.last().contains("</svg>"));
      QVERIFY2(outputsUnder(german) == ours, lab.name.c_str());
    }
  }
};

} // namespace

int main(int argc, char** argv) {
  const QApplication application(argc, argv);
  LocaleTest test;
  return QApplication::arguments().contains("--photograph") ? photograph()
                                                            : QTest::qExec(&test, argc, argv);
}

#include "locale_test.moc"
