// The SSA and dataflow labs.

#include "engine/trace/words.h"
#include "tests/engine/labs/random_flow.h"
#include "tests/support/stock_flow.h"
#include "tests/support/tracing.h"

#include <nlohmann/json.hpp>

#include <QTest>

using namespace passwalk;
using namespace passwalk::test;

namespace {

QString text(const std::string& plain) {
  return QString::fromStdString(plain);
}

/// The failure, and the steps that are unexplained.
QString troubleIn(const Trace& trace) {
  QString trouble = text(failureOf(trace));
  for (const Step& step : trace.steps)
    if (step.evidence == Evidence::Unexplained)
      trouble += " " + text(step.id);
  return trouble;
}

const Graph& graphOf(const Trace& trace, const std::string& step) {
  return std::get<Graph>(trace.scenes.at(trace.findStep(step)->columns[0].scenes[0]).content);
}

/// "block: line; line", and "block -label-> block".
QStringList drawn(const Trace& trace, const std::string& step) {
  const Graph& graph = graphOf(trace, step);
  QStringList all;
  for (const GraphNode& node : graph.nodes)
    all << text(node.title + ": " + join(node.lines, "; "));
  for (const GraphEdge& edge : graph.edges)
    all << text(graph.nodes[edge.from].title + " -" + edge.label + "-> " +
                graph.nodes[edge.to].title);
  return all;
}

nlohmann::json variableIn(const Trace& trace, const std::string& name) {
  for (const nlohmann::json& variable : resultOf(trace).value("variables", nlohmann::json()))
    if (variable["name"] == name)
      return variable;
  return nlohmann::json::object();
}

const Offer* fixIn(const Trace& trace, const std::string& step) {
  for (const Offer& offer : trace.findStep(step)->offers)
    if (offer.tested)
      return &offer;
  return nullptr;
}

class FlowTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void randomProgramsAgreeWithOptAndWithPaths_data() {
    QTest::addColumn<int>("seed");
    const int count = qEnvironmentVariableIntValue("PASSWALK_SEEDS");
    for (int seed = 1; seed <= (count > 0 ? count : 10); ++seed)
      QTest::addRow("seed %d", seed) << seed;
  }

  void randomProgramsAgreeWithOptAndWithPaths() {
    QFETCH(int, seed);
    const std::string source = randomFlow(seed);
    const std::string ir = frontEndIr(scratchFile("random.c", source.c_str()));
    const std::string promoted = afterPasses(ir, "mem2reg");
    const QStringList ssa = stockSsa(ir);
    const QStringList constants = stockConstants(promoted);
    const QMap<QString, QString> variables = promotedVariables(ir);
    QCOMPARE(variables.size(), 6);
    QVERIFY(!ssa.empty());
    for (const bool isIr : {false, true}) {
      const std::string name = isIr ? "test.ll" : "test.c";
      const Trace placed = trace("ssa", isIr ? ir : source, {}, name);
      QCOMPARE(troubleIn(placed), "");
      QCOMPARE(differenceOf(ssaIn(resultOf(placed)), ssa), "");
      const char* order = std::array{"backward", "forward", "written"}[seed % 3];
      const Trace solved = trace("dataflow", isIr ? promoted : source, {{"order", order}}, name);
      QCOMPARE(troubleIn(solved), "");
      QCOMPARE(differenceOf(constantsIn(resultOf(solved)), constants), "");
      QCOMPARE(differenceOf(livenessIn(resultOf(solved)),
                            isIr ? searchedLiveness(promoted) : searchedLiveness(ir, &variables)),
               "");
    }
  }

