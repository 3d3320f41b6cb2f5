#include "engine/evaluate/evaluator.h"
#include "engine/evaluate/part.h"
#include "engine/trace/say.h"
#include "tests/support/tracing.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/SourceMgr.h>

#include <QFileInfo>
#include <QTest>

#include <random>

using namespace passwalk;
using namespace passwalk::evaluate;

namespace {

/// The exit status of `timeout`.
constexpr int timedOut = 124;

/// C source, compiled by clang-22.
class Compiled {
public:
  explicit Compiled(const std::string& source, const QStringList& flags = {"-O1"}) {
    const QString file = test::scratchFile("program.c", QByteArray::fromStdString(source));
    const test::Output output =
        test::run("clang-22", flags + QStringList{"-g", "-w", "-fno-discard-value-names", "-S",
                                                  "-emit-llvm", "-o-", file});
    llvm::SMDiagnostic error;
    module_ = llvm::parseAssemblyString(output.out.toStdString(), error, context_);
    if (output.status != 0 || !module_)
      qFatal("%s", qPrintable(output.err));
  }

  Version operator[](const std::string& name) const { return {*module_->getFunction(name)}; }

private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};

/// Writes functions that loop over arrays of mixed types, free of undefined behaviour.
class ProgramWriter {
public:
  static constexpr int functionCount = 24;

  std::string program() {
    std::string text = "typedef unsigned U;\n"
                       "static U pick(U x, U y) { switch (x % 5) { case 0: return y; case 1: "
                       "return x ^ y; case 3: return x + 7; default: return y >> 3; } }\n";
    for (int index = 0; index < functionCount; ++index)
      text += function(index);
    return text;
  }

private:
  std::string oneOf(const std::vector<std::string>& choices) {
    return choices[random_() % choices.size()];
  }

  /// Replaces each `@` with an integer expression, and each `#` with a floating-point one.
  std::string expand(const std::string& pattern, int depth) {
    std::string text;
    for (const char letter : pattern)
      text += letter == '@' ? whole(depth) : letter == '#' ? fraction(depth) : std::string{letter};
    return text;
  }

  std::string whole(int depth) {
    if (depth == 0)
      return oneOf({"a[i]", "a[n - i]", "a[2 * i + 1]", "(U)c[i]", "(U)h[i]", "(U)i",
                    "a[c[i] & 63]", say("{}u", random_() % 100)});
    return expand(oneOf({"(@ + @)", "(@ - @)", "(@ * @)", "(@ ^ @)", "(@ & @)", "(@ / (@ | 1))",
                         "(@ << (@ & 31))", "(U)((int)@ >> (@ & 31))", "(U)((int)@ % 7)",
                         "((int)@ < (int)@ ? @ : @)", "(U)(# < #)", "(U)__builtin_popcount(@)",
                         "__builtin_rotateleft32(@, @)", "__builtin_bswap32(@)", "pick(@, @)",
                         "__builtin_elementwise_add_sat(@, @)", "(U)(int)(f[i] * 3)"}),
                  depth - 1);
  }

  std::string fraction(int depth) {
    if (depth == 0)
      return oneOf({"f[i]", "f[n - i]", "(float)h[i]", "0.3f"});
    return expand(oneOf({"(# + #)", "(# - #)", "(# * #)", "(# / 7)", "(-#)", "__builtin_fabsf(#)",
                         "__builtin_sqrtf(__builtin_fabsf(#))", "__builtin_floorf(#)",
                         "(float)(# * 0.1)", "(float)(@ & 255)"}),
                  depth - 1);
  }

  std::string function(int index) {
    std::string loops;
    for (int loop = 0; loop < 3; ++loop)
      loops += "  for (int i = 0; i < n; i++) " +
               expand(oneOf({"s += @;", "s ^= @;", "{ U x = @; s = x > s ? x : s; }", "b[i] = @;",
                             "if (@ & 1) b[i] = @;", "g[i] = #;", "t += #;", "if (@ & 4) s = i;",
                             "{ U x = @; b[i] = x - s; s = x; }", "b[n - i] += @;"}),
                      2) +
               "\n";
    return say(R"(U f{}(int n) {{
  U a[128], *b = __builtin_calloc(64, 4), r = {}u, s = 5;
  signed char c[64]; short h[64]; float f[64], g[64] = {{0}}, t = 0;
  for (int i = 0; i < 128; i++) a[i] = r = r * 1664525u + 1013904223u;
  for (int i = 0; i < 64; i++) c[i] = a[i] >> 9, h[i] = a[i] >> 14, f[i] = c[i] / 3.0f;
{}  g[63] = t;
  for (int i = 0; i < 64; i++) {{ U x; g[i] += 0; __builtin_memcpy(&x, g + i, 4); s = s * 31 + b[i] + x; }}
  __builtin_free(b);
  return s;
}}
)",
               index, random_(), loops);
  }

  std::mt19937 random_{2024}; // NOLINT(bugprone-random-generator-seed): failures must repeat
};

