#pragma once

// The commands that need no display.

#include "app/cli/arguments.h"
#include "app/lessons/lesson.h"

namespace passwalk {

ExitStatus runTrace(const Arguments& arguments);
ExitStatus runExport(const Arguments& arguments);
ExitStatus runCheck(const Arguments& arguments);
ExitStatus runGrade(const Arguments& arguments);
ExitStatus runLabs(const Arguments& arguments);

ExitStatus statusOf(Failure::Kind kind);
/// As "path:line: message", on standard error.
ExitStatus printProblems(const Lesson& lesson, const std::vector<Problem>& problems);

} // namespace passwalk