  void blocksQuoteTheSource_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QStringList>("expected");
    QTest::newRow("updates are spelled out")
        << "n *= n + 1; n++; return n;"
        << QStringList{"entry: ‹given› n₁; n₂ = n₁ * (n₁ + 1); n₃ = n₂ + 1; return n₃"};
    QTest::newRow("if, negated") << "if (!n) n = 5; return n;"
                                 << QStringList{"entry -yes-> if.then",
                                                "if.end: n₃ = phi(n₁, n₂); return n₃"};
    QTest::newRow("while, negated")
        << "while (!n) n = 5; return n;" << QStringList{"while.cond -yes-> while.body"};
    QTest::newRow("short circuit")
        << "if (n > 1 && !(n > 7)) return 1; return 0;"
        << QStringList{"land.lhs.true: !(n₁ > 7)?", "land.lhs.true -yes-> if.then"};
    QTest::newRow("through a pointer")
        << "int x = 1, *p = &x; if (n) *p = 2; return x;"
        << QStringList{"if.then: *p₁ = 2 → x₂", "if.end: x₃ = phi(x₁, x₂); return x₃"};
    QTest::newRow("a branch in a macro")
        << "\n#define ABS(x) (x < 0 ? -x : x)\nif (ABS(n) > 1) n = 0; return n;"
        << QStringList{"entry: ‹given› n₁; ABS(n₁) > 1; ‹an inner test›"};
    QTest::newRow("switch") << "switch (n) { case 1: case 2: n = 0; } return n;"
                            << QStringList{"entry -1,2-> sw.bb", "entry -other-> sw.epilog"};
    QTest::newRow("cases as written")
        << "enum { UP = -7 }; switch (n) { case ',': n = 0; break; case UP: n = 1; } return n;"
        << QStringList{"entry -','-> sw.bb", "entry -UP-> sw.bb1"};
    QTest::newRow("one return") << "int t[n]; return n;"
                                << QStringList{"entry: ‹given› n₁; t[n₁]; return n₁"};
  }

  void blocksQuoteTheSource() {
    QFETCH(QString, body);
    QFETCH(QStringList, expected);
    const QStringList all =
        drawn(trace("ssa", ("int f(int n) { " + body + " }").toStdString()), "form");
    for (const QString& line : expected)
      QVERIFY2(all.contains(line), qPrintable(all.join('\n')));
  }

  void aRangeForGoesOnWhileThereIsMore() {
    const QStringList all =
        drawn(trace("ssa",
                    "struct I { int *p; bool operator==(const I&) const;\n"
                    "  void operator++(); int operator*(); };\n"
                    "struct R { I begin(); I end(); };\n"
                    "int f(R& r) { int s = 0; for (int x : r) s += x; return s; }",
                    {}, "test.cpp"),
              "form");
    QVERIFY(all.contains("for.cond -yes-> for.body"));
    QVERIFY(all.contains("for.body: x₁ = ‹next of› r; s₃ = s₂ + x₁"));
  }

  void cppShowsNothingOfTheRunTime() {
    const QStringList all = drawn(trace("ssa",
                                        "struct G { ~G(); }; void g();\n"
                                        "int f(int n) { G guard; int &r = n;\n"
                                        "  try { g(); } catch (int e) { r = e; }\n"
                                        "  return n; }",
                                        {}, "test.cpp"),
                                  "form");
    for (const char* line : {"catch.dispatch: ‹catch fits?›", "catch: e₁ = ‹caught›; r₁ = e₁ → n₂",
                             "try.cont: n₃ = phi(n₁, n₂); return n₃; ~G()"})
      QVERIFY2(all.contains(line), qPrintable(all.join('\n')));
  }

  void captionsAreTrueOfTheProgram_data() {
    QTest::addColumn<QString>("where");
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("expected");
    QTest::newRow("an unsigned result")
        << "dataflow outcome" << "unsigned f() { unsigned u = 4000000000; return u + 1; }"
        << "returns `4000000001`";
    QTest::newRow("a guess at what was never written")
        << "dataflow outcome" << "int f(int n) { int x; if (n) x = 1; return x; }"
        << "a path that never writes `x`";
    QTest::newRow("live where it is read")
        << "dataflow live" << "int f(int n) { if (n) return n; return 0; }"
        << "`n` is live at the start of `if.then`";
    QTest::newRow("a parameter") << "dataflow live" << "int f(int n) { return n; }"
                                 << "the value that the caller gives";
    QTest::newRow("a lambda") << "ssa memory"
                              << "int f() { int c = 0; auto g = [&] { c++; }; g(); return c; }"
                              << "A lambda captures `c` by reference";
    QTest::newRow("a structured binding")
        << "ssa memory"
        << "struct P { int x, y; }; int f(int n) { auto [q, r] = P{n, 1}; return q + r; }"
        << "`[q, r]` is used part by part";
    QTest::newRow("a call that the library renames")
        << "ssa memory" << "#include <stdio.h>\nint f() { int n; scanf(\"%d\", &n); return n; }"
        << "in `scanf(\"%d\", &n)`";
  }

  void captionsAreTrueOfTheProgram() {
    QFETCH(QString, where);
    QFETCH(QString, source);
    QFETCH(QString, expected);
    const Trace traced = trace(where.section(' ', 0, 0).toStdString(), source.toStdString(),
                               {{"function", "f"}}, "test.cpp");
    const Step* step = traced.findStep(where.section(' ', 1).toStdString());
    QVERIFY(step);
    QVERIFY2(text(step->text).contains(expected), step->text.c_str());
  }

  void setsTellApartTwoOfOneName() {
    const Trace traced = trace(
        "dataflow", "int g(int);\nint f(int s) {\n{ int s = g(0); if (s) g(s); }\nreturn s;\n}");
    QCOMPARE(text(graphOf(traced, "live").nodes.at(1).badge), "{s, s@3}");
  }

  void aVariableInMemoryHasItsReasonAndItsFix_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("reason");
    QTest::addColumn<bool>("hasFix");
    QTest::newRow("volatile") << "volatile int x = n;\nreturn x;" << "volatile" << true;
    QTest::newRow("lent") << "int x = n;\nbump(&x);\nreturn x;" << "address-passed" << true;
    QTest::newRow("lent for good")
        << "int x = n;\nkeep(&x);\nx = 40;\nreturn *kept;" << "address-passed" << false;
    QTest::newRow("stored") << "int x = n;\nkept = &x;\nreturn x;" << "address-stored" << false;
    QTest::newRow("struct")
        << "struct pair { int a, b; };\nstruct pair x = {n};\nx.b += 2;\nreturn x.a + x.b;"
        << "parts" << true;
    QTest::newRow("subscript") << "int x[4] = {1, 2, 3, 4};\nreturn x[n & 3];" << "indexed"
                               << false;
  }

  void aVariableInMemoryHasItsReasonAndItsFix() {
    QFETCH(QString, body);
    QFETCH(QString, reason);
    QFETCH(bool, hasFix);
    const std::string source = "int *kept;\nvoid bump(int *p) { ++*p; }\n"
                               "void keep(int *p) { kept = p; }\nint f(int n) {\n" +
                               body.toStdString() + "\n}\n";
    const Trace before = trace("ssa", source, {{"function", "f"}});
    QCOMPARE(troubleIn(before), "");
    QCOMPARE(text(variableIn(before, "x").value("reason", "")), reason);
    const QString optimised =
        run("clang-22", {"-O2", "-S", "-emit-llvm", "-o", "-", "-x", "c", "-"}, source).out;
    QCOMPARE(resultOf(before)["real_compile"]["agrees"] == true, optimised.contains("alloca"));
    const Offer* fix = fixIn(before, "memory");
    QCOMPARE(fix != nullptr, hasFix);
    if (fix) {
      QCOMPARE(text(fix->tested->run), "same");
      const std::string edited = applyEdits(source, fix->action.edits);
      const std::string ir =
          afterPasses(frontEndIr(scratchFile("fixed.c", edited.c_str())), "mem2reg");
      QVERIFY(text(ir).contains("@f(") && !text(ir).contains("%x = alloca"));
    }
  }

  void theRunFollowsThePhis() {
    const Trace run = trace("ssa", "int f(int n) { int s = 1; while (n-- > 0) s *= 2; return s; }",
                            {{"variable", "s"}, {"param.n", "4"}});
    QStringList picks;
    for (const nlohmann::json& pick : resultOf(run).value("picks", nlohmann::json()))
      picks << text(pick["from"]) + " " + text(pick["value"]);
    QCOMPARE(picks.join(", "), "entry 1, while.body 2, while.body 4, while.body 8, while.body 16");
  }

  void aQuietGlobalIsOfferedConst() {
    const std::string function = "int f(int n) {\n  if (loud)\n    n *= 2;\n  return n;\n}\n";
    const Trace quiet = trace("dataflow", "int loud = 0;\n" + function);
    QVERIFY(fixIn(quiet, "unknown"));
    QCOMPARE(text(fixIn(quiet, "unknown")->action.edits.at(0).text), "const int loud = 0;");
    const Trace local =
        trace("dataflow", "int f(int n) {\nstatic int k = 3;\nif (k > 2) n++;\nreturn n;\n}");
    QVERIFY(text(local.findStep("unknown")->text).contains("the static `k`"));
    QVERIFY(fixIn(local, "unknown"));
    QCOMPARE(text(fixIn(local, "unknown")->action.edits.at(0).text), "static const int k = 3;");
    QVERIFY(
        !fixIn(trace("dataflow", "int loud;\nvoid g(void) { loud = 1; }\n" + function), "unknown"));
  }

  void theUsersLevelShapesTheBlocks() {
    const std::string source =
        "int f(int n) {\nint s = 0;\nfor (int i = 0; i < n; i++) s += i;\nreturn s;\n}";
    const std::string ir =
        run("clang-22",
            {"-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S",
             "-emit-llvm", "-o", "-", "-x", "c", "-"},
            source)
            .out.toStdString();
    const Trace traced = trace({.lab = "ssa", .path = "test.c", .source = source, .flags = "-O2"});
    QCOMPARE(differenceOf(ssaIn(resultOf(traced)), stockSsa(ir)), "");
  }

  void bothLabsLieOnTheTimeline() {
    const std::string source =
        "int f(int n) {\nint s = 0;\nwhile (n--) s += n * s + 1;\nreturn s;\n}";
    for (const auto& [lab, pass] : {std::pair{"ssa", "sroa.1"}, {"dataflow", "sccp.1"}}) {
      QCOMPARE(text(trace(lab, source).steps.front().offers.at(0).action.step), pass);
      const Trace midway = trace(lab, source, {{"before-pass", pass}});
      QCOMPARE(troubleIn(midway), "");
      QCOMPARE(text(midway.steps.back().offers.at(0).action.lab), "pipeline");
    }
  }

  void aLongFunctionOpensWhereItIsAskedTo() {
    std::string source = "int f(int n) {\nint s = 0;\n";
    for (int test = 0; test < 150; ++test)
      source += "if (n == " + asText(test) + ") s++;\n";
    const Trace first = trace("ssa", source + "return s;\n}");
    const std::string last = resultOf(first)["blocks"].back()["name"];
    QCOMPARE(resultOf(first)["phis"].size(), 150);
    const Trace traced = trace("ssa", source + "return s;\n}", {{"block", last}});
    const Graph& graph = graphOf(traced, "dominators");
    QCOMPARE(text(graph.nodes.at(graph.inHand).title), text(last));
    QCOMPARE(text(graph.nodes.at(graph.inHand).lines.at(0)), "return s");
    for (const GraphNode& node : graphOf(traced, "writes").nodes)
      if (node.title.starts_with("if.then"))
        QCOMPARE(text(join(node.lines, "; ")), "s = s + 1");
    QVERIFY(graphOf(traced, "rename.rest").nodes.size() <= 10);
    const Graph& unasked = graphOf(first, "dominators");
    QCOMPARE(text(unasked.nodes.at(unasked.inHand).title), text(first.findOption("block")->value));
  }
};

} // namespace

QTEST_GUILESS_MAIN(FlowTest)
#include "flow_test.moc"
