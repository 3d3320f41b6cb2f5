// The registers lab against llc-22 and clang-22, and its names and reasons on known programs.

#include "engine/trace/say.h"
#include "tests/support/scenes.h"
#include "tests/support/stock_registers.h"
#include "tests/support/tracing.h"
#include "views/qt_text.h"

#include <nlohmann/json.hpp>

#include <QProcess>
#include <QTest>

#include <random>

using namespace passwalk;
using nlohmann::json;

namespace {

const std::string mix = "int mix(int a, int b, int c, int d) {\n"
                        "  int x = a * b;\n"
                        "  int y = c ^ d;\n"
                        "  int z = x - c;\n"
                        "  int w = y * a;\n"
                        "  return (z & w) | b;\n"
                        "}\n";
const std::string acrossCall = "double weight(int id);\n"
                               "double price(double base, double tax, int id) {\n"
                               "  double w = weight(id);\n"
                               "  return base * w + tax;\n"
                               "}\n";

/// A loop that stirs many variables, with branches and perhaps calls.
std::string randomProgram(unsigned seed, int variables, bool calls) {
  std::mt19937 random(seed);
  const auto any = [&] { return say("v{}", random() % variables); };
  std::string text = "int other(int);\nvoid f(unsigned *p, float *q, int n) {\nfloat s = q[0];\n";
  for (int index = 0; index < variables; ++index)
    text += say("unsigned v{} = p[{}];\n", index, 3 * index);
  text += "#pragma nounroll\nfor (int i = 0; i < n; i++) {\n";
  for (int index = 0; index < variables; ++index) {
    const std::string operand = any();
    const unsigned pick = random() % 12;
    text += pick == 0 && calls ? say("v{} += other({});\n", index, operand)
            : pick == 1        ? say("if ({} & 4) p[i] = v{}++;\n", operand, index)
            : pick == 2
                ? say("s = s * q[i] + v{};\n", index)
                : say("v{} {}= {} >> 1;\n", index, std::string(1, "+-*^"[pick % 4]), operand);
  }
  text += "}\nq[0] = s;\n";
  for (int index = 0; index < variables; ++index)
    text += say("p[{}] = v{};\n", 3 * index, index);
  return text + "}\n";
}

QString clang(const std::string& source, const QStringList& flags) {
  return test::run("clang-22", QStringList{"-O2", "-S", "-o-", "-xc", "-"} + flags, source).out;
}

/// The output of a step's raw command.
test::Output runRaw(const Trace& trace, const std::string& step) {
  const RawText& raw = trace.findStep(step)->raw;
  return test::run(
      "llc-22", QProcess::splitCommand(qs(raw.command)).mid(1).replaceInStrings(qs(raw.file), "-"),
      trace.files.at(raw.file));
}

json rangeOf(const json& result, const std::string& variable) {
  for (const json& range : result["ranges"])
    if (std::ranges::count(range["holds"], json(variable)) > 0)
      return range;
  qFatal("no range holds %s", variable.c_str());
}

QStringList rowsOf(const Trace& trace) {
  QStringList rows;
  for (const ListingLine& row : test::sceneOf<Stripes>(trace, "ranges").code.lines)
    rows << qs(row.text).trimmed();
  return rows;
}

class RegistersTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void randomProgramsAgreeWithTheStockTools_data() {
    QTest::addColumn<QString>("target");
    QTest::addColumn<QStringList>("flags");
    QTest::addColumn<int>("seed");
    const QMap<QString, QStringList> targets{
        {"x86-64", {"--target=x86_64-linux-gnu"}},
        {"aarch64", {"--target=aarch64-linux-gnu"}},
        {"amdgpu", {"--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib"}}};
    for (const auto& [target, flags] : targets.asKeyValueRange())
      for (int seed = 1; seed <= 3; ++seed)
        QTest::addRow("%s %d", qPrintable(target), seed) << target << flags << seed;
  }

