#pragma once

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

/// Settles the options `block`, `from`, `to`, `seek` and `location`.
Range chooseRange(const Story& story, const EffectMatrix& matrix);

void tellRange(const Story& story, const EffectMatrix& matrix, const Scan& scan);

} // namespace passwalk::alias
