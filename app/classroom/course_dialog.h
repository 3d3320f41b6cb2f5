#pragma once

#include "app/classroom/prose_view.h"
#include "app/lessons/lesson.h"
#include "app/window/style.h"
#include "engine/trace/option.h"

#include <QDialog>
#include <QFileSystemWatcher>

class QTreeWidget;

namespace passwalk {

/// A folder's lessons, each with its goal and the student's progress. It follows the folder as
/// files are saved.
class CourseDialog : public QDialog {
  Q_OBJECT

public:
  /// It opens on the first lesson after `previous` that is not finished.
  CourseDialog(QString folder, const QString& previous, const Theme& theme, double zoom,
               QWidget* parent);

Q_SIGNALS:
  /// A lesson, or another folder.
  void chosen(const QString& path);

private:
  QLayout* makeButtons();
  void readFolder();
  void describeCurrent();
  void choose(const QString& path);

  QString folder_;
  Theme theme_;
  int pixels_;
  std::vector<Lesson> lessons_;
  QFileSystemWatcher watcher_;
  QTreeWidget* list_;
  ProseView* about_ = new ProseView("about-lesson", tr("About this lesson"));
  QPushButton* start_ = makeButton("start-lesson", {}, "offer");
};

} // namespace passwalk
