#pragma once

// The tests that a mod/ref query goes through. A tick marks a test that rules something out.

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

Checklist checklistFor(const Story& story, const EffectQuery& query, const Location& location);
Checklist checklistFor(const Story& story, const CallQuery& query);

} // namespace passwalk::alias
