#include "tests/engine/likeness/rows.h"
#include "views/qt_text.h"

#include <QRegularExpression>

using namespace passwalk;

namespace {

using Verdict = Likeness::Verdict;

class LikenessTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void judgesAnEdit_data() {
    for (const char* column : {"lab", "name", "original", "edited"})
      QTest::addColumn<QString>(column);
    QTest::addColumn<int>("verdict");
    QTest::addColumn<QString>("pattern");
    test::addEditsOfLoops();
    test::addEditsOfStructures();
    test::addEditsAroundCalls();
    test::addEditsOfKernels();
  }

  void judgesAnEdit() {
    QFETCH(const QString, lab);
    QFETCH(const QString, name);
    QFETCH(const QString, original);
    QFETCH(const QString, edited);
    QFETCH(const int, verdict);
    QFETCH(const QString, pattern);
    const Trace trace = test::trace(Request{.lab = lab.toStdString(),
                                            .path = "/" + name.toStdString(),
                                            .source = edited.toStdString(),
                                            .reference = original.toStdString()});
    QCOMPARE(qs(test::failureOf(trace)), "");
    const QString reason = qs(trace.likeness.reason);
    QVERIFY2(reason.contains(QRegularExpression(pattern)), qPrintable(reason));
    QCOMPARE(static_cast<int>(trace.likeness.verdict), verdict);
  }

  void saysNothingUnlessAskedAndTraced() {
    const std::string source = "int f(int *a) { return *a; }";
    QVERIFY(test::trace("alias", source).likeness.verdict == Verdict::NotAsked);
    Request request{.lab = "alias", .path = "/a.c", .source = "int f(", .reference = source};
    QVERIFY(test::trace(request).likeness.verdict == Verdict::NotAsked);
    std::swap(request.source, request.reference);
    const Trace trace = test::trace(request);
    QVERIFY(!trace.failure && trace.diagnostics.empty());
    QVERIFY(trace.likeness.reason.starts_with("the original does not compile"));
  }
};

} // namespace

QTEST_GUILESS_MAIN(LikenessTest)
#include "likeness_test.moc"
