#include "engine/trace/say.h"
#include "tests/support/tracing.h"
#include "views/qt_text.h"

#include <nlohmann/json.hpp>

#include <QTest>

using namespace passwalk;
using test::Options;

namespace {

const Options fourLanes{{"width", "4"}, {"interleave", "1"}};

Options operator+(Options options, const Options& more) {
  for (const auto& [name, value] : more)
    options[name] = value;
  return options;
}

/// A function that starts `s` at `start` and does `body` for each `i`. The body is on line 4.
std::string loopOver(const std::string& type, const std::string& start, const std::string& body) {
  return say("{} f({} *a, {} *restrict b, int n) {{\n  {} s = {};\n  for (int i = 0; i < n; i++)\n"
             "    {}\n  return s;\n}}\n",
             type, type, type, type, start, body);
}

const std::string sum = loopOver("int", "100", "s += a[i];");
const std::string floatSum = loopOver("float", "0", "s += a[i];");

Trace trace(const std::string& source, const Options& options = {}) {
  return test::trace("vectorize", source, options);
}

nlohmann::json firstLoop(const Trace& trace) {
  return test::resultOf(trace).at("loops").at(0);
}

QString field(const Trace& trace, const std::string& name) {
  const nlohmann::json value = firstLoop(trace).at(name);
  return qs(value.is_string() ? value.get<std::string>() : value.dump());
}

QStringList kinds(const Trace& trace) {
  QStringList names;
  for (const nlohmann::json loop = firstLoop(trace); const nlohmann::json& phi : loop.at("phis"))
    names << qs(phi.at("kind").get<std::string>());
  return names;
}

const Step& stepOf(const Trace& trace, const std::string& id) {
  if (!trace.findStep(id))
    qFatal("no step '%s': %s", id.c_str(), test::failureOf(trace).c_str());
  return *trace.findStep(id);
}

template <typename Kind>
const Kind& sceneOf(const Trace& trace, const std::string& step) {
  return std::get<Kind>(trace.scenes.at(stepOf(trace, step).columns[0].scenes[0]).content);
}

/// "100 0 0 0 | 101 2 3 4 | …"
QString lanesOf(const Trace& trace, const std::string& step) {
  QStringList rows;
  for (const LaneRow& row : sceneOf<Lanes>(trace, step).rows) {
    QStringList cells;
    for (const LaneCell& cell : row.cells)
      cells << qs(cell.text);
    rows << cells.join(' ');
  }
  return rows.join(" | ");
}

class VectorizeTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void classifiesAndRunsEveryKind_data() {
    QTest::addColumn<std::string>("source");
    QTest::addColumn<bool>("fastMath");
    const auto row = [](const char* kind, const char* type, const std::string& body,
                        bool fastMath = false) {
      QTest::addRow("%s reduction", kind) << loopOver(type, "3", body) << fastMath;
    };
    row("Add", "int", "if (a[i] > 4) s += a[i];");
    row("Sub", "int", "s -= a[i];");
    row("AddChainWithSubs", "int", "s = s + a[i] - b[i];");
    row("Mul", "unsigned", "s *= a[i];");
    row("Or", "int", "s |= a[i];");
    row("And", "int", "s &= a[i] | 1;");
    row("Xor", "int", "s ^= a[i];");
    row("SMin", "int", "if (a[i] < s) s = a[i];");
    row("SMax", "int", "if (a[i] > s) s = a[i];");
    row("UMin", "unsigned", "if (a[i] < s) s = a[i];");
    row("UMax", "unsigned", "if (a[i] > s) s = a[i];");
    row("FAdd", "float", "s += (int)a[i];", true);
    row("FMul", "float", "s *= a[i] > 5 ? 2 : 1;", true);
    row("FMin", "float", "s = a[i] < s ? a[i] : s;", true);
    row("FMax", "float", "s = a[i] > s ? a[i] : s;", true);
    row("FMinNum", "float", "s = __builtin_fminf(s, a[i]);");
    row("FMaxNum", "float", "s = __builtin_fmaxf(s, a[i]);");
    row("FMinimum", "float", "s = __builtin_elementwise_minimum(s, a[i]);");
    row("FMaximum", "float", "s = __builtin_elementwise_maximum(s, a[i]);");
    row("FMinimumNum", "float", "s = __builtin_fminimum_numf(s, a[i]);");
    row("FMaximumNum", "float", "s = __builtin_fmaximum_numf(s, a[i]);");
    row("AnyOf", "int", "if (a[i] > 5) s = 7;");
    row("FindLastIVSMax", "int", "if (a[i] > 5) s = i;");
    const auto search = [](const char* kind, const char* range, const char* base) {
      QTest::addRow("%s reduction", kind) << say("long f(int *a) {{ unsigned long b = -16ul / 2, r "
                                                 "= 3; for ({}) if (a[i - {}] > 5) "
                                                 "r = i; return r; }}",
                                                 range, base)
                                          << false;
    };
    search("FindFirstIVSMin", "long i = 36; i >= 0; i--", "0");
    search("FindFirstIVUMin", "unsigned long i = b + 36; i >= b; i--", "b");
    search("FindLastIVUMax", "unsigned long i = b; i < b + 37; i++", "b");
    QTest::newRow("fixed-order recurrence")
        << loopOver("int", "3", "{ b[i] = a[i] - s; s = a[i]; }") << false;
    QTest::newRow("floating-point induction")
        << loopOver("float", "1", "{ a[i] = s; s += 0.5f; }") << true;
    QTest::newRow("truncated integer induction") << loopOver("int", "0", "a[i] = i;") << false;
    QTest::newRow("pointer induction") << loopOver("int", "0", "s += *a++;") << false;
    QTest::newRow("reverse integer induction")
        << std::string("void f(int *a, long n) { while (n-- > 0) a[n]++; }") << false;
  }

