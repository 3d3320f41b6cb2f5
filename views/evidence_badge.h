#pragma once

#include "engine/trace/trace.h"

#include <QString>

namespace passwalk {

struct EvidenceBadge {
  QString label;
  QString meaning;
  Tone tone;
};

EvidenceBadge badgeFor(Evidence evidence);
/// Credits isl rather than LLVM for the steps of an .isl file.
EvidenceBadge badgeFor(Evidence evidence, const Trace& trace);

} // namespace passwalk
