#include "views/scenes/code_line.h"
#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double lineHeight = 23;
constexpr double padding = 8;

QString expanded(const std::string& text) {
  return qs(text).replace('\t', QStringLiteral("  "));
}

/// One long line of source would shrink all the others, so it goes on in further rows.
std::vector<ListingLine> rowsOf(const Listing& listing) {
  constexpr std::size_t longest = 72;
  std::vector<ListingLine> rows;
  for (const ListingLine& line : listing.lines) {
    rows.push_back(line);
    const std::string indent(std::min(line.text.find_first_not_of(" \t"), longest / 4) + 4, ' ');
    while (listing.syntax == Syntax::C && rows.back().text.size() > longest) {
      ListingLine rest = rows.back();
      const std::size_t cut = rest.text.rfind(' ', longest);
      if (cut == std::string::npos || cut < longest / 2)
        break;
      rows.back().text.resize(cut);
      rows.back().note.clear();
      const bool isComment = rest.text.find("//") < cut;
      rest.text.replace(0, cut + 1, indent + (isComment ? "// " : ""));
      rest.margin.clear();
      rows.push_back(std::move(rest));
    }
  }
  return rows;
}

/// Where the columns of margin, text and note end.
struct Columns {
  explicit Columns(const std::vector<ListingLine>& rows) {
    qsizetype margins = 0;
    qsizetype texts = 0;
    qsizetype notedTexts = 0;
    double notes = 0;
    for (const ListingLine& line : rows) {
      margins = std::max(margins, qs(line.margin).size());
      texts = std::max(texts, expanded(line.text).size());
      if (!line.note.empty()) {
        notedTexts = std::max(notedTexts, expanded(line.text).size());
        notes = std::max(notes, textWidth(qs(line.note), textFont(14)) + 16);
      }
    }
    marginEnd = padding + margins * character + (margins > 0 ? 10 : 4);
    noteStart = marginEnd + notedTexts * character + 16;
    width = std::max(marginEnd + texts * character, noteStart - 16 + notes) + padding;
  }

  const double character = textWidth(QStringLiteral("0"), codeFont(14));
  double marginEnd = 0;
  double noteStart = 0;
  double width = 0;
};

bool isTinted(const ListingLine& line) {
  return line.tone != Tone::Plain && line.tone != Tone::Quiet;
}

} // namespace

Extent measure(const Listing& listing, const Subject& subject, double /*width*/) {
  const std::vector<ListingLine> rows = rowsOf(listing);
  Extent extent{.size = {Columns(rows).width, rows.size() * lineHeight + 2 * padding}};
  auto first = std::ranges::find_if(
      rows, [&](const ListingLine& line) { return subject.highlight.lights(line.entity); });
  if (first == rows.end())
    first = std::ranges::find_if(rows, isTinted);
  if (first != rows.end())
    extent.anchor = (first - rows.begin()) * lineHeight;
  return extent;
}

void paint(const Listing& listing, Canvas& canvas, const QRectF& area) {
  const std::vector<ListingLine> rows = rowsOf(listing);
  const Columns columns(rows);
  const Theme& theme = canvas.theme;
  // On a stronger tint, the dark theme's keywords would fade.
  const double strength = theme.isDark ? 0.12 : 0.2;
  const QRectF visible = canvas.visible();
  canvas.box(area, theme.well, 8);
  QRectF rect(area.left(), area.top() + padding - lineHeight, area.width(), lineHeight);
  for (const ListingLine& line : rows) {
    rect.translate(0, lineHeight);
    if (!rect.intersects(visible))
      continue;
    const bool lit = canvas.highlight.lights(line.entity);
    if (lit || isTinted(line))
      canvas.box(rect.adjusted(3, 0.5, -3, -0.5),
                 theme.tint(isTinted(line) ? line.tone : Tone::Blue, strength), 4);
    if (lit)
      canvas.box({rect.left() + 2, rect.top(), 3.5, lineHeight}, theme.accent(), 1);
    canvas.text({rect.left(), rect.top(), columns.marginEnd - 10, lineHeight}, qs(line.margin),
                codeFont(13), theme.muted, Qt::AlignRight);
    paintCode(canvas, rect.adjusted(columns.marginEnd, 0, 0, 0), expanded(line.text),
              listing.syntax, codeFont(14), line.tone == Tone::Quiet);
    canvas.text(rect.adjusted(columns.noteStart, 0, 0, 0), qs(line.note), textFont(14),
                isTinted(line) || lit ? theme.ink : theme.muted);
    canvas.hit(rect, line.entity, line.action, line.help);
  }
}

} // namespace passwalk
