// What must hold for every step of every example of every lab.

#include "app/client/engine_client.h"
#include "app/library/examples.h"
#include "tests/support/tracing.h"
#include "views/slide.h"

#include <QSvgRenderer>
#include <QTest>

using namespace passwalk;

namespace {

class ExamplesTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void everyStepIsPresentable_data() {
    QTest::addColumn<Example>("example");
    const std::vector<LabInfo> labs = EngineClient::labs();
    QVERIFY(!labs.empty());
    for (const LabInfo& lab : labs) {
      QVERIFY(!examplesFor(lab.name).empty());
      for (const Example& example : examplesFor(lab.name))
        QTest::addRow("%s: %s", lab.name.c_str(), example.title.c_str()) << example;
    }
  }

  void everyStepIsPresentable() {
    QFETCH(Example, example);
    const Trace trace = test::trace(example.request);
    QCOMPARE(qs(test::failureOf(trace)), "");
    QVERIFY(!trace.steps.empty());
    QVERIFY(example.step.empty() || trace.findStep(example.step));
    for (const Step& step : trace.steps) {
      const char* id = step.id.c_str();
      QVERIFY2(trace.findStep(step.id) == &step, id);
      QVERIFY2(!step.title.empty() && !step.text.empty() && !step.columns.empty(), id);
      QVERIFY2(qs(step.text).split(' ').size() <= 75, id);
      QVERIFY2(step.evidence != Evidence::Unexplained, id);
      QVERIFY2(QSvgRenderer(Slide(trace, step).toSvg(Theme::dark())).isValid(), id);
    }
  }
};

} // namespace

QTEST_MAIN(ExamplesTest)
#include "examples_test.moc"
