#pragma once

#include "app/client/engine_client.h"
#include "app/lessons/lesson.h"

namespace passwalk {

struct Grade {
  /// Within the folder.
  QString file;
  QString student;
  /// For each exercise, whether it is right. Nothing if it was not answered.
  std::vector<std::optional<bool>> marks;
  /// Why the file could not be judged.
  QString problem;
};

/// Judges every `.answers` file in the folder and its subfolders, by name.
std::vector<Grade> gradeFolder(const Lesson& lesson, const QString& folder, EngineClient& client);
std::string gradesAsCsv(const Lesson& lesson, const std::vector<Grade>& grades);

} // namespace passwalk