  void classifiesAndRunsEveryKind() {
    QFETCH(std::string, source);
    QFETCH(bool, fastMath);
    const Trace result = trace(source, {{"width", "4"}, {"fast-math", fastMath ? "on" : "off"}});
    QVERIFY2(kinds(result).contains(QTest::currentDataTag()), qPrintable(kinds(result).join(", ")));
    QCOMPARE(field(result, "run"), "same");
    QVERIFY(result.findStep("lanes"));
  }

  void lanesHoldWhatArithmeticSays() {
    const Options data{{"data.a", "1 2 3 4 5 6 7 8 9 10"}, {"param.n", "10"}};
    QCOMPARE(lanesOf(trace(sum, fourLanes + data), "lanes"),
             "100 0 0 0 | 101 2 3 4 | 106 8 10 12 | 136 | 145 | 155");
    QCOMPARE(lanesOf(trace(sum, data + Options{{"width", "2"}, {"interleave", "2"}}), "lanes"),
             "100 0 0 0 | 101 2 3 4 | 106 8 10 12 | 116 20 | 136 | 145 | 155");
    QCOMPARE(lanesOf(trace(sum, fourLanes + data + Options{{"fold-tail", "on"}}), "lanes"),
             "100 0 0 0 | 101 2 3 4 | 106 8 10 12 | 115 18 10 12 | 155");
  }

  void aLongRunIsToldInTwoPictures() {
    const Trace result =
        trace(loopOver("int", "100", "s += a[i] > 0;"), {{"target", "avx2"}, {"param.n", "70"}});
    QVERIFY2(lanesOf(result, "lanes").endsWith("| 164"), qPrintable(lanesOf(result, "lanes")));
    QCOMPARE(lanesOf(result, "lanes-remainder"), "164 | 164 0 0 0 | 165 1 1 1 | 168 | 169 | 170");
  }

  void theLoopIsListedInTheUsersNames() {
    const auto listing = [](const std::string& source) {
      const Trace result = trace(source, fourLanes);
      QString text;
      for (const ListingLine& line : sceneOf<Listing>(result, "loop").lines)
        text += qs(line.text) + '\n';
      return text;
    };
    QVERIFY(listing(sum).contains("%s = phi i32 [ 100, %before ], [ %s.next, %loop ]"));
    // A name that the source uses keeps its meaning.
    const QString clashing =
        listing("void f(int *p, int done) { for (int i = 0; i < 999; i++) *p++ = done; }");
    QVERIFY2(clashing.contains("[ %p.start, %before ]") && !clashing.contains("%done = "),
             qPrintable(clashing));
  }

