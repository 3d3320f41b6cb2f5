// Bank conflicts in the GPU pairing lab. The expected counts are arithmetic on the addresses.

#include "engine/trace/say.h"
#include "tests/support/scenes.h"
#include "tests/support/tracing.h"
#include "views/qt_text.h"

#include <nlohmann/json.hpp>

#include <QTest>

#include <random>

using namespace passwalk;

namespace {

/// The body starts on line 3.
Trace traceKernel(const std::string& body, const test::Options& options = {}) {
  return test::trace("lds",
                     "kernel void k(global float *out, local float *s, int j) {\n"
                     "int x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);\n" +
                         body + "\n}\n",
                     options, "test.cl");
}

/// "4 read 32; 3 write 1".
QString banksOf(const Trace& trace) {
  if (trace.failure)
    return qs(trace.failure->message);
  const nlohmann::json result = test::resultOf(trace);
  std::vector<std::string> rows;
  for (const nlohmann::json& row : result.at("banks"))
    rows.push_back(say("{} {} {}", row.at("line").dump(), row.at("access").get<std::string>(),
                       row.at("ways").dump()));
  return qs(join(rows, "; "));
}

QString groupOf(const Trace& trace) {
  return qs(trace.failure ? trace.failure->message : test::resultOf(trace).at("work_group").dump());
}

QString captionOf(const Trace& trace, const std::string& step) {
  return trace.findStep(step) ? qs(trace.findStep(step)->text) : "no such step";
}

const std::string transpose = R"(__global__ void flip(float *out, const float *in) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
)";

class LdsBanksTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void conflicts_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("gpu");
    QTest::addColumn<QString>("group");
    QTest::addColumn<QString>("banks");
    const auto row = [](const char* name, const char* body, const char* banks,
                        const char* gpu = "gfx942", const char* group = "64") {
      QTest::newRow(name) << body << gpu << group << banks;
    };
    row("one word for all", "out[x] = s[j];", "3 read 1");
    row("bytes of one word", "out[x] = ((local char *)s)[x];", "3 read 1");
    row("worst first", "s[2 * x] = 1;\nout[x] = s[8 * x + j];", "4 read 8; 3 write 2");
    row("an unknown stride", "out[x] = s[x * j];", "3 read null");
    row("a loaded index", "s[(int)out[x]] = 1;", "3 write null");
    row("idle lanes", "if (x < 4 && x < j) s[32 * x] = 1;", "3 write 4");
    row("the other branch", "if (x < 29) out[x] = 1; else if (x < 32) s[32 * x] = 1;", "3 write 3");
    row("a later wave", "if (x >= 128) s[4 * x] = 1;", "3 write 4", "gfx942", "256");
    row("another work-group", "if (get_group_id(0) == 5) s[4 * x] = 1;", "3 write 4");
    row("the group's size", "s[x * get_local_size(0)] = 1;", "3 write 8", "gfx942", "16");
    row("a later iteration",
        "for (int d = 1; d < get_local_size(0); d *= 2) {\n"
        "if (2 * d * x < get_local_size(0)) s[2 * d * x] = d;\nbarrier(CLK_LOCAL_MEM_FENCE); }",
        "4 write 8", "gfx942", "256");
    row("after a loop of unknown length", "int i = 1;\nwhile (out[i] > 0) i *= 2;\ns[i * x] = 1;",
        "5 write null");
    row("a division", "s[32 * (x / (int)get_local_size(1))] = 1;", "3 write 11", "gfx942", "32x3");
    row("z", "s[32 * z + 4 * y + x] = 1;", "3 write 2", "gfx942", "4x4x4");
    row("doubles in a row", "out[x] = ((local double *)s)[x];", "3 read 1");
    row("doubles in a column", "out[x] = ((local double *)s)[16 * x];", "3 read 16");
    row("64 banks", "out[x] = s[32 * x];", "3 read 32", "gfx950");
    // Lanes 0 to 7 are in distinct banks, and lanes 20 to 23 in those of lanes 0 to 3.
    const char* read = "((global float4 *)out)[x] = ((local float4 *)s)[x ^ (x >> 2 & 4)];";
    row("16-byte reads, scattered groups", read, "3 read 2");
    row("16-byte reads, gfx1100", read, "3 read 2", "gfx1100");
    row("16-byte reads, gfx1201", read, "3 read 1", "gfx1201");
    row("16-byte writes", "((local float4 *)s)[x ^ (x >> 2 & 4)] = j;", "3 write 1");
  }

  void conflicts() {
    QFETCH(QString, body);
    QFETCH(QString, gpu);
    QFETCH(QString, group);
    QTEST(banksOf(traceKernel(body.toStdString(),
                              {{"gpu", gpu.toStdString()}, {"work-group", group.toStdString()}})),
          "banks");
  }

  void aLoopOfUnknownLengthIsSaidNotToBeFollowed() {
    const auto caption = [](const std::string& bound) {
      return captionOf(traceKernel("for (int d = 1; d < " + bound + "; d *= 2) s[d * x] = d;"),
                       "banks");
    };
    QVERIFY(caption("j").contains("may be worse"));
    QVERIFY(!caption("get_local_size(0)").contains("may be worse"));
  }

  void randomSubscriptsAgreeWithBruteForce() {
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): failures must repeat
    std::string body;
    std::map<int, int> expected;
    for (int line = 3; line < 33; ++line) {
      const auto below = [&](int end) { return static_cast<int>(random() % end); };
      const std::array<int, 5> k{below(34), below(70), below(70), below(8), 2 + below(14)};
      body +=
          say("if (x + y < {}) ((volatile local float *)s)[{} * (x ^ {}) + {} * y + {} * z] = 1;\n",
              k[4], k[0], k[3], k[1], k[2]);
      std::map<std::pair<int, int>, std::set<int>> words;
      for (int thread = 0; thread < 12 * 5 * 3; ++thread) {
        const int x = thread % 12;
        const int y = thread / 12 % 5;
        const int word = k[0] * (x ^ k[3]) + k[1] * y + k[2] * (thread / 60);
        if (x + y >= k[4])
          continue;
        std::set<int>& bank = words[{thread / 32, word % 32}];
        bank.insert(word);
        expected[line] = std::max<int>(expected[line], bank.size());
      }
    }
    const nlohmann::json result = test::resultOf(traceKernel(body, {{"work-group", "12x5x3"}}));
    std::map<int, int> found;
    for (const nlohmann::json& row : result.at("banks"))
      found[row.at("line")] = row.at("ways");
    QVERIFY2(found == expected, result.at("banks").dump().c_str());
  }

  void theWorkGroupComesFromTheLaunch_data() {
    QTest::addColumn<QString>("host");
    QTest::addColumn<QString>("group");
    QTest::addColumn<QString>("origin");
    const auto row = [](const char* host, const char* group, const char* origin = "on line 7") {
      QTest::newRow(host) << host << group << origin;
    };
    row("flip<<<1, dim3(32, 8)>>>(0, 0);", "[32,8,1]");
    row("int n = 8; dim3 b(2 * n, n, 2); flip<<<4, b>>>(0, 0);", "[16,8,2]");
    row("dim3 b; b.x = 64; b.y = 2; hipLaunchKernelGGL(flip, 1, b, 0, 0, 0, 0);", "[64,2,1]");
    row("int n = 8; n *= m; flip<<<1, dim3(n, 8)>>>(0, 0);", "[32,32,1]", "guess from the shape");
  }

  void theWorkGroupComesFromTheLaunch() {
    QFETCH(QString, host);
    QFETCH(QString, origin);
    const Trace trace = test::trace(
        "lds", transpose + "void f(int m) { " + host.toStdString() + " }\n", {}, "test.cu");
    QTEST(groupOf(trace), "group");
    QVERIFY2(captionOf(trace, "banks").contains(origin), qPrintable(captionOf(trace, "banks")));
  }

  void theAttributeGivesThreeDimensionsAndABadSizeIsRefused() {
    const std::string source = "__attribute__((reqd_work_group_size(4, 2, 8)))\n"
                               "kernel void k(local int *s) { s[32 * get_local_id(2)] = 1; }";
    const Trace trace = test::trace("lds", source, {}, "test.cl");
    QCOMPARE(groupOf(trace), "[4,2,8]");
    QCOMPARE(banksOf(trace), "2 write 4");
    QVERIFY(groupOf(test::trace("lds", source, {{"work-group", "64x64"}}, "test.cl"))
                .contains("at most 1024"));
  }

  void theWaveOpensOnTheWorstAndPaddingRemovesIt() {
    const Request request{.lab = "lds", .path = "/test.cu", .source = transpose};
    const Trace trace = test::trace(request);
    QCOMPARE(banksOf(trace), "5 read 32; 3 write 1");
    QVERIFY(captionOf(trace, "wave").contains("`tile[threadIdx.x][threadIdx.y]`"));
    QVERIFY(captionOf(trace, "wave").contains("32-way bank conflict"));
    const Offer& padding = trace.findStep("banks")->offers.at(0);
    QCOMPARE(padding.tested.value().run, "same");
    QCOMPARE(padding.action.edits.at(0).text, "  __shared__ float tile[32][32 + 1];");
    QCOMPARE(banksOf(test::trace(applyAction(request, padding.action))), "3 write 1; 5 read 1");
  }

  void paddingReachesAllThatKnowsTheRows_data() {
    QTest::addColumn<QString>("before");
    QTest::addColumn<QString>("body");
    QTest::addColumn<bool>("isOffered");
    const QString rows = "t[y][x] = o[y * 32 + x]; __syncthreads(); o[y * 32 + x] = t[x][y];";
    QTest::newRow("a typedef") << "typedef float Tile[32][32];" << "__shared__ Tile t; " + rows
                               << true;
    QTest::newRow("a helper")
        << "__device__ void put(float v, float p[32][32]) { p[threadIdx.y][threadIdx.x] = v; }"
        << "__shared__ float t[32][32]; put(o[y * 32 + x], t); __syncthreads(); o[y * 32 + x] = "
           "t[x][y];"
        << true;
    QTest::newRow("a macro") << "#define AT(i, j) t[(i) * 32 + (j)]"
                             << "__shared__ float t[32 * 32]; AT(y, x) = o[y * 32 + x]; "
                                "__syncthreads(); o[y * 32 + x] = AT(x, y);"
                             << true;
    QTest::newRow("subscripts in variables")
        << ""
        << "__shared__ float t[32 * 32]; int w = y * 32 + x, r = x * 32 + y; t[w] = o[y * 32 + x]; "
           "__syncthreads(); o[y * 32 + x] = t[r];"
        << true;
    QTest::newRow("only the last row of threads sees the layout")
        << ""
        << "__shared__ float t[32][32]; " + rows +
               " if (y == 31) o[1024 + x] = ((float *)t)[32 + x];"
        << false;
  }

  /// Rows of 33 words put the 32 cells of a column into 32 banks.
  void paddingReachesAllThatKnowsTheRows() {
    QFETCH(QString, before);
    QFETCH(QString, body);
    QFETCH(bool, isOffered);
    const QString source =
        before + "\n__global__ void f(float *o) {\n  int x = threadIdx.x, y = threadIdx.y;\n  " +
        body + "\n}\nvoid run(float *o) { f<<<1, dim3(32, 32)>>>(o); }\n";
    const Request request{.lab = "lds", .path = "a.cu", .source = source.toStdString()};
    const Step banks = *test::trace(request).findStep("banks");
    QCOMPARE(banks.title, "The worst bank conflict: 32-way");
    QCOMPARE(!banks.offers.empty(), isOffered);
    for (const Offer& padding : banks.offers)
      QCOMPARE(test::trace(applyAction(request, padding.action)).findStep("banks")->title,
               "No bank conflict");
  }

  void paddingKeepsWideAccessesAlignedAndTheOutputTheSame() {
    const auto offersFor = [](const std::string& read) {
      return traceKernel("local float t[64][32] __attribute__((aligned(16)));\n"
                         "for (int i = 0; i < 32; i++) t[x][i] = x + i;\n"
                         "barrier(CLK_LOCAL_MEM_FENCE);\n" +
                         read)
          .findStep("banks")
          ->offers;
    };
    QVERIFY(offersFor("out[x] = ((local float *)t)[32 * x + 1];").empty());
    const std::vector<Offer> wide =
        offersFor("((global float4 *)out)[x] = *(local float4 *)&t[x][4 * (j & 3)];");
    QVERIFY(qs(wide.at(0).action.edits.at(0).text).contains("[32 + 4]"));
  }

  void anArrayInAStructIsPadded() {
    const Request request{
        .lab = "lds", .path = "/test.cu", .source = R"(struct Tiles { float edge[4], a[32][32]; };
      __global__ void k(float *out) { __shared__ Tiles s;
        s.a[threadIdx.y][threadIdx.x] = out[threadIdx.y * 32 + threadIdx.x]; __syncthreads();
        out[threadIdx.y * 32 + threadIdx.x] = s.a[threadIdx.x][threadIdx.y]; })"};
    const Trace trace = test::trace(request);
    QCOMPARE(banksOf(trace), "4 read 32; 3 write 1");
    const Action padding = trace.findStep("banks")->offers.at(0).action;
    QCOMPARE(banksOf(test::trace(applyAction(request, padding))), "3 write 1; 4 read 1");
  }

  void theLaunchGivesArgumentsAndDefaultSizes() {
    const std::string strided =
        "__global__ void k(char c, float *out, int n, int stride) {\n"
        "__shared__ float s[2048]; s[threadIdx.x * stride] = out[n + c];\n"
        "__syncthreads(); for (int j = 0; j < blockDim.x; j++) out[threadIdx.x] += s[j]; }\n";
    const Trace known =
        test::trace("lds", strided + "void f(int n) { k<<<1, 64>>>(1, 0, n, 8); }", {}, "t.cu");
    QCOMPARE(banksOf(known), "2 write 8; 3 read 1");
    QVERIFY(captionOf(known, "banks").contains("on line 4 with `stride=8`"));
    const Trace guessed =
        test::trace("lds",
                    strided + "void f(char *word, int n) { int threads = 96; "
                              "if (word) threads = atoi(word); k<<<1, threads>>>(1, 0, n, n); }",
                    {}, "t.cu");
    QCOMPARE(banksOf(guessed), "3 read 1; 2 write null");
    QVERIFY(captionOf(guessed, "banks").contains("96, a guess from the launch"));
  }

  /// Of 32 lanes, gcd(stride, 32) share a bank.
  void anArgumentThatScalesAnAddressCanBeGiven() {
    const std::string strided =
        "__global__ void k(float *out, int from, int stride) {\n"
        "__shared__ float s[4096]; s[from + threadIdx.x * stride] = out[0];\n"
        "__syncthreads(); out[threadIdx.x] = s[threadIdx.x]; }\n";
    QVERIFY(captionOf(test::trace("lds", strided, {}, "t.cu"), "banks")
                .contains("The argument `stride` goes into an address"));
    for (const int stride : {2, 12, 32})
      QCOMPARE(banksOf(test::trace("lds", strided, {{"argument.stride", std::to_string(stride)}},
                                   "t.cu")),
               QString("2 write %1; 3 read 1").arg(std::gcd(stride, 32)));
    QVERIFY(test::failureOf(test::trace("lds", strided, {{"argument.stride", "two"}}, "t.cu"))
                .find("takes a whole number") != std::string::npos);
  }

  void aRankSaysNothingAboutTheShape() {
    QCOMPARE(groupOf(test::trace("lds",
                                 "#include <cooperative_groups.h>\n"
                                 "__global__ void k(int *o) { "
                                 "o[cooperative_groups::this_thread_block().thread_rank()] = 1; }",
                                 {}, "t.cu")),
             "[64,1,1]");
  }

  void aGuessKeepsWithinTheLaunchBounds() {
    std::string bounded = transpose;
    bounded.insert(bounded.find("flip"), "__launch_bounds__(256) ");
    QCOMPARE(groupOf(test::trace("lds", bounded, {}, "test.cu")), "[32,8,1]");
  }

  void aFlatArrayIsPaddedThroughItsStride() {
    const Trace trace = traceKernel("local double d[1024];\nd[x * 16] = out[x];\n"
                                    "barrier(CLK_LOCAL_MEM_FENCE);\nout[x] = d[16 * (x ^ 1)];");
    std::vector<std::string> lines;
    for (const Edit& edit : trace.findStep("banks")->offers.at(0).action.edits)
      lines.push_back(edit.text);
    QCOMPARE(qs(join(lines, " ")), "local double d[1024 + 64]; d[x * (16 + 1)] = out[x]; "
                                   "out[x] = d[(16 + 1) * (x ^ 1)];");
  }

  void anArrayThatNoEditCanPadSaysWhy() {
    const auto wordsOn = [](const Trace& trace) {
      const Step& step = *trace.findStep("banks");
      const Scene& scene = trace.scenes.at(step.columns.at(0).scenes.at(1));
      const ChecklistItem& item = std::get<Checklist>(scene.content).items.at(0);
      return qs(say("{} offers; {}; {}", step.offers.size(), item.detail, item.explanation));
    };
    const QString launched = "0 offers; 32-way → none; There is no button, since the launch";
    QString source =
        qs(transpose).replace("__shared__ float tile[32]", "extern __shared__ float tile[]");
    QString words =
        wordsOn(test::trace("lds", source.toStdString(), {{"work-group", "32x32"}}, "t.cu"));
    QVERIFY2(words.startsWith(launched) && words.contains("tile[][32 + 1]"), qPrintable(words));
    words = wordsOn(traceKernel("s[32 * x] = out[x]; barrier(CLK_LOCAL_MEM_FENCE);\n"
                                "out[x] = s[32 * (x ^ 1)];"));
    QVERIFY2(words.startsWith(launched) && words.contains("s[(32 + 1) * x]"), qPrintable(words));
    QVERIFY(wordsOn(traceKernel("s[x << 3] = 1;")).contains("no constant row length"));

    source = "#include \"tiles.h\"\n" + qs(transpose).remove("__shared__ float tile[32][32];");
    test::scratchFile("tiles.h", "__shared__ float tile[32][32];\n");
    words = wordsOn(test::trace({.lab = "lds",
                                 .path = test::scratchFile("t.cu").toStdString(),
                                 .source = source.toStdString()}));
    QVERIFY2(words.contains("declared in `tiles.h`"), qPrintable(words));
  }

  void theCaptionSaysHowTheRuleIsKnown() {
    const auto caption = [](const char* gpu, const std::string& body) {
      return captionOf(traceKernel(body, {{"gpu", gpu}}), "banks");
    };
    const std::string read = "out[x] = ((local double *)s)[x];";
    QVERIFY(caption("gfx942", read).contains("AMD documents the rule for gfx942"));
    QVERIFY(caption("gfx1100", read).contains("8-byte reads on gfx1100 is from published timings"));
    QVERIFY(
        caption("gfx942", "((local double *)s)[x] = j;").contains("writes on gfx942 is assumed"));
  }

  void aCopyIsNamedByItsSideInLds() {
    const Trace trace = test::trace("lds", R"(#include <hip/hip_fp16.h>
      __global__ void k(uint4 *out, const __half *in) {
        __shared__ __half rows[64][80];
        rows[threadIdx.x][0] = in[threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = *(uint4 *)&rows[threadIdx.x][0];
      })",
                                    {{"gpu", "gfx1100"}}, "test.hip");
    QCOMPARE(banksOf(trace), "4 write 8; 6 read 2");
    const TableRow& read = test::sceneOf<Table>(trace, "banks").rows.at(1);
    QVERIFY2(qs(read.cells.at(1)).contains("rows[threadIdx.x][0]"), read.cells.at(1).c_str());
    const Trace copy = traceKernel("typedef struct { float a, b, c, d; } quad;\n"
                                   "((local quad *)s)[x] = ((global quad *)out)[x];");
    QCOMPARE(test::sceneOf<Table>(copy, "banks").rows.at(0).cells.at(1), "`((local quad *)s)[x]`");
  }

  void passingValuesBetweenLanesTouchesNoBank() {
    for (const auto& [call, field] :
         {std::pair{"bpermute(4 * j, x)", "number"}, {"swizzle(x, 0x041F)", "pattern"}}) {
      const Trace trace = traceKernel(say("out[x] = __builtin_amdgcn_ds_{};", call));
      QCOMPARE(banksOf(trace), "");
      QVERIFY(captionOf(trace, "wave").contains("touches no memory"));
      QVERIFY(qs(test::sceneOf<BitFields>(trace, "bits").fields.at(0).help).contains(field));
    }
  }

  void theGdsBitIsNamedWhereTheAssemblerTakesIt() {
    for (const char* gpu : {"gfx908", "gfx90a", "gfx942", "gfx1100", "gfx1201"}) {
      const Trace trace = traceKernel("s[x] = 1;", {{"gpu", gpu}});
      const test::Output assembled = test::run(
          "llvm-mc-22", {"-triple=amdgcn", QString("-mcpu=") + gpu}, "ds_write_b32 v0, v1 gds");
      QCOMPARE(std::ranges::count(test::sceneOf<BitFields>(trace, "bits").fields, "gds",
                                  &BitField::name),
               assembled.status == 0);
    }
  }
};

} // namespace

QTEST_GUILESS_MAIN(LdsBanksTest)
#include "lds_banks_test.moc"
