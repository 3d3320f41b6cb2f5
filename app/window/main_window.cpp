#include "app/window/main_window.h"

#include "app/window/gallery.h"
#include "app/window/options_dialog.h"

#include <QApplication>
#include <QFileInfo>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QVBoxLayout>

namespace passwalk {
namespace {

QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second, int firstShare) {
  auto* splitter = new QSplitter(orientation);
  splitter->setHandleWidth(10);
  splitter->setChildrenCollapsible(false);
  splitter->addWidget(first);
  splitter->addWidget(second);
  splitter->setSizes({firstShare * 100, (100 - firstShare) * 100});
  return splitter;
}

} // namespace

MainWindow::MainWindow() {
  setObjectName("window");
  setAcceptDrops(true);
  setAttribute(Qt::WA_StyledBackground);
  resize(QSize(1600, 900).boundedTo(screen()->availableSize()));
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  header_ = makeHeader();
  column->addWidget(header_);
  column->addWidget(makeBody(), 1);

  addCommand(tr("Back"), {Qt::Key_PageUp}, [this] { stepBy(-1); });
  addCommand(tr("Forward"), {Qt::Key_PageDown}, [this] { stepBy(1); });
  connect(picture_, &PictureCard::activated, this, &MainWindow::perform);
  connect(&picture_->banner(), &StatusBanner::lineRequested, &source_->editor(),
          &CodeEditor::goToLine);
  connect(&caption_->rawButton(), &QPushButton::toggled, raw_, &RawPane::setWanted);
  connect(raw_, &RawPane::saveRequested, &files_, &FileCommands::saveTraceFile);
  connect(&exports_, &ExportCommands::failed, &picture_->banner(), &StatusBanner::complain);
  connect(&files_, &FileCommands::failed, &picture_->banner(), &StatusBanner::complain);
  connect(&walk_, &Walk::changed, this, &MainWindow::arrange);
  connectLessons();
  applyPreferences();
  picture_->view().setFocus();
}

void MainWindow::connectLessons() {
  auto* menu = new QMenu(this);
  lessons_.fillMenu(*menu);
  page_->menuButton().setMenu(menu);
  connect(tour_, &TourOffer::accepted, &lessons_, &LessonCommands::openTour);
  connect(page_, &LessonCard::finished, &lessons_, &LessonCommands::finish);
  connect(&lessons_, &LessonCommands::failed, &picture_->banner(), &StatusBanner::complain);
  connect(&lesson_, &LessonRun::changed, this, &MainWindow::arrange);
  connect(&presenter_, &Presenter::changed, this, &MainWindow::applyPreferences);
  connect(&lesson_, &LessonRun::codeChanged, this, [this](const Request& request, bool withinPage) {
    if (withinPage)
      source_->replaceText(request.source);
    else
      source_->load(request);
  });
  for (AnswerBar* answers : {&page_->answers(), &presented_->answers()})
    connect(answers, &AnswerBar::done, &picture_->view(), qOverload<>(&QWidget::setFocus));
  connect(&picture_->view(), &PictureView::selected, this, [this](const std::string& entity) {
    if (lesson_.isHeld() && lesson_.page().has(Exercise::Kind::Click) && !entity.empty())
      // The click's own action, if it has one, must still find the question held.
      QTimer::singleShot(0, &lesson_, [this, entity] { lesson_.answer(qs(entity)); });
  });
}

