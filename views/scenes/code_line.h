#pragma once

#include "views/canvas.h"

namespace passwalk {

/// One line in a monospaced font, coloured by its syntax unless it is `faded`.
void paintCode(Canvas& canvas, const QRectF& rect, const QString& text, Syntax syntax,
               const QFont& font, bool faded = false);

} // namespace passwalk
