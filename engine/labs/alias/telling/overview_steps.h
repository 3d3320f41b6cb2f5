#pragma once

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

/// The table of accesses. For a function that has none, its source and the reason.
void tellAccesses(const Story& story, const Preparation& preparation, int functionLine);

/// `usual` has the answers with every switch at its default.
void tellMatrix(const Story& story, const AliasMatrix& matrix, const AliasMatrix& usual,
                Pair current);

/// A few pairs that each show a different rule, the most instructive first.
std::vector<Pair> chooseTour(const Story& story, const AliasMatrix& matrix);

} // namespace passwalk::alias
