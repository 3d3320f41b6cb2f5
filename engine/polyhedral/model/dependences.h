#pragma once

#include "engine/polyhedral/model/scop_view.h"

#include <polly/DependenceInfo.h>

namespace passwalk::polyhedral {

/// Polly's dependences as isl text, and its verdict on each loop. `all` stays empty.
Dependences summariseDependences(const ScopView& view, polly::DependenceAnalysis::Result& analysis);

/// The same, with `all` filled in. Needs `showAt` and `listAccesses` first.
Dependences listDependences(ScopView& view, polly::DependenceAnalysis::Result& analysis);

} // namespace passwalk::polyhedral
