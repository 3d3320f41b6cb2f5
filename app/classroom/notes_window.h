#pragma once

#include "app/classroom/prose_view.h"
#include "app/lessons/lesson_run.h"
#include "app/window/style.h"
#include "views/picture_view.h"

#include <QElapsedTimer>

namespace passwalk {

/// What only the presenter sees: notes, the answer that is being held, and the next picture.
class NotesWindow : public QWidget {
public:
  NotesWindow(Walk& walk, LessonRun& run, const Theme& theme, QWidget* stage);

private:
  void refresh();
  std::string lessonNotes() const;
  void previewPage();

  Walk& walk_;
  LessonRun& run_;
  Theme theme_;
  QElapsedTimer elapsed_;
  EngineClient client_;
  std::string upcomingRequest_;
  std::shared_ptr<const Trace> upcomingTrace_;
  QLabel* title_ = makeLabel("title");
  QLabel* clock_ = makeLabel("title");
  QLabel* nextTitle_ = makeLabel("heading");
  ProseView* notes_ = new ProseView("notes", tr("Notes"));
  PictureView* next_ = new PictureView;
};

} // namespace passwalk
