#pragma once

#include "views/canvas.h"

namespace passwalk {

/// Names a mark, or the end of a line.
struct Label {
  QString text;
  QFont font;
  Tone tone = Tone::Plain;
  QPointF anchor;
  /// The side of the anchor to prefer, and the least distance from it.
  QPointF away;
  double gap = 0;
};

/// Paints a pill inside `area`, clear of the text painted so far and of as many marks as it can,
/// with a line to its anchor.
void paintLabel(Canvas& canvas, const Label& label, const QRectF& area);

} // namespace passwalk
