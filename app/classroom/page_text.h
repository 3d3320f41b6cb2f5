#pragma once

// The parts of a page that change as the student works, as Markdown. Each may be empty.

#include "app/lessons/lesson_run.h"

namespace passwalk {

std::string hintsText(const LessonRun& run);
std::string verdictText(const LessonRun& run);
/// For the style sheet: "right", "wrong" or "open".
const char* verdictMood(const LessonRun& run);

} // namespace passwalk
