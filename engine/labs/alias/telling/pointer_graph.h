#pragma once

#include "engine/labs/alias/telling/story.h"

namespace passwalk::alias {

/// The index of the node with this title, which is added if there is none.
int findOrAdd(Graph& graph, const std::string& title, const std::vector<std::string>& lines = {});
int addAccess(Graph& graph, const Access& access, Tone tone);

/// Adds the access, and an arrow to each object that it may be in. Returns the access's node.
int addPointer(Graph& graph, const Access& access, Tone tone);

} // namespace passwalk::alias