  void randomProgramsAgreeWithTheStockTools() {
    QFETCH(QString, target);
    QFETCH(QStringList, flags);
    QFETCH(int, seed);
    const bool isGpu = target == "amdgpu";
    const std::string source = randomProgram(seed, 8 + 8 * seed, !isGpu);
    const Trace own = test::trace("registers", source, {{"target", target.toStdString()}});
    QCOMPARE(qs(test::failureOf(own)), "");
    QVERIFY(test::finalCodeOf(test::resultOf(own)) == test::finalCodeIn(clang(source, flags), "f"));

    // The same as IR, with registers taken away. For this GPU, LLVM doubles the attribute.
    const int limit = isGpu ? 12 : 5 + seed;
    QString ir = clang(source, flags + QStringList{"-emit-llvm"});
    const Trace few =
        test::trace("registers", ir.toStdString(), {{"registers", asText(limit)}}, "a.ll");
    QCOMPARE(qs(test::failureOf(few)), "");
    const QStringList stress{isGpu ? "-mcpu=gfx942" : qs(say("-stress-regalloc={}", limit))};
    if (isGpu)
      ir.replace("\"target-cpu\"", R"("amdgpu-num-vgpr"="6" "target-cpu")");
    const json result = test::resultOf(few);
    const test::FinalCode stock =
        test::finalCodeIn(test::run("llc-22", stress, ir.toStdString()).out, "f");
    QVERIFY(stock.spills > 0 && stock.reloads > 0);
    QCOMPARE(test::finalCodeOf(result).lines, stock.lines);
    QVERIFY(test::finalCodeOf(result) == stock);
    QVERIFY(test::finalCodeIn(runRaw(few, "assembly").out, "f") == stock);

    const QMap<int, QString> registers = test::stockRegisters(ir.toStdString(), stress, "f");
    int compared = 0;
    for (const json& range : result["ranges"]) {
      QVERIFY(range.value("reason", "") != "unknown");
      if (range["fate"] != "kept" || !registers.contains(range["virtual"]))
        continue;
      QCOMPARE(qs(range["register"].get<std::string>()), registers[range["virtual"]]);
      ++compared;
    }
    QVERIFY(compared >= 3);
  }

  void rangesBearTheVariablesAndOverlapAsTheSourceSays() {
    const json result = test::resultOf(test::trace("registers", mix, {{"target", "aarch64"}}));
    // `b` is read by the first statement and by the last.
    for (const char* variable : {"a", "c", "d", "y", "z", "w"})
      QVERIFY2(std::ranges::count(rangeOf(result, variable)["interferes"], json("b")) == 1,
               variable);
    QVERIFY(std::ranges::count(rangeOf(result, "w")["interferes"], json("d")) == 0);
    for (const json& range : result["ranges"])
      for (const json& other : result["ranges"])
        if (std::ranges::count(range["interferes"], other["label"]) > 0)
          QVERIFY(range["register"] != other["register"]);
  }

  void aValueIsSpilledAroundACallOnlyWhereNoRegisterOutlastsIt() {
    const Trace x86 = test::trace("registers", acrossCall);
    const json result = test::resultOf(x86);
    for (const char* variable : {"base", "tax"})
      QVERIFY(rangeOf(result, variable)["reason"] == "call" &&
              rangeOf(result, variable)["register"].is_null());
    QVERIFY(qs(x86.findStep("why")->text).contains("after the call on line 3"));
    QStringList notes;
    for (const ListingLine& line : test::sceneOf<Listing>(x86, "assembly").lines)
      notes << qs(line.note);
    QVERIFY(notes.contains("spill base") && notes.contains("reload tax"));
    // Each argument arrives once. The instructions that read the stack are new, and have no old
    // text.
    for (const ListingLine& row : test::sceneOf<Stripes>(x86, "assignment").code.lines)
      QVERIFY2(row.margin != "4" || !qs(row.text).contains(QRegularExpression("arrives|edi")),
               row.text.c_str());

    // The calling convention keeps d8 to d15, which the function must then save.
    const json arm = test::resultOf(test::trace("registers", acrossCall, {{"target", "aarch64"}}));
    QVERIFY(rangeOf(arm, "base")["register"] == "d8" || rangeOf(arm, "base")["register"] == "d9");
    QVERIFY(arm["spills"] > 0 && arm["traffic"] == 0);
  }