  void doublesShowAsFewDigitsAsTellThemApart() {
    // In order, the third is added to 1e12 and keeps 13 bits: 2731 / 8192 = 0.333374.
    const Trace result =
        trace(loopOver("double", "0", "s += a[i];"), {{"width", "2"},
                                                      {"interleave", "1"},
                                                      {"fast-math", "on"},
                                                      {"param.n", "4"},
                                                      {"data.a", "1e12 0.3333333333 -1e12 0"}});
    QVERIFY(qs(stepOf(result, "results").text).contains("is 0.33333 instead of 0.33337."));
    QVERIFY(field(result, "run_detail").endsWith("is 0.3333333333 instead of 0.3333740234375"));
  }

  void twoReductionsKeepTheirOwnLanes() {
    const std::string source =
        "int f(int *a, int n) { int s = 7, m = 5; for (int i = 0; i < n; i++) "
        "{ s *= a[i]; m = a[i] < m ? a[i] : m; } return s + m; }";
    const Options options{{"width", "2"}, {"interleave", "2"}};
    QCOMPARE(lanesOf(trace(source, options + Options{{"phi", "s"}}), "start"), "7 | 7 1 1 1");
    QCOMPARE(lanesOf(trace(source, options + Options{{"phi", "m"}}), "start"), "5 | 5 5 5 5");
  }

  void everyTargetFindsItsHeaders_data() {
    QTest::addColumn<int>("width");
    for (const auto& [target, width] : std::map<std::string, int>{
             {"sse2", 4}, {"avx2", 8}, {"avx512", 16}, {"neon", 4}, {"sve", 4}})
      QTest::newRow(target.c_str()) << width;
  }

  void everyTargetFindsItsHeaders() {
    QFETCH(int, width);
    const Trace result =
        trace("#include <math.h>\n#include <stdint.h>\nvoid f(float *a, int32_t n) "
              "{ for (int32_t i = 0; i < n; i++) a[i] = fabsf(a[i] - 5); }",
              {{"target", QTest::currentDataTag()}});
    QCOMPARE(field(result, "width").toInt(), width);
    QCOMPARE(field(result, "run"), "same");
  }

  void aForcedWidthDoesNotReorderFloats() {
    QCOMPARE(field(trace(floatSum, fourLanes), "vectorized"), "false");
    const Trace ordered =
        trace(loopOver("float", "0", "s += a[i] * b[i];"), fourLanes + Options{{"target", "neon"}});
    QVERIFY(kinds(ordered).contains("FMulAdd reduction"));
    // The scalar code fuses each multiply and add, which the vector code cannot.
    QCOMPARE(field(ordered, "run"), "different");
    QVERIFY(qs(stepOf(ordered, "results").text).contains("rounds once"));
    QCOMPARE(field(trace(floatSum, fourLanes + Options{{"target", "neon"}}), "run"), "same");
  }

  void fastMathReallyChangesASum() {
    // In order, each 1 is lost against 1e8. In lanes, the large terms cancel first.
    const Trace result = trace(floatSum, fourLanes + Options{{"fast-math", "on"},
                                                             {"param.n", "8"},
                                                             {"data.a", "1e8 1 1 1 -1e8 0 0 0"}});
    QCOMPARE(field(result, "run"), "different");
    QCOMPARE(lanesOf(result, "results"), "0 | 3");
    QVERIFY(result.findStep("rounding"));
    QCOMPARE(field(trace(floatSum, fourLanes + Options{{"fast-math", "on"}}), "run"), "different");
  }

  void aFixThatRegroupsFloatsSaysSoBesideItsButton() {
    int fixes = 0;
    for (const Trace result = trace(floatSum, {}); const Step& step : result.steps)
      for (const Offer& offer : step.offers)
        if (offer.tested && offer.action.option == "fast-math") {
          QVERIFY(offer.tested->outcome.ends_with("rounding aside"));
          ++fixes;
        }
    QVERIFY(fixes > 0);
  }

