#pragma once

#include "engine/labs/lds/model/kernel.h"
#include "engine/trace/source_lines.h"

namespace passwalk::lds {

/// Gives each access the C expression that it came from, such as `s[t + 8]`, where there is one.
void nameAccesses(Kernel& kernel, const SourceLines& source);

} // namespace passwalk::lds
