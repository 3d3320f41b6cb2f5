// A user who does anything at all. PASSWALK_SEEDS=200 takes that many walks, and
// `random_walk_test walk:17` repeats one, as far as the engine's timing allows. PASSWALK_VERBOSE=1
// prints what the user did.

#include "app/lessons/lesson_file.h"
#include "tests/app/random_user.h"
#include "tests/support/tracing.h"
#include "tests/support/window_driver.h"

#include <sys/wait.h>

#include <QTest>
#include <QThread>

using namespace passwalk;
using namespace passwalk::test;

namespace {

constexpr int actionsPerWalk = 150;
/// Most actions come while the engine works, but it must also get to show something.
constexpr int actionsBetweenRests = 15;
constexpr int hangSeconds = 120;

/// Has the user act from a timer, which goes on firing inside the event loops of menus and dialogs.
class Walker {
public:
  Walker(WindowDriver& driver, RandomUser& user)
      : walk_(driver.walk()), editor_(*driver.window().findChild<CodeEditor*>("editor")),
        user_(user) {}

  /// False if the editor and the request came to differ.
  bool run() {
    schedule();
    loop_.exec();
    alarm(0);
    return agreed_;
  }

private:
  void schedule() {
    QTimer::singleShot(2, &loop_, [this] { tick(); });
  }

  void tick() {
    schedule();
    const int level = QThread::currentThread()->loopLevel();
    const bool rests = done_ % actionsBetweenRests == 0 && walk_.isBusy();
    if (level == actingAtLevel_ || rests)
      return;
    // Bitcode is shown as IR.
    agreed_ &= languageOf(walk_.request().path) == Language::Bitcode ||
               editor_.toPlainText() == qs(walk_.request().source);
    if (done_ >= actionsPerWalk || !agreed_) {
      if (!RandomUser::closeDialog())
        loop_.quit();
      return;
    }
    ++done_;
    alarm(hangSeconds); // Ends the program, unless another action follows in time.
    const QScopedValueRollback acting(actingAtLevel_, level);
    user_.act();
  }

  Walk& walk_;
  CodeEditor& editor_;
  RandomUser& user_;
  QEventLoop loop_;
  int done_ = 0;
  int actingAtLevel_ = -1;
  bool agreed_ = true;
};

class RandomWalkTest : public QObject {
  Q_OBJECT

  const std::vector<LabInfo> labs_ = EngineClient::labs();

private Q_SLOTS:
  void walk_data() {
    QTest::addColumn<int>("seed");
    const int asked = qEnvironmentVariableIntValue("PASSWALK_SEEDS");
    for (int seed = 0; seed < (asked > 0 ? asked : 4); ++seed)
      QTest::addRow("%d", seed) << seed;
  }

  void walk() {
    QFETCH(int, seed);
    const QDir folder = QFileInfo(scratchFile(QString("walk%1/empty.c").arg(seed), "")).dir();
    QDir::setCurrent(folder.path());
    qputenv("HOME", folder.path().toLocal8Bit());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QApplication::setQuitOnLastWindowClosed(false);
    {
      const std::string lab = labs_[seed % labs_.size()].name;
      const std::vector<Example> examples = examplesFor(lab);
      WindowDriver driver(lab);
      driver.openExample(examples[seed / labs_.size() % examples.size()]);
      // Every other walk starts in a lesson, and every other one of those on the stage.
      const QStringList lessons = lessonsIn(courseFolder);
      if (seed % 2 == 1) {
        driver.window().start(lessons[seed / 2 % lessons.size()]);
        driver.window().lesson().goToPage(seed % 5);
      }
      if (seed % 4 == 3)
        driver.press(Qt::Key_F5);
      RandomUser user(driver.window(), folder, seed);
      const bool agreed = Walker(driver, user).run();
      if (!agreed || qEnvironmentVariableIsSet("PASSWALK_VERBOSE"))
        qInfo().noquote() << user.history().join('\n');
      QVERIFY2(agreed, "the editor's text is not the request's source");
    }
    QVERIFY2(waitpid(-1, nullptr, WNOHANG | __WALL) < 0, "a process has outlived the window");
  }
};

} // namespace

QTEST_MAIN(RandomWalkTest)
#include "random_walk_test.moc"