int sizeFor(int function) {
  return 3 + function * 7 % 59;
}

/// Csmith's programs are free of undefined behaviour, and print a checksum of all their globals.
std::string csmithProgram(int seed) {
  // It leaves a file in the folder where it runs.
  const QString folder = QFileInfo(test::scratchFile("csmith")).path();
  const test::Output output =
      test::run("env", {"-C", folder, "csmith", "--seed", QString::number(seed), "--no-argc",
                        "--max-funcs", "3", "--max-block-depth", "3", "--max-array-dim", "2"});
  if (output.status != 0)
    qFatal("%s", qPrintable(output.err));
  return output.out.toStdString();
}

class EvaluateTest : public QObject {
  Q_OBJECT

  const std::string randomProgram_ = ProgramWriter().program();
  QStringList nativeResults_;

private Q_SLOTS:
  void initTestCase() {
    std::string source = randomProgram_ + "int printf(const char*, ...);\nint main(void) {\n";
    for (int index = 0; index < ProgramWriter::functionCount; ++index)
      source += say("printf(\"%u \", f{}({}));\n", index, sizeFor(index));
    const QString program = test::scratchFile("native");
    const test::Output built = test::run(
        "clang-22", {"-w", "-ffp-contract=off", "-xc", "-", "-lm", "-o", program}, source + "}");
    QVERIFY2(built.status == 0, qPrintable(built.err));
    nativeResults_ = test::run(program, {}).out.split(' ', Qt::SkipEmptyParts);
    QCOMPARE(nativeResults_.size(), ProgramWriter::functionCount);
  }

  void agreesWithNativeCode_data() {
    QTest::addColumn<QString>("flags");
    QTest::newRow("unoptimised") << "-O0";
    QTest::newRow("32-bit pointers") << "-O1 --target=i686-linux-gnu";
    QTest::newRow("AVX-512") << "-O2 --target=x86_64-linux-gnu -march=x86-64-v4";
    QTest::newRow("SVE, folded tails")
        << "-O2 --target=aarch64-linux-gnu -march=armv8-a+sve -mllvm "
           "-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue";
  }

  void agreesWithNativeCode() {
    QFETCH(QString, flags);
    const Compiled compiled(
        randomProgram_,
        (flags + " -ffp-contract=off -fno-math-errno -fno-unroll-loops").split(' '));
    for (int index = 0; index < ProgramWriter::functionCount; ++index) {
      const Run result = run(compiled[say("f{}", index)], {.numbers = {{"n", sizeFor(index)}}});
      QCOMPARE(QString::fromStdString(result.stop ? result.stop->message : result.returned),
               nativeResults_[index]);
    }
  }

  void agreesWithNativeCsmithPrograms_data() {
    QTest::addColumn<int>("seed");
    const int count = qEnvironmentVariableIntValue("PASSWALK_CSMITH_PROGRAMS");
    for (int seed = 1; seed <= (count > 0 ? count : 8); ++seed)
      QTest::addRow("seed %d", seed) << seed;
  }

  void agreesWithNativeCsmithPrograms() {
    QFETCH(const int, seed);
    const std::string source = csmithProgram(seed);
    const QString headers = "-I/usr/include/csmith";
    const QString program = test::scratchFile("csmith-native");
    const test::Output built =
        test::run("clang-22", {"-w", headers, "-xc", "-", "-o", program}, source);
    QVERIFY2(built.status == 0, qPrintable(built.err));
    const test::Output native = test::run("timeout", {"1", program});
    if (native.status == timedOut)
      QSKIP("the native program does not end");
    QVERIFY(native.out.startsWith("checksum = "));
    const auto checksum =
        static_cast<std::int32_t>(native.out.section(' ', -1).trimmed().toUInt(nullptr, 16));
    for (const char* level : {"-O0", "-O2"}) {
      const Compiled compiled(source, {level, headers});
      const Run result = run(compiled["main"], {.samplesGlobals = false, .mostSteps = 30'000'000});
      QCOMPARE(
          QString::fromStdString(result.stop ? result.stop->message : join(result.printed, " ")),
          QString::number(checksum));
    }
  }

