#pragma once

#include "app/classroom/answer_bar.h"
#include "app/classroom/prose_view.h"
#include "app/window/style.h"

class QScrollArea;

namespace passwalk {

/// The page of a lesson: its prose, its exercise and the verdict, over Back and Next.
class LessonCard : public QFrame {
  Q_OBJECT

public:
  explicit LessonCard(LessonRun& run);

  void setLook(const Theme& theme, double zoom);
  AnswerBar& answers() { return *answers_; }
  QPushButton& menuButton() { return *menu_; }

Q_SIGNALS:
  void finished();

protected:
  void resizeEvent(QResizeEvent* event) override;

private:
  QWidget* makePage();
  QLayout* makeFooter();
  void refresh();
  void refreshFooter();
  void keepInView();

  LessonRun& run_;
  Theme theme_ = Theme::light();
  double zoom_ = 1;
  QScrollArea* scroll_ = nullptr;
  std::string verdictPage_;
  std::string scrolledPage_;
  QString scrolledNews_;
  /// What appears on this page comes of something that the student did here.
  bool hasWorked_ = false;
  QLabel* title_ = makeLabel("page-title");
  ProseView* goal_ = new ProseView("goal", tr("The lesson's goal"));
  ProseView* prose_ = new ProseView("prose", tr("The page"));
  ProseView* question_ = new ProseView("question", tr("Exercise"));
  ProseView* hints_ = new ProseView("hints", tr("Hints"));
  ProseView* verdict_ = new ProseView("verdict", tr("Verdict"));
  AnswerBar* answers_;
  QLabel* position_ = makeLabel("muted");
  QPushButton* menu_ = makeButton("lesson-menu", tr("Lesson ▾"), "link");
  QPushButton* reset_ = makeButton("reset-page", tr("Reset"), "link");
  QPushButton* back_ = makeButton("previous-page", tr("Back"));
  QPushButton* next_ = makeButton("next-page", tr("Next"), "offer");
};

} // namespace passwalk
