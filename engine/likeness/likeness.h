#pragma once

#include "engine/frontend/load_log.h"

namespace passwalk {

/// Reports whether the function that the lab chose gives the same output as its namesake in the
/// request's `reference`. Both are compiled as the lab did it, and run without optimisation.
void compareWithReference(Job& job, const Load& load);

} // namespace passwalk