  void tooFewRegistersAreToldAsLlcTellsThem() {
    const Trace trace = test::trace("registers", "int f(int a, int b, int c) { return a * b + c; }",
                                    {{"target", "aarch64"}, {"registers", "2"}});
    QCOMPARE(qs(test::failureOf(trace)), "");
    QVERIFY(test::resultOf(trace)["out_of_registers"] == true &&
            test::resultOf(trace)["spills"].is_null() && !trace.findStep("assembly"));
    QVERIFY(runRaw(trace, "assignment").err.contains("ran out of registers"));
    QVERIFY(qs(trace.findStep("assignment")->text).contains("says: `ran out of registers"));
  }

  void irGoesToTheBackEndAsItStands() {
    const std::string ir = "target triple = \"aarch64-linux-gnu\"\n"
                           "define i32 @f(i32 %a) {\n%slot = alloca i32\nstore i32 %a, ptr %slot\n"
                           "%back = load i32, ptr %slot\n%square = mul i32 %back, %a\n"
                           "ret i32 %square\n}\n";
    const json result = test::resultOf(test::trace("registers", ir, {}, "a.ll"));
    const test::FinalCode stock = test::finalCodeIn(test::run("llc-22", {}, ir).out, "f");
    QVERIFY(stock.lines.join('\n').contains("str ") && test::finalCodeOf(result) == stock);
    QVERIFY(rangeOf(result, "square")["register"].is_string());
    QVERIFY(qs(test::failureOf(test::trace(
                   "registers", qs(ir).replace("aarch64", "riscv64").toStdString(), {}, "a.ll")))
                .contains("riscv64"));
  }

  void namingValuesLeavesUnoptimisedIrAsLlcHasIt() {
    const std::string ir =
        clang("int f(int *p, int i) { return p[i]; }", {"-emit-llvm", "-O0"}).toStdString();
    QVERIFY(qs(ir).contains("optnone"));
    QCOMPARE(test::finalCodeOf(test::resultOf(test::trace("registers", ir, {}, "a.ll"))).lines,
             test::finalCodeIn(test::run("llc-22", {}, ir).out, "f").lines);
  }

  void aKernelWithoutATripleIsForTheGpu() {
    const std::string ir = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\nstore i32 1, ptr "
                           "addrspace(1) %p\nret void\n}";
    const QString stock = test::run("llc-22", {"-mtriple=amdgcn-amd-amdhsa"}, ir).out;
    QVERIFY(stock.contains("s_endpgm"));
    QVERIFY(test::finalCodeOf(test::resultOf(test::trace("registers", ir, {}, "a.ll"))) ==
            test::finalCodeIn(stock, "k"));
  }

  void withoutOptimisationTheFastAllocatorIsNamed() {
    const Trace trace = test::trace(
        Request{.lab = "registers", .path = "a.c", .source = acrossCall, .flags = "-O0"});
    QVERIFY(qs(trace.findStep("assembly")->text).contains("fast allocator"));
    const QString stock = test::run("clang-22", {"-S", "-o-", "-xc", "-"}, acrossCall).out;
    QVERIFY(test::finalCodeOf(test::resultOf(trace)) == test::finalCodeIn(stock, "price"));
  }

