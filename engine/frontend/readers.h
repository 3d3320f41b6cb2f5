#pragma once

// The two ways from a request to a module. Each fills in `program`, or fails the report.

#include "engine/frontend/program.h"

namespace passwalk {

void compileWithClang(Job& job, const CompileOptions& options, Program& program);
void readIr(Job& job, const CompileOptions& options, Program& program);

} // namespace passwalk
