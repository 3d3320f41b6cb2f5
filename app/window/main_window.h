#pragma once

#include "app/classroom/lesson_card.h"
#include "app/classroom/lesson_commands.h"
#include "app/classroom/presenter.h"
#include "app/classroom/tour_offer.h"
#include "app/window/caption_card.h"
#include "app/window/export_commands.h"
#include "app/window/picture_card.h"
#include "app/window/raw_pane.h"
#include "app/window/step_list.h"

class QMenu;
class QSplitter;

namespace passwalk {

/// Arranges the cards around one walk. It knows labs only by their descriptions.
class MainWindow : public QWidget {
  Q_OBJECT

public:
  MainWindow();
  ~MainWindow() override;

  /// Opens `file`, or without one, the lab's first example.
  void start(const QString& file = {}, Request request = {}, const std::string& step = {});
  Walk& walk() { return walk_; }
  LessonRun& lesson() { return lesson_; }
  Presenter& presenter() { return presenter_; }

protected:
  void keyPressEvent(QKeyEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

private:
  QWidget* makeHeader();
  QWidget* makeBody();
  QMenu* makeFileMenu();
  QMenu* makeViewMenu();
  QAction* addCommand(const QString& text, const QList<QKeySequence>& keys,
                      const std::function<void()>& run);
  void connectLessons();
  void applyPreferences();
  /// Shows the cards that exploring, a lesson or presenting calls for.
  void arrange();
  void makeRoomForLesson();
  void perform(const Action& action);
  void stepBy(int steps);
  void showGallery();

  std::vector<LabInfo> labs_ = EngineClient::labs();
  Preferences preferences_ = Preferences::load();
  Walk walk_;
  Player player_{walk_};
  LessonRun lesson_{walk_};
  SourceCard* source_ = new SourceCard(walk_);
  StepList* steps_ = new StepList(walk_);
  PictureCard* picture_ = new PictureCard(walk_, player_);
  RawPane* raw_ = new RawPane(walk_);
  CaptionCard* caption_ = new CaptionCard(walk_, player_);
  LessonCard* page_ = new LessonCard(lesson_);
  PresenterCaption* presented_ = new PresenterCaption(walk_, lesson_);
  TourOffer* tour_ = new TourOffer;
  QWidget* header_ = nullptr;
  QFrame* stepsCard_ = makeCard();
  QSplitter* side_ = nullptr;
  /// What the split between the code and the lesson was last fitted to.
  std::pair<int, int> fittedSide_;
  FileCommands files_{walk_, *source_};
  LessonCommands lessons_{lesson_, walk_, files_, preferences_, *this};
  Presenter presenter_{walk_, lesson_, preferences_, {*this, *source_, *picture_, *presented_}};
  ExportCommands exports_{walk_, lesson_, files_, preferences_, *this};
};

} // namespace passwalk
