#pragma once

#include "engine/labs/alias/telling/effect_steps.h"

namespace passwalk::alias {

std::vector<Option> declareOptions();

/// Settles the switch of each provider, and gives those that are on.
Providers chooseProviders(Settings& settings, const Providers& available);
Providers defaultProviders(Providers available);

/// Settles an option that names a cell as "ROW,COLUMN", counting from 1 up to `size`.
Cell chooseCell(Job& job, const std::string& option, Cell fallback, Cell size,
                bool allowsDiagonal = true);

} // namespace passwalk::alias
