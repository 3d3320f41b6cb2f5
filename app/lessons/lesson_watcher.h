#pragma once

#include "app/lessons/lesson.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace passwalk {

/// Reads a lesson again when it, or a file that it names, has been saved.
class LessonWatcher : public QObject {
  Q_OBJECT

public:
  LessonWatcher();

  void watch(const Lesson& lesson);
  void stop();

Q_SIGNALS:
  /// It may have problems.
  void reread(const passwalk::Lesson& lesson);

private:
  QString path_;
  QFileSystemWatcher files_;
  /// One save can be several writes.
  QTimer pause_;
};

} // namespace passwalk
