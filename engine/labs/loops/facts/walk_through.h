#pragma once

#include "engine/trace/lab.h"

namespace passwalk::loops {

/// Runs Polly phase by phase, and tells each phase as soon as it is done.
void walkThrough(Job& job);

} // namespace passwalk::loops
