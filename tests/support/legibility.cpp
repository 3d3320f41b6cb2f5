#include "tests/support/legibility.h"

namespace passwalk::test {
namespace {

constexpr double leastPixels = 10;

/// A line's box is taller than its letters, so neighbouring boxes may touch.
QRectF ink(const PlacedText& text) {
  return text.rect.adjusted(1, text.pixels / 3, -1, -text.pixels / 3);
}

} // namespace

QStringList flawsOf(const PictureView& picture) {
  QStringList flaws;
  const std::vector<PlacedText>& texts = picture.frame().texts;
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    if (text->isCut)
      flaws << "cut: " + text->text;
    for (auto other = texts.begin(); other != text; ++other)
      if (ink(*text).intersects(ink(*other)) && text->text != other->text)
        flaws << "overlap: " + text->text.left(40) + " | " + other->text.left(40);
  }
  const auto smallest = std::ranges::min_element(texts, {}, &PlacedText::pixels);
  if (smallest != texts.end() && smallest->pixels < leastPixels)
    flaws << QStringLiteral("tiny: %1 px, %2").arg(smallest->pixels, 0, 'f', 1).arg(smallest->text);
  for (const Pane& pane : picture.pictureLayout().panes)
    if (const QSizeF excess = pane.contentSize(1) - pane.body.size();
        excess.width() > 1 || excess.height() > 1)
      flaws << QStringLiteral("scrolls: %1 by %2×%3")
                   .arg(qs(pane.scene->title))
                   .arg(qRound(excess.width()))
                   .arg(qRound(excess.height()));
  return flaws;
}

} // namespace passwalk::test
