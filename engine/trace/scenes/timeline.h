#pragma once

#include "engine/trace/action.h"
#include "engine/trace/style.h"

#include <string>
#include <vector>

namespace passwalk {

struct TimelineSpan {
  enum class Fill { Solid, Tint, Outline };
  /// In axis units. What lies beyond the axis is cut off, and the span ends in a point there.
  double from = 0;
  double to = 0;
  std::string label;
  Tone tone = Tone::Blue;
  Fill fill = Fill::Solid;
  /// Of an outline.
  Dash dash = Dash::Solid;
  std::string entity;
  /// Shown on hover, in place of the label.
  std::string help;
  Action action;
};

struct TimelineTrack {
  /// Program text.
  std::string label;
  /// Later spans are drawn over earlier ones.
  std::vector<TimelineSpan> spans;
  std::string entity;
};

struct TimelineArrow {
  /// Indices of two different tracks.
  int fromTrack = 0;
  int toTrack = 0;
  /// Where on the axis the arrow leaves and arrives.
  double from = 0;
  double to = 0;
  Tone tone = Tone::Orange;
  Dash dash = Dash::Solid;
  std::string entity;
};

/// A stretch of the axis marked across all tracks, or a line if it has no length.
struct TimelineBand {
  double from = 0;
  double to = 0;
  std::string label;
  Tone tone = Tone::Red;
};

struct TimelineTick {
  double at = 0;
  std::string label;
};

struct TimelineAxis {
  /// With no name and no ticks, the axis is not drawn.
  std::string name;
  double from = 0;
  double to = 1;
  /// Ascending. A label that would run into the one before is left out.
  std::vector<TimelineTick> ticks;
};

/// Tracks of spans along one axis: lifetimes in time, or byte ranges in memory.
struct Timeline {
  TimelineAxis axis;
  std::vector<TimelineTrack> tracks;
  std::vector<TimelineArrow> arrows;
  std::vector<TimelineBand> bands;
};

} // namespace passwalk
