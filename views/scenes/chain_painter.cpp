#include "views/markup.h"
#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double gap = 24;
constexpr double padding = 9;
constexpr double lineHeight = 25;
constexpr double widestCard = 230;

QFont titleFont() {
  return textFont(15, QFont::DemiBold);
}

QFont valueFont() {
  return codeFont(17, QFont::Bold);
}

double narrowestCard(const Chain& chain) {
  double width = 90;
  for (const ChainCard& card : chain.cards)
    width = std::max(
        {width, textWidth(qs(card.title), titleFont()), textWidth(qs(card.value), valueFont())});
  return width + 2 * padding;
}

QSizeF cardSize(const Chain& chain, double room) {
  const double share = (room + gap) / std::max<double>(chain.cards.size(), 1) - gap;
  const double width = std::max(std::min(share, widestCard), narrowestCard(chain));
  double notes = 0;
  for (const ChainCard& card : chain.cards)
    if (!card.note.empty())
      notes = std::max(notes, Markup(card.note, textFont(14), width - 2 * padding).size().height());
  return {width, 2 * lineHeight + notes + 2 * padding + 4};
}

void paintCard(Canvas& canvas, const ChainCard& card, const QRectF& rect) {
  const Theme& theme = canvas.theme;
  const bool reached = card.tone != Tone::Quiet;
  if (reached && card.tone != Tone::Plain)
    canvas.box(rect, theme.tint(card.tone, 0.11), 8, canvas.pen(card.tone, 2));
  else
    canvas.box(rect, theme.card, 8, QPen(theme.faint, 1.2, reached ? Qt::SolidLine : Qt::DashLine));

  const QRectF line(rect.left(), rect.top() + padding, rect.width(), lineHeight);
  canvas.text(line, qs(card.title), titleFont(), reached ? theme.ink : theme.muted,
              Qt::AlignHCenter);
  canvas.text(line.translated(0, lineHeight), qs(card.value), reached ? valueFont() : textFont(15),
              card.tone == Tone::Plain ? theme.muted : theme.textColor(card.tone),
              Qt::AlignHCenter);
  const Markup note(card.note, textFont(14), rect.width() - 2 * padding);
  canvas.paragraph(note,
                   {rect.center().x() - note.size().width() / 2, line.top() + 2 * lineHeight + 2},
                   theme.muted);
  canvas.hit(rect, card.entity, card.action);
}

} // namespace

Extent measure(const Chain& chain, const Subject& /*subject*/, double width) {
  return {.size = {chain.cards.size() * (narrowestCard(chain) + gap) - gap,
                   cardSize(chain, width).height() + 4}};
}

void paint(const Chain& chain, Canvas& canvas, const QRectF& area) {
  QRectF rect(area.topLeft() + QPointF(0, 2), cardSize(chain, area.width()));
  for (const ChainCard& card : chain.cards) {
    if (&card != chain.cards.data() && card.tone != Tone::Quiet)
      canvas.arrow({rect.left() - gap + 3, rect.center().y()}, {rect.left() - 3, rect.center().y()},
                   canvas.pen(Tone::Quiet));
    paintCard(canvas, card, rect);
    rect.translate(rect.width() + gap, 0);
  }
}

} // namespace passwalk
