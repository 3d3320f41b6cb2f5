#pragma once

#include "engine/trace/action.h"
#include "engine/trace/scenes/lattice.h"
#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

/// Graph text is monospaced, so that the engine can size nodes without knowing the font.
inline constexpr double graphCharacterWidth = 8.4;
inline constexpr double graphLineHeight = 19;

struct Box {
  Point centre;
  double width = 0;
  double height = 0;
};

struct GraphNode {
  std::string title;
  std::vector<std::string> lines;
  std::string entity;
  Tone tone = Tone::Plain;
  /// Index of the cluster that holds the node, or -1.
  int cluster = -1;
  Action action;
  Box box;
};

struct GraphEdge {
  int from = 0;
  int to = 0;
  std::string label;
  std::string entity;
  Tone tone = Tone::Quiet;
  Dash dash = Dash::Solid;
  /// A back edge does not push its target further down the page.
  bool backward = false;
  /// A start point, then three control points for each cubic segment, then the arrow's tip.
  std::vector<Point> curve;
  Point labelCentre;
};

struct GraphCluster {
  std::string title;
  Tone tone = Tone::Blue;
  Box box;
};

/// Boxes and arrows: control flow, dependence graphs, trees. `layOut` fills in the geometry.
struct Graph {
  std::vector<GraphNode> nodes;
  std::vector<GraphEdge> edges;
  std::vector<GraphCluster> clusters;
  double width = 0;
  double height = 0;
};

} // namespace passwalk
