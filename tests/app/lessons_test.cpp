// Lessons without a window: reading, queries, `passwalk check` and `passwalk grade`.

#include "app/client/engine_client.h"
#include "app/client/source_file.h"
#include "app/export/instructions.h"
#include "app/lessons/answer_sheet.h"
#include "app/lessons/lesson_file.h"
#include "app/lessons/prose.h"
#include "app/lessons/query.h"
#include "tests/support/answers.h"
#include "tests/support/sample_lesson.h"
#include "tests/support/tracing.h"

#include <QRandomGenerator>
#include <QTest>
#include <QTextBlock>

using namespace passwalk;
using test::sampleLesson;
using test::scratchFile;

namespace {

int lineOf(const QByteArray& text, const QByteArray& words) {
  return static_cast<int>(text.left(text.indexOf(words)).count('\n')) + 1;
}

QByteArray mutated(QByteArray text, QRandomGenerator& random) {
  for (int edits = random.bounded(1, 6); edits > 0; --edits) {
    const int place = random.bounded(static_cast<int>(text.size()) + 1);
    const QByteArray other =
        text.mid(random.bounded(static_cast<int>(text.size()) + 1), random.bounded(12));
    text.replace(place, random.bounded(4),
                 random.bounded(2) == 0 ? other
                                        : QByteArray(1, static_cast<char>(random.bounded(256))));
  }
  return text;
}

/// A result made up for testing the query language, which does not care where it comes from.
QueryResult askSample(const std::string& query) {
  return ask(
      query, {.source = "int x;"},
      {.result = R"({"n": 7, "name": "ab", "none": [], )"
                 R"("rows": [{"k": 1, "ok": true}, {"k": 5, "ok": false}, {"k": 3, "ok": true}]})"},
      {});
}

class LessonsTest : public QObject {
  Q_OBJECT

private Q_SLOTS:
  void queriesCompute_data() {
    QTest::addColumn<QString>("expected");
    for (const auto& [query, expected] : std::map<const char*, QString>{
             {"n * (n - 1) / 2 + -1", "20"},
             {"n - 2 - 1 == 4 and not n % 2 == 0", "true"},
             {"rows[-1].k + rows[0]['k']", "4"},
             {"count(rows, ok and k < n)", "2"},
             {"sum(filter(rows, ok), k) + max(map(rows, k * 2))", "14"},
             {"first(rows, k > 1).k", "5"},
             {"any(map(rows, k), it == 3) and not all(rows, ok)", "true"},
             {"all(none, true)", "false"},
             {"count(none) > 0 and none[0].k == 1", "false"},
             {"'line:' + n", "\"line:7\""},
             {"name has 'b' and source has 'int' and rows[0] has 'k'", "true"},
             {"rows[3]", "there is no 3 in"},
             {"m + 1", "there is no 'm' here"},
             {"n and true", "needs true or false"},
             {"n / 0", "divides by zero"},
             {"count(rows", "ends where it needs"},
             {"size(rows)", "no function 'size'"},
             {"6 * 7", "reads nothing from the trace"}})
      QTest::newRow(query) << expected;
  }

  void queriesCompute() {
    QFETCH(QString, expected);
    const QueryResult result = askSample(QTest::currentDataTag());
    if (result.error.empty())
      QCOMPARE(qs(jsonText(result.value)), expected);
    else
      QVERIFY2(expected.contains(' ') && qs(result.error).contains(expected), result.error.c_str());
  }

  void queriesEndQuickly() {
    const QString nested = QString("count(rows, 0 < ").repeated(30) + 'n' + QString(30, ')');
    QVERIFY(qs(askSample(nested.toStdString()).error).contains("too many steps"));
    QVERIFY(qs(askSample(std::string(100000, '(')).error).contains("at most 400"));
  }

  void checkPassesASoundLessonHoweverItIsSaved() {
    const QString clean = scratchFile("clean/lesson.md", sampleLesson);
    const QString odd =
        scratchFile("für die Übung/LESSON 1.MD",
                    "\xEF\xBB\xBF" + QByteArray(sampleLesson).replace("\n", "\r\n"));
    const test::Output output = test::runPasswalk({"check", clean, QFileInfo(odd).path()});
    QCOMPARE(output.status, 0);
    QCOMPARE(output.out.count("5 pages and 4 exercises hold"), 2);
  }

