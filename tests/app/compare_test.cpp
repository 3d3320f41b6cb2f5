#include "app/lessons/checker.h"
#include "app/lessons/lesson_file.h"
#include "app/library/stages.h"
#include "app/workspace/workspace.h"
#include "tests/support/answers.h"
#include "tests/support/stock_clang.h"
#include "tests/support/tracing.h"
#include "views/picture_controller.h"

#include <nlohmann/json.hpp>

#include <QRegularExpression>
#include <QTest>

using namespace passwalk;
using namespace passwalk::test;

namespace {

const QByteArray sums = "float sum(float *a, int n) {\n"
                        "  float s = 0;\n"
                        "  for (int i = 0; i < n; i++)\n"
                        "    s += a[i];\n"
                        "  return s;\n"
                        "}\n";

const QByteArray counts = "#ifndef K\n"
                          "#define K 2\n"
                          "#endif\n"
                          "void twice(int *a, int n) {\n"
                          "  for (int i = 0; i < n; i++)\n"
                          "    a[i] = K * i;\n"
                          "}\n"
                          "void added(int *a, int n) {\n"
                          "  for (int i = 0; i < n; i++)\n"
                          "    a[i] = i + i;\n"
                          "}\n"
                          "void chained(int *a, int n) {\n"
                          "  for (int i = 1; i < n; i++)\n"
                          "    a[i] = a[i - 1] * 3;\n"
                          "}\n"
                          "void other(float *a) {\n"
                          "  for (int i = 0; i < 8; i++)\n"
                          "    a[i] = 1;\n"
                          "}\n";

nlohmann::json compared(const QStringList& arguments) {
  const Output output = runPasswalk(QStringList{"compare", "--format", "json"} + arguments);
  return nlohmann::json::parse(output.out.toStdString());
}

QString textOf(const nlohmann::json& value) {
  return qs(value.is_string() ? value.get<std::string>() : value.dump());
}

/// Each new state of the file's instructions in `clang-22 -O2`, with the pass that led to it.
QList<std::pair<QString, QStringList>> stockChanges(const QString& file) {
  const Output output =
      run("clang-22", {"-O2", "-S", "-emit-llvm", "-o", "-", "-mllvm", "-print-changed=quiet",
                       "-mllvm", "-print-module-scope", file});
  QList<std::pair<QString, QStringList>> changes;
  for (const QString& dump : output.err.split("*** IR Dump After ").mid(1)) {
    QStringList instructions = dump.split('\n').filter(QRegularExpression("^  "));
    instructions.replaceInStrings(QRegularExpression("(, !| #).*"), "");
    if (changes.empty() || changes.back().second != instructions)
      changes.emplaceBack(dump.section(' ', 0, 0), instructions);
  }
  return changes;
}

bool settles(Workspace& workspace) {
  QCoreApplication::processEvents();
  return QTest::qWaitFor([&] { return !workspace.isBusy(); }, 120'000);
}

class CompareTest : public QObject {
  Q_OBJECT

  const QString sums_ = scratchFile("sums.c", sums);
  const QString counts_ = scratchFile("counts.c", counts);

private Q_SLOTS:
  void verdictsAreThoseOfClang() {
    QVERIFY(stockWidths(sums_, {"-O2"})->isEmpty());
    const int width = stockWidths(sums_, {"-O2", "-ffast-math"})->value(3);
    const nlohmann::json json = compared({sums_, "--lab", "vectorize", "--b-flags", "-ffast-math"});
    QCOMPARE(json["verdicts"].size(), 1);
    const nlohmann::json& verdict = json["verdicts"][0];
    QCOMPARE(textOf(verdict["about"]), "The loop on line 3");
    QCOMPARE(textOf(verdict["a"]), "not vectorized");
    QVERIFY(textOf(verdict["b"]).startsWith(QString("vectorized, %1 lanes").arg(width)));
  }

  void theyPartWhereClangsDumpsDo() {
    QByteArray total = "void total(int *sum, int *a, int n) {\n"
                       "  for (int i = 0; i < n; i++)\n"
                       "    *sum += a[i];\n"
                       "}\n";
    const QString a = scratchFile("a.c", total);
    const QString b = scratchFile("b.c", total.replace("*sum,", "*restrict sum,"));
    const auto ofA = stockChanges(a);
    const auto ofB = stockChanges(b);
    const auto first = std::ranges::mismatch(ofA, ofB).in1;
    QVERIFY(first != ofA.begin() && first != ofA.end());
    for (const char* lab : {"alias", "pipeline"}) {
      const nlohmann::json parting = compared({a, b, "--lab", lab})["parting"];
      QCOMPARE(textOf(parting["pass"]), first->first);
      QCOMPARE(textOf(parting["changes"]), "both");
      QVERIFY(parting["same_assembly"] == false);
    }
  }

  void codeThatStartsApartPartsAtAPassOfOneAlone() {
    QVERIFY(stockWidths(counts_, {"-O2"})->keys() == QList({5, 9}));
    const nlohmann::json parting = compared(
        {counts_, "--lab", "alias", "--function", "twice", "--b-function", "chained"})["parting"];
    QVERIFY(textOf(parting["only_a"]).contains("LoopVectorizePass"));
    QVERIFY(textOf(parting["text"]).contains('`' + textOf(parting["short_name"]) + '`'));
    QVERIFY(!textOf(parting["text"]).contains("Pass`"));
    QVERIFY(parting["changes"] == "a" || parting["changes"] == "b");
    QVERIFY(compared({counts_, "--b-function", "added"})["parting"]["same_assembly"] == true);
  }

  void anEditThatOnlyMovesLinesChangesNoVerdict() {
    const QString moved = scratchFile(
        "moved.c", "void first(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n\n" + counts);
    const nlohmann::json json = compared({counts_, moved, "--lab", "loops"});
    QCOMPARE(textOf(json["b"]["function"]), "twice");
    QVERIFY(json["verdicts"].empty() && json["agreeing"] > 0);
    QCOMPARE(textOf(json["output"]["verdict"]), "same");
  }

  void aRenamingChangesNoVerdict() {
    const QString renamed = scratchFile(
        "renamed.c", QString(counts).replace(QRegularExpression(R"(\bi\b)"), "cell").toUtf8());
    const nlohmann::json json = compared({counts_, renamed, "--lab", "loops"});
    QVERIFY(json["verdicts"].empty() && json["agreeing"] > 0);
  }

  void eachPassIsHeldAgainstItself() {
    QByteArray scale = "void f(float *out, float *k, int n) {\n"
                       "  for (int i = 0; i < n; i++) out[i] *= *k;\n}\n";
    const QString a = scratchFile("plain.c", scale);
    const QString b = scratchFile("promised.c", scale.replace("*out", "*restrict out"));
    const nlohmann::json first = compared({a, b, "--lab", "alias"})["verdicts"][0];
    QCOMPARE(textOf(first["about"]), "The pass `licm`");
    QCOMPARE(textOf(first["b"]), "makes 1 change");
  }

  void swappedLinesAreNotRemoved() {
    const Side a{.request = {.path = "f.c", .source = "for i\n  for j\n    for k\nend\n"}};
    const Side b{.request = {.path = "f.c", .source = "for i\n  for k\n    for j\nend\n"}};
    QCOMPARE(labelsOf(a, b).second, "lines 2 and 3 edited");
  }

  void aLabelTellsOfRemovedLinesToo() {
    const Side a{.request = {.path = "f.c", .source = "one\ntwo\nthree\nfour\n"}};
    const Side b{.request = {.path = "f.c", .source = "ONE\ntwo\nfour\n"}};
    QCOMPARE(labelsOf(a, b).second, "line 1 edited, 1 line removed");
  }

  void theOutputIsToldTruthfully_data() {
    QTest::addColumn<QStringList>("arguments");
    QTest::addColumn<QString>("verdict");
    const auto row = [](const char* name, const QStringList& arguments, const char* verdict) {
      QTest::newRow(name) << arguments << verdict;
    };
    row("2i is i+i", {counts_, "--b-function", "added"}, "same");
    row("another sequence", {counts_, "--b-function", "chained"}, "different");
    row("another signature", {counts_, "--b-function", "other"}, "not-run");
    row("another macro", {counts_, "--b-flags", "-DK=3"}, "different");
    row("a macro of A alone", {counts_, "--flags", "-DK=3", "--b-flags", "-O3"}, "different");
    row("another level", {counts_, "--flags", "-O1", "--b-flags", "-O3"}, "same");
    row("only options", {counts_, "--b-set", "param.n=5"}, "same");
    row("a regrouped sum", {sums_, "--lab", "vectorize", "--b-flags", "-ffast-math"}, "different");
    const QString fused =
        scratchFile("fused.c", "float f(float *a) { return a[0] * a[1] + a[2]; }\n");
    row("a fused product",
        {fused, "--lab", "alias", "--flags", "--target=x86_64-linux-gnu", "--b-flags",
         "--target=x86_64-linux-gnu -mfma"},
        "not-run");
  }

  void theOutputIsToldTruthfully() {
    QFETCH(QStringList, arguments);
    QFETCH(QString, verdict);
    const nlohmann::json output = compared(arguments)["output"];
    QVERIFY2(textOf(output["verdict"]) == verdict, output.dump().c_str());
    QVERIFY(verdict == "same" || !textOf(output["reason"]).isEmpty());
  }

  void badInputIsNamed() {
    QCOMPARE(runPasswalk({"compare", sums_}).status, 2);
    QCOMPARE(runPasswalk({"compare", sums_, "--b-set", "nothing=1"}).status, 2);
    QCOMPARE(runPasswalk({"compare", sums_, "--b-function", "nothing"}).status, 2);
    QCOMPARE(runPasswalk({"compare", sums_, sums_ + ".gone.c"}).status, 1);
    const Output broken = runPasswalk({"compare", sums_, scratchFile("broken.c", "\nint f( {\n")});
    QCOMPARE(broken.status, 1);
    QVERIFY(broken.err.contains("broken.c:2") && broken.out.contains("B stops at line 2"));
  }

  void aSessionKeepsBAndItsHeadersWithoutTheirFolders() {
    const QString header = scratchFile("secret/k.h", "#define K 3\n");
    Session session{.request = {.lab = "loops",
                                .path = counts_.toStdString(),
                                .source = counts.toStdString(),
                                .headers = {{header.toStdString(), "#define K 3\n"}}},
                    .b = Variant{.flags = "-include " + header.toStdString()}};
    const QString path = scratchFile("both.passwalk");
    QVERIFY(!writeSession(path, session));
    QVERIFY(QFile::remove(header) && !contentsOf(path).contains("secret"));
    QCOMPARE(textOf(compared({path})["output"]["verdict"]), "different");
  }

  void anExportHoldsBothVersions() {
    const QStringList both{"export", counts_, "--b-function", "chained", "-o"};
    const QString slide = scratchFile("slide.svg");
    QCOMPARE(runPasswalk(both + QStringList{slide, "--step", "domain"}).status, 0);
    QVERIFY(contentsOf(slide).contains("twice") && contentsOf(slide).contains("chained"));
    QCOMPARE(runPasswalk(both + QStringList{slide}).status, 0);
    QVERIFY(contentsOf(slide).contains("not parallel"));
    const QString page = scratchFile("page.html");
    QCOMPARE(runPasswalk(both + QStringList{page}).status, 0);
    QVERIFY(contentsOf(page).contains("what differs") && contentsOf(page).contains("carried-1"));
  }

  void aLessonsClaimsAboutBAreChecked() {
    const auto problemsWith = [](const QByteArray& compare) {
      const Lesson lesson = readLesson(scratchFile(
          "two.md",
          "# Two\n\nA goal.\n\n## Page\n\n```show\nfile = 'counts.c'\nlab = 'loops'\ncompare = " +
              compare + "\n```\n"));
      EngineClient client;
      return lesson.problems.size() + checkLesson(lesson, client).size();
    };
    QCOMPARE(
        problemsWith(R"({ replace = [["K * i", "i * K"]], expect = "output.verdict == 'same'" })"),
        0);
    QCOMPARE(
        problemsWith(R"({ replace = [["K * i", "i + K"]], expect = "output.verdict == 'same'" })"),
        1);
    QCOMPARE(problemsWith(R"({ replace = [["K * i", "K *"]] })"), 1);
  }

  void aWorkspaceAndAPictureNeedNoWidgets() {
    QVERIFY(!qobject_cast<QApplication*>(QCoreApplication::instance()));
    Workspace workspace;
    workspace.open(
        {.request = {.lab = "loops", .path = "/counts.c", .source = counts.toStdString()},
         .step = "domain",
         .b = Variant{.options = {{"function", "added"}}}});
    QVERIFY(settles(workspace));
    PictureController picture;
    connect(&picture, &PictureController::selected, &workspace.walk(), &Walk::select);
    picture.display(workspace.walk().trace(), "domain", {});
    picture.renewFrame();
    const QPointF third = picture.frame().marks.at("statement:S").places[2];
    picture.pressPointer(third, true);
    picture.releasePointer(third, true);
    const Walk& b = workspace.pairing().b().walk();
    QCOMPARE(b.selection(), "statement:S@2");
    workspace.walk().selectLine(6);
    QCOMPARE(b.selection(), "line:10");

    workspace.perform(workspace.a(), {.edits = {{10, 10, "a[i] = 7;"}}});
    QVERIFY(settles(workspace) && b.request().source.find("= 7") != std::string::npos);
    QVERIFY(qs(workspace.pairing().headline()).endsWith("other output"));
    workspace.undo();
    QVERIFY(settles(workspace) && qs(workspace.pairing().headline()).endsWith("same output"));
  }

  void everyLabHasItsStage() {
    for (const Stage& stage : stagesOf(EngineClient::labs()))
      QVERIFY2(stage.title != "Others", stage.labs.front().name.c_str());
    QCOMPARE(stagesOf({{.name = "new"}, {.name = "overview"}}).back().labs.front().name, "new");
  }
};

} // namespace

int main(int argc, char** argv) {
  const QGuiApplication application(argc, argv);
  CompareTest test;
  return QTest::qExec(&test, argc, argv);
}

#include "compare_test.moc"
