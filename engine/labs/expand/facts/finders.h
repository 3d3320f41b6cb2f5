#pragma once

#include "engine/labs/expand/facts/facts.h"
#include "engine/polyhedral/model/function_model.h"

namespace passwalk::expand {

/// Whether some loop's bound is a parameter.
bool hasOpenBounds(const polyhedral::ScopView& view);

/// Puts the sliders' values into the IR, and has Polly model the function again. That drops the
/// view, unless there was nothing to put in.
Constants makeSizesConstant(polyhedral::FunctionModel& model, const polyhedral::ScopView& view);

/// Runs the real pass. Needs a snapshot first.
Expansion runPass(polyhedral::FunctionModel& model, polyhedral::ScopView& view);

/// The pass crashes on a hoisted load whose value later code uses, since that scalar has no write.
/// Such code now loads for itself. If this is true, `view` is gone.
bool sinkEscapingLoads(polyhedral::FunctionModel& model, const polyhedral::ScopView& view);

} // namespace passwalk::expand
