#pragma once

#include "engine/labs/loops/facts/directives.h"
#include "engine/labs/loops/facts/facts.h"
#include "engine/polyhedral/model/scop_view.h"

namespace passwalk::loops {

/// Whether two iterations that the directive may give to different threads meet in a cell of the
/// array, with one of them writing it. `loop` is among the view's.
SharingFinding findRace(polyhedral::ScopView& view, int loop, const polly::ScopArrayInfo& array,
                        const Directive& directive);

/// A first subscript that the loop gives the array, whatever the sizes, and that the section lacks.
std::optional<int> subscriptOutside(polyhedral::ScopView& view, int loop,
                                    const polly::ScopArrayInfo& array,
                                    const Clause::Section& section);

} // namespace passwalk::loops
