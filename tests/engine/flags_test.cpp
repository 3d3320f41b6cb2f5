// The user's own flags: what is honoured, what is dropped, and what is left out with a warning.

#include "app/client/engine_client.h"
#include "engine/trace/codec.h"
#include "tests/support/stock_clang.h"
#include "tests/support/tracing.h"
#include "views/qt_text.h"

#include <nlohmann/json.hpp>

#include <QFileInfo>
#include <QTest>

using namespace passwalk;

namespace {

/// Each loop's verdict turns on another flag.
const std::string sensitive = R"(float expf(float);
float sum(float *a, int n) { float s = 0;
  for (int i = 0; i < n; i++) s += a[i];
  return s; }
void grow(float *restrict a, float *restrict b, int n) {
  for (int i = 0; i < n; i++) a[i] = expf(b[i]); }
void fill(float *a, int *n) {
  for (int i = 0; i < *n; i++) a[i] = i; }
void every3(int *restrict a, int *restrict b, int k, int n) {
  for (int i = 0; i < n; i++) a[i + k] += b[i] * 3; }
float dot(float *a, float *b, int n) { float s = 0;
#pragma omp simd reduction(+ : s)
  for (int i = 0; i < n; i++) s += a[i] * b[i];
  return s; }
void twice(double *restrict a, double *restrict b, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = 2 * b[i]; }
#ifdef MORE
void more(short *a) {
  for (int i = 0; i < MORE; i++) a[i] += 1; }
#endif
)";

Trace overviewOf(const std::string& flags, const std::string& source = sensitive) {
  return test::trace(Request{.lab = "overview", .path = "/t.c", .source = source, .flags = flags});
}

QString warningsOf(const Trace& trace) {
  QStringList warnings;
  for (const Diagnostic& diagnostic : trace.diagnostics)
    warnings << qs(diagnostic.message);
  return warnings.join('\n');
}

std::string folderOf(const QString& file) {
  return QFileInfo(file).path().toStdString();
}

class FlagsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void verdictsAreClangs_data() {
    QTest::addColumn<QString>("given");
    QTest::addColumn<QString>("stock");
    for (const char* flags :
         {"-O1", "-Os", "-O3 -march=x86-64-v3", "-Ofast -fveclib=libmvec", "-O2 -mavx2 -mfma",
          "-O2 -fno-strict-aliasing -fwrapv", "-O2 -fno-vectorize", "-O2 -fopenmp-simd",
          "-O2 -fopenmp", "-O2 -DMORE=4", "-O2 -DMORE=8 -fno-unroll-loops", "-O2 -DMORE=99 -UMORE"})
      QTest::newRow(flags) << flags << flags;
    QTest::newRow("none") << "" << "-O2";
    QTest::newRow("an Arm core") << "-O2 -mcpu=neoverse-n1"
                                 << "-O2 --target=aarch64-linux-gnu -mcpu=neoverse-n1";
    QTest::newRow("a Mac's clang") << "clang -arch arm64 -O2" << "-O2 --target=aarch64-linux-gnu";
    QTest::newRow("gcc") << "$ ccache /usr/bin/gcc-12 -Wall -Werror -O3 -g \\\n  -ftree-vectorize "
                            "-D 'MORE=(50 + 50)' -MD -MF t.d -c t.c -o t.o -lm -L/opt -Wl,-z,now"
                         << "-O3 -DMORE=100";
    QTest::newRow("nvcc") << "nvcc -arch=sm_80 -gencode arch=compute_80,code=sm_80 -O3 -lineinfo "
                             "--use_fast_math -Xcompiler -mavx2,-Wall t.cu -o t"
                          << "-O3 -ffast-math -mavx2";
  }

  void verdictsAreClangs() {
    QFETCH(const QString, given);
    QFETCH(const QString, stock);
    const Trace trace = overviewOf(given.toStdString());
    QCOMPARE(warningsOf(trace), "");
    const QString file = test::scratchFile("t.c", sensitive.c_str());
    QCOMPARE(test::vectorWidths(test::resultOf(trace)),
             test::stockWidths(file, stock.split(' ')).value());
  }

  void otherFlagsAreLeftOutByName() {
    const QString written = test::scratchFile("written");
    const QStringList flags{"-fplugin=./p.so", "-fpass-plugin=./p.so",
                            "-Xclang -load",   "-mllvm -print-after-all",
                            "-save-temps",     "-ftime-trace=" + written,
                            "-MJ " + written,  "-foptimization-record-file=" + written,
                            "-fprofile-use=x", "--sysroot=/opt",
                            "@more.rsp",       "-Wp,-DX",
                            "-fno-such-thing", "-O9",
                            "-x Host",         "-ivfsoverlay over.yaml",
                            "--coverage",      "-fopenmp=libgomp"};
    const Trace trace = overviewOf(("-O2 " + flags.join(' ') + " && ./a.out").toStdString());
    QCOMPARE(qs(test::failureOf(trace)), "");
    for (const QString& flag : flags + QStringList{"./a.out"})
      QVERIFY2(warningsOf(trace).contains("'" + flag + "' is left out"), qPrintable(flag));
    QVERIFY(!QFileInfo::exists(written));
  }

  void anotherCrossCompilerIsNamed() {
    QVERIFY(warningsOf(overviewOf("arm-none-eabi-gcc -O2")).contains("'arm-none-eabi-gcc'"));
    QCOMPARE(warningsOf(overviewOf("x86_64-linux-gnu-gcc-12 -O2")), "");
  }

  void aHeaderOfOnesOwnIsNotDroppedIfItDeclaresACall() {
    const Trace trace =
        test::trace("ssa", "#include \"gone.h\"\nint f(int x) { return twice(x); }");
    QVERIFY(trace.failure && trace.failure->offers.empty());
  }

  void aProcessorThatDoesNotExistIsNamed() {
    QVERIFY(qs(test::failureOf(overviewOf("-march=pentium9"))).contains("pentium9"));
  }

  void pathsStartAtTheFlagsFolder() {
    test::scratchFile("tree/inc/a.h", "#define A 1");
    test::scratchFile("tree/sys dir/b.h", "#define B 1");
    Request request{.lab = "overview",
                    .path = "/t.c",
                    .source = "#include <a.h>\n#include <b.h>\nint f(void) { return A + B + C; }",
                    .flags = "-Iinc -isystem 'sys dir' -include c.h",
                    .flagsFolder = folderOf(test::scratchFile("tree/c.h", "#define C 1"))};
    const Trace open = test::trace(request);
    QCOMPARE(qs(test::failureOf(open)), "");
    request.sealed = true;
    QVERIFY(test::trace(request).failure);
    request.headers = open.headers;
    QCOMPARE(qs(test::failureOf(test::trace(request))), "");
  }

  void aSealedRequestReadsNothingThroughAFlag() {
    const QString secret = test::scratchFile("private/key.h", "#error password");
    const std::string folder = folderOf(secret);
    for (const std::string& flags : {"-I" + folder, "-isystem " + folder, "-idirafter " + folder,
                                     "-iquote " + folder, "-include " + secret.toStdString()}) {
      Request request{.lab = "overview",
                      .path = "/t.c",
                      .source = "#if __has_include(\"key.h\")\n#include \"key.h\"\n#endif\n",
                      .flags = flags};
      QVERIFY(qs(toJson(test::trace(request), true)).contains("password"));
      request.sealed = true;
      QVERIFY2(!qs(toJson(test::trace(request), true)).contains("password"), flags.c_str());
    }
  }

  void anIgnoredPragmaIsNamedWithAButton() {
    Request request{.lab = "overview", .path = "/t.c", .source = sensitive, .flags = "-O2"};
    for (const char* named : {"`#pragma omp simd` on line 12", "omp parallel for` on line 16"}) {
      const Step step = test::trace(request).steps.at(0);
      QVERIFY2(qs(step.text).contains(named), step.text.c_str());
      request = applyAction(request, step.offers.at(0).action);
    }
    QCOMPARE(qs(request.flags), "-O2 -fopenmp-simd -fopenmp");
    QVERIFY(test::trace(request).steps.at(0).offers.empty());
  }

  void aBuildDatabaseGivesAFilesCommand() {
    const QString source = test::scratchFile("project/src/t.c", sensitive.c_str());
    const nlohmann::json entry{{"directory", folderOf(source)},
                               {"file", "t.c"},
                               {"arguments", {"cc", "-O2", "-DMORE=(9 * 9)", "-c", "t.c"}}};
    const QString database = test::scratchFile("project/build/compile_commands.json",
                                               nlohmann::json::array({entry}).dump().c_str());
    const auto ask = [&](const QString& file) {
      return nlohmann::json::parse(
          test::run(EngineClient::enginePath(), {"--command", qs(folderOf(database)), file})
              .out.toStdString());
    };
    QCOMPARE(test::vectorWidths(test::resultOf(overviewOf(ask(source)["flags"]))),
             test::stockWidths(source, {"-O2", "-DMORE=81"}).value());
    QVERIFY(qs(ask("/elsewhere.c")["error"]).contains("no command for /elsewhere.c"));
  }
};

} // namespace

QTEST_GUILESS_MAIN(FlagsTest)
#include "flags_test.moc"
