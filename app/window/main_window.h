#pragma once

#include "app/window/caption_card.h"
#include "app/window/export_commands.h"
#include "app/window/picture_card.h"
#include "app/window/raw_pane.h"
#include "app/window/step_list.h"

class QMenu;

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
  void applyPreferences();
  void perform(const Action& action);
  void stepBy(int steps);
  void showGallery();

  std::vector<LabInfo> labs_ = EngineClient::labs();
  Preferences preferences_ = Preferences::load();
  Walk walk_;
  Player player_{walk_};
  SourceCard* source_ = new SourceCard(walk_);
  StepList* steps_ = new StepList(walk_);
  PictureCard* picture_ = new PictureCard(walk_, player_);
  RawPane* raw_ = new RawPane(walk_);
  CaptionCard* caption_ = new CaptionCard(walk_, player_);
  FileCommands files_{walk_, *source_};
  ExportCommands exports_{walk_, files_, preferences_};
};

} // namespace passwalk
