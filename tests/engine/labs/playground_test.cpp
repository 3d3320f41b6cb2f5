#include "engine/trace/say.h"
#include "tests/support/tracing.h"

#include <nlohmann/json.hpp>

#include <QTest>

#include <random>

using namespace passwalk;

namespace {

using Json = nlohmann::json;
using Time = std::vector<int>;

const std::string seidel = R"(void f(int m, int n, double A[n]) {
  for (int t = 0; t < m; t++)
    for (int i = 1; i < n - 1; i++)
      A[i] = (A[i - 1] + A[i] + A[i + 1]) / 3;
})";

const std::string twoLoops = R"(void f(int n, double *restrict A, double *restrict B) {
  for (int i = 0; i < n; i++)
    S: A[i] = i;
  for (int i = 0; i < n - 1; i++)
    T: B[i] = A[i + 1];
})";

Json verdict(const std::string& source, const std::string& schedule, test::Options options = {},
             const std::string& name = "test.c") {
  options["schedule"] = schedule;
  const Trace trace = test::trace("loops", source, options, name);
  if (trace.failure)
    qFatal("%s: %s", schedule.c_str(), trace.failure->message.c_str());
  return test::resultOf(trace).at("schedule");
}

/// Compiles and runs the last listing of a step, and gives the points of `S` that it visits,
/// sorted.
QStringList pointsVisited(const Trace& trace, const std::string& step, const QString& call) {
  const Scene& scene = trace.scenes.at(trace.findStep(step)->columns.back().scenes.back());
  QString loops;
  for (const ListingLine& line : std::get<Listing>(scene.content).lines)
    loops += QString::fromStdString(line.text + "\n");
  loops.replace("⌊", "(int)__builtin_floor(1.0*").replace("⌋", ")").replace("′", "_");
  const QString program = R"(extern "C" int printf(const char*, ...);
    int min(int a) { return a; }
    int max(int a) { return a; }
    int min(int a, auto... b) { return a < min(b...) ? a : min(b...); }
    int max(int a, auto... b) { return a > max(b...) ? a : max(b...); }
    void visit(int t, int i) { printf("%d,%d ", t, i); }
    int m = 7, n = 10, t, i, t_, i_, tt, ii, T1, T2, p1, p2;
    #define S(...) )" + call +
                          "\nint main() {\n" + loops + "}";
  const QString binary = test::scratchFile("loops");
  const test::Output built = test::run(
      "clang-22", {"-xc++", "-std=c++20", "-", "-lm", "-o", binary}, program.toStdString());
  if (built.status != 0)
    return {built.err};
  QStringList points = test::run(binary, {}).out.split(' ', Qt::SkipEmptyParts);
  points.sort();
  return points;
}

/// Two statements in one nest, each `A[i + a][j + b] = A[i + c][j + d] + 1`, with affine times.
struct RandomCase {
  static constexpr int first = 2;
  struct Statement {
    std::array<int, 4> offsets;
    /// For each component of the time: times i, times j, and a constant.
    std::array<std::array<int, 3>, 3> rows;
  };
  std::array<Statement, 2> statements{};

  explicit RandomCase(std::mt19937& random) {
    const auto pick = [&](int least, int most) {
      return least + static_cast<int>(random() % (most - least + 1));
    };
    const std::array outer{pick(0, 3), pick(-1, 1), 0};
    const std::array inner{pick(-1, 1), pick(-1, 2), 0};
    for (Statement& statement : statements) {
      statement = {{0, 0, pick(-1, 1), pick(-2, 2)}, {outer, inner, {0, 0, pick(0, 1)}}};
      statement.rows[1][2] = pick(0, 3) / 3;
    }
    statements[1].offsets[1] = pick(0, 1);
    statements[1].rows[2][2] += pick(0, 2);
  }

  std::string accesses(std::size_t firstOffset) const {
    std::vector<std::string> parts;
    parts.reserve(statements.size());
    for (const Statement& statement : statements)
      parts.push_back(say("S{}[i, j] -> A[i + {}, j + {}]", parts.size(),
                          statement.offsets[firstOffset], statement.offsets[firstOffset + 1]));
    return join(parts, "; ");
  }