  void stopsWithAMessageAtTheLine_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("message");
    QTest::newRow("past the end") << "return g[n][1];" << "reads `g[8][1]`, which is out of bounds";
    QTest::newRow("before the start") << "a[n - 9] = 1;" << "writes `a[-1]`";
    QTest::newRow("division") << "return a[0] / (n - 8);" << "divides by zero";
    QTest::newRow("unknown call") << "return other(n);" << "calls `other`";
    QTest::newRow("endless loop") << "for (;;) a[0]++;" << "still running";
    QTest::newRow("endless recursion") << "return f(a, n) + 1;" << "nest more than";
    QTest::newRow("null") << "a = 0; return *a;" << "null";
    QTest::newRow("freed") << "a = malloc(4); free(a); return *a;" << "released";
    QTest::newRow("freed twice") << "a = malloc(4); free(a); free(a);" << "twice";
    QTest::newRow("huge block") << "a = malloc(-n);" << "asks for";
    QTest::newRow("never set") << "int x; if (x) n++;" << "never set";
  }

  void namesCellsAsTheSourceDoes_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("said");
    QTest::newRow("an inlined local") << R"(
      static int pick(int n) { volatile int err[3]; return err[n]; }
      int f(int n) { return pick(n); })"
                                      << "`err[8]`";
    QTest::newRow("a callee's local") << R"(
      __attribute__((noinline)) int pick(int n) { volatile struct { int x, y; } dots[3]; return dots[n].y; }
      int f(int n) { return pick(n) + 1; })"
                                      << "`dots[8].y`";
    QTest::newRow("a flexible array") << R"(
      struct Packet { int n; float data[]; };
      float f(struct Packet *p, int n) { return p->data[n * 100000]; })"
                                      << "`p->data[800000]`";
    QTest::newRow("a complex number") << R"(
      float f(_Complex float *z, int n) { return __imag__ z[-n]; })"
                                      << "`‹imaginary part of z[-8]›`";
    QTest::newRow("std::complex") << R"(#include <complex>
      extern "C" float f(std::complex<float> *z, int n) { return z[-n].imag(); })"
                                  << "`z[-8].imag()`";
  }
  void namesCellsAsTheSourceDoes() {
    QFETCH(QString, source);
    QFETCH(QString, said);
    const Compiled compiled(source.toStdString(),
                            {"-O2", source.contains("std::") ? "-xc++" : "-xc"});
    const Run result = run(compiled["f"], {});
    QVERIFY(result.stop);
    QVERIFY2(QString::fromStdString(result.stop->message).contains(said),
             result.stop->message.c_str());
  }

  void stopsWithAMessageAtTheLine() {
    QFETCH(QString, body);
    QFETCH(QString, message);
    const Compiled compiled(
        "#include <stdlib.h>\nint g[4][2], other(int);\nint f(int* a, int n) {\n" +
            body.toStdString() + "\nreturn 0; }",
        {"-O0"});
    const Run result = run(compiled["f"], {.mostSteps = 20'000});
    QVERIFY(result.stop);
    QVERIFY2(QString::fromStdString(result.stop->message).contains(message),
             result.stop->message.c_str());
    QCOMPARE(result.stop->line, 4);
  }

  void knowsTheTablesOfLetters() {
    const Compiled compiled(R"(#include <ctype.h>
      int f(void) {
        int sum = 0;
        for (char c = 0; c < 127; c++)
          sum += (toupper(c) != c) + 100 * (tolower(c) != c) + 10000 * !!isdigit(c);
        return sum;
      })");
    QCOMPARE(run(compiled["f"], {}).returned, "102626");
  }

  void namesTheFirstCellThatDiffers() {
    const Compiled compiled(R"(
      struct P { int x; double y; };
      void f(int n, struct P a[n][n]) { a[1][2].y = 0.5; a[2][0].x = 1; }
      void g(int n, struct P a[n][n]) { a[1][2].y = 1.5; a[2][0].x = 2; })");
    const evaluate::Agreement comparison =
        compare(compiled["f"], compiled["g"], {.numbers = {{"n", 5}}, .rowLengths = {{"a", {5}}}});
    QCOMPARE(verdictName(comparison.verdict), "different");
    QCOMPARE(comparison.reason, "`a[1][2].y` is 1.5 instead of 0.5");
    QCOMPARE(comparison.written.at(0).differing, 2);
  }

  void onlyAnArrayOfRowsIsNamedByRows() {
    const Compiled compiled(R"(
      void f(int n, int a[n][n]) { for (int i = 2; i < n; i++) a[i][3] = 1; }
      void g(int n, int a[n][n]) { for (int i = 2; i < n; i++) a[i][3] = 2; }
      void flatF(int n, int *a) { for (int i = 2; i < n; i++) a[i * n + 3] = 1; }
      void flatG(int n, int *a) { for (int i = 2; i < n; i++) a[i * n + 3] = 2; })");
    QCOMPARE(compare(compiled["f"], compiled["g"], {.numbers = {{"n", 5}}}).reason,
             "`a[2][3]` is 2 instead of 1");
    QCOMPARE(compare(compiled["flatF"], compiled["flatG"], {.numbers = {{"n", 5}}}).reason,
             "`a[13]` is 2 instead of 1");
  }

  void noticesAWriteThatIsMissing() {
    const Compiled compiled("int t[3] = {4, 5, 6}; void f(void) { t[1] = 0; } void g(void) {}");
    QCOMPARE(compare(compiled["f"], compiled["g"], {}).reason, "`t[1]` is 5 instead of 0");
  }

  void saysSameOnlyIfAWitnessRan() {
    const Compiled compiled("int f(int n) { if (n > 4) n += 0; return n; }", {"-O0"});
    Version guarded = compiled["f"];
    guarded.witnesses = {{guarded.function.getEntryBlock().getNextNode()}};
    QCOMPARE(verdictName(compare(compiled["f"], guarded, {.defaultNumber = 5}).verdict), "same");
    QCOMPARE(verdictName(compare(compiled["f"], guarded, {.defaultNumber = 4}).verdict), "not-run");
  }

  void aPartAloneShowsWhatFlowsOut() {
    const Compiled compiled(R"(
      void other(void); int a[4];
      int f(int n) { other(); int s = n; for (int i = 0; i < n; i++) s += a[i & 3]; other(); return s; }
      int g(int n) { other(); int s = n; for (int i = 0; i < n; i++) s -= a[i & 3]; other(); return s; })");
    const auto partOfLoop = [](const Version& version) {
      return partOf(
          llvm::cast<llvm::BasicBlock>(version.function.getValueSymbolTable()->lookup("for.body")));
    };
    Version adds = compiled["f"];
    Version subtracts = compiled["g"];
    const Inputs inputs{.numbers = {{"n", 3}}, .data = {{"a", {10, 20, 40}}}};
    QCOMPARE(verdictName(compare(adds, subtracts, inputs).verdict), "not-run");
    const Part first = partOfLoop(adds);
    const Part second = partOfLoop(subtracts);
    adds.part = &first;
    subtracts.part = &second;
    QCOMPARE(compare(adds, subtracts, inputs).reason, "`s` is -67 instead of 73");
  }

  void takesGivenDataAndOverlaps() {
    const Compiled compiled("int k = 3; float f(float* a, float* b, float x) "
                            "{ b[0] = x; return a[0] + a[1] * k; }");
    Inputs inputs{.numbers = {{"k", 10}}, .data = {{"a", {0.5, 2}}, {"x", {4}}}};
    QCOMPARE(run(compiled["f"], inputs).returned, "20.5");
    inputs.overlaps["b"] = {"a", 1};
    QCOMPARE(run(compiled["f"], inputs).returned, "40.5");
  }

  void samplesAreSeededAndNoRamp() {
    const Compiled compiled(
        "double f(double** a) { double s = 0; for (int i = 1; i < 9; i++) "
        "s += __builtin_fabs(a[1][i-1] - 2 * a[1][i] + a[1][i+1]); return s; }");
    const std::string bends = run(compiled["f"], {}).returned;
    QVERIFY(std::stod(bends) > 1);
    QCOMPARE(run(compiled["f"], {}).returned, bends);
    QVERIFY(run(compiled["f"], {.seed = 2}).returned != bends);
  }
};

} // namespace

QTEST_GUILESS_MAIN(EvaluateTest)
#include "evaluate_test.moc"
