// The DeLICM and expansion labs, against opt and against arithmetic.

#include "app/library/examples.h"
#include "tests/support/tracing.h"
#include "tests/support/window_driver.h"

#include <nlohmann/json.hpp>

#include <QTest>

using namespace passwalk;
using nlohmann::json;

namespace {

Request example(const std::string& lab, const std::string& file,
                const test::Options& options = {}) {
  for (Example each : examplesFor(lab))
    if (each.request.path.ends_with(file)) {
      each.request.options.insert(options.begin(), options.end());
      return each.request;
    }
  qFatal("there is no example %s", file.c_str());
}

json resultOf(const std::string& lab, const std::string& file, const test::Options& options = {}) {
  return test::resultOf(test::trace(example(lab, file, options)));
}

std::string kernel(const std::string& body) {
  return "double A[6][6], x[6], y[6];\nvoid sink(double);\nvoid f(void) {\n" + body + "\n}\n";
}

const std::string rowSum =
    "for (int i = 0; i < 6; i++) { double s = 0; for (int k = 0; k < 6; k++) s += A[i][k];\n";

class StorageTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void examplesAgreeWithOpt() {
    for (const auto& [lab, pass] : {std::pair{"delicm", "delicm"}, {"expand", "mse"}})
      for (const Example& each : examplesFor(lab)) {
        const Trace trace = test::trace(each.request);
        const bool inMemory = each.request.lab == "expand" && each.request.options.empty();
        const test::Output opt =
            test::run("opt-22",
                      {"-polly-process-unprofitable", "-polly-use-llvm-names",
                       "-polly-invariant-load-hoisting", "-polly-dependences-use-reductions=false",
                       QString("-polly-stmt-granularity=") + (inMemory ? "store" : "scalar-indep"),
                       QString("-passes=polly-custom<%1>").arg(pass),
                       QString("-polly-print-") + pass, "-disable-output"},
                      trace.files.at("prepared.ll"));
        QCOMPARE(opt.status, 0);
        const json result = test::resultOf(trace);
        QCOMPARE(result["rewritten"].size(), opt.out.count("new: "));
        for (const json& rewrite : result["rewritten"])
          QVERIFY2(opt.out.contains("new: " + qs(rewrite["after"].get<std::string>())),
                   each.title.c_str());
        QVERIFY2(result["run"] ==
                     (each.title.starts_with("LLVM gets it wrong") ? "different" : "same"),
                 each.title.c_str());
      }
  }

  void aSumFreesTheOuterLoop() {
    const json result = resultOf("delicm", "row_sums.c");
    QVERIFY(result["parallel"]["before"] == json({false, false}));
    QVERIFY(result["parallel"]["after"] == json({true, false}));
  }

  void aConflictNamesItsCell() {
    const json result = resultOf("delicm", "still_needed.c");
    QVERIFY(result["rewritten"].empty());
    QVERIFY(qs(result["refused"][0]["reason"].get<std::string>()).contains("`x[0]`"));
  }

  void aLoadedStartPastTheBoundLeavesOneTrip() {
    // Three outer iterations, each of which hands on a value in all its trips but the last.
    for (const auto& [start, handedOn] : {std::pair{"1", 3 * 2}, {"7", 0}}) {
      const json result = resultOf("delicm", "loaded_start.c", {{"param.start", start}});
      const auto partial = std::ranges::find_if(
          result["rewritten"], [](const json& each) { return each["partial"] == true; });
      QVERIFY(partial != result["rewritten"].end());
      QCOMPARE((*partial)["points"].get<int>(), handedOn);
      QVERIFY(result["run"] == "same");
    }
  }

  void unusableStoresGetTheirRemark() {
    for (const auto& [ending, remark] :
         {std::pair{"x[0] = s; }", "ScalarWrite"}, {"if (s > 3) x[i] = s; }", "TargetMayWrite"}})
      QVERIFY2(test::resultOf(test::trace(
                   "delicm", kernel(rowSum + ending)))["refused"][0]["remark"] == remark,
               remark);
  }

  void thePriceFollowsTheSlider() {
    const json result = resultOf("expand", "temporary.c", {{"param.n", "5"}});
    QCOMPARE(result["expanded"][0]["bytes"].get<int>(), 5 * 8);
    QCOMPARE(result["dependences"]["before"]["waw"].get<int>(), 4);
    QCOMPARE(result["dependences"]["after"]["waw"].get<int>(), 0);
  }

  void wrongCodeGetsItsCause() {
    QVERIFY(resultOf("expand", "lost_result.c")["causes"][0] == "Nothing copies `c` back");
    QVERIFY(resultOf("expand", "two_reads.c")["causes"][0] == "A read of `row` has two sources");
    const std::string escaping =
        kernel("double s = 0; for (int i = 0; i < 6; i++) s += x[i];\nsink(s);");
    QVERIFY(test::resultOf(test::trace("expand", escaping, {{"scalars", "registers"}}))["run"] ==
            "different");
  }

  void aFunctionWithoutLoopsHasEmptyLists() {
    for (const char* lab : {"delicm", "expand"}) {
      const Trace trace = test::trace(lab, "int f(int a) { return a; }");
      QVERIFY(trace.findStep("no-region"));
      QVERIFY(test::resultOf(trace)["rewritten"] == json::array());
    }
  }

  void theWindowFollowsAnotherArray() {
    const std::string source = example("expand", "lost_result.c").source;
    test::WindowDriver driver("expand", test::scratchFile("lost.c", source.c_str()));
    driver.clickStep("unfold");
    QCOMPARE(qs(driver.walk().step()->title), "t unfolds");
    driver.choose("array", "c");
    QCOMPARE(qs(driver.walk().step()->title), "c unfolds");
  }
};

} // namespace

QTEST_MAIN(StorageTest)
#include "storage_test.moc"
