#pragma once

#include "engine/trace/action.h"
#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

struct RulerPin {
  int position = 0;
  /// Set under the position, where there is room.
  std::string label;
  std::string help;
  std::string entity;
  Tone tone = Tone::Blue;
  Glyph glyph = Glyph::Circle;
  Action action;
  /// Makes the pin draggable: dropping it sets this option to its position.
  std::string option;
  /// Positions that a dragged pin snaps to when it comes near.
  std::vector<int> stops;
};

/// Joins two pins, given by index: an arc ties them together, a band covers all between.
struct RulerSpan {
  int from = 0;
  int to = 0;
  bool isBand = false;
  std::string label;
  Tone tone = Tone::Blue;
};

struct RulerTrack {
  std::string title;
  std::string subtitle;
  /// Ascending, unless the track is to scale.
  std::vector<RulerPin> pins;
  std::vector<RulerSpan> spans;
  /// Above 0, the track runs from 0 to here exactly to scale. Otherwise it spans its pins, and
  /// crowded ones move apart.
  int length = 0;
  int tickStep = 0;
};

/// Things at whole-number positions along lines.
struct Ruler {
  std::vector<RulerTrack> tracks;
};

} // namespace passwalk
