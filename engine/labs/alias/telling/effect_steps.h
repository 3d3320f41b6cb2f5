#pragma once

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

/// A row and a column, from 0.
struct Cell {
  int row = 0;
  int column = 0;
};

/// The cells to open unasked.
Cell chooseEffect(const Story& story, const EffectMatrix& matrix);
Cell chooseCalls(const EffectMatrix& matrix);

/// The matrix of operations against locations, one cell's checklist, and the masks. `usual` has
/// the answers with every switch at its default.
void tellEffects(const Story& story, const EffectMatrix& matrix, const EffectMatrix& usual,
                 const EffectQuery& query);
/// The matrix of calls against calls, and the checklist of `current`.
void tellCalls(const Story& story, const EffectMatrix& matrix, const EffectMatrix& usual,
               Cell current, const CallQuery& query);

inline const std::string effectsGroup = "Mod/ref";

} // namespace passwalk::alias
