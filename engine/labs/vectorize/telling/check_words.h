#pragma once

// Each run-time check as the condition under which the vector loop runs.

#include "engine/labs/vectorize/telling/story.h"

namespace passwalk::vectorize {

/// Each is a clause.
std::vector<std::string> assumedConditions(const Story& story);
std::vector<std::string> addressConditions(const Story& story);

std::string assumptionCaption(const Story& story);
std::string memoryCaption(const Story& story);
/// For the verdict, where an assumption allows fewer iterations than one vector trip does.
/// Otherwise empty.
std::string shutOutWords(const Story& story);
/// The same if `best`, the most telling of our runs, fails a check within one array.
std::string ownOverlapWords(const Story& story, const Execution& best);

} // namespace passwalk::vectorize
