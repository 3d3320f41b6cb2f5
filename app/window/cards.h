#pragma once

#include "app/classroom/lesson_card.h"
#include "app/classroom/lesson_offer.h"
#include "app/classroom/presenter_caption.h"
#include "app/window/caption_card.h"
#include "app/window/picture_card.h"
#include "app/window/preferences.h"
#include "app/window/raw_pane.h"
#include "app/window/source_card.h"
#include "app/window/step_list.h"

class QSplitter;

namespace passwalk {

/// All that lies under the header. It shows the cards that exploring, a lesson or presenting calls
/// for, and holds back what would give a lesson's answer away.
class Cards : public QWidget {
public:
  enum class Mode { Desk, Stage, StageWithCode };

  Cards(Walk& walk, Player& player, LessonRun& lesson);

  void setMode(Mode mode);
  void setLook(const Preferences& preferences);

  SourceCard* const source;
  PictureCard* const picture;
  RawPane* const raw;
  CaptionCard* const caption;
  LessonCard* const page;
  PresenterCaption* const presented;
  LessonOffer* const offer = new LessonOffer;

private:
  void layOut();
  void connectLesson();
  void arrange();
  void holdBack();
  void makeRoomForLesson();
  void perform(const Action& action);

  Walk& walk_;
  Player& player_;
  LessonRun& lesson_;
  Mode mode_ = Mode::Desk;
  StepList* steps_;
  QFrame* stepsCard_ = makeCard();
  QSplitter* side_ = nullptr;
  QSplitter* columns_ = nullptr;
  /// The user's split, while the stage gives the code more room.
  QByteArray deskColumns_;
  /// The heights that the split between the code and the lesson was last fitted to.
  std::pair<int, int> fittedSide_;
};

} // namespace passwalk
