#include "app/sessions/session_format.h"
#include "tests/support/answers.h"
#include "tests/support/tracing.h"
#include "tests/support/window_driver.h"

#include <nlohmann/json.hpp>

#include <QDir>
#include <QLineEdit>
#include <QTest>

#include <random>

using namespace passwalk;
using namespace passwalk::test;

namespace {

/// Written for format 1, and never to be changed: every release has to open it.
QByteArray fixture() {
  return contentsOf(":/fixtures/format-1.passwalk");
}

QString fixtureWith(const QByteArray& old, const QByteArray& replacement) {
  return scratchFile("changed.passwalk", fixture().replace(old, replacement));
}

nlohmann::json traceOf(const QStringList& arguments) {
  const Output output = runPasswalk(QStringList{"trace", "--format=json"} + arguments);
  return nlohmann::json::parse(output.out.toStdString());
}

int pointsOf(const QStringList& arguments) {
  return traceOf(arguments)["result"]["regions"][0]["statements"][0].value("points", -1);
}

QByteArray mutated(QByteArray bytes, unsigned seed) {
  std::mt19937 random(seed);
  static const QByteArrayList pieces{"null", "[", "{",  "\"", "\\", "\\u0000", "\\ud800", "1e999",
                                     "\xff", "/", "..", ",",  ":",  "{}",      "\n",      "-1"};
  for (unsigned count = 1 + random() % 3; count > 0; --count)
    bytes.replace(random() % bytes.size(), random() % 8,
                  random() % 2 ? pieces[random() % pieces.size()]
                               : bytes.mid(random() % bytes.size(), random() % 30));
  return bytes;
}

class SessionTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void formatOneStillOpens() {
    const QString path = scratchFile("first.passwalk", fixture());
    QCOMPARE(pointsOf({path}), 3 * 5);
    // S[i,j] reads what S[i-1,j+1] wrote, and the interchange turns each such pair round.
    QCOMPARE(traceOf({path})["result"]["schedule"]["violations"], 2 * 4);
    QCOMPARE(pointsOf({path, "--set", "param.n=3"}), 3 * 2);
    QCOMPARE(runPasswalk({"trace", path, "--set", "nope=1"}).status, 2);

    WindowDriver driver({}, path);
    QCOMPARE(driver.stepId(), "flow");
    QCOMPARE(driver.walk().selection(), "statement:S@2,3");
    QVERIFY(driver.window().windowTitle().startsWith("first.passwalk"));
  }

  void readsSessionsAsPeopleSendThem() {
    const QByteArray windows = "\xEF\xBB\xBF" + fixture().replace("\n", "\r\n");
    QCOMPARE(pointsOf({scratchFile("my mail/Übung 1.PASSWALK", windows)}), 3 * 5);
  }

  void opensAtTheSamePictureWithTheFilesGone() {
    scratchFile("ada/private/include/grid.h", "#include \"../shared/first.h\"\nint A[9][9];\n");
    scratchFile("ada/private/shared/first.h", "// d\xE9\r\n#define FIRST 1\r\n");
    const QString source = scratchFile("ada/private/week3/own.c", R"(#include <grid.h>
      #include <stdio.h>
      void f(int n) { for (int i = FIRST; i < ROWS; i++) for (int j = 1; j < n; j++)
        A[i][j] = A[i-1][j-1]; })");
    const QString session = scratchFile("sent.passwalk");
    QImage picture;
    {
      WindowDriver author({}, source);
      author.clickButton("options");
      QTest::keyClicks(author.find<QLineEdit>("includes"), "../include");
      QTest::keyClicks(author.find<QLineEdit>("defines"), "ROWS=5");
      author.clickButton("done");
      author.refocus();
      QTest::keyClick(author.find<QSlider>("option:param.n"), Qt::Key_Left);
      author.settle();
      author.clickStep("flow");
      author.clickEntity("statement:S@3,5");
      picture = author.picture().grab().toImage();
      answerWithPath(session);
      author.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
    }
    QVERIFY(QDir(scratchFile("ada")).removeRecursively());
    for (const char* name : {"ada", "private", "week3", "session_test", "stdio.h\":"})
      QVERIFY2(!contentsOf(session).contains(name), name);

    WindowDriver reader("alias");
    reader.drop(session);
    QCOMPARE(reader.picture().grab().toImage(), picture);
    reader.press(Qt::Key_Escape);
    QVERIFY(reader.picture().grab().toImage() != picture);
  }

  void includesFindTheSameHeaders_data() {
    QTest::addColumn<QString>("include");
    QTest::addColumn<QString>("header");
    const auto row = [](const char* include, const char* header) {
      QTest::newRow(include) << include << header;
    };
    row("n.h", "/home/ada/hw/src/n.h");
    row("../../n.h", "/home/ada/n.h");
    row("../../hw/src/n.h", "/home/ada/hw/src/n.h");
    row("../folder1/n.h", "/home/ada/hw/folder1/n.h");
    row("/opt/course/n.h", "/opt/course/n.h");
  }

  void includesFindTheSameHeaders() {
    QFETCH(QString, include);
    QFETCH(QString, header);
    const QString path = scratchFile("moved.passwalk");
    QVERIFY(!writeSession(
        path, {{.path = "/home/ada/hw/src/a.c",
                .source = "#include \"" + include.toStdString() +
                          "\"\nint A[9]; void f() { for (int i = 0; i < COUNT; i++) A[i] = 0; }",
                .headers = {{header.toStdString(), "enum { COUNT = 7 };"}}}}));
    QVERIFY(!contentsOf(path).contains("ada"));
    QCOMPARE(pointsOf({path}), 7);
  }

