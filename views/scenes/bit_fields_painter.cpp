#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr int wordBits = 32;
constexpr double rowHeight = 108;
constexpr double cellHeight = 30;

void paintField(Canvas& canvas, std::uint64_t bits, const BitField& field, const QRectF& rect) {
  const Theme& theme = canvas.theme;
  const QColor color = theme.textColor(field.tone);
  const QRectF cells(rect.left() + 2, rect.top() + 40, rect.width() - 4, cellHeight);
  const double cellWidth = cells.width() / field.width;
  const int high = field.low + field.width - 1;
  for (int index = 0; index < field.width; ++index) {
    const QRectF cell(cells.left() + index * cellWidth, cells.top(), cellWidth - 1.5, cellHeight);
    const bool isSet = (bits >> (high - index)) & 1;
    canvas.box(cell, theme.tint(field.tone, isSet ? 0.36 : 0.14), 3);
    canvas.text(cell, isSet ? "1" : "0", codeFont(16), theme.ink, Qt::AlignCenter);
  }
  // The name of a single bit reaches over its neighbours, whose own names stand far off.
  const QRectF line(rect.left() - 10, rect.top(), rect.width() + 20, 19);
  canvas.text(line, qs(field.name), textFont(field.width > 1 ? 14 : 13, QFont::DemiBold), color,
              Qt::AlignCenter);
  canvas.text(line.translated(0, 19), qs(field.meaning), codeFont(15), theme.ink, Qt::AlignCenter);
  const QString range = field.width > 1 ? QStringLiteral("bits %1–%2").arg(high).arg(field.low)
                                        : QString::number(high);
  canvas.text(line.translated(0, 42 + cellHeight), range, textFont(13), theme.muted,
              Qt::AlignCenter);
  canvas.hit(rect, {}, {}, field.help);
}

} // namespace

Extent measure(const BitFields& encoding, const Subject& /*subject*/, double /*width*/) {
  int words = 0;
  for (const BitField& field : encoding.fields)
    words = std::max(words, field.low / wordBits + 1);
  return {.size = {wordBits * 18.0, words * rowHeight - 8}};
}

void paint(const BitFields& encoding, Canvas& canvas, const QRectF& area) {
  const double bitWidth = area.width() / wordBits;
  for (const BitField& field : encoding.fields) {
    const int word = field.low / wordBits;
    const double left = area.right() - (field.low % wordBits + field.width) * bitWidth;
    paintField(canvas, encoding.bits, field,
               {left, area.top() + word * rowHeight, field.width * bitWidth, rowHeight - 8});
  }
}

} // namespace passwalk
