#pragma once

// The playground on one of Polly's regions.

#include "engine/labs/loops/playground/facts/nest.h"
#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/model/function_model.h"

#include <nlohmann/json_fwd.hpp>
#include <polly/DependenceInfo.h>

namespace passwalk::loops {

/// Call before Polly's scheduler changes the region.
Nest nestOf(polyhedral::ScopView& view, polly::DependenceAnalysis::Result& dependences);

/// Call after it, and last: running the user's order rewrites the function.
void playWithRegion(const Story& story, polyhedral::FunctionModel& model,
                    polyhedral::ScopView& view, polly::DependenceAnalysis::Result& dependences,
                    Nest nest, const nlohmann::json& result);

} // namespace passwalk::loops
