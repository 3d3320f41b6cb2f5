#include "engine/trace/say.h"
#include "tests/support/tracing.h"
#include "views/qt_text.h"

#include <nlohmann/json.hpp>

#include <QRegularExpression>
#include <QTest>

using namespace passwalk;
using test::Options;

namespace {

Trace traceLoops(const std::string& source, const Options& options = {},
                 const std::string& name = "test.c") {
  return test::trace("loops", source, options, name);
}

/// "S1:8 S2:8 | S3:4" for two regions.
QString pointCounts(const Trace& trace) {
  std::vector<std::string> regions;
  for (nlohmann::json result = test::resultOf(trace); const auto& region : result["regions"]) {
    std::vector<std::string> counts;
    for (const auto& statement : region["statements"])
      counts.push_back(say("{}:{}{}", statement["name"].get<std::string>(),
                           statement["points"].get<int>(), statement["truncated"] ? "+" : ""));
    regions.push_back(join(counts, " "));
  }
  return qs(test::failureOf(trace) + join(regions, " | "));
}

/// The rows of the table of distances, without markup.
QStringList distanceRows(const Trace& trace) {
  QStringList rows;
  const Scene& scene = trace.scenes.at(trace.findStep("vectors")->columns.back().scenes.front());
  for (const TableRow& row : std::get<Table>(scene.content).rows)
    rows << qs(join(row.cells, " ")).remove('`');
  rows.sort();
  return rows;
}

const std::string benchmarkStyle = R"(
#include <math.h>
#define ROWS 1000
#define COLUMNS 1200
#define REAL double
#define MATRIX(name, rows, columns) name[rows + 0][columns + 0]
#define LARGER(a, b) ((a) >= (b) ? (a) : (b))
static void kernel(int steps, int n, int m, REAL scale, REAL MATRIX(data, ROWS, COLUMNS),
                   REAL MATRIX(out, COLUMNS, COLUMNS), REAL mean[COLUMNS], REAL spread[COLUMNS]) {
  int t, i, j, k;
  REAL w;
#pragma scop
  for (t = 0; t < steps; t++) {
    for (j = 0; j < m; j++) {
      mean[j] = 0.0;
      for (i = 0; i < n; i++) mean[j] += data[i][j];
      mean[j] /= scale;
      w = 0.0;
      for (i = n - 1; i >= 0; i--) w += (data[i][j] - mean[j]) * (data[i][j] - mean[j]);
      spread[j] = sqrt(w / scale);
      spread[j] = spread[j] <= 0.1 ? 1.0 : spread[j];
    }
    for (i = 0; i < n; i++)
      for (j = 0; j < m; j++) {
        data[i][j] -= mean[j];
        if (i >= 1 && j + 1 < m) data[i][j] = LARGER(data[i][j], data[i-1][j+1] / spread[j]);
      }
    for (i = 0; i < m - 1; i++) {
      out[i][i] = 1.0;
      for (j = i + 1; j < m; j++) {
        out[i][j] = 0.0;
        for (k = 0; k < n; k++) out[i][j] += data[k][i] * data[k][j];
        out[j][i] = out[i][j];
      }
    }
    out[m-1][m-1] = 1.0;
    mean[0] = out[0][1];
  }
#pragma endscop
})";

class LoopsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void countsPoints_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<Options>("options");
    QTest::addColumn<QString>("counts");
    const auto row = [](const char* name, const char* source, const Options& options,
                        const char* counts) { QTest::newRow(name) << source << options << counts; };
    row("flat matrix product", R"(void f(int n, float *A, float *B, float *C) {
          for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { float s = 0;
            for (int k = 0; k < n; k++) s += A[i*n+k] * B[k*n+j];
            C[i*n+j] = s; } })",
        {{"param.n", "5"}}, "S1:25 S2:125 S3:25");
    row("helpers are inlined", R"(int L[9][9]; int max(int a, int b) { return a > b ? a : b; }
          void f(void) { for (int i = 1; i < 9; i++) for (int j = 1; j < 9; j++)
            L[i][j] = max(max(L[i-1][j], L[i][j-1]), 1); })",
        {}, "S:64");
    const char* defined =
        "#define N 1024\nint a[N]; void f(void) { for (int i = 1; i < N; i++) a[i] = a[i-1]; }";
    row("a #define is seen whole", defined, {}, "S:7");
    row("a #define can be set", defined, {{"param.N", "100"}}, "S:99");
    row("a huge size gives a corner", defined, {{"param.N", "1000000"}}, "S:10+");
    row("a literal bound gives a corner",
        "int A[999][999]; void f(void) { for (int i = 0; i < 999; i++) for (int j = 0; j < 3; j++) "
        "A[i][j] = 0; }",
        {}, "S:30+");
    row("a #define shrinks no further than the loop allows",
        "#define N 1024\nint a[N]; void f(void) { for (int i = 16; i < N; i++) a[i] = 1; }", {},
        "S:16");
    row("nor so far that a dependence vanishes",
        "#define N 1024\nint a[N]; void f(void) { for (int i = 16; i < N; i++) a[i] = a[i-16]; }",
        {}, "S:32");
    row("a product of sizes",
        "void f(int n, int m, int *a) { for (int i = 0; i < n*m; i++) a[i] = 0; }",
        {{"param.n", "3"}, {"param.m", "5"}}, "S:15");
    row("a ternary on data is one statement", R"(int a[9], b[9], c[9];
          void f(void) { for (int i = 0; i < 9; i++) a[i] = a[i] > 0 ? b[i] : c[i]; })",
        {}, "S:9");
    row("a ternary on counters splits the domain", R"(int a[9], b[9];
          void f(void) { for (int i = 0; i < 9; i++) a[i] = i > 1 ? b[i-2] : 0; })",
        {}, "S1:7 S2:2");
    row("two regions", R"(int a[9], b[9]; void g(void);
          void f(void) { for (int i = 0; i < 9; i++) a[i] = 0;
            g(); for (int i = 0; i < 4; i++) Last: b[i] = 0; })",
        {}, "S:9 | Last:4");
    // The call keeps the rotated loop's guard out of the region.
    const char* guarded = R"(int a[99]; void g(void);
          void f(int n) { if (n > 1) { g(); int i = 1; do a[i] = 0; while (++i < n); g(); } })";
    for (const char* scalars : {"memory", "registers"})
      for (const auto& [n, counts] : {std::pair{"0", "S:0"}, {"1", "S:0"}, {"4", "S:3"}})
        row(qPrintable(QString("no phantom: %1, n = %2").arg(scalars, n)), guarded,
            {{"param.n", n}, {"scalars", scalars}}, counts);
  }

  void countsPoints() {
    QFETCH(QString, source);
    QFETCH(Options, options);
    QTEST(pointCounts(traceLoops(source.toStdString(), options)), "counts");
  }

  void readsVectors() {
    const std::string source = R"(#include <vector>
      void prefix(std::vector<int>& a) { for (std::size_t i = 1; i < a.size(); i++) a[i] += a[i-1]; })";
    QCOMPARE(pointCounts(traceLoops(source, {{"param.size", "6"}}, "test.cpp")), "S:5");
  }

  void takesABenchmarkKernelUnedited() {
    const Trace trace =
        traceLoops(benchmarkStyle, {{"param.steps", "2"}, {"param.n", "3"}, {"param.m", "4"}});
    QCOMPARE(pointCounts(trace), "S1:8 S2:24 S3:8 S4:8 S5:24 S6:8 S7:8 S8:24 S9:12 S10:6 S11:12 "
                                 "S12:36 S13:12 S14:2 S15:2");
    QVERIFY(trace.findStep("generated"));
  }

  void aTemporaryHasAllThreeDependences() {
    const Trace trace = traceLoops(R"(double a[9], c[9]; void f(void) { double t;
      for (int i = 0; i < 9; i++) {
        S1: t = a[i];
        S2: c[i] = t * t; } })");
    QCOMPARE(distanceRows(trace), QStringList({"RAW S1→S2 t (0) (=) none", "WAR S2→S1 t (1) (<) i",
                                               "WAW S1→S1 t (1) (<) i"}));
  }

  void distancesAreInCountersAndDirectionsInTime() {
    const Trace trace = traceLoops(R"(int A[40][40]; void f(int n) {
      for (int i = n; i > 0; i--) for (int j = 0; j < n; j += 2) A[i][j] = A[i+1][j+2]; })");
    QCOMPARE(distanceRows(trace), QStringList{"RAW A (−1, −2) (<, >) i"});
  }

  void cutsTheDomainBoundByBound() {
    const Trace trace = traceLoops(R"(int A[40][40]; void f(int n) {
      for (int i = 1; i < n; i += 2) for (int j = i; j <= n; j++) if (i + j >= 6) A[i][j] = 0; })");
    QCOMPARE(qs(trace.findStep("bound-1")->title), "Bound 1 ≤ i < n, i mod 2 = 1");
    QCOMPARE(qs(trace.findStep("bound-2")->title), "Bound i ≤ j ≤ n");
    QCOMPARE(qs(trace.findStep("condition")->title), "Condition j ≥ 6 − i");
  }

  void explainsARejectionAndMendsIt_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("reason");
    QTest::addColumn<bool>("hasFix");
    const auto row = [](const char* name, const char* source, const char* reason, bool hasFix) {
      QTest::newRow(name) << name << source << reason << hasFix;
    };
    // Each has its obstacle on line 3.
    row("printf.c",
        "#include <stdio.h>\nvoid f(int *a) { for (int i = 1; i < 8; i++) { a[i] += a[i-1];\n"
        "printf(\"%d;\",\n a[i]); } }",
        "call to `printf`", true);
    row("cout.cpp",
        "#include <iostream>\nvoid f(int *a) { for (int i = 1; i < 8; i++) { a[i] += a[i-1];\n"
        "std::cout << a[i] << '\\n'; } }",
        "call to `operator<<`", true);
    row("rows.c",
        "void f(int **A, int n) {\nfor (int i = 1; i < n; i++) for (int j = 1; j < n; j++)\n"
        "A[i][j] = A[i-1][j] + A[i][j-1]; }",
        "pointer loaded from `A`", false);
    row("subscript.c",
        "int x[8], at[8];\nvoid f(void) { for (int i = 0; i < 8; i++)\nx[at[i]]++; }",
        "subscript of `x`", true);
    row("bound.c",
        "int x[8], end[8];\nvoid f(void) { for (int i = 0; i < 8; i++)\n"
        "for (int k = 0; k < end[i]; k++) x[i] += 2*x[i]; }",
        "bound that is not affine", true);
    row("break.c",
        "int x[8];\nvoid f(void) {\nfor (int i = 0; i < 8; i++) { if (x[i]) break; x[i] = 1; } }",
        "second way out", false);
    row("global.c", "int x[8], i;\nvoid f(int n) {\nfor (i = 0; i < n; i++) x[i] = 1; }",
        "counter `i`", false);
  }

  void explainsARejectionAndMendsIt() {
    QFETCH(QString, name);
    QFETCH(QString, source);
    QFETCH(QString, reason);
    QFETCH(bool, hasFix);
    const Trace trace = traceLoops(source.toStdString(), {}, name.toStdString());
    const nlohmann::json rejections = test::resultOf(trace)["rejections"];
    QCOMPARE(rejections.size(), 1);
    QCOMPARE(rejections[0]["line"], 3);
    QVERIFY2(qs(rejections[0]["reason"]).contains(reason), rejections.dump().c_str());

    std::vector<Offer> fixes = trace.findStep("rejection")->offers;
    std::erase_if(fixes, [](const Offer& offer) { return !offer.tested; });
    QCOMPARE(fixes.size(), hasFix ? 1 : 0);
    for (const Offer& fix : fixes) {
      const Request request{
          .lab = "loops", .path = "/" + name.toStdString(), .source = source.toStdString()};
      QVERIFY(test::trace(applyAction(request, fix.action)).findStep("domain"));
    }
  }

  void restrictRemovesTheOverlapCheck() {
    const std::string source =
        "void f(float *a, float b[]) { for (int i = 0; i < 8; i++) a[i] = b[i]; }";
    const Step step = *traceLoops(source).findStep("assumptions");
    QCOMPARE(qs(step.title), "What Polly checks at run time");
    const Trace mended = traceLoops(applyEdits(source, step.offers.at(0).action.edits));
    QCOMPARE(qs(mended.findStep("assumptions")->title), "Polly needs no run-time check");
  }

  void itsCommandsPrintTheSameFacts() {
    const Trace trace = traceLoops(R"(double A[40][40]; void f(int n) {
      for (int i = 1; i < n; i++) for (int j = 0; j < n - 1; j++) A[i][j] = A[i-1][j+1] + A[i][j]; })");
    const QString prepared =
        test::scratchFile("prepared.ll", trace.files.at("prepared.ll").c_str());
    const auto runCommand = [&](const char* step) {
      const QString command =
          qs(trace.findStep(step)->raw.command).replace("prepared.ll", prepared);
      return test::run("sh", {"-c", command});
    };
    for (const char* step : {"loops", "domain", "flow", "schedule"})
      QCOMPARE(runCommand(step).status, 0);
    const QString loops = qs(trace.findStep("generated")->raw.text).trimmed();
    QVERIFY(loops.contains("for (int c0"));
    QVERIFY(runCommand("generated").out.contains(loops));

    // Taken as IR, the same function keeps Polly's names, so its text can be compared with opt's.
    const Trace ofIr = traceLoops(trace.files.at("prepared.ll"), {}, "test.ll");
    const QString raw = qs(test::resultOf(ofIr)["regions"][0]["dependences"]["raw"]);
    static const QRegularExpression primedName(R"(i\d' = )");
    QVERIFY2(runCommand("flow").out.contains(QString(raw).remove(primedName)), qPrintable(raw));
  }
};

} // namespace

QTEST_GUILESS_MAIN(LoopsTest)
#include "loops_test.moc"
