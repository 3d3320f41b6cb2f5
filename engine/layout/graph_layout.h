#pragma once

#include "engine/trace/scene.h"

namespace passwalk {

enum class Flow { Downward, Rightward };

/// Places the graph with Graphviz's dot. A graph past `mostGraphNodes` becomes a note that says so.
SceneContent layOut(Graph graph, Flow flow = Flow::Downward);

} // namespace passwalk
