#pragma once

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

/// The steps of one query: the providers, any nested questions, the reason, and what it does not
/// say about a loop. `number` counts the queries of the tour, from 1.
void tellQuery(const Story& story, const Query& query, int number);

} // namespace passwalk::alias
