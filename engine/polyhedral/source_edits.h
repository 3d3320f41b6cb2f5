#pragma once

// What the Polly labs ask of the syntax tree. An edit is empty where it does not apply.

#include "engine/frontend/program.h"

namespace passwalk::polyhedral {

/// In the function at `line`, turns each parameter `T **a` into `T a[][100]`.
std::vector<Edit> contiguousRows(const Program& program, int line);

/// In that function, turns the narrow unsigned variables that count or bound a loop into `int`.
std::vector<Edit> signedCounters(const Program& program, int line);

/// Turns `for (i = 0; …)` at `line` into `for (int i = 0; …)`.
std::vector<Edit> localCounter(const Program& program, int line);

} // namespace passwalk::polyhedral
