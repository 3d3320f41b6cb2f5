#pragma once

#include "engine/polyhedral/model/function_model.h"
#include "engine/polyhedral/telling/subject.h"

namespace passwalk::storage {

/// If a storage lab has nothing to work on, or Polly rejects the loop that the request picks, tells
/// why, with what was tried against it. `view` may be null.
bool explainMissingRegion(const polyhedral::Subject& subject,
                          const polyhedral::FunctionModel& model, const polyhedral::ScopView* view);

/// Adds to the step `id`, which was told, that Polly leaves out the loop around the region.
void noteLoopAround(const polyhedral::Subject& subject, const std::string& id,
                    const std::optional<polyhedral::LeftOutLoop>& loop);

} // namespace passwalk::storage
