// What the labs say of everyday programs.

#include "engine/trace/words.h"
#include "tests/engine/claims/claims.h"
#include "tests/support/tracing.h"

#include <nlohmann/json.hpp>

#include <QTest>

using namespace passwalk;
using namespace passwalk::test;

namespace {

class ClaimsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void saysOnlyWhatHolds_data() {
    QTest::addColumn<Claim>("claim");
    for (const Claims* table : {&aliasClaims, &backEndClaims, &flowClaims, &loopsClaims,
                                &parallelClaims, &motionClaims, &openmpClaims, &storageClaims,
                                &vectorizeClaims, &vectorizeFixClaims, &wholeCompileClaims})
      for (const auto& [name, claim] : *table)
        QTest::newRow(name.c_str()) << claim;
  }

  void saysOnlyWhatHolds() {
    QFETCH(Claim, claim);
    const Trace trace = test::trace(
        {.lab = claim.lab, .path = claim.path, .source = claim.source, .flags = claim.flags});
    QCOMPARE(test::failureOf(trace), "");
    QString captions;
    for (const Step& step : trace.steps)
      captions += QString::fromStdString(step.text + '\n');
    QVERIFY2(captions.contains(claim.said), qPrintable(captions));
    QVERIFY2(!captions.contains(claim.unsaid), qPrintable(captions));
  }

  /// A GPU's back end runs some of the optimiser's passes again.
  void eachRunOfAPassHasItsOwnId() {
    const nlohmann::json result = test::resultOf(test::trace("pipeline", rowSums, {}, "a.cl"));
    std::set<std::string> ids;
    for (const nlohmann::json& pass : result["passes"])
      ids.insert(pass["id"].get<std::string>());
    QVERIFY(ids.contains("licm.1"));
    QCOMPARE(ids.size(), result["passes"].size());
  }

  /// `clang-22 -O2 -Rpass=loop-vectorize` reports line 3 once, and only while `all` is there.
  void aLoopVectorizedOnlyWhereItIsInlinedSaysSo() {
    const nlohmann::json result = test::resultOf(test::trace("overview", R"(float t[64][4], m[64];
      void sums(float *restrict out, int n, int k) {
        for (int i = 0; i < n; i++)
          for (int j = 0; j < k; j++)
            out[i] += t[i][j];
      }
      void all(void) { sums(m, 64, 2); })"));
    QCOMPARE(result["loops"][0]["reason"], "only in the copy inlined at line 7");
  }

  /// `clang-22 -O2 -Rpass=loop-vectorize` reports the sum of `int`, and `strlen` is in the
  /// assembly.
  void aRowSpeaksOfItsOwnCode() {
    const nlohmann::json result = test::resultOf(test::trace("overview", R"(template <class T>
      T sum(T *a, int n) { T s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
      template float sum(float *, int);
      template int sum(int *, int);
      int length(const char *s) { int n = 0; while (s[n]) n++; return n; })",
                                                             {}, "a.cpp"));
    QCOMPARE(result["loops"][0]["function"], "sum<int>");
    QCOMPARE(result["loops"][1]["reason"], "it becomes a call of `strlen`");
  }

  /// `opt-22 -passes=mem2reg,dse` keeps the store with or without the call, since `return` reads
  /// it.
  void aCallIsNotBlamedForALiveStore() {
    const Trace trace = test::trace("alias",
                                    "void keep(int *), other(void);\n"
                                    "int f(void) { int x; keep(&x); x = 2; other(); return x; }",
                                    {{"pass", "dse"}});
    QVERIFY(trace.findStep("change")->text.find("would not make it act") != std::string::npos);
  }

  /// A `throw` would skip the store that follows the loop, on a value that no sample has.
  void aTotalStaysInMemoryAcrossAThrow() {
    const auto offersLocal = [](const std::string& onRareValue) {
      const Trace trace =
          test::trace("motion",
                      "int total;\nvoid f(const int *a, int n) {\n  for (int i = "
                      "0; i < n; i++) { if (a[i] > 2000000000 && a[i] % 977 == 3) " +
                          onRareValue + "; total += a[i]; }\n}",
                      {}, "a.cpp");
      return std::ranges::count(trace.findStep("kept:1")->offers, "Keep total in a local",
                                &Offer::label) > 0;
    };
    QVERIFY(offersLocal("break"));
    QVERIFY(!offersLocal("throw 1"));
  }

  void anEditThatWouldHarmIsNotOffered_data() {
    QTest::addColumn<QString>("lab");
    QTest::addColumn<QString>("label");
    QTest::addColumn<QString>("harmless");
    QTest::addColumn<QString>("harmful");
    const QString heat = "void f(int n, double *u, double *v) { for (int t = 0; t < 9; t++) {\n"
                         "for (int i = 1; i < n; i++) v[i] = u[i - 1] + u[i];\n%1 } }";
    QTest::newRow("restrict on buffers that are swapped")
        << "loops" << "restrict" << heat.arg("") << heat.arg("double *w = u; u = v; v = w;");
    const QString sum = "%1\nvoid f(int *a, int n) { for (int i = 0; i < n; i++) total += a[i]; }";
    QTest::newRow("static on a second variable")
        << "alias" << "static" << sum.arg("int total;") << sum.arg("int other, total;");
  }

  void anEditThatWouldHarmIsNotOffered() {
    QFETCH(const QString, lab);
    QFETCH(const QString, label);
    QFETCH(const QString, harmless);
    QFETCH(const QString, harmful);
    const auto isOffered = [&](const QString& source) {
      const Trace trace = test::trace(lab.toStdString(), source.toStdString());
      return std::ranges::any_of(trace.steps, [&](const Step& step) {
        return std::ranges::any_of(step.offers, [&](const Offer& offer) {
          return offer.label.find(label.toStdString()) != std::string::npos;
        });
      });
    };
    QVERIFY(isOffered(harmless));
    QVERIFY(!isOffered(harmful));
  }

  void aMemberIsFoundWithoutItsNamespace() {
    const char* source = "namespace geo { struct Line { int a(); int b(); }; }\n"
                         "int geo::Line::a() { return 1; } int geo::Line::b() { return 2; }";
    QCOMPARE(test::trace("ssa", source, {{"function", "Line::b"}}, "a.cpp").function, "b");
  }

  void anArrayThatIsTooSmallIsNamed() {
    const Trace trace = test::trace("expand", R"(void f(int n, int *a) {
        for (int i = 0; i < n; i++) { int t = a[i]; a[i + n] = t; }
      })",
                                    {{"constants", "off"}});
    QVERIFY(trace.findStep("run")->text.find("`t_exp[1]`") != std::string::npos);
  }

  void anAlgorithmsLoopBelongsToItsCaller() {
    const nlohmann::json result = test::resultOf(test::trace("overview", R"(#include <algorithm>
      int odd(int *a, int n) { return std::count_if(a, a + n, [](int x) { return x & 1; }); }
      int big(int *a, int n) { return std::count_if(a, a + n, [](int x) { return x > 9; }); })",
                                                             {}, "a.cpp"));
    std::set<std::string> owners;
    for (const nlohmann::json& loop : result["loops"])
      owners.insert(loop["function"].get<std::string>());
    QCOMPARE(owners, (std::set<std::string>{"big", "odd"}));
  }
};

} // namespace

QTEST_GUILESS_MAIN(ClaimsTest)
#include "claims_test.moc"
