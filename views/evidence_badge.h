#pragma once

#include "engine/trace/step.h"
#include "engine/trace/style.h"

#include <QString>

namespace passwalk {

struct EvidenceBadge {
  QString label;
  QString meaning;
  Tone tone;
};

EvidenceBadge badgeFor(Evidence evidence);

} // namespace passwalk
