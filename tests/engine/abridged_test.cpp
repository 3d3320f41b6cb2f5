// How long code is shortened.

#include "engine/trace/abridged.h"
#include "tests/support/tracing.h"

#include <QRandomGenerator>
#include <QTest>

using namespace passwalk;

namespace {

class AbridgedTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void keepsWhatTellsThingsApart_data() {
    QTest::addColumn<QString>("code");
    QTest::addColumn<int>("most");
    QTest::addColumn<QString>("brief");
    QTest::newRow("it fits") << "a[i] + b[i]" << 11 << "a[i] + b[i]";
    QTest::newRow("a last word") << "passing_threshold" << 13 << "pas…threshold";
    QTest::newRow("names before subscripts")
        << "temperature_old[row_index]" << 22 << "tempera…old[row_index]";
    QTest::newRow("a formula") << "velocity[q] * populations[(y * width + x) * 9 + q]" << 34
                               << "velocity[q] * populations[…]";
    QTest::newRow("a subscript") << "image->pixels[y * image->stride + x]" << 16
                                 << "image->pixels[…]";
    QTest::newRow("from the inside") << "f(g(a + b + c + d), e)" << 12 << "f(g(…), e)";
    QTest::newRow("the end, by letters") << "ä + ö + ü + ß" << 6 << "ä + ö…";
  }

  void keepsWhatTellsThingsApart() {
    QFETCH(const QString, code);
    QFETCH(const int, most);
    QFETCH(const QString, brief);
    QCOMPARE(QString::fromStdString(shortCode(code.toStdString(), most)), brief);
  }

  void neverExceedsItsRoom() {
    const QStringList parts{"(", ")", "[", "]", " + ", "->", "é", "…", "row_length", "i", "‹", "›"};
    QRandomGenerator random(1);
    for (int round = 0; round < 2000; ++round) {
      QString code;
      for (int count = random.bounded(20); count > 0; --count)
        code += parts[random.bounded(static_cast<int>(parts.size()))];
      const int most = 1 + random.bounded(40);
      const QString brief = QString::fromStdString(shortCode(code.toStdString(), most));
      QVERIFY2(brief.size() <= most && !brief.contains(QChar::ReplacementCharacter),
               qPrintable(code));
      QVERIFY2(code.size() > most || brief == code, qPrintable(code));
    }
  }

  void aLongVariableHasOneShortFormInAGraph() {
    const Trace trace = test::trace("ssa", R"(int f(int search_range_low, int search_range_high) {
        while (search_range_low + search_range_low < search_range_high) search_range_low++;
        return search_range_low;
      })");
    std::set<std::string> lines;
    for (const GraphNode& node :
         std::get<Graph>(trace.scenes.at(trace.findStep("form")->columns[0].scenes[0]).content)
             .nodes)
      lines.insert(node.lines.begin(), node.lines.end());
    QVERIFY(lines.contains("…low₂ = phi(…low₁, …low₃)"));
    QVERIFY(lines.contains("…low₂ + …low₂ < …high₁?"));
  }
};

} // namespace

QTEST_GUILESS_MAIN(AbridgedTest)
#include "abridged_test.moc"
