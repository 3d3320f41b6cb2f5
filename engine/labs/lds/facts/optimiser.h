#pragma once

#include "engine/frontend/program.h"

namespace passwalk::lds {

/// Links OpenCL's built-ins and runs `default<O2>`. Gives the error, if there is one.
std::optional<std::string> optimise(Program& program, bool withSlp);

/// Deletes the functions that `kept` does not need, to spare the back end their work.
void dropAllBut(llvm::Function& kept);

/// Empties the functions that have nothing to do with any other, so that one which this GPU cannot
/// compile does no harm. Labels and the layout of LDS stay as they are for the whole file.
void emptyBystanders(llvm::Function& kept);

} // namespace passwalk::lds
