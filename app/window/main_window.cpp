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
  column->addWidget(makeHeader());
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
  const auto showTitle = [this] { setWindowTitle(files_.fileName() + " – PassWalk"); };
  connect(&walk_, &Walk::changed, this, showTitle);
  connect(&files_, &FileCommands::renamed, this, showTitle);
  applyPreferences();
  picture_->view().setFocus();
}

MainWindow::~MainWindow() {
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
  if (isSession(file) && wanted != request.lab)
    request.lab.clear();
  if (!file.isEmpty())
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
  addButton("file", tr("File"))->setMenu(makeFileMenu());
  addButton("view", tr("View"))->setMenu(makeViewMenu());
  addTrigger("options", addCommand(tr("Options"), {tr("Ctrl+,")}, [this] {
               delete findChild<QDialog*>("options-dialog");
               auto* dialog = new OptionsDialog(walk_, preferences_, this);
               dialog->setObjectName("options-dialog");
               dialog->show();
             }));
  addTrigger("export", addCommand(tr("Export"), {tr("Ctrl+E")}, [this] { exports_.exportStep(); }));
  return header;
}

QWidget* MainWindow::makeBody() {
  QFrame* stepsCard = makeCard();
  auto* steps = new QVBoxLayout(stepsCard);
  steps->setContentsMargins(6, 6, 4, 6);
  steps->addWidget(steps_);

  auto* stage = new QWidget;
  auto* stageColumn = new QVBoxLayout(stage);
  stageColumn->setContentsMargins({});
  stageColumn->setSpacing(10);
  stageColumn->addWidget(split(Qt::Vertical, picture_, raw_, 60), 1);
  stageColumn->addWidget(caption_);

  QSplitter* body = split(Qt::Horizontal, split(Qt::Vertical, source_, stepsCard, 46), stage, 32);
  body->setContentsMargins(12, 10, 12, 12);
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
                             [this] { caption_->rawButton().toggle(); }));
  return menu;
}

void MainWindow::applyPreferences() {
  preferences_.save();
  const Theme theme = preferences_.theme();
  QApplication::setPalette(paletteFor(theme));
  setStyleSheet(styleSheetFor(theme, preferences_.zoom()));
  source_->editor().setTheme(theme);
  steps_->setTheme(theme);
  raw_->setTheme(theme);
  picture_->view().setLook(theme, preferences_.zoom(), preferences_.animated);
  caption_->setLook(theme, preferences_.zoom());
  walk_.client().setLimits(preferences_.limits);
}

void MainWindow::perform(const Action& action) {
  // Edits name lines of the text that was traced, which typing may have moved.
  if (!action.edits.empty() && walk_.isOfCurrentSource())
    source_->editor().apply(action.edits);
  if (!action.option.empty())
    walk_.setOption(action.option, action.value);
  if (!action.step.empty())
    walk_.goToStep(action.step);
}

void MainWindow::stepBy(int steps) {
  player_.stop();
  const int last = static_cast<int>(walk_.outline().size()) - 1;
  walk_.goToIndex(std::max(0, std::min(walk_.stepIndex() + steps, last)));
}

void MainWindow::showGallery() {
  auto* gallery = new Gallery(labs_, walk_.request().lab, preferences_.theme(), this);
  connect(gallery, &Gallery::chosen, &files_, &FileCommands::openExample, Qt::QueuedConnection);
  gallery->open();
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  const int count = static_cast<int>(walk_.outline().size());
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
    stepBy(-count);
    break;
  case Qt::Key_End:
    stepBy(count);
    break;
  case Qt::Key_Space:
    player_.toggle(Player::Mode::Steps);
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
