#pragma once

#include "views/frame.h"
#include "views/theme.h"

#include <QPainter>

namespace passwalk {

/// The ring that shows where the keys act, just inside `rect`. Its two colours show on any ground.
void paintFocusRing(QPainter& painter, const QRectF& rect, const QColor& ink, const QColor& paper);

/// What the cursor is on, and the keys that act on it.
struct Callout {
  QString name;
  QString help;
  QString advice;

  /// Over the widget that shows `frame`, where it is least in the way.
  void paint(QPainter& painter, const Theme& theme, double zoom, const Frame& frame,
             const QRectF& cursor) const;
};

} // namespace passwalk