  void occupancyIsLlcs() {
    const std::string kernel = "kernel void k(global float *o) {\nlocal float s[8192];\n"
                               "int t = __builtin_amdgcn_workitem_id_x();\ns[t] = o[t];\n"
                               "__builtin_amdgcn_s_barrier();\no[t] = s[8191 - t];\n}\n";
    const Trace trace = test::trace("registers", kernel, {}, "k.cl");
    const json result = test::resultOf(trace);
    const QString stock = test::run("clang-22",
                                    {"--target=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-nogpulib",
                                     "-O2", "-S", "-o-", "-xcl", "-"},
                                    kernel)
                              .out;
    QCOMPARE(result.value("occupancy", -1), test::finalCodeIn(stock, "k").occupancy);
    // Two work-groups of four waves fit 64 KB, on four SIMD units.
    QVERIFY(result["occupancy"] == 2 && result["lds_bytes"] == 32768);
    const QString bars = runRaw(trace, "occupancy").out;
    QVERIFY(result["occupancy_by_registers"].size() > 5);
    for (const json& bar : result["occupancy_by_registers"]) {
      const int registers = bar["registers"];
      QCOMPARE(bar["waves"].get<int>(), std::min(8, 512 / registers));
      QCOMPARE(bar["waves"].get<int>(),
               test::finalCodeIn(bars, qs(say("registers{}", registers))).occupancy);
    }
  }

  void aFixIsOfferedOnlyIfItHelps() {
    const std::string roots = "#include <math.h>\n"
                              "double f(double a, double b, double c) { return sqrt(a) * b + c; }";
    const Trace trace = test::trace("registers", roots);
    const std::vector<Offer>& offers = trace.findStep("why")->offers;
    const auto fix =
        std::ranges::find_if(offers, [](const Offer& each) { return each.tested.has_value(); });
    QVERIFY(fix != offers.end());
    QVERIFY(test::finalCodeIn(clang(roots, {}), "f").spills > 0);
    QCOMPARE(test::finalCodeIn(clang(roots, qs(*fix->action.flags).split(' ')), "f").spills, 0);
    const Trace stuck = test::trace("registers", acrossCall);
    for (const Offer& offer : stuck.findStep("why")->offers)
      QVERIFY(!offer.tested);
  }

  void aFunctionThatIsInlinedAwayIsKept() {
    const Trace trace = test::trace(
        "registers", "static int twice(int a) { return a * a; }\nint f(int b) { return twice(b); }",
        {{functionOption, "twice"}});
    QVERIFY(qs(trace.findStep("ranges")->text).contains("here it is kept"));
  }

  void aLoopStandsBeforeItsExitAndSharesNoName() {
    const Trace trace = test::trace(
        "registers", "long f(long *v, long n) {\nlong sum = 0;\n#pragma nounroll\n"
                     "for (long i = 0; i < n; i++)\nsum += (v[i] * n + 3) * v[i];\nreturn sum;\n}");
    QCOMPARE(qs(test::sceneOf<Stripes>(trace, "ranges").code.lines.back().text), " return");
    // Both start from one zero.
    QVERIFY(rangeOf(test::resultOf(trace), "sum")["holds"] == json::array({"sum"}));
  }

  void aKernelsLoopKeepsItsNames() {
    // Here debug information would sway the code, since the pointer moves to vector registers.
    const std::string kernel =
        "kernel void k(global float *o, global float *a, int n, float s) {\n"
        "int id = get_global_id(0);\nfloat acc = 0, top = 0;\n"
        "for (int i = 0; i < n; i++) {\nfloat x = a[id * n + i];\n"
        "acc += x * s;\ntop = x > top ? x : top;\n}\no[id] = acc + top;\n}\n";
    const Trace trace = test::trace("registers", kernel, {}, "k.cl");
    const json result = test::resultOf(trace);
    QVERIFY(test::finalCodeOf(result) == test::finalCodeIn(runRaw(trace, "assembly").out, "k"));
    const QString sum = qs(rangeOf(result, "acc")["register"].get<std::string>());
    QVERIFY(test::finalCodeOf(result).lines.join('\n').contains("v_fmac_f32_e32 " + sum + ','));
    QVERIFY(rangeOf(result, "top")["label"] != rangeOf(result, "x")["label"]);
    // The loop counts `n` down and walks a pointer, so no register holds `i`.
    for (const json& range : result["ranges"])
      QVERIFY(std::ranges::count(range["holds"], json("i")) == 0);
    for (const ListingLine& row : test::sceneOf<Stripes>(trace, "ranges").code.lines)
      QVERIFY2(!qs(row.text + row.help).contains("(0)["), row.text.c_str());
  }

