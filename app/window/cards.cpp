#include "app/window/cards.h"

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

Cards::Cards(Walk& walk, Player& player, LessonRun& lesson)
    : source(new SourceCard(walk)), picture(new PictureCard(walk, player)), raw(new RawPane(walk)),
      caption(new CaptionCard(walk, player)), page(new LessonCard(lesson)),
      presented(new PresenterCaption(walk, lesson)), walk_(walk), player_(player), lesson_(lesson),
      steps_(new StepList(walk)) {
  layOut();
  connect(picture, &PictureCard::activated, this, &Cards::perform);
  connect(&picture->banner(), &StatusBanner::lineRequested, &source->editor(),
          &CodeEditor::goToLine);
  connect(&caption->rawButton(), &QPushButton::toggled, raw, &RawPane::setWanted);
  connect(&walk, &Walk::changed, this, &Cards::arrange);
  connectLesson();
}

void Cards::layOut() {
  auto* steps = new QVBoxLayout(stepsCard_);
  steps->setContentsMargins(6, 6, 4, 6);
  steps->addWidget(offer);
  steps->addWidget(steps_);
  side_ = split(Qt::Vertical, source, stepsCard_, 46);
  side_->addWidget(page);

  auto* stage = new QWidget;
  auto* stageColumn = new QVBoxLayout(stage);
  stageColumn->setContentsMargins({});
  stageColumn->setSpacing(10);
  stageColumn->addWidget(split(Qt::Vertical, picture, raw, 60), 1);
  stageColumn->addWidget(caption);
  columns_ = split(Qt::Horizontal, side_, stage, 32);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 10, 12, 12);
  column->setSpacing(10);
  column->addWidget(columns_, 1);
  column->addWidget(presented);
}

void Cards::connectLesson() {
  connect(&lesson_, &LessonRun::changed, this, &Cards::arrange);
  connect(&lesson_, &LessonRun::codeChanged, this, [this](const Request& request, bool withinPage) {
    if (withinPage)
      source->replaceText(request.source);
    else
      source->load(request);
  });
  for (AnswerBar* answers : {&page->answers(), &presented->answers()})
    connect(answers, &AnswerBar::done, &picture->view(), qOverload<>(&QWidget::setFocus));
  connect(&picture->view(), &PictureView::selected, this, [this](const std::string& entity) {
    if (lesson_.isHeld() && lesson_.page().has(Exercise::Kind::Click) && !entity.empty())
      // The click's own action, if it has one, must still find the question held.
      QTimer::singleShot(0, &lesson_, [this, entity] {
        picture->view().putCursorAway();
        lesson_.answer(qs(entity));
      });
  });
}

void Cards::setMode(Mode mode) {
  if (mode_ == Mode::Desk && mode != Mode::Desk) {
    deskColumns_ = columns_->saveState();
    columns_->setSizes({4000, 6000});
    caption->rawButton().setChecked(false);
  } else if (mode_ != Mode::Desk && mode == Mode::Desk) {
    columns_->restoreState(deskColumns_);
  }
  mode_ = mode;
  // A room cannot scroll sideways.
  source->editor().setLineWrapMode(mode == Mode::Desk ? QPlainTextEdit::NoWrap
                                                      : QPlainTextEdit::WidgetWidth);
  arrange();
}

void Cards::setLook(const Preferences& preferences) {
  const Theme theme = preferences.theme();
  source->editor().setTheme(theme);
  steps_->setTheme(theme);
  raw->setTheme(theme);
  picture->view().setLook(theme, preferences.zoom(), preferences.animated);
  caption->setLook(theme, preferences.zoom());
  page->setLook(theme, preferences.zoom());
}

void Cards::arrange() {
  const bool isDesk = mode_ == Mode::Desk;
  if (lesson_.isOpen())
    offer->hide();
  side_->setVisible(mode_ != Mode::Stage);
  stepsCard_->setVisible(isDesk && !lesson_.isOpen());
  page->setVisible(isDesk && lesson_.isOpen());
  caption->setVisible(isDesk);
  presented->setVisible(!isDesk);
  holdBack();
  if (isDesk && lesson_.isOpen())
    QTimer::singleShot(0, this, &Cards::makeRoomForLesson);
}

void Cards::holdBack() {
  const bool isHeld = lesson_.isHeld();
  const bool isChallenge = lesson_.isOpen() && lesson_.page().has(Exercise::Kind::Challenge);
  source->setLocked(isHeld || (isChallenge && !lesson_.page().exercise->mayEditCode), isHeld);
  // A step's offers would solve a challenge about code in one click.
  picture->setBare(isChallenge ? lesson_.page().exercise->freeOptions.empty()
                               : isHeld || mode_ == Mode::Stage);
  picture->setCovered(isHeld && lesson_.page().coversPicture());
  caption->setHeld(isHeld);
  if (isHeld)
    player_.stop();
}

void Cards::makeRoomForLesson() {
  const int whole = side_->height();
  const int code = std::min(source->wholeHeight(), whole / 2);
  if (page->isVisible() && std::exchange(fittedSide_, {whole, code}) != std::pair(whole, code))
    side_->setSizes({code, whole - code, whole - code - side_->handleWidth()});
}

void Cards::perform(const Action& action) {
  if (lesson_.isHeld())
    return;
  // Edits name lines of the text that was traced, which typing may have moved.
  if (!action.edits.empty() && walk_.isOfCurrentSource() && !source->editor().isReadOnly())
    source->editor().apply(action.edits);
  if (!action.option.empty())
    walk_.setOption(action.option, action.value);
  if (!action.step.empty())
    walk_.goToStep(action.step);
}

} // namespace passwalk
