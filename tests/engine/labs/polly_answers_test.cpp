// What the Polly labs answer about other people's code: whether a loop or a pragma is parallel, why
// a loop is rejected, and what the user's own command does.

#include "engine/trace/say.h"
#include "tests/support/tracing.h"
#include "views/qt_text.h"

#include <nlohmann/json.hpp>

#include <QRegularExpression>
#include <QTest>

using namespace passwalk;
using nlohmann::json;

namespace {

const std::string arrays = "double A[40][40], x[400], y[400]; int at[400], tally[400];\n";

Trace traceLoops(const std::string& source, const std::string& flags = {}) {
  return test::trace({.lab = "loops", .path = "/test.c", .source = source, .flags = flags});
}

QString captionOf(const Trace& trace, const std::string& step) {
  return trace.findStep(step) ? qs(trace.findStep(step)->text) : QString();
}

/// The IR that the result's own command makes of the source.
QString stockIr(const json& result, const std::string& source) {
  const QString file = test::scratchFile("real.c", source.c_str());
  return test::run("sh", {"-c", qs(result["real_compile"]["command"]).replace("test.c", file) +
                                    " -S -emit-llvm -fno-discard-value-names -o -"})
      .out;
}

const std::string product = R"(
void f(double (*restrict c)[64], double (*restrict a)[64], double (*restrict b)[64]) {
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 64; j++) {
      double sum = 0;
      for (int k = 0; k < 64; k++)
        sum += a[i][k] - b[k][j];
      c[i][j] = sum;
    }
})";

class PollyAnswersTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void namesTheClause_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("verdict");
    const auto row = [](const char* name, const char* body, const char* verdict) {
      QTest::newRow(name) << body << verdict;
    };
    row("declared inside", "{ double u = x[i]; y[i] = u * u; }", "true []");
    row("a local array", "{ double u[40]; for (int k = 0; k < n; k++) u[k] = x[k]; y[i] = u[i]; }",
        "true []");
    row("declared outside", "{ t = x[i]; y[i] = t * t; }", R"~(false ["private(t)"])~");
    row("read afterwards", "{ s = x[i]; y[i] = s * s; }", R"~(false ["lastprivate(s)"])~");
    row("an inner counter", "for (j = 0; j < n; j++) A[i][j] = 0;", R"~(true ["private(j)"])~");
    row("a sum", "s -= x[i] * y[i];", R"~(false ["reduction(+: s)"])~");
    row("a guarded minimum", "if (x[i] < s) s = x[i];", R"~(false ["reduction(min: s)"])~");
    row("a ternary maximum", "s = s > x[i] ? s : x[i];", R"~(false ["reduction(max: s)"])~");
    row("column sums", "for (int k = 0; k < n; k++) y[k] += A[i][k];",
        R"~(false ["reduction(+: y[0:n])"])~");
    row("any", "found = found || x[i] > 0;", R"~(false ["reduction(||: found)"])~");
    row("all", "found = found && x[i] > 0;", R"~(false ["reduction(&&: found)"])~");
    row("a flag", "if (x[i] > 0) found = 1;", R"~(false ["reduction(||: found)"])~");
    row("a flag both ways", "if (x[i] > 0) found = 1; else if (y[i] > 0) found = 0;",
        R"~(false ["lastprivate(conditional: found)"])~");
    row("a static of the body", "{ static double u; u = x[i]; y[i] = u * u; }", "false null");
    row("a prefix sum", "{ s += x[i]; y[i] = s; }", "false null");
    row("two operations", "s = s * 2 + x[i];", "false null");
    row("a negated sum", "s = x[i] - s;", "false null");
    row("a shift", "x[i] = x[i + 1];", "false null");
  }

  void namesTheClause() {
    QFETCH(const QString, body);
    const json loop = test::resultOf(traceLoops(
        arrays +
        "double f(int n) { double s = 0, t; int j, found = 0;\nfor (int i = 0; i < n; i++)\n" +
        body.toStdString() + "\nreturn s + found; }"))["regions"][0]["loops"][0];
    QTEST(qs(loop["parallel"].dump() + " " + loop["clauses"].dump()), "verdict");
  }

  /// The picture is at a small `N`, but the clause goes into the file.
  void aClauseHoldsAtTheFilesOwnSize() {
    const auto clauseFor = [](const std::string& bound) {
      return qs(test::resultOf(traceLoops(
          "#define N 900\nvoid f(double *restrict to, double (*from)[N]) { for (int i = 0; i < N; "
          "i++)\n"
          "for (int j = 0; j < " +
          bound + "; j++) to[j] += from[i][j]; }"))["regions"][0]["loops"][0]["clauses"][0]);
    };
    QCOMPARE(clauseFor("N"), "reduction(+: to[0:N])");
    QCOMPARE(clauseFor("N - 1"), "reduction(+: to[0:N - 1])");
  }

  void listsDistances() {
    const Trace trace = traceLoops(arrays + R"(void f(void) { for (int i = 1; i < 9; i++)
      for (int j = 1; j < 9; j++) A[i][j] = A[i-1][j+1] + A[i][j-1]; })");
    QCOMPARE(qs(test::resultOf(trace)["regions"][0]["distances"].dump()), "[[0,1],[1,-1]]");
  }

  void judgesAPragma_data() {
    QTest::addColumn<QString>("clauses");
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("safe");
    QTest::addColumn<QString>("reason");
    const auto row = [](const char* name, const char* clauses, const char* body, const char* safe,
                        const char* reason) {
      QTest::newRow(name) << clauses << body << safe << reason;
    };
    const char* rowSums = "for (j = 0; j < 40; j++) y[i] += A[i][j];";
    row("a gather", "", "y[i] = x[at[i]];", "true", "No two");
    row("a shift", "", "x[i + 3] = x[i];", "false", "`i = 0` writes `x[3]` on line 7, and `i = 3`");
    row("in chunks", "schedule(static, 4)", "x[i + 1] = x[i];", "false", "`i = 3` writes `x[4]`");
    row("beyond the sizes shown", "", "x[i + 30] = x[i];", "false", "`i = 30`");
    row("a shared sum", "", "s += x[i];", "false", "writes `s`");
    row("a reduction", "reduction(+: s)", "s += x[i];", "true", "No two");
    row("a reduction that is only private", "reduction(+: t)", "{ t = x[i]; y[i] = t; }", "true",
        "No two");
    row("the wrong reduction", "reduction(*: s)", "s += x[i];", "false", "`reduction(*: s)`");
    row("atomic", "", "{\n#pragma omp atomic\ns += x[i]; }", "true", "take turns");
    row("half under critical", "", "{ y[i] = s;\n#pragma omp critical\ns += x[i]; }", "false",
        "`s`");
    row("a shared counter", "", rowSums, "false", "writes `j`");
    row("a private counter", "private(j)", rowSums, "true", "No two");
    row("collapsed", "collapse(2)", rowSums, "false", "`i = 0, j = 1`");
    row("private without a value", "private(t)", "y[i] = t;", "false", "without a value");
    row("firstprivate", "firstprivate(t)", "y[i] = t;", "true", "No two");
    row("private, and needed", "private(s)", "y[i] = s = x[i];", "false", "is lost");
    row("lastprivate", "lastprivate(s)", "y[i] = s = x[i];", "true", "No two");
    row("a histogram", "", "tally[at[i]]++;", "false", "find the same data");
    row("an atomic histogram", "", "{\n#pragma omp atomic\ntally[at[i]]++; }", "true",
        "take turns");
    row("a scatter", "", "tally[at[i]] = i;", "null", "`tally[at[i]]`");
    row("a cell for each thread", "", "y[omp_get_thread_num()] += x[i];", "true", "No two");
    row("a row for each thread", "", "A[omp_get_thread_num()][at[i]]++;", "true", "No two");
    row("the next thread's cell", "", "{ int me = omp_get_thread_num(); y[me] += y[me + 1]; }",
        "null", "which thread");
    row("a call", "", "y[i] = g(i);", "null", "call to `g`");
    row("a race beside a call", "", "x[i + 2] = g(x[i]);", "false", "`i = 2`");
    row("a shared seed", "", "at[i] = rand_r(&seed);", "false", "same seed");
    row("a seed for each", "", "{ unsigned own = i; at[i] = rand_r(&own); }", "true", "No two");
    row("a call that keeps to itself", "", "at[i] = fib(i);", "true", "No two");
    row("a global that a helper names", "reduction(+: seed)", "count();", "false",
        "misses the copies");
    row("a ring", "", "x[i] = x[i * i % N];", "false", "`x[i * i % N]`");
    row("a reduction through a pointer", "reduction(+: P[0:N])", "P[i / 2] += x[i];", "true",
        "No two");
    row("a thread number that is only printed", "",
        R"(x[i] = x[i + 1] + __builtin_printf("%d", omp_get_thread_num());)", "false", "`i = 1`");
    row("rows", "private(j)", "for (j = 0; j < N; j++) R[i][j] += x[j];", "true", "rows overlap");
    row("columns of rows", "private(j)", "for (j = 0; j < N; j++) R[j][i] = 1;", "true", "No two");
    row("the row before", "", "R[i + 1][3] = R[i][3];", "false", "reads it as `R[i][3]`");
    row("a row that no iteration writes", "", "R[i + 2][3] -= R[1][3];", "true", "No two");
    row("rows that data picks", "", "R[at[i]][3] = 1;", "null", "`R[at[i]][3]`");
    row("collapsed rows", "collapse(2)", "for (j = 0; j < N; j++) R[i][1] += j;", "false",
        "`i = 0, j = 1`");
    row("a pointer that two may share", "", "E[i].to->uses++;", "null", "cannot tell");
    row("an inner loop that ends on data", "private(j)",
        "{ for (j = 2; j < i && at[i] % j; j++) {} tally[i] = j; }", "true", "No two");
    row("flat rows that fit", "private(j)", "for (j = 0; j < 9; j++) x[i * 9 + j] = R[i][j];",
        "true", "No two");
    row("flat rows one too long", "private(j)", "for (j = 0; j <= 9; j++) x[i * 9 + j] = R[i][j];",
        "false", "`i = 1`");
    row("long flat rows one too long", "private(j)",
        "for (j = 0; j <= 99; j++) R[0][i * 99 + j] = R[1][at[j]] + *R[i + 2];", "null",
        "cannot tell");
  }

  void judgesAPragma() {
    QFETCH(const QString, clauses);
    QFETCH(const QString, body);
    QFETCH(const QString, reason);
    // The rows take turns with the flag and without.
    static bool inForce = false;
    inForce = !inForce;
    const Trace trace = traceLoops(
        say("#include <omp.h>\n#define N 40\n{}double g(int), *P, **R; "
            "unsigned seed; int rand_r(unsigned *); void count(void) {{ seed++; }} "
            "int fib(int n) {{ return n < 2 ? n : fib(n - 1) + fib(n - 2); }} "
            "struct {{ int from; struct {{ int uses; }} *to; }} *E; double f(double t) {{ "
            "double s = 0; int j;\n"
            "#pragma omp parallel for {}\nfor (int i = 0; i < N; i++)\n{}\nreturn s; }}",
            arrays, clauses.toStdString(), body.toStdString()),
        inForce ? "-fopenmp" : "");
    const json pragmas = test::resultOf(trace)["openmp"];
    QCOMPARE(pragmas.size(), 1);
    QCOMPARE(pragmas[0]["line"], 5);
    QTEST(qs(pragmas[0]["safe"].dump()), "safe");
    QVERIFY2(qs(pragmas[0]["reason"]).contains(reason), pragmas.dump().c_str());
    QCOMPARE(captionOf(trace, "openmp").contains("ignored without"), !inForce);
  }

  void findsTheCause_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("cause");
    QTest::addColumn<QString>("fix");
    const auto row = [](const char* name, const std::string& source, const char* cause,
                        const char* fix) { QTest::newRow(name) << qs(source) << cause << fix; };
    row("a block", arrays + R"(void f(int n) { for (int i = 0; i < n; i++) {
          for (int j = 0; j < 40; j++) A[i + 1][j] += A[i][j];
          __builtin_memset(A[i], 0, sizeof A[i]); } })",
        "memset", "Split the loop");
    row("a second counter", arrays + R"(void f(void) { int next = 0;
          for (int i = 0; i < 5; i++) for (int j = 0; j < 5; j++, next++) x[next] = A[i][j]; })",
        "`next` is a second counter", "Let Polly approximate");
    row("a wrap", R"(void f(unsigned w, int *to) {
          for (unsigned i = 0; i < w; i++) for (unsigned j = 0; j < w; j++) to[i * w + j] = 1; })",
        "wrap around", "Count with int");
    row("rows that are only read", R"(float f(int n, float *weights, float **table) { float s = 0;
          for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s += weights[j] * table[i][j];
          return s; })",
        "Each row, `table[i]`", "");
    row("data", arrays + "void f(void) { for (int i = 0; i < 8; i++) x[at[i]]++; }",
        "depends on `at[i]`", "Let Polly approximate");
    row("a global counter", arrays + "int i;\nvoid f(int n) { for (i = 0; i < n; i++) x[i] = 1; }",
        "counter `i`", "");
  }

  void findsTheCause() {
    QFETCH(const QString, source);
    QFETCH(const QString, cause);
    QFETCH(const QString, fix);
    const Request request{.lab = "loops", .path = "/test.c", .source = source.toStdString()};
    const Trace trace = test::trace(request);
    QVERIFY2(captionOf(trace, "rejection").contains(cause),
             qPrintable(captionOf(trace, "rejection")));
    std::vector<Offer> fixes = trace.findStep("rejection")->offers;
    std::erase_if(fixes, [](const Offer& offer) { return !offer.tested; });
    QCOMPARE(fixes.empty(), fix.isEmpty());
    if (fixes.empty())
      return;
    QVERIFY2(qs(fixes.front().label).startsWith(fix), fixes.front().label.c_str());
    QVERIFY(test::resultOf(test::trace(applyAction(request, fixes.front().action)))["rejections"]
                .empty());
  }

  void tellsWhatTheRealCompileDoes_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("flags");
    QTest::addColumn<QString>("step");
    QTest::addColumn<QString>("note");
    QTest::newRow("tiled") << qs(product) << "-O3" << "schedule" << "splits and tiles";
    QTest::newRow("off") << qs(product) << "-O0" << "loops" << "does not run";
    QTest::newRow("no gain")
        << "void f(int n, int *a) { for (int i = 1; i < n; i++) a[i] += a[i-1]; }"
        << "" << "loops" << "not worth optimising";
    QTest::newRow("unrolled") << "void f(int *a) { for (int i = 1; i < 3; i++) a[i] += a[i-1]; }"
                              << "" << "loops" << "before Polly runs";
  }

  void tellsWhatTheRealCompileDoes() {
    QFETCH(const QString, source);
    QFETCH(const QString, flags);
    QFETCH(const QString, step);
    QFETCH(const QString, note);
    const Trace trace = traceLoops(source.toStdString(), flags.toStdString());
    const json result = test::resultOf(trace);
    QVERIFY(result["real_compile"]["agrees"] == false);
    QVERIFY2(captionOf(trace, step.toStdString()).contains(note),
             result["real_compile"].dump().c_str());
    QVERIFY(trace.findStep(trace.findStep(step.toStdString())->offers.back().action.step));
    const QString ir = stockIr(result, source.toStdString());
    QVERIFY(ir.contains("define"));
    QCOMPARE(ir.contains("polly.loop"), note.contains("tiles"));
  }

  void theStorageLabsKnowTheRealCompile() {
    const json moved = test::resultOf(test::trace("delicm", product));
    QVERIFY(!moved["rewritten"].empty() && moved["real_compile"]["agrees"] == true);
    const json expanded = test::resultOf(test::trace("expand", product));
    QVERIFY(!expanded["rewritten"].empty() && expanded["real_compile"]["agrees"] == false);
    QVERIFY(!stockIr(expanded, product).contains("_expanded"));
  }

  void speaksInTheUsersWords_data() {
    QTest::addColumn<QString>("lab");
    QTest::addColumn<QString>("function");
    QTest::addColumn<QString>("words");
    QTest::newRow("accumulate") << "loops" << "weigh" << "loads[";
    QTest::newRow("template") << "loops" << "use" << "`acc`";
    QTest::newRow("members") << "loops" << "fade" << "`used = 8`";
    QTest::newRow("nested arrays") << "loops" << "drop" << "writes `board[3][";
    QTest::newRow("vectors") << "expand" << "blend" << "`to.size() = 8`";
  }

  void speaksInTheUsersWords() {
    QFETCH(const QString, lab);
    QFETCH(const QString, function);
    QFETCH(const QString, words);
    const Trace trace = test::trace(lab.toStdString(), R"(#include <array>
      #include <numeric>
      #include <vector>
      int weigh(const std::vector<int>& loads) { return std::accumulate(loads.begin(), loads.end(), 0); }
      template <class T> T norm(const T* v, int n) { T acc{}; for (int i = 0; i < n; i++) acc += v[i] * v[i]; return acc; }
      long use(const long* p, int n) { return norm(p, n); }
      void drop(std::array<std::array<int, 6>, 6>& board) {
        for (int i = 1; i < 6; i++) for (int j = 0; j < 6; j++) board[i][j] = board[i-1][j]; }
      struct Strip { std::vector<float> lights; int used; float dim; void fade(); };
      void Strip::fade() { for (int i = 0; i < used; i++) lights[i] /= 2; }
      void blend(std::vector<float>& to, const std::vector<float>& from) {
        for (std::size_t i = 0; i < to.size(); i++) to[i] += from[i]; })",
                                    {{"function", function.toStdString()}}, "test.cpp");
    QCOMPARE(qs(test::failureOf(trace)), "");
    QString captions;
    for (const Step& step : trace.steps)
      captions += qs(step.text) + "\n";
    QVERIFY2(captions.contains(words), qPrintable(captions));
    static const QRegularExpression libraryWord(R"(__|_M_|this|coerce|begin\d|`(to|from|loads)2)");
    captions.remove(QRegularExpression("^[^`]*|(?<=`)[ ,.][^`]*"));
    QVERIFY2(!captions.contains(libraryWord), qPrintable(captions));
  }

  void aMemberOfALocalIsAVariableLikeAnyOther() {
    const auto with = [](const std::string& pragma) {
      return arrays + "double f(int n) { struct { double sum; int seen; } all = {0, 0};\n" +
             pragma + "\nfor (int i = 0; i < n; i++) all.sum += x[i];\nreturn all.sum; }";
    };
    const Trace trace = traceLoops(with(""));
    const json statements = test::resultOf(trace)["regions"][0]["statements"];
    QCOMPARE(statements.size(), 1);
    QCOMPARE(statements[0]["points"], 8);
    QVERIFY(
        captionOf(trace, "accesses").contains("reads `x[3]` and `all.sum`, and writes `all.sum`"));
    QVERIFY(captionOf(trace, "carried-1").contains("no OpenMP clause"));
    QCOMPARE(test::resultOf(traceLoops(with("#pragma omp parallel for")))["openmp"][0]["safe"],
             false);
  }

  void aStructIsPrivateAsAWhole() {
    const Trace trace = traceLoops(arrays + R"(void f(int n) { struct { double low, high; } pair;
      #pragma omp parallel for private(pair)
      for (int i = 0; i < n; i++) { pair.low = x[i]; pair.high = 1; y[i] = pair.low + pair.high; } })");
    QCOMPARE(test::resultOf(trace)["openmp"][0]["safe"], true);
  }

  void aPhiIsShownInWordsAndChosenByItsKey() {
    const Trace trace =
        test::trace("loops", product, {{"scalars", "registers"}, {"array", "sum_phi"}});
    QCOMPARE(qs(test::failureOf(trace)), "");
    QVERIFY(captionOf(trace, "flow").contains("phi of sum"));
    for (const Step& step : trace.steps)
      QVERIFY2(!qs(step.text).contains("_phi"), step.text.c_str());
  }

  /// Through a pointer that may be null, stock Polly gives up: see
  /// `questions/loops/member_width.c`.
  void rowsMayBeAsLongAsAMember() {
    const std::string source = R"(struct Sheet { int wide, high; float* cells; };
      void f(Sheet& s) { for (int r = 1; r < s.high; r++)
        for (int c = 0; c < s.wide; c++) s.cells[r * s.wide + c] += s.cells[(r - 1) * s.wide + c]; })";
    const json result = test::resultOf(test::trace("loops", source, {}, "test.cpp"));
    QCOMPARE(result["rejections"].size(), 0);
    QCOMPARE(qs(result["regions"][0]["distances"].dump()), "[[1,0]]");
  }

  /// The real `S[1,2]` is the 103rd to run, but the picture holds only the start of each row.
  void aRankInACornerIsSaidToBeSo() {
    const auto orderAt = [](int size) {
      return captionOf(
          traceLoops(
              say("enum {{ N = {} }}; float B[N][N]; void f() {{ for (int i = 0; i < N; i++) "
                  "for (int j = 0; j < N; j++) B[i][j] = 1; }}",
                  size)),
          "order");
    };
    QVERIFY(orderAt(100).contains("in this corner"));
    QVERIFY(!orderAt(6).contains("corner"));
  }

  void aParameterIsNoScalarToMove() {
    const Trace trace = test::trace(
        "delicm",
        arrays + "void f(double gain) { for (int i = 0; i < 6; i++) y[i] = gain * x[i]; }");
    QVERIFY(captionOf(trace, "origin").startsWith("No value passes"));
  }

  void aChoiceOfReferencesIsOneOfValues() {
    const Trace trace = test::trace("delicm", arrays + R"(
      const double& larger(const double& a, const double& b) { return a < b ? b : a; }
      void f() { for (int i = 0; i < 6; i++) y[i] = larger(y[i], x[i]); })",
                                    {{"function", "f"}}, "test.cpp");
    QVERIFY(trace.findStep("origin") && !trace.findStep("no-region"));
  }

  /// Until `wide` is a constant, Polly models only the inner loop, and knows no `high`.
  void expansionFixesTheSizesThatConstantsLayBare() {
    const json result =
        test::resultOf(test::trace("expand", arrays + R"(void f(int wide, int high) {
      for (int r = 0; r < high; r++) {
        for (int c = 0; c < wide; c++) { double t = x[r * wide * wide % 4 + c]; y[c] += t * t; } } })"));
    QCOMPARE(result["expanded"][0]["bytes"], 8 * 8 * 8);
    QCOMPARE(result["run"], "same");
  }

  void expandsBesideAScalarThatIsOnlyRead() {
    const json result = test::resultOf(test::trace("expand", arrays + R"(void f(double gain) {
      double t; for (int i = 0; i < 6; i++) { t = gain * x[i]; y[i] += t * t; } })"));
    QCOMPARE(result["expanded"][0]["bytes"], 6 * 8);
    QVERIFY(result["run"] == "same");
  }

  void refusesWhatWouldTakeTooLong() {
    const auto withIfs = [](int count) {
      std::string body;
      for (int index = 0; index < count; ++index)
        body += say("if (x[i] > {}) y[i] += 1;\n", index);
      return traceLoops(
          say("{}void f(void) {{ for (int i = 0; i < 4; i++) {{\n{}}} }}", arrays, body));
    };
    // Each of 24 statements depends on all before it.
    QVERIFY(captionOf(withIfs(24), "dependence-graph").contains(QString::number(24 * 23 / 2)));
    const Trace refused = withIfs(50);
    QVERIFY(refused.findStep("domain") && captionOf(refused, "flow").startsWith("50 writes"));
  }

  void aLinePicksTheLoopAndItsSliders() {
    const std::string source = R"(#define WIDE 500
#define DEEP 300
int a[WIDE], b[DEEP][DEEP]; void g(void);
void f(void) {
  for (int i = 0; i < WIDE; i++) a[i] = 0;
  g();
  for (int i = 0; i < DEEP; i++) for (int j = 0; j < DEEP; j++) b[i][j] = 0;
  for (int i = 0; i < 4; i++) g();
})";
    const auto at = [&](int line) {
      return test::trace({.lab = "loops", .path = "/test.c", .source = source, .line = line});
    };
    const Trace first = at(5);
    QCOMPARE(qs(first.findOption("region")->value), "1");
    QCOMPARE(first.findOption("param.WIDE")->place, Option::Place::Sizes);
    QCOMPARE(first.findOption("param.DEEP")->place, Option::Place::Menu);
    QCOMPARE(qs(at(7).findOption("region")->value), "2");
    QCOMPARE(qs(at(8).opening), "rejection");
  }
};

} // namespace

QTEST_GUILESS_MAIN(PollyAnswersTest)
#include "polly_answers_test.moc"
