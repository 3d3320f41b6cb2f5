#include "views/markup.h"
#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double iconWidth = 32;
constexpr double indentWidth = 22;
constexpr double padding = 5;

struct Row {
  Row(const ChecklistItem& item, double textEnd, double width)
      : left(item.indent * indentWidth + iconWidth),
        text(item.text, textFont(15, item.decisive ? QFont::DemiBold : QFont::Normal),
             (item.detail.empty() ? width : textEnd) - left),
        detail(item.detail, textFont(14), width - textEnd - 20),
        explanation(item.explanation, textFont(14), std::min(width - left - 6, 720.0)),
        firstHeight(std::max(text.size().height(), detail.size().height())),
        height(firstHeight + 2 * padding +
               (item.explanation.empty() ? 0 : explanation.size().height() + 3)) {}

  double left;
  Markup text;
  Markup detail;
  Markup explanation;
  double firstHeight;
  double height;
};

/// The widths of the two columns if nothing had to wrap.
std::pair<double, double> naturalWidths(const Checklist& checklist) {
  double texts = 0;
  double details = 0;
  for (const ChecklistItem& item : checklist.items) {
    if (item.detail.empty())
      continue;
    const Row row(item, Markup::unwrapped, 2 * Markup::unwrapped);
    texts = std::max(texts, row.left + row.text.size().width() + 2);
    details = std::max(details, row.detail.size().width() + 24);
  }
  return {texts, details};
}

double endOfTexts(const Checklist& checklist, double width) {
  const auto [texts, details] = naturalWidths(checklist);
  return std::min(texts + 16, std::max(width - details, width * 0.55));
}

void paintVerdict(Canvas& canvas, Verdict verdict, QPointF centre) {
  QPainter& painter = canvas.painter;
  painter.setBrush(Qt::NoBrush);
  switch (verdict) {
  case Verdict::Holds:
    painter.setPen(canvas.pen(Tone::Green, 2.4));
    painter.drawPolyline(QPolygonF({{-6, 0}, {-2, 4.5}, {6, -5}}).translated(centre));
    break;
  case Verdict::Fails:
    painter.setPen(canvas.pen(Tone::Red, 2.4));
    canvas.glyph(Glyph::Cross, centre, 7);
    break;
  case Verdict::Partly:
    painter.setPen(canvas.pen(Tone::Orange, 1.8));
    painter.drawEllipse(centre, 6, 6);
    painter.setBrush(canvas.theme.color(Tone::Orange));
    painter.drawPie(QRectF(centre - QPointF(6, 6), QSizeF(12, 12)), 90 * 16, 180 * 16);
    break;
  case Verdict::Note:
    painter.setPen(Qt::NoPen);
    painter.setBrush(canvas.theme.color(Tone::Quiet));
    painter.drawEllipse(centre, 3, 3);
    break;
  }
}

} // namespace

Extent measure(const Checklist& checklist, const Subject& subject, double width) {
  const auto [texts, details] = naturalWidths(checklist);
  Extent extent{.size = {std::clamp(texts + details, 240.0, 420.0), 0}};
  width = std::max(width, extent.size.width());
  const double textEnd = endOfTexts(checklist, width);
  for (const ChecklistItem& item : checklist.items) {
    if (!extent.anchor && subject.highlight.lights(item.entity))
      extent.anchor = extent.size.height();
    extent.size.rheight() += Row(item, textEnd, width).height;
  }
  return extent;
}

void paint(const Checklist& checklist, Canvas& canvas, const QRectF& area) {
  const double textEnd = endOfTexts(checklist, area.width());
  QPointF corner = area.topLeft();
  for (const ChecklistItem& item : checklist.items) {
    const Row row(item, textEnd, area.width());
    const QRectF rect(corner, QSizeF(area.width(), row.height));
    if (canvas.highlight.lights(item.entity))
      canvas.box(rect.adjusted(0, 1, 0, -1), canvas.theme.tint(Tone::Blue, 0.1));
    const QPointF start = corner + QPointF(row.left, padding);
    paintVerdict(canvas, item.verdict, start + QPointF(-iconWidth / 2, 11));
    canvas.paragraph(row.text, start, canvas.theme.ink);
    canvas.paragraph(row.detail, corner + QPointF(textEnd + 16, padding + 1.5), canvas.theme.muted);
    canvas.paragraph(row.explanation, start + QPointF(0, row.firstHeight + 1), canvas.theme.muted);
    canvas.hit(rect, item.entity, item.action);
    corner.ry() += row.height;
  }
}

} // namespace passwalk