  void checkNamesTheLine_data() {
    QTest::addColumn<QByteArray>("old");
    QTest::addColumn<QByteArray>("fresh");
    QTest::addColumn<QByteArray>("place");
    const auto row = [](const char* message, const QByteArray& old, const QByteArray& fresh,
                        const QByteArray& place = {}) {
      QTest::newRow(message) << old << fresh << (place.isEmpty() ? fresh : place);
    };
    row("'stpe' means nothing", "step = \"parallel\"", "stpe = \"parallel\"");
    row("Error while parsing", "step = \"parallel\"", "step = parallel");
    row("there is no step 'nowhere'", "step = \"parallel\"", "step = \"nowhere\"");
    row("this does not hold", "== 5", "== 6");
    row("no option 'flags'", "param.n = 5", "flags = \"-O3\"");
    row("shows no 'statement:S@2,3'", "S@3,2", "S@2,3");
    row("takes a query in quotes", "\"regions[0].statements[0].points\"", "21");
    row("reads nothing from the trace", "regions[0].statements[0].points", "3 * 7");
    row("exactly one choice", "value = false", "value = 0", "loops[1].parallel");
    row("but the picture has", "follow('array:A@3,2', 'written by')", "'x' + source");
    row("the answer selected", "S@4,4", "S@3,2", "follow(");
    row("starting code already meets", "all(loops, vectorized)", "count(loops) == 1",
        "```challenge");
    row("misses this goal", "all(loops, vectorized)", "all(loops, width == 8)");
    row("output is not the starting code's", "\"\"]] }", R"(""], ["2 * b", "3 * b"]] })",
        "solution =");
    row("should pass, but: Not met", "hints =", "pass = { replace = [['2 * b', 'b']] }\nhints =");
    row("should fail, but gets",
        "hints =", "fail = { replace = [['disable', 'enable']] }\nhints =");
    row("has no 'solution'", "solution =", "# solution =", "```challenge");
    row("another page has this title", "## Point", "## count");
    row("from a newer PassWalk", "## Look", "```lesson\nformat = 2\n```\n## Look");
    row("write 'challenge'", "```challenge", "```chalenge");
    row("write 'notes'", "```notes", "```Note");
    row("no 'solution' block", "```notes", "```solution");
    row("is read as prose", "```click", "    ```click");
    row("outside any block", "```click", "```toml");
    row("not UTF-8, but looks like Windows-1252", "Speak up", "Parlez \xE0 voix haute");
    row("straight quotes", "step = \"parallel\"", "step = “parallel”");
    row("takes a whole number", "param.n = 5", "param.n = 5.5");
    row("write '=='", "== 5", "= 5", "expect =");
    row("starts no page", "## Point", "### Point");
    row("never closed", "why = \"Nothing forbids it now.\"\n```", "", "```challenge");
  }

  void checkNamesTheLine() {
    QFETCH(QByteArray, old);
    QFETCH(QByteArray, fresh);
    QFETCH(QByteArray, place);
    QVERIFY(sampleLesson.contains(old));
    const QByteArray text = QByteArray(sampleLesson).replace(old, fresh);
    const QString path = scratchFile("broken.md", text);
    const test::Output output = test::runPasswalk({"check", path});
    QCOMPARE(output.status, 1);
    const QStringList lines = output.err.split('\n').filter(QTest::currentDataTag());
    QVERIFY2(lines.value(0).startsWith(path + ':' + QString::number(lineOf(text, place)) + ": "),
             qPrintable(output.err));
  }

