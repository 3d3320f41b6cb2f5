// The words in which the registers lab writes its rows and its ranges.

#include "engine/trace/words.h"
#include "tests/engine/claims/claims.h"
#include "tests/support/tracing.h"

#include <nlohmann/json.hpp>

#include <QTest>

using namespace passwalk;

namespace {

QStringList rowsOf(const QString& source, const QString& path) {
  const Trace trace = test::trace("registers", source.toStdString(), {}, path.toStdString());
  const Step* ranges = trace.findStep("ranges");
  QStringList rows;
  for (const ListingLine& line :
       std::get<Stripes>(trace.scenes.at(ranges->columns[0].scenes[0]).content).code.lines)
    rows << QString::fromStdString(line.text).trimmed();
  return rows;
}

nlohmann::json rangesOf(const std::string& source, const std::string& path) {
  return test::resultOf(test::trace("registers", source, {}, path))["ranges"];
}

const char* const statistics = R"(int next(void);
double f(int n, int limit) {
  int sum = 0, low = 1000, big = 0;
  for (int i = 0; i < n; i++) {
    int x = next();
    sum += x;
    if (x < low) low = x;
    if (x > limit + 9) big++;
  }
  return 0.5 * sum + low * big;
})";

class RegisterRowsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void followTheSource_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("right");
    QTest::addColumn<QString>("wrong");
    // The second call becomes a loop, in which `from` and `via` trade places.
    QTest::newRow("parameters that trade places") << R"(void show(int, int);
      void f(int n, char from, char to, char via) {
        if (n == 0) return;
        f(n - 1, from, via, to);
        show(from, to);
        f(n - 1, via, to, from);
      })" << "copy from to edi" << "copy via to edi";
    QTest::newRow("a call is not repeated") << statistics << "low = min(x, low)" << "next()";
    QTest::newRow("a conversion") << statistics << "(double)sum" << "← cvtsi";
    QTest::newRow("a member inside a comparison") << R"(struct Item { int price, count; };
      void note(void);
      void f(const struct Item *item) { if (item->count == 7) note(); })"
                                                  << "cmp item->count, 7" << "[item]";
  }

  void followTheSource() {
    QFETCH(QString, source);
    QFETCH(QString, right);
    QFETCH(QString, wrong);
    const QStringList rows = rowsOf(source, "a.c");
    QVERIFY2(rows.contains(right), qPrintable(rows.join('\n')));
    QVERIFY2(rows.filter(wrong).empty(), qPrintable(rows.join('\n')));
  }

  /// `clang-22 -O2` adds 9 to the register of `limit`, before the loop.
  void aRangeSaysWhatTakesItOver() {
    std::set<std::vector<std::string>> contents;
    for (const nlohmann::json& range : rangesOf(statistics, "a.c"))
      contents.insert(range["holds"].get<std::vector<std::string>>());
    QVERIFY(contents.contains({"limit", "limit + 9"}));
  }

  void aKernelsArgumentsKeepTheirNames() {
    std::set<std::string> names;
    for (const nlohmann::json& range : rangesOf(test::gridStride, "a.hip"))
      names.insert(range["name"].get<std::string>());
    QVERIFY(names.contains("y") && names.contains("n"));
    // The loop's counter only starts as that.
    QVERIFY(!names.contains("threadIdx.x"));
  }
};

} // namespace

QTEST_GUILESS_MAIN(RegisterRowsTest)
#include "register_rows_test.moc"
