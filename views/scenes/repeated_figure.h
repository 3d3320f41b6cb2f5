#pragma once

#include "views/canvas.h"

namespace passwalk {

using FigurePainter = std::function<void(Canvas& canvas, QPointF place)>;

/// Draws one figure at each of the places, starting from the painter's pen, brush and opacity.
/// `bounds` holds the figure when its place is the origin. A screen or an image gets copies of a
/// sprite, which is many times faster for thousands; SVG and PDF always get vectors.
void paintRepeated(Canvas& canvas, std::span<const QPointF> places, const QRectF& bounds,
                   const FigurePainter& figure);

/// Likewise for a glyph.
void paintGlyphs(Canvas& canvas, std::span<const QPointF> places, Glyph glyph, double radius);

} // namespace passwalk