  void aTrickThatPassesFailsOnlyAChallengeForMarks() {
    QByteArray weak =
        QByteArray(sampleLesson).replace("all(loops, vectorized)", "any(loops, vectorized)");
    const QString place = ':' + QString::number(lineOf(weak, "```challenge")) + ": ";
    const test::Output practice = test::runPasswalk({"check", scratchFile("weak.md", weak)});
    QVERIFY2(practice.status == 0 &&
                 practice.err.contains(place + "warning: an answer that keeps the starting code"),
             qPrintable(practice.err));
    const test::Output homework = test::runPasswalk(
        {"check", scratchFile("weak.md", weak.replace("hints =", "points = 5\nhints ="))});
    QVERIFY(homework.status == 1 &&
            homework.err.contains(place + "an answer that keeps the starting code"));
  }

  void aSlipOpensButIsNotHandedOut() {
    const QString path =
        scratchFile("slip.md", QByteArray(sampleLesson).replace("```challenge", "```exercise"));
    QVERIFY(readLesson(path).problems.empty());
    QCOMPARE(test::runPasswalk({"export", path, "-o", scratchFile("slip-out.md")}).status, 1);
    QVERIFY(!QFile::exists(scratchFile("slip-out.md")));
    const QByteArray listings = "```c\nstep = 'a';\n```\n```sh\nls\n```\n"
                                "````markdown\n```click\nask = 'x'\n```\n````\n";
    QVERIFY(parseLesson(sampleLesson + listings, {}).slips.empty());
  }

  void windowsThatSaveAtOnceLoseNothing() {
    const Answer tried{.work = {"tried"}};
    const Answer passed{.work = {"passed"}};
    const AnswerSheet known{.entries = {{"dropped", {Answer{1}}}}};
    AnswerSheet own{.entries = {{"dropped", {Answer{1}}},
                                {"asked", {Answer{2}, true}},
                                {"theirs", {tried, false, 1, tried.work}},
                                {"mine", {passed, true}}}};
    mergeAnswers(own, known,
                 {.entries = {{"asked", {Answer{3}}},
                              {"theirs", {passed, true, 2, passed.work}},
                              {"mine", {tried}}}});
    QVERIFY(!own.entries["dropped"].answer);
    QVERIFY((own.entries["asked"] == AnswerSheet::Entry{Answer{3}}));
    QVERIFY((own.entries["theirs"] == AnswerSheet::Entry{passed, true, 2, tried.work}));
    QVERIFY((own.entries["mine"] == AnswerSheet::Entry{passed, true}));
  }

  void gradePassesOverNoFileInSilence() {
    for (const char* name : {"a.answers.txt", "b.json"})
      QVERIFY(
          !writeAnswers(scratchFile(QString("mailed/") + name),
                        {.lesson = "Sample <b>lesson</b>", .entries = {{"count", {Answer{21}}}}}));
    scratchFile("mailed/c.zip", "PK");
    scratchFile("mailed/._a.answers", "left by a Mac");
    const test::Output output =
        test::runPasswalk({"grade", scratchFile("lesson.md", sampleLesson), scratchFile("mailed")});
    QVERIFY(output.out.contains(R"("a.answers.txt",1,4)") &&
            output.out.contains(R"("b.json",1,4)"));
    QVERIFY2(output.err.contains("c.zip: not graded") && output.status == 0,
             qPrintable(output.err));
  }

  void aLessonReadsOnlyItsOwnFolder() {
    const QString secret =
        scratchFile("private/secret.c", "#define HIDDEN 1\nint f(int *a) { return *a; }\n");
    scratchFile("shared/own.h", "#define ONE 1\n");
    QVERIFY(QFile::link(secret, scratchFile("shared/link.c")));
    const auto check = [](const QString& show) {
      const QString text = "# T\nGoal.\n## P\n```show\nlab = 'alias'\n" + show + "\n```\n";
      return test::runPasswalk({"check", scratchFile("shared/lesson.md", text.toUtf8())});
    };
    for (const QString& name : {secret, QString("../private/secret.c"), QString("link.c")})
      QVERIFY(check("file = '" + name + "'").err.contains("outside the lesson's folder"));
    const QString including = "#include \"" + secret + "\"\nint g(int *a) { return a[HIDDEN]; }";
    QVERIFY(check("name = 'a.c'\ncode = '''" + including + "'''").err.contains("not found"));
    QCOMPARE(check("name = 'a.c'\nheaders = ['own.h']\ncode = '''#include \"own.h\"\n"
                   "void f(int *a) { a[ONE] = *a; }'''")
                 .status,
             0);
  }