  void aBypassIsNotCalledSame() {
    const Trace few = trace(sum, fourLanes + Options{{"param.n", "3"}});
    QCOMPARE(field(few, "run"), "not-run");
    QVERIFY(qs(stepOf(few, "path").text).contains("too few iterations"));
    const std::string update =
        "void f(int *a, int *b, int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }";
    QCOMPARE(field(trace(update), "run"), "same");
    const Trace overlapping = trace(update, {{"overlap", "a=b+1"}});
    QCOMPARE(field(overlapping, "run"), "not-run");
    QVERIFY(qs(stepOf(overlapping, "path").text).contains("overlap"));
  }

  void edgesCarryResumeValues() {
    const Trace result = trace(sum, fourLanes + Options{{"data.a", "1 1 1 1 1"}, {"param.n", "5"}});
    const auto labels = [&](const char* step) {
      QStringList texts;
      for (const GraphEdge& edge : sceneOf<Graph>(result, step).edges)
        if (!edge.label.empty())
          texts << qs(edge.label);
      return texts.join(" | ");
    };
    QCOMPARE(labels("skeleton"), "no: i=0, s=100 | no: i=n.vec, s=reduced");
    QCOMPARE(labels("path"), "no: i=4, s=104");
  }

  void marksTheBrokenLink_data() {
    QTest::addColumn<std::string>("source");
    QTest::addColumn<QString>("words");
    QTest::newRow("prefix sum") << loopOver("int", "0", "a[i] = s += a[i];")
                                << "`a[i] = a[i] + s` needs the running value";
    QTest::newRow("Horner") << loopOver("unsigned", "0", "s = s * 31 + a[i];")
                            << "two kinds of operation";
    QTest::newRow("division") << loopOver("int", "9", "s /= a[i];") << "`s / a[i]` is not a step";
    QTest::newRow("float minimum")
        << loopOver("float", "9", "s = a[i] < s ? a[i] : s;") << "compares floats";
    QTest::newRow("last value") << loopOver("int", "0", "if (a[i] > 5) s = a[i];")
                                << "may throw `s` away";
  }

  void marksTheBrokenLink() {
    QFETCH(std::string, source);
    QFETCH(QString, words);
    const Trace result = trace(source);
    QCOMPARE(field(result, "vectorized"), "false");
    QVERIFY2(qs(stepOf(result, "chain-break").text).contains(words),
             stepOf(result, "chain-break").text.c_str());
    QCOMPARE(std::ranges::count(sceneOf<Graph>(result, "chain-break").nodes, Tone::Red,
                                &GraphNode::tone),
             1);
  }

  void explainsRefusals_data() {
    QTest::addColumn<std::string>("body");
    QTest::addColumn<QString>("words");
    QTest::newRow("dependence") << std::string("a[i + 1] += a[i] * a[i + 3] + a[i - 2];")
                                << "touch the same cell";
    QTest::newRow("early exit") << std::string("if (a[i] == 7) return i;") << "exit early";
    QTest::newRow("histogram") << std::string("a[b[i]]++;") << "cannot";
    QTest::newRow("call") << std::string("{ void g(void); g(); }") << "calls `g`";
  }

  void explainsRefusals() {
    QFETCH(std::string, body);
    QFETCH(QString, words);
    const Trace result = trace(loopOver("int", "0", body));
    QVERIFY2(field(result, "reason").contains(words), qPrintable(field(result, "reason")));
    QVERIFY(!field(result, "reason").contains("LLVM says"));
  }

  void aDistanceCapsTheWidth() {
    for (const Options& options : {Options{}, fourLanes}) {
      const Trace result = trace(loopOver("int", "0", "a[i + 2] = a[i] + 1;"), options);
      QCOMPARE(field(result, "width"), "2");
      QVERIFY(qs(stepOf(result, "why-not").text).contains("2 iterations apart"));
    }
  }

