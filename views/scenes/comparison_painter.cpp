#include "views/markup.h"
#include "views/scenes/code_line.h"
#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double headerHeight = 44;
constexpr double lineHeight = 21;
constexpr double noteHeight = 13;
constexpr int notePixels = 11;
constexpr double gap = 8;
constexpr double padding = 8;
/// A selection that lights more lines than this is not about any one of them.
constexpr int mostUnfolded = 4;

bool isTinted(const ListingLine& line) {
  return line.tone != Tone::Plain && line.tone != Tone::Quiet;
}

class Rows {
public:
  Rows(const Comparison& comparison, const Highlight& highlight, double width)
      : sideWidth((width - gap) / 2), highlight_(highlight) {
    int lit = 0;
    for (const ComparedSide* side : {&comparison.left, &comparison.right})
      lit += std::ranges::count_if(side->lines, [&](auto& each) { return isLit(each); });
    unfolds_ = highlight.isBroadSelection() && lit <= mostUnfolded;
  }

  bool isLit(const ComparedLine& compared) const { return highlight_.lights(compared.line.entity); }
  bool isUnfolded(const ComparedLine& compared) const { return unfolds_ && isLit(compared); }

  /// A note that does not fit beside its text goes under it.
  double foldedHeight(const ListingLine& line) const {
    const double needed = line.text.size() * character + line.note.size() * noteCharacter_ + 6;
    return lineHeight + (!line.note.empty() && needed > sideWidth - 2 * padding ? noteHeight : 0);
  }

  Markup detail(const std::string& text) const {
    return {text, textFont(13), sideWidth - 3 * padding};
  }

  double height(const ComparedLine& compared) const {
    double height = foldedHeight(compared.line);
    if (isUnfolded(compared))
      for (const std::string& text : compared.details)
        height += detail(text).size().height() + 4;
    return height;
  }

  const double sideWidth;
  const double character = textWidth(QStringLiteral("0"), codeFont(13));

private:
  const Highlight& highlight_;
  const double noteCharacter_ = textWidth(QStringLiteral("0"), codeFont(notePixels));
  bool unfolds_ = false;
};

void paintLine(Canvas& canvas, const Rows& rows, const ComparedLine& compared, Syntax syntax,
               const QRectF& rect) {
  const Theme& theme = canvas.theme;
  const ListingLine& line = compared.line;
  if (line.text.empty())
    return;
  const bool lit = rows.isLit(compared);
  const bool tinted = lit || isTinted(line);
  canvas.box(rect.adjusted(0, 0.5, 0, -0.5),
             tinted ? theme.tint(isTinted(line) ? line.tone : Tone::Blue, 0.2) : theme.well, 3);
  if (lit)
    canvas.box({rect.left(), rect.top(), 3.5, rect.height()}, theme.accent(), 1);

  const QRectF first(rect.left() + padding, rect.top(), rect.width() - 2 * padding, lineHeight);
  const QString text =
      QFontMetricsF(codeFont(13)).elidedText(qs(line.text), Qt::ElideRight, first.width());
  paintCode(canvas, first, text, syntax, codeFont(13));
  double top = rect.top() + rows.foldedHeight(line);
  canvas.text(first.translated(0, top > first.bottom() + 1 ? noteHeight + 2 : 0), qs(line.note),
              codeFont(notePixels), theme.muted, Qt::AlignRight);
  for (std::size_t index = 0; rows.isUnfolded(compared) && index < compared.details.size();
       ++index) {
    const Markup detail = rows.detail(compared.details[index]);
    canvas.paragraph(detail, {rect.left() + 2 * padding, top}, theme.ink);
    top += detail.size().height() + 4;
  }
  canvas.hit(rect, line.entity, line.action, line.help);
}

/// Stays in view while the lines scroll under it.
void paintHeader(Canvas& canvas, const ComparedSide& side, const QRectF& rect) {
  canvas.box(rect.adjusted(-2, -4, 2, 0), canvas.theme.card, 0);
  canvas.text({rect.left(), rect.top(), rect.width(), 20}, qs(side.title),
              textFont(14, QFont::DemiBold), canvas.theme.ink);
  canvas.text({rect.left(), rect.top() + 20, rect.width(), 20}, qs(side.summary), textFont(13),
              canvas.theme.muted);
  canvas.hit(rect, {}, {}, side.summary);
}

} // namespace

Extent measure(const Comparison& comparison, const Subject& subject, double width) {
  Extent extent{.size = {780, headerHeight}};
  const Rows rows(comparison, subject.highlight, std::max(width, extent.size.width()));
  std::optional<double> firstTinted;
  for (std::size_t row = 0; row < comparison.left.lines.size(); ++row) {
    const ComparedLine& left = comparison.left.lines[row];
    const ComparedLine& right = comparison.right.lines[row];
    const double top = extent.size.height() - headerHeight;
    if (!extent.anchor && (rows.isLit(left) || rows.isLit(right)))
      extent.anchor = top;
    if (!firstTinted && (isTinted(left.line) || isTinted(right.line)))
      firstTinted = top;
    extent.size.rheight() += std::max(rows.height(left), rows.height(right));
  }
  if (!extent.anchor && !subject.highlight.isBroadSelection())
    extent.anchor = firstTinted;
  return extent;
}

void paint(const Comparison& comparison, Canvas& canvas, const QRectF& area) {
  const Rows rows(comparison, canvas.highlight, area.width());
  const QRectF visible = canvas.visible();
  const QPointF across(rows.sideWidth + gap, 0);
  QRectF rect(area.left(), area.top() + headerHeight, rows.sideWidth, 0);
  for (std::size_t row = 0; row < comparison.left.lines.size(); ++row) {
    const ComparedLine& left = comparison.left.lines[row];
    const ComparedLine& right = comparison.right.lines[row];
    rect.moveTop(rect.bottom());
    rect.setHeight(std::max(rows.height(left), rows.height(right)));
    if (rect.bottom() < visible.top() || rect.top() > visible.bottom())
      continue;
    paintLine(canvas, rows, left, comparison.syntax, rect);
    paintLine(canvas, rows, right, comparison.syntax, rect.translated(across));
  }
  const QRectF header(area.left(), std::max(area.top(), visible.top() + 3), rows.sideWidth,
                      headerHeight);
  paintHeader(canvas, comparison.left, header);
  paintHeader(canvas, comparison.right, header.translated(across));
}

} // namespace passwalk