  void proseLoadsNothingAndKeepsHtmlAsText() {
    QTextDocument document;
    setProse(document,
             "<b>x</b> <img src='a.png'> ![y](http://example.invalid/b.png) "
             "[web](https://example.invalid) [file](file:///run.sh) [line](line:4)",
             Theme::light(), 15);
    QVERIFY(document.toPlainText().startsWith("<b>x</b> <img src='a.png'>"));
    QStringList links;
    for (auto part = document.begin().begin(); !part.atEnd(); ++part) {
      QVERIFY(!part.fragment().charFormat().isImageFormat());
      if (part.fragment().charFormat().isAnchor())
        links << part.fragment().charFormat().anchorHref();
    }
    QCOMPARE(links, QStringList{"line:4"});
  }

  void gradeJudgesAgainAndKeepsNamesAsText() {
    const std::string title = "Sample <b>lesson</b>";
    const auto handIn = [&](const QString& file, const std::string& name, const QJsonValue& count,
                            const char* code) {
      // Every sheet claims to be right.
      return writeAnswers(scratchFile("class/" + file),
                          {title,
                           name,
                           {},
                           true,
                           {{"count", {Answer{count}, true}},
                            {"point", {Answer{"statement:S@3,2"}, true}},
                            {"mend", {Answer{.work = {code}}, true}}}});
    };
    QVERIFY(!handIn("a.answers", "Zoë \"Z\", Jr", 7 * 6 / 2, test::solvedSample));
    QVERIFY(!handIn("sub/B.ANSWERS", "=1+1", 20, test::cheatingSample));
    scratchFile("class/torn.answers", "{\n\"format\": 1,\n");
    const test::Output output =
        test::runPasswalk({"grade", scratchFile("lesson.md", sampleLesson), scratchFile("class")});
    const QStringList rows = output.out.split("\r\n");
    QVERIFY(rows.value(0).startsWith(
        R"(student,file,score,out_of,"Count","Choose","Point","Mend",problem,)"));
    QVERIFY(rows.value(1).startsWith(R"("Zoë ""Z"", Jr","a.answers",3,4,1,,1,1,"",)"));
    QVERIFY(rows.value(2).startsWith(
        QString(R"("_=1+1","sub/B.ANSWERS",1,4,0,,1,0,"",)").replace('_', '\'')));
    QVERIFY(rows.value(3).startsWith(R"("","torn.answers",,4,,,,,)"));
    QVERIFY(rows.value(3).contains("the file is damaged at line"));
    QCOMPARE(output.status, 1);
  }

  void aChallengeIsAboutOneFunctionAndAllItsWork_data() {
    QTest::addColumn<QString>("code");
    QTest::addColumn<QString>("why");
    const QString other = "int other(int x) { return x + 1; }\n";
    const QString good = "{ int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s & 7; }\n";
    const QString loop = "int s = 0; for (int i = 0; i < n; i++) s += a[i];";
    const auto row = [&](const char* name, const QString& code, const QString& why) {
      QTest::newRow(name) << QString(code).replace("@", "(int n, unsigned char *a)") << why;
    };
    row("a helper above", "int sum@" + good + other + "int f@ { return sum(n, a); }", "");
    row("a callee",
        other + "__attribute__((noinline)) int g@" + good + "int f@ {" + loop +
            "return (s - g(n, a)) / 8 * 8 - s + 2 * g(n, a); }",
        "calls `g`");
    row("a decoy", other + "int g; int f@ { for (int k = 0; k < n; k++) g += a[k];" + good + "}",
        "without the loop at line 2");
    row("volatile", other + "int f@ { volatile int m = 7;" + loop + "return s & m; }",
        "`volatile`");
    row("code that never runs", other + "int f@ { if (n < -9) return *a;" + good + "}",
        "no trial reaches line 2");
    row("a broken function", "int other(int x) { return x; }\nint f@" + good, "`other`");
    row("a cap on the size", other + "int f@ { if (n > 5000) n = 5000;" + good + "}", "n = 70001");
    row("a false type",
        other + "int f@ { int s = 0; for (int i = 0; i < n; i++)\n"
                "s += i % 2 ? a[i] : *(short *)(a + i); return s & 7; }",
        "line 3 reaches it as another type");
    row("a lost function", "int f@" + good, "it is gone");
    row("another name", other + "int g@" + good, "'f'");
  }

