#pragma once

#include "engine/trace/request.h"

namespace passwalk {

/// Moves the source, the headers and the -I folders so that each `#include` finds the same header,
/// but no path tells more about the author's machine than the code itself does.
///
///     /home/ada/hw/src/a.c   with #include "../inc/a.h"   ->   folder1/a.c
///     /home/ada/hw/inc/a.h                                ->   inc/a.h
///
/// The new paths are relative to the root.
Request withPrivatePaths(const Request& request);

} // namespace passwalk