  void offersLiftTheRefusal_data() {
    QTest::addColumn<std::string>("source");
    QTest::addColumn<Options>("options");
    QTest::addColumn<std::string>("step");
    const std::string whyNot = "why-not";
    const std::string loop = "loop";
    const std::string ten =
        "int f(int *a) { int s = 0; for (int i = 0; i < 10; i++) s += a[i]; return s; }";
    QTest::newRow("float order") << floatSum << Options{} << whyNot;
    QTest::newRow("errno") << loopOver("float", "0", "b[i] = __builtin_sqrtf(a[i]);") << Options{}
                           << whyNot;
    QTest::newRow("cost") << loopOver("int", "0", "b[i] /= a[i];") << Options{} << whyNot;
    QTest::newRow("folded tail") << sum << Options{{"fold-tail", "on"}} << whyNot;
    QTest::newRow("loop-unroll-full") << ten << fourLanes + Options{{"unroll", "on"}} << loop;
    QTest::newRow("loop-idiom") << loopOver("int", "0", "b[i] = a[i];") << Options{} << loop;
    QTest::newRow("indvars") << loopOver("int", "0", "s += i;") << Options{} << loop;
  }

  void offersLiftTheRefusal() {
    QFETCH(std::string, source);
    QFETCH(Options, options);
    QFETCH(std::string, step);
    const Trace refused = trace(source, options);
    QCOMPARE(field(refused, "vectorized"), "false");
    if (step == "loop")
      QCOMPARE(field(refused, "removed_by"), QTest::currentDataTag());
    QVERIFY(!stepOf(refused, step).offers.empty());
    const Request request{
        .lab = "vectorize", .path = "test.c", .source = source, .options = options};
    QCOMPARE(field(test::trace(applyAction(request, stepOf(refused, step).offers.front().action)),
                   "vectorized"),
             "true");
  }

  void theShownCommandAgrees() {
    for (const std::string& source : {sum, floatSum}) {
      const Trace result = trace(source, fourLanes);
      QStringList words =
          qs(stepOf(result, source == sum ? "lanes" : "why-not").raw.command).split(' ');
      words.back() =
          test::scratchFile("before.ll", QByteArray::fromStdString(result.files.at("before.ll")));
      const test::Output output = test::run(words.front(), words.mid(1));
      QCOMPARE(output.status, 0);
      QCOMPARE(output.err.contains("vectorization width: 4, interleaved count: 1"), source == sum);
    }
  }

  void takesIrAsItStands() {
    const Trace result = test::trace("vectorize", R"(define i32 @f(ptr %p, ptr %end) {
entry:
  br label %loop
loop:
  %q = phi ptr [ %p, %entry ], [ %next, %loop ]
  %total = phi i32 [ 1, %entry ], [ %new, %loop ]
  %x = load i32, ptr %q
  %new = xor i32 %total, %x
  %next = getelementptr inbounds i32, ptr %q, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
})",
                                     fourLanes, "test.ll");
    QCOMPARE(kinds(result), QStringList({"pointer induction", "Xor reduction"}));
    QCOMPARE(field(result, "run"), "same");
  }

  void picksAmongLoops() {
    const Trace result = trace("#define N 32000\nfloat a[N], b[N];\nvoid f(void) {\n"
                               "for (int i = 1; i < N; i++) a[i] += a[i - 1];\n"
                               "for (int i = 0; i < N; i++) b[i] += a[i];\n}",
                               {{"loop", "2"}, {"param.N", "21"}});
    const nlohmann::json loops = test::resultOf(result).at("loops");
    QCOMPARE(loops.size(), 2);
    QVERIFY(loops[0].at("vectorized") == false && loops[1].at("run") == "same");
    QVERIFY(qs(stepOf(result, "loop").text).contains("line 5. Its trip count is `21`"));
  }

  void troubleGetsAPlainMessage() {
    QVERIFY(field(trace(loopOver("int", "0", "s += a[i * 20000];"), fourLanes), "run_detail")
                .contains("line 4: it reads `a[140000]`"));
    QVERIFY(qs(test::failureOf(trace(sum, {{"data.a", "1 two"}}))).contains("takes numbers"));
    const Trace noLoop = trace("int f(int x) { return x; }");
    QVERIFY(test::resultOf(noLoop).at("loops").empty());
    QCOMPARE(noLoop.steps.size(), 1);
  }
};

} // namespace

QTEST_GUILESS_MAIN(VectorizeTest)
#include "vectorize_test.moc"
