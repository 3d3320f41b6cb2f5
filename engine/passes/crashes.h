#pragma once

// LLVM aborts on some programs. One that we made up for a trial must not end the user's trace.

#include <functional>

namespace passwalk {

/// Installs signal handlers, which a program that only links the engine may not want.
void survivePassCrashes();

/// False if `work` crashed. What it had built is then left as it was, and never freed.
bool survives(const std::function<void()>& work);

} // namespace passwalk
