#pragma once

// The commands that need no display.

#include "app/cli/arguments.h"

namespace passwalk {

ExitStatus runTrace(const Arguments& arguments);
ExitStatus runExport(const Arguments& arguments);
ExitStatus runLabs(const Arguments& arguments);

} // namespace passwalk
