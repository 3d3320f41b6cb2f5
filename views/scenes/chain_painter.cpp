#include "views/markup.h"
#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double gap = 22;
constexpr double padding = 10;
constexpr double lineHeight = 25;
constexpr double widestCard = 230;
constexpr double narrowestText = 82;

QFont titleFont() {
  return textFont(15, QFont::DemiBold);
}

QFont valueFont() {
  return codeFont(17, QFont::Bold);
}

double leastWidthOf(const ChainCard& card) {
  return 2 * padding + std::max({narrowestText, textWidth(qs(card.title), titleFont()),
                                 textWidth(qs(card.value), valueFont())});
}

double leastWidthOf(const Chain& chain) {
  double width = -gap;
  for (const ChainCard& card : chain.cards)
    width += leastWidthOf(card) + gap;
  return width;
}

/// Cards are alike if there is room. Otherwise each gets what it needs, and a share of the rest.
std::vector<double> cardWidths(const Chain& chain, double room) {
  const double count = std::max<double>(chain.cards.size(), 1);
  const double even = std::min((room + gap) / count - gap, widestCard);
  const bool areAlike = std::ranges::all_of(
      chain.cards, [&](const ChainCard& card) { return leastWidthOf(card) <= even; });
  const double spare = std::max(room - leastWidthOf(chain), 0.0) / count;
  std::vector<double> widths;
  widths.reserve(chain.cards.size());
  for (const ChainCard& card : chain.cards)
    widths.push_back(areAlike ? even : leastWidthOf(card) + spare);
  return widths;
}

Markup noteOf(const ChainCard& card, double width) {
  return {card.note, textFont(14), width - 2 * padding};
}

double cardHeight(const Chain& chain, const std::vector<double>& widths) {
  double notes = 0;
  for (std::size_t index = 0; index < widths.size(); ++index)
    if (!chain.cards[index].note.empty())
      notes = std::max(notes, noteOf(chain.cards[index], widths[index]).size().height());
  return 2 * lineHeight + notes + 2 * padding + 2;
}

void paintCard(Canvas& canvas, const ChainCard& card, const QRectF& rect) {
  const Theme& theme = canvas.theme;
  const bool reached = card.tone != Tone::Quiet;
  if (reached && card.tone != Tone::Plain)
    canvas.box(rect, theme.tint(card.tone, 0.11), 8, canvas.pen(card.tone, 2));
  else
    canvas.box(rect, theme.card, 8, QPen(theme.faint, 1.2, reached ? Qt::SolidLine : Qt::DashLine));

  const QRectF line(rect.left() + padding, rect.top() + padding, rect.width() - padding,
                    lineHeight);
  canvas.text(line, qs(card.title), titleFont(), reached ? theme.ink : theme.muted);
  canvas.text(line.translated(0, lineHeight), qs(card.value), reached ? valueFont() : textFont(15),
              card.tone == Tone::Plain ? theme.muted : theme.textColor(card.tone));
  canvas.paragraph(noteOf(card, rect.width()), line.topLeft() + QPointF(0, 2 * lineHeight + 2),
                   theme.muted);
  canvas.hit(rect, card.entity, card.action);
}

} // namespace

Extent measure(const Chain& chain, const Subject& /*subject*/, double width) {
  return {.size = {leastWidthOf(chain), cardHeight(chain, cardWidths(chain, width)) + 4}};
}

void paint(const Chain& chain, Canvas& canvas, const QRectF& area) {
  const std::vector<double> widths = cardWidths(chain, area.width());
  QRectF rect(area.left(), area.top() + 2, 0, cardHeight(chain, widths));
  for (std::size_t index = 0; index < widths.size(); ++index) {
    const ChainCard& card = chain.cards[index];
    rect.setWidth(widths[index]);
    if (index > 0 && card.tone != Tone::Quiet)
      canvas.arrow({rect.left() - gap + 3, rect.center().y()}, {rect.left() - 3, rect.center().y()},
                   canvas.pen(Tone::Quiet));
    paintCard(canvas, card, rect);
    rect.translate(rect.width() + gap, 0);
  }
}

} // namespace passwalk
