#include "tests/support/tracing.h"
#include "tests/support/window_driver.h"

#include <QLineEdit>
#include <QSlider>
#include <QTest>

using namespace passwalk;

namespace {

QString sumOf(const QByteArray& type) {
  return test::scratchFile(type + "_sum.c", type + " sum(" + type + " *a, int n) {\n  " + type +
                                                " s = 100;\n  for (int i = 0; i < n; i++)\n"
                                                "    s += a[i];\n  return s;\n}\n");
}

QString caption(test::WindowDriver& driver) {
  return qs(driver.walk().step()->text);
}

class VectorizeWindowTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void theSliderChangesThePath() {
    test::WindowDriver driver("vectorize", sumOf("int"));
    driver.choose("width", "4");
    driver.choose("interleave", "1");
    driver.clickStep("path");
    QVERIFY(caption(driver).contains("vector body runs 2 times"));
    auto* slider = driver.find<QWidget>("sizes")->findChild<QSlider*>();
    for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Right, Qt::Key_Right, Qt::Key_Right}) {
      QTest::keyClick(slider, key);
      driver.settle();
    }
    QCOMPARE(driver.stepId(), "path");
    QVERIFY(caption(driver).contains("the scalar loop does all 3 iterations"));
  }

  void typedDataReachesTheLanes() {
    test::WindowDriver driver("vectorize", sumOf("int"));
    driver.choose("width", "4");
    driver.choose("interleave", "1");
    driver.clickStep("lanes-reduce");
    auto* field = driver.find<QLineEdit>("option:data.a");
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, "1, 2, 3, 4, 5, 6, 7, 8\r");
    driver.settle();
    QVERIFY2(caption(driver).contains("gets 136"), qPrintable(caption(driver)));
  }

  void oneClickLiftsARefusal() {
    test::WindowDriver driver("vectorize", sumOf("float"));
    driver.clickStep("why-not");
    driver.clickButton("offer");
    driver.clickStep("rounding");
    QCOMPARE(driver.walk().request().options.at("fast-math"), "on");
  }
};

} // namespace

QTEST_MAIN(VectorizeWindowTest)
#include "vectorize_window_test.moc"