  void aChallengeIsAboutOneFunctionAndAllItsWork() {
    QFETCH(QString, code);
    QFETCH(QString, why);
    const Page page{
        .view = {{.lab = "vectorize",
                  .path = "/lesson/f.c",
                  .source = "int f(int n, unsigned char *a) { int s = 0;\n"
                            "for (int i = 0; i < n; i++) s = (s + a[i]) % 8; return s; }\n"
                            "int other(int x) { return x + 1; }\n",
                  .sealed = true}},
        .exercise = Exercise{.kind = Exercise::Kind::Challenge,
                             .goals = {{"It is vectorized", {"any(loops, vectorized)"}}},
                             .mayEditCode = true}};
    static const Trace start = test::trace(page.view.request);
    const Answer answer{.work = {code.toStdString()}};
    const Judgement verdict =
        judge(page, answer, *EngineClient().run(requestToJudge(page, answer, start)), start);
    QVERIFY2(verdict.isRight == why.isEmpty() && qs(shortfallOf(verdict)).contains(why),
             shortfallOf(verdict).c_str());
  }

  void aKeyThatIsNoSecretIsHandedOut() {
    const QString lesson =
        scratchFile("open/lesson.md",
                    QByteArray(test::homework).replace("key = 2003", "key = 2003\nsecret = false"));
    for (const char* name : {"open/out.md", "open/out.html"}) {
      QCOMPARE(test::runPasswalk({"export", lesson, "-o", scratchFile(name)}).status, 0);
      std::string text;
      readText(scratchFile(name), text);
      QVERIFY2(qs(text).contains(QRegularExpression(R"((key = |"truth":)2003)")), name);
    }
  }

  void aWrongClickIsToldInThePicturesNames() {
    const auto told = [](const std::string& lab, const char* entity) {
      const Trace trace =
          test::trace({.lab = lab,
                       .path = "f.c",
                       .source = "int f(int *a, int n) { if (n) *a = n; return n; }"});
      return inWords({.kind = Exercise::Kind::Click}, entity, trace);
    };
    QCOMPARE(told("ssa", "block:if.then"), "`if.then`");
    QCOMPARE(told("registers", "range:a"), "`a`");
  }

  void secretsStayOutOfWhatStudentsGet() {
    const QString lesson = scratchFile("secret/lesson.md", test::homework);
    for (const char* name : {"secret/out.md", "secret/out.html"}) {
      QCOMPARE(test::runPasswalk({"export", lesson, "-o", scratchFile(name)}).status, 0);
      std::string text;
      readText(scratchFile(name), text);
      QVERIFY2(qs(text).contains("Which year") && !qs(text).contains("SECRET"), name);
    }
    const Lesson handout = readLesson(scratchFile("secret/out.md"));
    QVERIFY(!handout.pages.at(0).exercise->isJudged() && handout.pages[2].exercise->isJudged());
    QCOMPARE(test::runPasswalk({"check", lesson, handout.path}).status, 0);
    QVERIFY(test::runPasswalk({"grade", handout.path, scratchFile("secret")})
                .err.contains("your own copy"));
  }