  std::string asIsl() const {
    return "Domain := [n] -> { S0[i, j] : 2 <= i, j < n; S1[i, j] : 2 <= i, j < n };\nWrite := { " +
           accesses(0) + " };\nRead := { " + accesses(2) +
           " };\nSchedule := { S0[i, j] -> [i, j, 0]; S1[i, j] -> [i, j, 1] };";
  }

  std::string asC() const {
    std::string body;
    for (std::size_t index = 0; index < statements.size(); ++index) {
      const auto [a, b, c, d] = statements[index].offsets;
      body += say("S{}: A[i + {}][j + {}] = A[i + {}][j + {}] + 1;\n", index, a, b, c, d);
    }
    return "void f(int n, double A[99][99]) {\nfor (int i = 2; i < n; i++)\n"
           "for (int j = 2; j < n; j++) {\n" +
           body + "}\n}";
  }

  std::string schedule() const {
    std::vector<std::string> maps;
    for (const Statement& statement : statements) {
      std::vector<std::string> rows;
      rows.reserve(statement.rows.size());
      for (const auto [i, j, constant] : statement.rows)
        rows.push_back(say("{}i + {}j + {}", i, j, constant));
      maps.push_back(say("S{}[i, j] -> [{}]", maps.size(), join(rows, ", ")));
    }
    return "{ " + join(maps, "; ") + " }";
  }

  Time timeOf(const std::array<int, 3>& run) const {
    Time time;
    for (const auto [i, j, constant] : statements[run[0]].rows)
      time.push_back(i * run[1] + j * run[2] + constant);
    return time;
  }

  /// Runs the nest as written, noting for each cell its last write and the reads since.
  long violatedPairs(int n) const {
    using Run = std::array<int, 3>;
    std::map<std::pair<int, int>, std::vector<Run>> lastWrite;
    std::map<std::pair<int, int>, std::vector<Run>> readsSince;
    std::set<std::pair<Run, Run>> violated;
    const auto mustFollow = [&](const std::vector<Run>& earlier, const Run& run) {
      for (const Run& other : earlier)
        if (other != run && timeOf(other) >= timeOf(run))
          violated.emplace(other, run);
    };
    for (int i = first; i < n; ++i)
      for (int j = first; j < n; ++j)
        for (const int index : {0, 1}) {
          const Run run{index, i, j};
          const auto [a, b, c, d] = statements[index].offsets;
          const std::pair written(i + a, j + b);
          mustFollow(lastWrite[{i + c, j + d}], run);
          mustFollow(lastWrite[written], run);
          mustFollow(readsSince[written], run);
          readsSince[written].clear();
          readsSince[{i + c, j + d}].push_back(run);
          lastWrite[written] = {run};
        }
    return std::ssize(violated);
  }
};

class PlaygroundTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  /// The one distance is (1, 0), which a reversal of the outer loop alone turns round.
  void namesNeedNotBeAscii() {
    const std::string source = R"(void f(int höhe, double A[höhe][9]) {
      for (int α = 1; α < höhe; α++)
        for (int β = 0; β < 9; β++) A[α][β] = A[α - 1][β];
    })";
    QCOMPARE(verdict(source, "interchange α β")["legal"], true);
    QCOMPARE(verdict(source, "{ S[α, β] -> [höhe - α, β] }")["legal"], false);
  }

  /// On numbers above 1, both orders end with every cell infinite.
  void anOverflowDoesNotHideADifference() {
    QCOMPARE(verdict(R"(void f(int n, double A[n][n]) {
      for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++)
          for (int j = 0; j < n; j++) A[i][j] += A[i][k] * A[k][j];
    })",
                     "tile k i 3")["run"],
             "different");
  }

  void legalityAgreesWithBruteForce() {
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): failures must repeat
    std::map<bool, int> verdicts;
    for (int round = 0; round < 48; ++round) {
      const RandomCase sample(random);
      const int n = 4 + round % 5;
      const bool asC = round % 3 == 0;
      const std::string source = asC ? sample.asC() : sample.asIsl();
      const Json found =
          verdict(source, sample.schedule(), {{"param.n", asText(n)}}, asC ? "a.c" : "a.isl");
      const std::string context = say("{}\n{}\n{}", source, sample.schedule(), found.dump());
      QVERIFY2(found["violations"] == sample.violatedPairs(n), context.c_str());
      // Distances are short, so whatever can go wrong does so by this size.
      const bool isLegal = sample.violatedPairs(14) == 0;
      QVERIFY2(found["legal"] == isLegal, context.c_str());
      QVERIFY2(!asC || !isLegal || found["run"] == "same", context.c_str());
      ++verdicts[isLegal];
    }
    QVERIFY(verdicts[true] >= 5 && verdicts[false] >= 5);
  }

  void movesHaveTheirTextbookEffect_data() {
    QTest::addColumn<std::string>("source");
    QTest::addColumn<std::string>("schedule");
    QTest::addColumn<int>("violations");
    QTest::addColumn<bool>("changesResults");
    const auto row = [](const std::string& source, const std::string& schedule, int violations,
                        bool isHarmless = false) {
      QTest::newRow(schedule.c_str())
          << source << schedule << violations << (violations > 0 && !isHarmless);
    };
    // 8 rows of 6 points, with distances (0, 1), (1, 0) and (1, -1).
    row(seidel, "interchange t i", 7 * 5);
    row(seidel, "reverse i", 8 * 5);
    // All sweeps do the same, so their order makes no difference to the results.
    row(seidel, "reverse t", 7 * 6 + 7 * 5, true);
    row(seidel, "tile t i 4", 6);
    row(seidel, "skew i t 1; tile t i 4", 0);
    row(seidel, "tile t i 4; skew i t 1", 0);
    row(seidel, "skew i t 1; interchange t i | reverse t", 0);
    row(seidel, "{ S[t, i] -> [2t + i] }", 0);
    // Runs with the same time go in the order of their iterators.
    row(seidel, "{ S[t, i] -> [t + i] }", 7 * 5, true);
    row(seidel, "reverse t; auto", 0);
    row(twoLoops, "fuse i", 7);
    row(twoLoops, "fuse i; shift i 1 in T", 0);
    row(twoLoops, "fuse i; distribute i", 0);
  }

  void movesHaveTheirTextbookEffect() {
    QFETCH(std::string, source);
    QFETCH(std::string, schedule);
    QFETCH(int, violations);
    const Json found = verdict(source, schedule);
    QCOMPARE(found["violations"].get<int>(), violations);
    QCOMPARE(found["legal"].get<bool>(), violations == 0);
    QTEST(found["run"] == "different", "changesResults");
    QVERIFY(found["run"] != "not-run");
  }

  void aViolationOutOfSightGetsSizesThatShowIt() {
    const std::string far =
        "void f(int n, int *A) { for (int i = 0; i < n; i++) A[i + 10] = A[i]; }";
    const Json found = verdict(far, "reverse i");
    QCOMPARE(found["legal"], false);
    QCOMPARE(found["violations"], 0);
    QCOMPARE(found["shown_at"], Json({{"n", 11}}));
    QCOMPARE(found["counterexample"], "S[10] would read A[10] before S[0] writes it");
    QCOMPARE(verdict(far, "reverse i", {{"param.n", "11"}})["violations"], 1);
  }

  void theCacheModelPunishesWalkingDownColumns() {
    const Trace trace =
        test::trace("loops",
                    "void f(int A[8][8]) { for (int i = 0; i < 8; i++) for (int j = 0; j < 8; j++) "
                    "A[i][j] = 0; }",
                    {{"schedule", "interchange i j"}, {"cache-lines", "4"}, {"line-cells", "4"}});
    QVERIFY(trace.findStep("cache")->text.find("64 misses, the original 16") != std::string::npos);
  }

  void theLoopsShownVisitEachPointOnce() {
    QStringList expected;
    for (int t = 0; t < 7; ++t)
      for (int i = 1; i < 9; ++i)
        expected << QStringLiteral("%1,%2").arg(t).arg(i);
    expected.sort();
    const Trace trace =
        test::trace("loops", seidel, {{"schedule", "reverse t; skew i t 2; interchange t i"}});
    QCOMPARE(pointsVisited(trace, "generated", "(__VA_ARGS__, visit(t, i))"), expected);
    QCOMPARE(pointsVisited(trace, "playground", "visit(__VA_ARGS__)"), expected);
  }

  void theCounterexampleIsInTheSliceOnShow() {
    const auto playground = [](const std::string& condition, const std::string& slice) {
      const std::string source = say(R"(void f(int A[4][4][4]) {{
        for (int t = 0; t < 4; t++) for (int i = 0; i < 4; i++) for (int j = 1; j < 4; j++) {{
          S: A[t][i][j] = 1;
          if ({}) T: A[t][i][j - 1] += 2;
        }} }})",
                                     condition);
      return *test::trace("loops", source, {{"schedule", "reverse j"}, {"slice.t", slice}})
                  .findStep("playground");
    };
    QVERIFY(playground("1", "2").text.starts_with("`T[2,"));
    const Action show = playground("t == 3", "1").offers.front().action;
    QCOMPARE(show.option + "=" + show.value, "slice.t=3");
  }

  void theTileSliderIsOfferedOnlyWhereItActs() {
    const auto sliders = [](const std::string& schedule) {
      const Trace trace = test::trace("loops", seidel, {{"schedule", schedule}});
      return std::ranges::count(trace.findStep("playground")->controls, "tile");
    };
    QCOMPARE(sliders("tile t i"), 1);
    QCOMPARE(sliders("tile t i 3"), 0);
  }

  void aDomainAloneIsPlottedAsASolid() {
    const Trace trace = test::trace(
        "loops", "# a corner\nDOMAIN := [n] -> { [i, j, k] : 0 <= k <= j <= i < n };", {}, "a.isl");
    QCOMPARE(test::resultOf(trace)["regions"][0]["statements"][0]["points"], 8 * 9 * 10 / 6);
    QVERIFY(!trace.findStep("playground"));
    const Scene& scene = trace.scenes.at(trace.findStep("space")->columns[0].scenes[0]);
    QCOMPARE(std::get<Space>(scene.content).solids.at(0).faces.size(), 4);
  }

  void mistakesAreNamed_data() {
    QTest::addColumn<std::string>("source");
    QTest::addColumn<std::string>("schedule");
    QTest::addColumn<int>("line");
    const auto row = [](const char* words, const std::string& source, const std::string& schedule,
                        int line) { QTest::newRow(words) << source << schedule << line; };
    const std::string domain = "Domain := { S[i] : 0 <= i < 4; T[i] : 0 <= i < 4 };\n";
    const std::string whole = domain + "Schedule := { S[i] -> [0, i]; T[i] -> [1, i] };";
    row("syntax error near", domain + "Read := {\n S[i] -> A[i +];\n T[i] -> A[i] };", "", 3);
    row("expected ';'", "Domain := { S[i] : 0 <= i < 4 }\nRead := { S[i] -> A[i] };", "", 1);
    row("unbounded", "\nDomain := { S[i] : i >= 0 };", "", 2);
    row("leaves out `T[i]`", domain + "Schedule := { S[i] -> [i] };", "", 2);
    row("no statement U", domain + "Write := { U[i] -> A[i] };", "", 2);
    row("leaves out some runs", whole, "{ S[i] -> [i] : i < 2; T[i] -> [i] }", 0);
    row("more than one time", whole, "{ S[i] -> [t] : t > i; T[i] -> [i] }", 0);
    row("no parameter `q`", whole, "[q] -> { S[i] -> [q]; T[i] -> [i] }", 0);
    row("a loop `k`", whole, "reverse k", 0);
  }

  void mistakesAreNamed() {
    QFETCH(std::string, source);
    QFETCH(std::string, schedule);
    QFETCH(int, line);
    const Trace trace = test::trace("loops", source, {{"schedule", schedule}}, "a.isl");
    const std::string message = test::failureOf(trace);
    QVERIFY2(message.find(QTest::currentDataTag()) != std::string::npos, message.c_str());
    QCOMPARE(trace.failure->line, line);
  }
};

} // namespace

QTEST_GUILESS_MAIN(PlaygroundTest)
#include "playground_test.moc"
