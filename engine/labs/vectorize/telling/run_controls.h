#pragma once

// The options with which the user steers a run.

#include "engine/labs/vectorize/facts/sample_choice.h"
#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

SampleRequest requestedSample(const Job& job, const LoopFacts& loop);

/// Gives the user sliders and fields for what the loop runs on.
Controls settleControls(Job& job, const Attempt& attempt, const SampleChoice& sample,
                        const Preview& preview, const Program& program, const LoopPlace& place);

} // namespace passwalk::vectorize