  void gradeGivesPointsReasonsAndPages() {
    // It meets the goal that is shown, but not the hidden one.
    const Work work{"void add(int *restrict a, int *b) { *a += *b; } // <img>"};
    QVERIFY(!writeAnswers(scratchFile("points/in/x.answers"),
                          {.lesson = "Homework",
                           .student = "<b>",
                           .entries = {{"year", {Answer{2003}}},
                                       {"words", {Answer{"<script>"}}},
                                       {"promise", {Answer{.work = work}, true, 9}}}}));
    QCOMPARE(test::runPasswalk({"grade", scratchFile("points/l.md", test::homework),
                                scratchFile("points/in"), "-o", scratchFile("points/out.csv")})
                 .status,
             0);
    std::string text;
    readText(scratchFile("points/out.csv"), text);
    QCOMPARE(qs(text).split('\n').value(1).remove('"'),
             "'<b>,x.answers,1,3,1,?,0,,2,10,3,1,x.html,,0,,0,Not met: SECRET goal,1");
    readText(scratchFile("points/out-pages/x.html"), text);
    QVERIFY(qs(text).contains("*a += *b; } // &lt;img&gt;") && qs(text).contains("&lt;script&gt;"));
    QVERIFY(qs(text).contains("<h1>&lt;b&gt;") && qs(text).contains("2 of 10 points"));
  }

  void gradeNoticesARenamedPage() {
    QVERIFY(!writeAnswers(
        scratchFile("renamed/a.answers"),
        {.lesson = "Sample <b>lesson</b>", .entries = {{"old-title", {Answer{21}}}}}));
    const test::Output output = test::runPasswalk(
        {"grade", scratchFile("lesson.md", sampleLesson), scratchFile("renamed")});
    QCOMPARE(output.status, 1);
    QVERIFY(output.out.contains("'old-title', but no such page"));
  }

  void aChallengeTakesOnlyWhatMayChange() {
    Page page{.view = {{.source = "old", .options = {{"width", "4"}}}},
              .exercise = Exercise{.kind = Exercise::Kind::Challenge, .freeOptions = {"schedule"}}};
    const Answer answer{
        .work = {"new", {{"width", "8"}, {"fast-math", "on"}, {"schedule", "auto"}}}};
    const Request request = requestToJudge(page, answer);
    QCOMPARE(request.source, "old");
    QCOMPARE(request.options, (test::Options{{"width", "4"}, {"schedule", "auto"}}));
    page.exercise->mayEditCode = true;
    QCOMPARE(requestToJudge(page, answer).reference, "old");
  }

  void answersOfFormatOneStillOpen() {
    AnswerSheet sheet;
    QVERIFY(!readAnswers(scratchFile("one.answers", test::answersOfFormatOne), sheet));
    QVERIFY(sheet.lesson == "L" && sheet.student == "S" && sheet.page == "b" && sheet.isFinished);
    QVERIFY(sheet.entries["a"].answer->given == 21 && sheet.entries["a"].isRight);
    QVERIFY((sheet.entries["b"].answer->work == Work{"x", {{"k", "v"}}}));
    QVERIFY(sheet.entries["b"].draft->source == "y" && sheet.entries["b"].hintsTaken == 2);
    QVERIFY(readAnswers(scratchFile("two.answers", R"({"format": 2})"), sheet)->contains("newer"));
  }

  void fuzzedLessonsAreReadOrRefusedAtALine() {
    QRandomGenerator random(8);
    int refused = 0;
    constexpr int rounds = 600;
    for (int round = 0; round < rounds; ++round) {
      const QString text = mutated(sampleLesson, random);
      const Lesson lesson = parseLesson(text, scratchFile("fuzz.md"));
      refused += static_cast<int>(!lesson.problems.empty());
      for (const Problem& problem : lesson.problems)
        QVERIFY2(problem.line >= 1 && problem.line <= text.count('\n') + 2, qPrintable(text));
      QTextDocument document;
      setProse(document, text.toStdString(), Theme::dark(), 15);
    }
    QVERIFY(refused > 0 && refused < rounds);
  }

  void fuzzedQueriesAndAnswersGiveAValueOrAReason() {
    QRandomGenerator random(9);
    const QByteArray answers = R"({"format":1,"pages":{"a":{"answer":{"code":"x"},"hints":2}}})";
    for (int round = 0; round < 1500; ++round) {
      const QueryResult result = askSample(
          mutated("sum(filter(rows, ok or -k <= n), rows[k % 3].k) + follow('a@1', 'b')", random)
              .toStdString());
      QVERIFY(!result.error.empty() || !result.value.isUndefined());
      AnswerSheet sheet;
      const auto error = readAnswers(scratchFile("fuzz.answers", mutated(answers, random)), sheet);
      QVERIFY(!error || (!error->isEmpty() && sheet.entries.empty()));
    }
  }

