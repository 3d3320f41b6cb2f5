// The timeline against clang-22's own account of the same compile.

#include "tests/support/scenes.h"
#include "tests/support/stock_clang.h"
#include "tests/support/stock_passes.h"
#include "tests/support/tracing.h"

#include <nlohmann/json.hpp>

#include <QRegularExpression>
#include <QTest>

using namespace passwalk;
using nlohmann::json;

namespace {

constexpr auto fill = R"(static int square(int x) {
  return x * x;
}

void f(int n, int *restrict out, const int *a) {
  int unused = n * 7;
  for (int i = 0; i < n; i++)
    out[i] = square(a[0]) + i * 8;
}
)";

constexpr auto mixed = R"(
struct point { float x, y; };
float table[64];
int printf(const char *, ...);
static int pick(int kind, int value) {
  switch (kind) {
  case 0: return value / 3;
  case 1: return value << 2;
  case 5: return -value;
  default: return 0;
  }
}
float f(int n, struct point *p, const int *kinds) {
  float best = 0;
  int counts[4] = {0};
  for (int i = 0; i < 4; i++)
    table[i] = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i && kinds[j] != 7; j++)
      counts[j & 3] += pick(kinds[j], i);
    if (p[i].x * p[i].y > best)
      best = p[i].x * p[i].y;
  }
  printf("%d", counts[n & 3]);
  printf("one\n");
  printf("two\n");
  return best;
}
)";

constexpr auto kernel = R"(
kernel void f(global float *out, local float *tile, int n) {
  int id = __builtin_amdgcn_workitem_id_x();
  for (int i = 0; i < n; i++)
    if (id < i)
      out[id + i] = tile[id] + tile[id + 8];
}
)";

constexpr auto parallel = R"(float f(int n, float *a, float k) {
  float sum = 0;
#pragma omp parallel for reduction(+: sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
#pragma omp parallel for firstprivate(k)
  for (int i = 0; i < n; i++)
    a[i] *= k;
  return sum;
}
)";

Trace timeline(const std::string& source, const std::string& flags = {}, test::Options options = {},
               int line = 0, const std::string& name = "test.c") {
  options[functionOption] = "f";
  return test::trace({.lab = "pipeline",
                      .path = "/" + name,
                      .source = source,
                      .options = options,
                      .flags = flags,
                      .line = line});
}

QString captionOf(const Trace& trace, const std::string& id) {
  const Step* step = trace.findStep(id);
  return QString::fromStdString(step ? step->text : "no step " + id + test::failureOf(trace));
}

const Offer& offerOf(const Trace& trace, const std::string& id, const std::string& start) {
  if (const Step* step = trace.findStep(id))
    for (const Offer& offer : step->offers)
      if (offer.label.starts_with(start))
        return offer;
  qFatal("step '%s' does not offer '%s'", id.c_str(), start.c_str());
}

QStringList digestsOf(const Trace& trace) {
  QStringList digests;
  for (const json& pass : test::resultOf(trace).value("passes", json()))
    if (pass["changed"] == true)
      digests << QString::fromStdString(pass["digest"]);
  return digests;
}

#define VERIFY_SAYS(caption, words) QVERIFY2((caption).contains(words), qPrintable(caption))

class PipelineTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void passesAndInstructionsAreClangs_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("flags");
    QTest::addColumn<QString>("moreForClang");
    for (const char* flags : {"-O0", "-O1", "-O2", "-O3 -march=haswell", "-Os",
                              "-O2 --target=aarch64-linux-gnu", "-O2 -mllvm -polly"}) {
      QTest::addRow("fill %s", flags) << fill << "test.c" << flags << "";
      QTest::addRow("mixed %s", flags) << mixed << "test.c" << flags << "";
    }
    // The inliner deletes it while it works on the caller.
    QTest::newRow("inlined")
        << "static int f(int x) { return x * 8; } int g(int y) { return f(y); }"
        << "test.c" << "-O2" << "";
    QTest::newRow("OpenMP") << parallel << "test.c" << "-O2 -fopenmp" << "";
    for (const char* flags : {"-O2 -mcpu=gfx942", "-O3 -mcpu=gfx1100"})
      QTest::addRow("kernel %s", flags)
          << kernel << "test.cl" << flags << "--target=amdgcn-amd-amdhsa -nogpulib -cl-std=CL1.2";
  }

  void passesAndInstructionsAreClangs() {
    QFETCH(QString, source);
    QFETCH(QString, name);
    QFETCH(QString, flags);
    QFETCH(QString, moreForClang);
    const Trace trace =
        timeline(source.toStdString(), flags.toStdString(), {}, 0, name.toStdString());
    QCOMPARE(QString::fromStdString(test::failureOf(trace)), "");
    const json result = test::resultOf(trace);
    const auto ours = test::passesIn(result);
    const auto stock =
        test::stockPasses(test::scratchFile(name, source.toUtf8()),
                          (flags + ' ' + moreForClang).split(' ', Qt::SkipEmptyParts), "f");
    QVERIFY(!stock.assembly.empty() || !stock.irPasses.empty());
    QCOMPARE(ours.irPasses.join(' '), stock.irPasses.join(' '));
    QCOMPARE(ours.assembly, stock.assembly);
    if (stock.assembly.empty())
      QVERIFY(trace.findStep(result["elsewhere"].at(0)["step"]));
    else
      QVERIFY(ours.machinePasses.contains(stock.machinePasses.front()));
    for (const json& pass : result["passes"])
      QVERIFY2(pass["changed"] == false ||
                   (pass["explained"] == true && trace.findStep(pass["step"])),
               pass.dump().c_str());
  }

  void aParallelRegionIsFollowedAsClangCompilesIt() {
    // Constants without a name are numbered as the whole file's assembly first mentions them.
    const auto unnumbered = [](test::PassesAndAssembly found) {
      return found.assembly.replaceInStrings(QRegularExpression(R"(unnamed_\d+)"), "unnamed");
    };
    const QString file = test::scratchFile("test.c", parallel);
    const Trace first = timeline(parallel, "-O2 -fopenmp", {}, 5);
    const auto stock = test::stockPasses(file, {"-O2", "-fopenmp"}, "f.omp_outlined");
    QVERIFY(!stock.assembly.empty());
    QCOMPARE(test::passesIn(test::resultOf(first)).irPasses.join(' '), stock.irPasses.join(' '));
    QCOMPARE(unnumbered(test::passesIn(test::resultOf(first))), unnumbered(stock));
    QVERIFY(test::resultOf(first)["line"]["instructions"] > 0);
    QCOMPARE(test::resultOf(first).value("run", ""), "same");

    Request request{
        .lab = "pipeline", .path = "/test.c", .source = parallel, .flags = "-O2 -fopenmp"};
    request = applyAction(
        request,
        offerOf(test::trace(request), "timeline", "Follow the parallel region at line 6").action);
    const Trace second = test::trace(request);
    QCOMPARE(unnumbered(test::passesIn(test::resultOf(second))),
             unnumbered(test::stockPasses(file, {"-O2", "-fopenmp"}, "f.omp_outlined.1")));
    request = applyAction(request, offerOf(second, "loop-vectorize.1", "Open in the").action);
    const Trace opened = test::trace(request);
    QCOMPARE(QString::fromStdString(test::failureOf(opened)), "");
    request = applyAction(request, offerOf(opened, opened.steps.back().id, "Back to").action);
    QCOMPARE(digestsOf(test::trace(request)), digestsOf(second));
  }

  void theTargetSwitchGivesClangsCode() {
    const QString file = test::scratchFile("test.c", fill);
    QCOMPARE(test::passesIn(test::resultOf(timeline(fill, "", {{"target", "aarch64"}}))).assembly,
             test::stockPasses(file, {"-O2", "--target=aarch64-linux-gnu"}, "f").assembly);
    QCOMPARE(test::passesIn(test::resultOf(timeline(fill, "", {{"target", "amdgpu"}}))).assembly,
             test::stockPasses(
                 file, {"-O2", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib"}, "f")
                 .assembly);
  }

  void standardHeadersOpenOnEveryTarget() {
    const std::string source = "#include <cstdio>\n#include <vector>\n"
                               "int f(const std::vector<int> &v) { return v[0] * v[1]; }";
    for (const char* target : {"x86-64", "aarch64", "amdgpu"})
      VERIFY_SAYS(captionOf(timeline(source, "", {{"target", target}}, 0, "test.cpp"), "run"),
                  "always gave the results of the first IR");
  }

  void irInputGoesThroughOptAndLlc() {
    const QString file = test::scratchFile("test.c", fill);
    const std::string ir = test::run("clang-22", {"-O2", "-Xclang", "-disable-llvm-passes", "-S",
                                                  "-emit-llvm", "-o", "-", file})
                               .out.toStdString();
    const Trace trace = timeline(ir, "", {}, 0, "test.ll");
    QCOMPARE(QString::fromStdString(test::failureOf(trace)), "");
    QVERIFY(trace.findStep("loop-vectorize.1"));
    QVERIFY(!test::resultOf(trace)["assembly"].empty());
  }

  void changesAreToldInTheUsersWords() {
    const Trace trace = timeline(fill);
    VERIFY_SAYS(captionOf(trace, "inline.1"), "call of `square` on line 8");
    VERIFY_SAYS(captionOf(trace, "licm.2"), "moved `a[0]`");
    VERIFY_SAYS(captionOf(trace, "licm.2"), "out of the loop on line 7");
    VERIFY_SAYS(captionOf(trace, "early-cse.1"), "`n * 7` on line 6");
  }

  void aChangeIsNotToldOfAnotherInstruction() {
    const Trace trace = timeline(R"(template <class T> static T twice(T v) { return v + v; }
float f(int n, const float *p, float *eighth) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += twice(p[i]);
  *eighth = sum / 8;
  return sum;
})",
                                 "", {}, 0, "test.cpp");
    VERIFY_SAYS(captionOf(trace, "globalopt.1"), "added the mark `fastcc` to `twice(p[i])`");
    VERIFY_SAYS(captionOf(trace, "sccp.1"), "the mark `nneg` to 1 `zext` instruction");
    // The call is the `llvm.assume` that unrolling leaves, and no comparison.
    VERIFY_SAYS(captionOf(trace, "tailcallelim.2"), "the mark `tail` to 1 `assume` instruction");
    QVERIFY(!captionOf(trace, "twoaddressinstruction.1").contains("into `COPY`"));
    VERIFY_SAYS(captionOf(trace, "register-coalescer.1"), "merged registers");
  }

  void anInlinedLineSaysHowItCameIn() {
    VERIFY_SAYS(captionOf(timeline(fill, "", {}, 2), "line"), "came into `f` with `inline`");
  }

  void anInlinedCallHasClangsCostAndThreshold() {
    const QString said = test::run("clang-22", {"-O2", "-Rpass=inline", "-S", "-o", "-",
                                                test::scratchFile("test.c", fill)})
                             .err;
    const auto numbers = QRegularExpression(R"(cost=(-?\d+), threshold=(\d+))").match(said);
    QCOMPARE(test::sceneOf<Graph>(timeline(fill), "inline.1.calls").edges.at(0).label,
             (numbers.captured(1) + " < " + numbers.captured(2)).toStdString());
  }

  void aDigestIgnoresNamesAndLines() {
    const QString renamed = "\n\n" + QString(fill).replace("out", "result").replace("unused", "u");
    const QStringList digests = digestsOf(timeline(fill));
    QCOMPARE(digestsOf(timeline(renamed.toStdString())), digests);
    QVERIFY(digestsOf(timeline(QString(fill).replace("i * 8", "i * 16").toStdString())).front() !=
            digests.front());
  }

  void aFollowedLineKeepsOnlyItsPasses() {
    const Trace dead = timeline(fill, "", {}, 6);
    QCOMPARE(dead.opening, "line");
    QCOMPARE(test::resultOf(dead)["line"]["removed_by"].get<std::string>(), "early-cse");
    QVERIFY(dead.findStep("early-cse.1") && !dead.findStep("loop-vectorize.1"));
    QVERIFY(timeline(fill, "", {{"follow", "off"}}, 6).findStep("loop-vectorize.1"));
    QVERIFY(test::resultOf(timeline(fill, "", {}, 8))["line"]["instructions"] > 0);
  }

  void skippingAPassGivesClangsCodeWithoutIt() {
    const QString file = test::scratchFile("test.c", fill);
    const auto without = [](const std::string& pass) {
      const json result = test::resultOf(timeline(fill, "", {{"skip", pass}}));
      return test::passesIn({{"assembly", result.value("assembly_without", json::array())}})
          .assembly;
    };
    const QStringList real = test::stockPasses(file, {"-O2"}, "f").assembly;
    for (const auto& [pass, flags] :
         {std::pair("loop-vectorize.1", "-O2 -mllvm -opt-disable=loop-vectorize"),
          {"loop-reduce", "-O2 -mllvm -disable-lsr"}}) {
      const QStringList stock = test::stockPasses(file, QString(flags).split(' '), "f").assembly;
      QVERIFY(!stock.empty() && stock != real);
      QCOMPARE(without(pass), stock);
    }
    QVERIFY(timeline(fill, "", {{"skip", "greedy"}}).failure);
  }

  void aSkipThatOnlyChangesOperandsMarksThem() {
    const Trace trace = timeline(R"(static int clamp(int v, int low, int high) {
  if (v < low) return low;
  if (v > high) return high;
  return v;
}
int f(int n, const int *restrict a, const int *gain, int *restrict out) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    int v = clamp(a[i] * gain[0], -100, 100);
    out[i] = v / 4;
    total += v * v;
  }
  return total;
})",
                                 "", {{"skip", "licm.2"}});
    VERIFY_SAYS(captionOf(trace, "skip"), "with other operands");
    QVERIFY(std::ranges::any_of(test::sceneOf<Comparison>(trace, "skip").right.lines,
                                [](const auto& each) { return each.line.tone == Tone::Red; }));
  }

  void theFirstPassThatChangesAResultIsNamed_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("flags");
    QTest::addColumn<QString>("verdict");
    const QString sum = "float f(int n, float *a) { float s = 0; "
                        "for (int i = 0; i < n; i++) s += a[i]; return s; }";
    const QString room = "int f(int x) { return x + 1 > x; }";
    QTest::newRow("plain") << fill << "" << "same";
    QTest::newRow("in order") << sum << "" << "same";
    QTest::newRow("fast-math") << sum << "-O2 -ffast-math" << "loop-vectorize.1 fast-math";
    QTest::newRow("overflow") << room << "" << "early-cse.1 signed-overflow";
    QTest::newRow("wrapping") << room << "-O2 -fwrapv" << "same";
    QTest::newRow("static") << "static " + room + " int g(int y) { return f(y); }" << ""
                            << "early-cse.1 signed-overflow";
    const QString checked = "int f(int n, int *a) { if (n + 1 < n) return -1; "
                            "for (int i = 0; i < n; i++) a[i] = i; return 0; }";
    QTest::newRow("a checked size") << checked << "" << "early-cse.1 signed-overflow";
    QTest::newRow("a checked size, wrapping") << checked << "-O2 -fwrapv" << "same";
    QTest::newRow("a checked member")
        << "int f(int *p) { int n = *p; return n + 8 < n; }" << "" << "early-cse.1 signed-overflow";
    QTest::newRow("twice a size")
        << "void f(int n, int *a) { for (int i = 0; i < 2 * n; i++) a[i]++; }" << "" << "same";
    QTest::newRow("an unset sum") << QString(sum).replace("s = 0", "s") << ""
                                  << "sroa.1 unset-variable";
    QTest::newRow("unset on one path")
        << "int f(int c) { int x; if (c > 0) x = 5; return x; }" << "" << "sroa.1 unset-variable";
    QTest::newRow("an unset flag")
        << "void f(int *a) { int done; if (!done) *a = 1; }" << "" << "sroa.1 unset-variable";
    QTest::newRow("unset bits") << "struct S { int a : 3, b : 9; char c; }; struct S f(int x) { "
                                   "struct S s; s.a = x; s.c = 1; return s; }"
                                << "" << "same";
    const QString table = "float a[20000]; float f(void) { float s = 0; "
                          "for (int i = 0; i < 20000; i++) s += a[i]; return s; }";
    QTest::newRow("long") << table << "" << "same";
    QTest::newRow("long, fast-math") << table << "-O2 -ffast-math" << "loop-vectorize.1 fast-math";
    QTest::newRow("a benchmark")
        << "void use(float); float a[999]; void f(void) { for (int r = 0; r < 1000000; r++) { "
           "float s = 0; for (int i = 0; i < 999; i++) s += a[i]; use(s); } }"
        << "-O2 -ffast-math" << "loop-vectorize.1 fast-math";
    QTest::newRow("a huge macro") << "#define N 90000000\n" + QString(table).replace("20000", "N")
                                  << "" << "same";
    QTest::newRow("static, late") << "__attribute__((noinline)) static " + sum +
                                         " float g(int n, float *a) { return f(n | 1, a); }"
                                  << "-O2 -ffast-math" << "loop-vectorize.1 fast-math";
    QTest::newRow("a list") << "struct N { struct N *next; }; int f(struct N *p) { int n "
                               "= 0; for (; p; p = p->next) n++; "
                               "return n; }"
                            << "" << "same";
    QTest::newRow("endless") << "void f(int *a) { for (;;) ++*a; }" << "" << "not-run";
  }

  void theFirstPassThatChangesAResultIsNamed() {
    QFETCH(QString, source);
    QFETCH(QString, flags);
    QFETCH(QString, verdict);
    const json result = test::resultOf(timeline(source.toStdString(), flags.toStdString()));
    const json first = result.value("first_difference", json());
    QCOMPARE(QString::fromStdString(first.is_null()
                                        ? result.value("run", "")
                                        : first.value("pass", "") + ' ' + first.value("cause", "")),
             verdict);
  }

  void aKernelRunsWithEnoughThreadsToFillItsArray() {
    const Trace trace = timeline("__global__ void f(float *out) {\n  __shared__ float s[256];\n"
                                 "  s[threadIdx.x] = out[threadIdx.x];\n  __syncthreads();\n"
                                 "  if (threadIdx.x == 0) out[0] = s[0] + s[255];\n}\n",
                                 "", {}, 0, "test.cu");
    VERIFY_SAYS(captionOf(trace, "run"), "always gave the results of the first IR");
  }

  /// Once `step` is 3 for good, other results for other values of it are no fault.
  void aFunctionFittedToItsCallersIsNotBlamed() {
    const Trace trace = timeline("static int f(int x, int step) { return x * step; }\n"
                                 "int g(int y) { return f(y, 3); }");
    QVERIFY(test::resultOf(trace).value("first_difference", json()).is_null());
    VERIFY_SAYS(captionOf(trace, "run"), "always gave the results of the first IR");
    const json after = test::resultOf(trace)["run_after"];
    QVERIFY(std::ranges::count(after, "ipsccp.1") == 1);
  }

  void aDifferenceThatACalleesPassMadeIsNotLaidOnOurs() {
    const Trace trace = timeline("__attribute__((noinline)) int room(int x) { return x + 1 > x; }\n"
                                 "int f(int k) { return room(2147483647) + k; }");
    VERIFY_SAYS(captionOf(trace, "run"), "after the passes on `room`");
    VERIFY_SAYS(captionOf(trace, "run"), "signed overflow on line 1");
  }

  void aLabOpensMidwayAndLeadsBack_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("pass");
    QTest::addColumn<QString>("lab");
    QTest::addColumn<QString>("quote");
    const QString nest = R"(void f(int n, float A[restrict][64], float *restrict x) {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < 64; j++)
          x[i] += A[i][j];
    })";
    QTest::newRow("alias") << fill << "test.c" << "licm.2" << "Alias" << "`a[0]`";
    QTest::newRow("vectorize") << fill << "test.c" << "loop-vectorize.1" << "Vectorize" << "`i`";
    QTest::newRow("loops") << nest << "test.c" << "polly.1" << "Loops" << "`A[4][";
    QTest::newRow("delicm") << nest << "test.c" << "polly.1" << "DeLICM" << "`x";
    QTest::newRow("expand") << nest << "test.c" << "polly.1" << "Expansion" << "`x";
    QTest::newRow("expand, with a load that could be hoisted") << R"(
      void f(int n, float A[][64], const float *w, float *out) {
        for (int i = 0; i < n; i++) {
          float sum = 0;
          for (int j = 0; j < 64; j++)
            sum += A[i][j] * w[0];
          out[i] = sum * n;
        }
      })" << "test.c" << "polly.1" << "Expansion" << "`sum";
    QTest::newRow("alias, on the pass at hand")
        << fill << "test.c" << "gvn.1" << "Alias" << "GVN leaves the function as it is";
    QTest::newRow("ssa") << fill << "test.c" << "sroa.1" << "SSA" << "`i`";
    QTest::newRow("ssa, for a GPU") << "__global__ void f(int *a, int n) { int s = 0; "
                                       "for (int i = 0; i < n; i++) s += a[i]; *a = s; }"
                                    << "test.cu" << "sroa.1" << "SSA" << "`s` is written in";
    QTest::newRow("dataflow") << mixed << "test.c" << "sccp.1" << "Dataflow" << "live";
    QTest::newRow("motion") << fill << "test.c" << "licm.2" << "Code motion" << "`a[0]`";
    QTest::newRow("registers") << fill << "test.c" << "register-coalescer.1" << "Registers"
                               << "live range";
    QTest::newRow("lds") << kernel << "test.cl" << "si-load-store-opt.1" << "GPU" << "`tile[id]`";
  }

  void aLabOpensMidwayAndLeadsBack() {
    QFETCH(QString, source);
    QFETCH(QString, name);
    QFETCH(QString, pass);
    QFETCH(QString, lab);
    QFETCH(QString, quote);
    Request request{
        .lab = "pipeline", .path = "/" + name.toStdString(), .source = source.toStdString()};
    request.options["pass"] = pass.toStdString();
    if (pass.startsWith("polly"))
      request.options["polly"] = "on";
    const Trace start = test::trace(request);
    const Action open =
        offerOf(start, pass.toStdString(), "Open in the " + lab.toStdString()).action;
    request = applyAction(request, open);
    const Trace opened = test::trace(request);
    QCOMPARE(QString::fromStdString(test::failureOf(opened)), "");
    QVERIFY(open.step.empty() || opened.findStep(open.step));
    QString captions;
    for (const Step& step : opened.steps)
      captions += QString::fromStdString(step.text) + '\n';
    VERIFY_SAYS(captions, quote);

    const Action back = offerOf(opened, opened.steps.back().id, "Back to the timeline").action;
    QCOMPARE(back.step, pass.toStdString());
    QCOMPARE(digestsOf(test::trace(applyAction(request, back))), digestsOf(start));
  }

  void theVectorizeLabKeepsTheTimelinesProcessor_data() {
    QTest::addColumn<QString>("flags");
    QTest::addColumn<QString>("target");
    QTest::addColumn<QStringList>("stock");
    QTest::newRow("haswell") << "-O3 -march=haswell" << "x86-64"
                             << QStringList{"-O3", "-march=haswell"};
    QTest::newRow("aarch64") << "" << "aarch64" << QStringList{"-O2", "--target=aarch64-linux-gnu"};
    QTest::newRow("amdgpu") << "" << "amdgpu"
                            << QStringList{"-O2", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx942",
                                           "-nogpulib"};
  }

  void theVectorizeLabKeepsTheTimelinesProcessor() {
    QFETCH(QString, flags);
    QFETCH(QString, target);
    QFETCH(QStringList, stock);
    const Trace opened = test::trace(
        {.lab = "vectorize",
         .path = "/test.c",
         .source = fill,
         .options = {{"before-pass", "loop-vectorize.1,target=" + target.toStdString()}},
         .flags = flags.toStdString()});
    QCOMPARE(test::stockWidths(test::scratchFile("test.c", fill), stock),
             test::vectorWidths(test::resultOf(opened)));
  }

  /// Before `licm`, the loop reads `a[0]`. By the time of `gvn` there is one read, before the loop.
  void aLabSeesTheCodeOfThatMoment() {
    const auto irAt = [](const std::string& from) {
      QString text;
      for (const auto& [name, contents] :
           test::trace("alias", fill, {{"function", "f"}, {"before-pass", from}}).files)
        text += QString::fromStdString(contents);
      return text.section("@f(", 1);
    };
    QVERIFY(irAt("inline.1").contains("@square("));
    const QString before = irAt("licm.2");
    const QString after = irAt("gvn.1");
    QVERIFY(before.indexOf("load i32") > before.indexOf("phi i32"));
    QVERIFY(after.contains("load i32") && after.indexOf("load i32") < after.indexOf("phi i64"));
    QVERIFY(test::trace("alias", fill, {{"before-pass", "no-such.1"}}).failure);
  }

  void aWayBackToAPassThatDoesNotRunSaysSo() {
    VERIFY_SAYS(captionOf(timeline(fill, "-O1", {{"pass", "gvn.1"}}), "gvn.1"), "has no run");
  }

  void aLargeFunctionKeepsItsDiffsShort() {
    std::string source = "void f(int n, float *restrict a, float *restrict b) {\n";
    for (int loop = 1; loop <= 30; ++loop)
      source += QString("  for (int i = 0; i < n; i++) a[i + %1] += b[i * %1] * b[i] + a[i] * b[i "
                        "+ 1] - b[i + 2] * b[i + 3] + b[i + 4] * a[i + 5];\n")
                    .arg(loop)
                    .toStdString();
    source += "}\n";
    const Trace trace = timeline(source);
    QCOMPARE(QString::fromStdString(test::failureOf(trace)), "");
    QVERIFY(test::resultOf(trace)["start"]["size"] > 2000);
    const std::size_t shown = test::sceneOf<Comparison>(trace, "sroa.1").left.lines.size();
    QVERIFY(shown < 200);
    const Action whole = offerOf(trace, "sroa.1", "Show the whole").action;
    const Trace followed = timeline(source, "", {{whole.option, whole.value}}, 15);
    QVERIFY(test::sceneOf<Comparison>(followed, "sroa.1").left.lines.size() > 1000);
    QVERIFY(followed.steps.size() < trace.steps.size() / 2);
  }
};

} // namespace

QTEST_GUILESS_MAIN(PipelineTest)
#include "pipeline_test.moc"
