#pragma once

#include "engine/labs/alias/model/experiments.h"
#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

/// Settles `pass`, by default on one whose change depends on an answer.
ClientRun& chooseClient(const Story& story, std::vector<ClientRun>& runs);
/// Settles `force`, by default on a decisive answer. Null if there is nothing to lose.
const Asked* chooseForced(const Story& story, const ClientRun& run);

/// The queries that the pass asked, and what it changed.
void tellClient(const Story& story, const std::vector<ClientRun>& runs, const ClientRun& run,
                const RawText& raw);
/// The same pass without one answer.
void tellLoss(const Story& story, const ClientRun& run, const Asked& forced,
              const Snapshot& without);

} // namespace passwalk::alias
