#include "views/theme.h"

namespace passwalk {
namespace {

QFont font(const QString& family, int pixels, QFont::Weight weight) {
  QFont font(family);
  font.setPixelSize(pixels);
  font.setWeight(weight);
  // Unhinted text keeps its measured width at every zoom.
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

} // namespace

Theme Theme::light() {
  return {.window = 0xf4f5f7,
          .card = 0xffffff,
          .well = 0xf1f3f6,
          .border = 0xe1e4ea,
          .ink = 0x1c2333,
          .muted = 0x5f6b82,
          .faint = 0xc3c9d4};
}

Theme Theme::dark() {
  return {.isDark = true,
          .window = 0x11151c,
          .card = 0x1b212b,
          .well = 0x252c38,
          .border = 0x313a49,
          .ink = 0xe8ecf3,
          .muted = 0x9fabbf,
          .faint = 0x4d586b};
}

QColor Theme::color(Tone tone) const {
  switch (tone) {
  case Tone::Plain:
    break;
  case Tone::Quiet:
    return isDark ? 0x77849a : 0x919cb0;
  case Tone::Blue:
    return isDark ? 0x3d9fe0 : 0x0072b2;
  case Tone::Orange:
    return isDark ? 0xe69f00 : 0xdc9000;
  case Tone::Green:
    return isDark ? 0x1fb88b : 0x009e73;
  case Tone::Purple:
    return 0xcc79a7;
  case Tone::Sky:
    return isDark ? 0xa3dcfb : 0x56b4e9;
  case Tone::Red:
    return isDark ? 0xf0782a : 0xd55e00;
  }
  return ink;
}

QColor Theme::textColor(Tone tone) const {
  if (tone == Tone::Quiet)
    return muted;
  if (tone == Tone::Plain || tone == Tone::Blue)
    return color(tone);
  return isDark ? color(tone).lighter(110) : color(tone).darker(tone == Tone::Sky ? 155 : 128);
}

QColor Theme::tint(Tone tone, double strength) const {
  const QColor full = color(tone);
  const double share = isDark ? std::min(1.0, strength * 1.4) : strength;
  const auto mix = [&](int from, int to) { return qRound(from + (to - from) * share); };
  return {mix(card.red(), full.red()), mix(card.green(), full.green()),
          mix(card.blue(), full.blue())};
}

QFont textFont(int pixels, QFont::Weight weight) {
  return font(QStringLiteral("Inter"), pixels, weight);
}

QFont codeFont(int pixels, QFont::Weight weight) {
  QFont code = font(QStringLiteral("JetBrains Mono"), pixels, weight);
  code.setStyleHint(QFont::Monospace);
  // Ligatures would show `<=` as a sign that a student cannot type.
  code.setStyleStrategy(QFont::PreferNoShaping);
  return code;
}

} // namespace passwalk
