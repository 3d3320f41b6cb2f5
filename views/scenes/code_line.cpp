#include "views/scenes/code_line.h"

#include "views/syntax.h"

namespace passwalk {

void paintCode(Canvas& canvas, const QRectF& rect, const QString& text, Syntax syntax,
               const QFont& font, bool faded) {
  const double character = textWidth(QStringLiteral("0"), font);
  int done = 0;
  const auto paintUpTo = [&](int end, Tone tone) {
    // SVG drops the blanks at the start of a text.
    while (done < end && text[done] == ' ')
      ++done;
    canvas.text(rect.adjusted(done * character, 0, character, 0), text.mid(done, end - done), font,
                canvas.theme.textColor(faded ? Tone::Quiet : tone));
    done = end;
  };
  for (const SyntaxSpan& span : syntaxSpans(text, syntax)) {
    paintUpTo(span.start, Tone::Plain);
    paintUpTo(span.start + span.length, span.tone);
  }
  paintUpTo(static_cast<int>(text.size()), Tone::Plain);
}

} // namespace passwalk