MainWindow::~MainWindow() {
  lesson_.close();
  // The cards refer to the walk, which would otherwise go first.
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::start(const QString& file, Request request, const std::string& step) {
  const std::string wanted = request.lab;
  if (!labs_.empty() && std::ranges::count(labs_, wanted, &LabInfo::name) == 0)
    request.lab = labs_.front().name;
  std::vector<Example> examples = examplesFor(request.lab);
  if (!examples.empty()) {
    examples.front().step = step.empty() ? examples.front().step : step;
    for (const auto& [name, value] : request.options)
      examples.front().request.options[name] = value;
    files_.openExample(examples.front());
  }
  if (file.isEmpty())
    tour_->showIfNew();
  else
    files_.openFile(file, request, step);
  if (labs_.empty())
    picture_->banner().complain(tr("cannot run %1").arg(EngineClient::enginePath()));
  else if (!wanted.empty() && wanted != request.lab)
    picture_->banner().complain(tr("there is no lab '%1'").arg(qs(wanted)));
}

QWidget* MainWindow::makeHeader() {
  auto* header = new QFrame;
  header->setObjectName("header");
  auto* row = new QHBoxLayout(header);
  row->setContentsMargins(18, 7, 12, 7);
  row->addWidget(makeLabel("brand", "PassWalk"));
  row->addSpacing(24);
  for (const LabInfo& lab : labs_) {
    QPushButton* tab = makeButton(qs("lab:" + lab.name), qs(lab.title), "tab");
    tab->setToolTip(plainToolTip(lab.summary));
    tab->setCheckable(true);
    tab->setAutoExclusive(true);
    connect(tab, &QPushButton::clicked, this, [this, &lab] {
      if (walk_.request().lab != lab.name)
        files_.switchLab(lab.name);
    });
    connect(&walk_, &Walk::changed, tab,
            [this, tab, &lab] { tab->setChecked(walk_.request().lab == lab.name); });
    row->addWidget(tab);
  }
  row->addStretch();

  const auto addButton = [&](const QString& name, const QString& text) {
    QPushButton* button = makeButton(name, text);
    row->addWidget(button);
    return button;
  };
  const auto addTrigger = [&](const QString& name, QAction* action) {
    QPushButton* button = addButton(name, action->text());
    button->setToolTip(action->shortcut().toString());
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
  };
  addTrigger("gallery", addCommand(tr("Examples"), {tr("Ctrl+G")}, [this] { showGallery(); }));
  addTrigger("course",
             addCommand(tr("Lessons"), {tr("Ctrl+L")}, [this] { lessons_.showCourse(); }));
  addButton("file", tr("File"))->setMenu(makeFileMenu());
  addButton("view", tr("View"))->setMenu(makeViewMenu());
  addTrigger("options", addCommand(tr("Options"), {tr("Ctrl+,")}, [this] {
               delete findChild<QDialog*>("options-dialog");
               auto* dialog = new OptionsDialog(walk_, preferences_, this);
               dialog->setObjectName("options-dialog");
               dialog->show();
             }));
  addButton("export", tr("Export"))->setMenu(exports_.makeMenu());
  addTrigger("present", addCommand(tr("Present"), {Qt::Key_F5}, [this] { presenter_.toggle(); }));
  return header;
}

QWidget* MainWindow::makeBody() {
  auto* steps = new QVBoxLayout(stepsCard_);
  steps->setContentsMargins(6, 6, 4, 6);
  steps->addWidget(tour_);
  steps->addWidget(steps_);

  auto* stage = new QWidget;
  auto* stageColumn = new QVBoxLayout(stage);
  stageColumn->setContentsMargins({});
  stageColumn->setSpacing(10);
  stageColumn->addWidget(split(Qt::Vertical, picture_, raw_, 60), 1);
  stageColumn->addWidget(caption_);

  side_ = split(Qt::Vertical, source_, stepsCard_, 46);
  side_->addWidget(page_);
  auto* body = new QWidget;
  auto* column = new QVBoxLayout(body);
  column->setContentsMargins(12, 10, 12, 12);
  column->setSpacing(10);
  column->addWidget(split(Qt::Horizontal, side_, stage, 32), 1);
  column->addWidget(presented_);
  return body;
}

QAction* MainWindow::addCommand(const QString& text, const QList<QKeySequence>& keys,
                                const std::function<void()>& run) {
  QAction* action = addAction(text);
  action->setShortcuts(keys);
  connect(action, &QAction::triggered, this, run);
  return action;
}

QMenu* MainWindow::makeFileMenu() {
  auto* menu = new QMenu(this);
  files_.fillMenu(*menu, *this);
  menu->addActions({
      addCommand(tr("Find"), {tr("Ctrl+F")}, [this] { source_->findBar().open(); }),
      addCommand(tr("Quit"), {tr("Ctrl+Q")}, [this] { close(); }),
  });
  return menu;
}

QMenu* MainWindow::makeViewMenu() {
  auto* menu = new QMenu(this);
  const auto addSwitch = [&](const QString& text, const QList<QKeySequence>& keys, bool& setting) {
    QAction* action = addCommand(text, keys, [this, &setting] {
      setting = !setting;
      applyPreferences();
    });
    action->setCheckable(true);
    action->setChecked(setting);
    menu->addAction(action);
  };
  const auto addZoom = [&](const QString& text, const QList<QKeySequence>& keys, int change) {
    menu->addAction(addCommand(text, keys, [this, change] {
      preferences_.setZoomPercent(change == 0 ? 100 : preferences_.zoomPercent + change);
      applyPreferences();
    }));
  };
  addSwitch(tr("Dark"), {tr("Ctrl+Shift+D")}, preferences_.dark);
  addSwitch(tr("Animate"), {}, preferences_.animated);
  addZoom(tr("Larger text"), {tr("Ctrl++"), tr("Ctrl+=")}, 10);
  addZoom(tr("Smaller text"), {tr("Ctrl+-")}, -10);
  addZoom(tr("Normal text"), {tr("Ctrl+0")}, 0);
  menu->addAction(addCommand(tr("The compiler's own text"), {tr("Ctrl+R")},
                             [this] { caption_->rawButton().click(); }));
  menu->addAction(tr("Copy as a lesson page"), &lessons_, &LessonCommands::copyAsPage);
  return menu;
}

void MainWindow::applyPreferences() {
  preferences_.save();
  const Theme theme = preferences_.theme();
  QApplication::setPalette(paletteFor(theme));
  setStyleSheet(styleSheetFor(theme, presenter_.isOn() ? presenter_.zoom() : preferences_.zoom()));
  source_->editor().setTheme(theme);
  steps_->setTheme(theme);
  raw_->setTheme(theme);
  picture_->view().setLook(theme, preferences_.zoom(), preferences_.animated);
  caption_->setLook(theme, preferences_.zoom());
  page_->setLook(theme, preferences_.zoom());
  walk_.client().setLimits(preferences_.limits);
  arrange();
  presenter_.fitPicture();
}

void MainWindow::arrange() {
  const bool isLesson = lesson_.isOpen();
  const bool isPresenting = presenter_.isOn();
  const bool isHeld = lesson_.isHeld();
  const QString name =
      isLesson ? qs(lesson_.lesson().title) : QFileInfo(qs(walk_.request().path)).fileName();
  setWindowTitle(name + " – PassWalk");
  if (isLesson && !tour_->isHidden())
    tour_->dismiss();
  header_->setVisible(!isPresenting);
  side_->setVisible(!isPresenting || presenter_.showsCode());
  stepsCard_->setVisible(!isPresenting && !isLesson);
  page_->setVisible(!isPresenting && isLesson);
  caption_->setVisible(!isPresenting);
  presented_->setVisible(isPresenting);

  const bool isChallenge = isLesson && lesson_.page().has(Exercise::Kind::Challenge);
  source_->setLocked(isHeld || (isChallenge && !lesson_.page().exercise->mayEditCode), isHeld);
  picture_->setBare(isHeld || (isPresenting && !presenter_.showsCode() && !isChallenge));
  picture_->setCovered(isHeld && lesson_.page().coversPicture());
  caption_->setHeld(isHeld);
  if (isHeld)
    player_.stop();
  if (isLesson && !isPresenting)
    QTimer::singleShot(0, this, &MainWindow::makeRoomForLesson);
}

void MainWindow::makeRoomForLesson() {
  const int whole = side_->height();
  const int code = std::min(source_->wholeHeight(), whole / 2);
  if (page_->isVisible() && std::exchange(fittedSide_, {whole, code}) != std::pair(whole, code))
    side_->setSizes({code, whole - code, whole - code - side_->handleWidth()});
}

void MainWindow::perform(const Action& action) {
  if (lesson_.isHeld())
    return;
  // Edits name lines of the text that was traced, which typing may have moved.
  if (!action.edits.empty() && walk_.isOfCurrentSource() && !source_->editor().isReadOnly())
    source_->editor().apply(action.edits);
  if (!action.option.empty())
    walk_.setOption(action.option, action.value);
  if (!action.step.empty())
    walk_.goToStep(action.step);
}

void MainWindow::stepBy(int steps) {
  player_.stop();
  const auto within = [steps](int index, std::size_t count) {
    return std::max(0, std::min(index + steps, static_cast<int>(count) - 1));
  };
  if (presenter_.isOn() && std::abs(steps) == 1)
    presenter_.move(steps);
  else if (lesson_.isOpen())
    lesson_.goToPage(within(lesson_.pageIndex(), lesson_.lesson().pages.size()));
  else
    walk_.goToIndex(within(walk_.stepIndex(), walk_.outline().size()));
}

void MainWindow::showGallery() {
  auto* gallery = new Gallery(labs_, walk_.request().lab, preferences_.theme(), this);
  connect(gallery, &Gallery::chosen, &files_, &FileCommands::openExample, Qt::QueuedConnection);
  gallery->open();
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (presenter_.takeKey(*event) || (page_->isVisible() && page_->answers().takeKey(*event)))
    return;
  constexpr int allTheWay = 1'000'000;
  const int direction = event->key() == Qt::Key_Left ? -1 : 1;
  switch (event->key()) {
  case Qt::Key_Left:
  case Qt::Key_Right:
    if (event->modifiers().testFlag(Qt::ShiftModifier))
      player_.seek(player_.position() + direction);
    else
      stepBy(direction);
    break;
  case Qt::Key_Home:
    stepBy(-allTheWay);
    break;
  case Qt::Key_End:
    stepBy(allTheWay);
    break;
  case Qt::Key_Space:
    // A lesson's page stays on its step.
    if (!lesson_.isHeld())
      player_.toggle(lesson_.isOpen() ? Player::Mode::Sequence : Player::Mode::Steps);
    break;
  case Qt::Key_Escape:
    walk_.select({});
    picture_->view().setFocus();
    break;
  default:
    QWidget::keyPressEvent(event);
  }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->mimeData()->urls().value(0).isLocalFile())
    event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  // Opening may ask a question, which must not block the drag's source.
  QTimer::singleShot(0, this, [this, path = event->mimeData()->urls().value(0).toLocalFile()] {
    files_.openInCurrentLab(path);
  });
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_.mayDiscard());
}

} // namespace passwalk