  void holdsBitcodeAndItsLab() {
    const QString bitcode = scratchFile("two.bc");
    run("opt-22", {"-o", bitcode},
        "define void @f(ptr noalias %p, ptr %q) {\nstore i8 0, ptr %p\nstore i8 1, ptr %q\n"
        "ret void\n}");
    const QString session = scratchFile("two.passwalk");
    WindowDriver author("alias", bitcode);
    answerWithPath(scratchFile("two"));
    author.clickMenu("file", {"Save as session"});
    QVERIFY(QFile::remove(bitcode));
    QCOMPARE(traceOf({session})["result"]["pairs"][0]["answer"], "NoAlias");
    WindowDriver reader({}, session);
    QCOMPARE(reader.walk().request().lab, "alias");
    QVERIFY(reader.editor().toPlainText().contains("ptr noalias %p"));
  }

  void readsNoOtherFileAndSetsNoFlag() {
    const QByteArray include = "#include <" + scratchFile("notes.h", "int x;").toUtf8() + ">";
    QCOMPARE(runPasswalk({"trace", scratchFile("own.c", include + "\nvoid f() {}")}).status, 0);
    const Output output = runPasswalk({"trace", fixtureWith("void", include + "\\nvoid")});
    QVERIFY2(output.status == 1 && output.err.contains("notes.h"), qPrintable(output.err));
    QCOMPARE(pointsOf({fixtureWith("\"param.n\"",
                                   R"("-DFIRST": "2", "flags": "-DFIRST=2", "param.n")")}),
             3 * 5);
  }

  void savingNeverWritesWhereASessionPoints() {
    const QString named = scratchFile("named.c", "kept");
    const QString path =
        fixtureWith(R"("file": "folder1/sweep.c")",
                    QString(R"("file": "%1", "recovery": {"path": "%1", "sealed": false})")
                        .arg(named)
                        .toUtf8());
    WindowDriver driver({}, path);
    QVERIFY(driver.walk().request().sealed);
    driver.type("int edited;");
    driver.press(Qt::Key_S, Qt::ControlModifier);
    QCOMPARE(contentsOf(named), "kept");
    QVERIFY(contentsOf(path).contains("int edited;") && contentsOf(path).contains("grid.h"));

    driver.drop(named);
    QVERIFY(!driver.walk().request().sealed && driver.walk().request().headers.empty());
  }

  void aScheduleIsAnEditAndAStepIsNot() {
    const QString path = scratchFile("played.passwalk", fixture());
    WindowDriver driver({}, path);
    driver.clickStep("playground");
    QVERIFY(!driver.editor().document()->isModified());
    auto* field = driver.find<QLineEdit>("option:schedule");
    field->selectAll();
    QTest::keyClicks(field, "reverse j");
    QTest::keyClick(field, Qt::Key_Return);
    answerWithButton("Save");
    QVERIFY(driver.window().close());
    Session saved;
    QVERIFY(!readSession(path, saved));
    QCOMPARE(saved.request.options["schedule"], "reverse j");
    QCOMPARE(saved.step, "playground");
  }

  void refusesWhatItCannotRead() {
    const std::vector<std::pair<QByteArray, QString>> cases{
        {"", "the file is empty"},
        {fixture().replace("\"loops\",", "\"loops\""), "line 20: the session is damaged"},
        {fixture().replace("\"6\"", "6"), "line 21: the session is damaged: \"param.n\" must be"},
        {fixture().replace("Ly8g", "L?8g"), "line 12: the session is damaged: \"shared/first.h\""},
        {fixture().replace("sweep(", "sw\xE9("), "line 29: the session is damaged"},
        {fixture().replace("\"source\"", "\"sauce\""), "\"source\" is missing"},
        {fixture().replace("sweep.c", "sweep.sh"), "line 5: the session is damaged: \"file\""},
        {fixture().replace("\"format\": 1", "\"format\": 2"), "open it with a newer PassWalk"},
        {fixture().replace("loops", "<b>new"), "no lab '<b>new'"},
        {"[1]", "not a PassWalk session"},
        {QByteArray(1'000'000, '['), "too deeply nested"},
        {fixture().replace("sweep(", QByteArray(5 << 20, 'x')), "larger than 4 MB"},
        {fixture() + QByteArray(17 << 20, ' '), "larger than 16 MB"}};
    WindowDriver driver;
    driver.type("int unsaved;");
    const auto shown = driver.walk().trace();
    for (const auto& [bytes, message] : cases) {
      const QString path = scratchFile("bad.passwalk", bytes);
      driver.drop(path);
      const QString status = driver.find<QLabel>("status")->text();
      QVERIFY2(status.contains(message), qPrintable(status + " lacks " + message));
      QVERIFY(contentsOf(path) == bytes && driver.walk().trace() == shown);
      QCOMPARE(driver.editor().toPlainText(), "int unsaved;\n");
    }
  }

  void mutantsAreRefusedOrSurviveSaving() {
    const int count = 3000 * std::max(1, qEnvironmentVariableIntValue("PASSWALK_SEEDS"));
    int opened = 0;
    for (int round = 0; round < count; ++round) {
      const QByteArray bytes = mutated(fixture(), round);
      Session session;
      if (const std::optional<Failure> failure = parseSession(bytes, session)) {
        QVERIFY2(!failure->message.empty() && failure->line <= bytes.count('\n') + 1, bytes);
        QVERIFY2(session.request.source.empty(), bytes);
        continue;
      }
      ++opened;
      Session again;
      QVERIFY2(!parseSession(QJsonDocument(sessionJson(session)).toJson(), again), bytes);
      QVERIFY2(session.request.sealed && sessionJson(again) == sessionJson(session), bytes);
    }
    QVERIFY(opened > count / 20 && opened < count / 2);
  }
};

} // namespace

QTEST_MAIN(SessionTest)
#include "session_test.moc"