  void aFolderCanGiveItsOrder() {
    for (const char* name : {"a.md", "b.md", "c.md", "d.md"})
      scratchFile(QString("ordered/") + name, "# A lesson\n");
    const QDir folder = QFileInfo(scratchFile("ordered/order.txt", "\xEF\xBB\xBF"
                                                                   "d.md\r\ngone.md\r\n b.md\r\n"))
                            .dir();
    QCOMPARE(lessonsIn(folder.path()).replaceInStrings(folder.path() + '/', ""),
             QStringList({"d.md", "b.md", "a.md", "c.md"}));
  }

  void everyLessonOfTheCourseHasItsPlace() {
    QStringList lessons = lessonsIn(courseFolder);
    QCOMPARE(lessons.replaceInStrings(courseFolder + '/', "").join('\n') + '\n',
             test::contentsOf(QFINDTESTDATA("../../tutorials/order.txt")));
  }

  void theCourseHolds() {
    const test::Output output =
        test::runPasswalk({"check", "--deadline", "300", QFINDTESTDATA("../../tutorials")});
    QVERIFY2(output.status == 0 && !output.err.contains("warning:"), qPrintable(output.err));
    QCOMPARE(output.out.count('\n'), lessonsIn(courseFolder).size());
  }

  void theCourseTriesItsChallengesAndKeepsNoSecret() {
    for (const QString& path : lessonsIn(courseFolder))
      for (const Page& page : readLesson(path).pages) {
        if (page.asksQuestion())
          QVERIFY2(page.exercise->key.isNull() || !page.exercise->isKeySecret, page.title.c_str());
        if (!page.has(Exercise::Kind::Challenge))
          continue;
        const auto count = [&](bool mustPass) {
          return std::ranges::count(page.exercise->samples, mustPass, &SampleAnswer::mustPass);
        };
        // A number or a choice may have only one right setting.
        QVERIFY2(count(false) >= 1 && (count(true) >= 2 || !page.exercise->mayEditCode),
                 page.title.c_str());
      }
  }

  void theCourseKeepsItsInstructionsOutOfExports() {
    const QRegularExpression control(R"(\b(click|drag|hover|press|sliders?|buttons?)\b)",
                                     QRegularExpression::CaseInsensitiveOption);
    for (const QString& path : lessonsIn(courseFolder))
      for (Page page : readLesson(path).pages) {
        page.notes.clear();
        // The web page takes such a click.
        if (page.has(Exercise::Kind::Click))
          page.exercise->question.clear();
        for (const std::string& text : markdownIn(withoutInstructions(page)))
          QVERIFY2(!qs(text).contains(control), text.c_str());
      }
  }

  void theCourseCoversEveryLabAndAsksOften() {
    std::map<std::string, int> lessonsByLab;
    int crossings = 0;
    for (const QString& path : lessonsIn(courseFolder).mid(1)) {
      const Lesson lesson = readLesson(path);
      QVERIFY2(lesson.minutes >= 10 && lesson.minutes <= 15, qPrintable(path));
      std::set<std::string> labs;
      int quietPages = 0;
      for (const Page& page : lesson.pages) {
        labs.insert(page.view.request.lab);
        quietPages = page.exercise ? 0 : quietPages + 1;
        QVERIFY2(quietPages <= 2, page.title.c_str());
      }
      ++(labs.size() > 2 ? crossings : lessonsByLab[lesson.pages.back().view.request.lab]);
    }
    QVERIFY(crossings >= 1);
    for (const LabInfo& lab : EngineClient::labs())
      // The overview and the timeline lead to the others.
      QVERIFY2(lab.name == "overview" || lessonsByLab[lab.name] >= (lab.name == "pipeline" ? 1 : 2),
               lab.name.c_str());
  }
};

} // namespace

QTEST_MAIN(LessonsTest)
#include "lessons_test.moc"
