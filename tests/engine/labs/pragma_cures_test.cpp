// The edits that the loops lab offers for a pragma that is wrong.

#include "tests/support/tracing.h"

#include <QTest>

using namespace passwalk;

namespace {

class PragmaCuresTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void rewritesThePragma_data() {
    for (const char* column : {"pragma", "body", "cured"})
      QTest::addColumn<QString>(column);
    const auto row = [](const char* name, const char* pragma, const char* body, const char* cured) {
      QTest::newRow(name) << pragma << body << cured;
    };
    row("a private sum", "parallel for private(s)", "s += a[i];",
        "omp parallel for reduction(+: s)\n");
    row("another operation", "parallel for reduction(+:s) // all", "s *= a[i];",
        "omp parallel for reduction(*: s) // all\n");
    row("a last value", "parallel for private(s)", "{ s = a[i]; b[i] = s; }",
        "omp parallel for lastprivate(s)\n");
    row("a first value", "parallel for private(s)", "b[i] = s * a[i];",
        "omp parallel for firstprivate(s)\n");
    row("first of a list", "parallel for shared(s, a)", "s += a[i];",
        "shared(a) reduction(+: s)\n");
    row("amid a list, over two lines", "parallel for \\\n shared(a, s, b)", "s += a[i];",
        "\\\n shared(a, b) reduction(+: s)\n");
    row("no for", "parallel", "a[i] += b[i];", "omp parallel for\n");
    row("one loop too many", "parallel for collapse(2)",
        "for (int j = 0; j < 64; j++) a[i] += b[j];", "omp parallel for\n");
    row("a histogram", "parallel for", "bins[a[i] & 255]++;",
        "#pragma omp atomic\n  bins[a[i] & 255]++;");
    row("a recurrence is no update", "parallel for", "a[(i + 1) & 63] += a[i];", "");
  }

  void rewritesThePragma() {
    QFETCH(const QString, pragma);
    QFETCH(const QString, body);
    QFETCH(const QString, cured);
    const std::string source = QString("int a[64], b[64];\nint f(int *bins) {\nint s = 2;\n"
                                       "#pragma omp %1\nfor (int i = 0; i < 64; i++) %2\n"
                                       "return s;\n}\n")
                                   .arg(pragma, body)
                                   .toStdString();
    const Trace trace =
        test::trace({.lab = "loops", .path = "/a.c", .source = source, .flags = "-fopenmp"});
    const std::vector<Offer>& offers = trace.findStep("openmp")->offers;
    QCOMPARE(offers.size(), cured.isEmpty() ? 0 : 1);
    for (const Offer& offer : offers) {
      const QString edited = QString::fromStdString(applyEdits(source, offer.action.edits));
      QVERIFY2(edited.contains(cured), qPrintable(edited));
    }
  }
};

} // namespace

QTEST_GUILESS_MAIN(PragmaCuresTest)
#include "pragma_cures_test.moc"
