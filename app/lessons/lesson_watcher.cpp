#include "app/lessons/lesson_watcher.h"

#include "app/lessons/lesson_file.h"

#include <QFileInfo>

namespace passwalk {

LessonWatcher::LessonWatcher() {
  pause_.setSingleShot(true);
  pause_.setInterval(150);
  connect(&files_, &QFileSystemWatcher::fileChanged, &pause_, qOverload<>(&QTimer::start));
  // An editor may remove the file, and write it anew only later.
  connect(&files_, &QFileSystemWatcher::directoryChanged, this, [this] {
    if (!files_.files().contains(path_))
      pause_.start();
  });
  connect(&pause_, &QTimer::timeout, this, [this] {
    const Lesson lesson = readLesson(path_);
    // Saving by renaming has ended the watch on the old file.
    watch(lesson);
    Q_EMIT reread(lesson);
  });
}

void LessonWatcher::watch(const Lesson& lesson) {
  path_ = lesson.path;
  if (!path_.startsWith(courseFolder))
    files_.addPaths(lesson.files + QStringList{QFileInfo(path_).path()});
}

void LessonWatcher::stop() {
  pause_.stop();
  for (const QString& path : files_.files() + files_.directories())
    files_.removePath(path);
}

} // namespace passwalk