  void rowsShowConstantsAndTellRangesApart() {
    const Trace trace = test::trace(
        "registers", "double f(int a, double *v) {\nint b = 12;\nwhile (b) {\nint t = a % b;\n"
                     "v[t] *= 0.37;\na = b;\nb = t;\n}\nreturn a < 77 ? v[1] : v[a];\n}");
    const QStringList rows = rowsOf(trace);
    QVERIFY2(rows.contains("b = 12") && rows.contains("make 0.37") && !rows.contains("copy b to b"),
             qPrintable(rows.join('\n')));
  }

  void rowsNameAValueByTheVariableThatHoldsItThen_data() {
    QTest::addColumn<QString>("source");
    QTest::addColumn<QString>("flags");
    QTest::addColumn<QString>("shown");
    QTest::addColumn<QString>("absent");
    const QString rotation = R"(void f(unsigned *s, unsigned *w) {
        unsigned a = s[0], b = s[1], c = s[2];
      #pragma nounroll
        for (int i = 0; i < 64; i++) { unsigned t = (a ^ b) * c + w[i]; c = b; b = a; a = t; }
        s[0] += a; s[1] += b; s[2] += c; })";
    QTest::newRow("after a rotation") << rotation << "" << "c + s[2]" << "b + s[2]";
    QTest::newRow("a start that lives on")
        << rotation << "--target=aarch64-linux-gnu" << "copy s[0] to a" << "copy a to a#2";
    QTest::newRow("on the stack")
        << "void g(void); long f(long a, long b, long c, long d, long e, long f, long x, long y) {"
           "g(); return x * y; }"
        << "" << "y = mov" << "y * x ← mov";
    QTest::newRow("a product's high half")
        << "__int128 f(long n, long *b, long *a) { __int128 p = (__int128)*a * *b; return p + n; }"
        << "" << "copy rdx to p" << "p arrives in rdx";
  }

  void rowsNameAValueByTheVariableThatHoldsItThen() {
    QFETCH(QString, source);
    QFETCH(QString, flags);
    QFETCH(QString, shown);
    QFETCH(QString, absent);
    const Trace trace = test::trace({.lab = "registers",
                                     .path = "/a.c",
                                     .source = source.toStdString(),
                                     .flags = flags.toStdString()});
    const QStringList rows = rowsOf(trace);
    QVERIFY2(rows.contains(shown) && !rows.contains(absent), qPrintable(rows.join('\n')));
  }

  void whatTheCompilerMakesIsLabelledByItsPurpose() {
    const Trace trace = test::trace("registers", R"(int scanf(const char *, ...);
      void f(int n, double A[n][n], double B[n][n], double C[n][n]) {
        int unused;
        scanf("%d", &unused);
        for (int i = 0; i < n; i++)
          for (int j = 0; j < n; j++) {
            double s = 0;
            for (int k = 0; k < n; k++) s += A[i][k] * B[k][j];
            C[i][j] = s;
          }
      })");
    const json result = test::resultOf(trace);
    QStringList labels;
    for (const json& range : result["ranges"])
      labels << qs(range["label"].get<std::string>());
    for (const char* label : {"\"%d\"", "&unused", "&B[…]", "i", "j"})
      QVERIFY2(labels.contains(label), qPrintable(labels.join(' ')));
    // All three start from one zero, and are live at once.
    QVERIFY(rangeOf(result, "i")["holds"] == json::array({"i"}));
  }

  void aVariableThatLostItsDebugRecordKeepsItsName() {
    const json result = test::resultOf(test::trace("registers", R"(int f(const int *p, int n) {
        int sx = 0, sy = 0;
      #pragma nounroll
        for (int i = 0; i < n; i++)
          *(p[i] > 9 ? &sx : &sy) += p[i];
        return sx - sy;
      })"));
    QVERIFY(rangeOf(result, "sx")["label"] != rangeOf(result, "sy")["label"]);
  }

  void anUnrolledLoopIsNamedAndCanBeUndone() {
    const std::string source = "double f(double *v, long n) {\ndouble s = 0;\n"
                               "for (long i = 0; i < n; i++)\ns += v[i];\nreturn s;\n}";
    QVERIFY(clang(source, {}).count("addsd") > 1);
    const Step step = *test::trace("registers", source).findStep("ranges");
    QVERIFY2(qs(step.text).contains("unrolled the loop on line 3"), step.text.c_str());
    QCOMPARE(step.offers.size(), 1);
    const Trace plain = test::trace(
        applyAction({.lab = "registers", .path = "a.c", .source = source}, step.offers[0].action));
    QCOMPARE(test::finalCodeOf(test::resultOf(plain)).lines.join('\n').count("addsd"), 1);
    QVERIFY(!qs(plain.findStep("ranges")->text).contains("unrolled"));
  }

  void argumentsThatAreFetchedTogetherAreAllNamed() {
    const json result = test::resultOf(
        test::trace("registers",
                    "kernel void k(global int *to, global int *from, int rows, int cols) {\n"
                    "int i = get_local_id(0);\nto[i * rows] = from[i * cols];\n}",
                    {}, "k.cl"));
    QVERIFY(rangeOf(result, "to")["holds"] == json::array({"to", "from"}));
    QVERIFY(rangeOf(result, "rows")["holds"] == json::array({"rows", "cols"}));
  }

  void aStackSlotHoldsNothingBeforeItsSpill() {
    const Trace trace = test::trace("registers", randomProgram(2, 12, true), {{"registers", "6"}});
    const auto& picture = test::sceneOf<Stripes>(trace, "assignment");
    int checked = 0;
    for (const StripeColumn& column : picture.columns)
      for (const Stripe& stripe : column.stripes) {
        const auto spill = std::ranges::find_if(picture.code.lines, [&](const ListingLine& row) {
          return row.tone == Tone::Orange && row.text.ends_with(' ' + stripe.label);
        });
        if (column.label != "stack" || spill == picture.code.lines.end())
          continue;
        QVERIFY2(stripe.from > spill - picture.code.lines.begin(), stripe.label.c_str());
        ++checked;
      }
    QVERIFY(checked >= 5);
    // The first spill is in the first of the stack's columns, where it can be seen.
    const auto first = std::ranges::find(picture.columns, "stack", &StripeColumn::label);
    QCOMPARE(static_cast<int>(first->stripes.front().from),
             std::ranges::find(picture.code.lines, Tone::Orange, &ListingLine::tone) -
                 picture.code.lines.begin());
  }

  void manyRangesShareColumns() {
    const Trace trace = test::trace("registers", randomProgram(7, 30, true));
    const json result = test::resultOf(trace);
    QVERIFY(result["ranges"].size() >= 60);
    QVERIFY(test::sceneOf<Stripes>(trace, "ranges").columns.size() <=
            result["pressure"]["general"]["peak"].get<int>() + 8);
    QVERIFY(test::sceneOf<Web>(trace, "interference").nodes.size() <= 30);
    // The caption counts the neighbours that are not drawn, too.
    const Step& graph = *trace.findStep("interference");
    int found = 0;
    for (const json& range : result["ranges"])
      if (graph.focus.front() == "range:" + range["label"].get<std::string>())
        found = static_cast<int>(range.at("interferes").size());
    QVERIFY2(found > 30 && qs(graph.text).contains(qs(say("with {} others", found))),
             graph.text.c_str());
  }
};

} // namespace

QTEST_GUILESS_MAIN(RegistersTest)
#include "registers_test.moc"
