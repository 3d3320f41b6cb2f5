#include "views/cursor_painter.h"

#include "engine/trace/words.h"
#include "views/markup.h"

#include <deque>

namespace passwalk {
namespace {

constexpr std::size_t longestName = 90;
constexpr double widestCallout = 420;
constexpr QMarginsF padding(10, 5, 10, 5);

/// The place along the room's top or bottom that hides least, and above all not the cursor.
QRectF placeClear(QSizeF size, const QRectF& room, const Frame& frame, const QRectF& cursor) {
  constexpr int placesAcross = 7;
  const QRectF corners = room.adjusted(0, 0, -size.width(), -size.height());
  std::vector<QRectF> places;
  for (const double top : {corners.bottom(), corners.top()})
    for (int place = 0; place < placesAcross; ++place)
      places.emplace_back(
          QPointF(corners.right() - corners.width() * place / (placesAcross - 1), top), size);
  return std::ranges::min(places, {}, [&](const QRectF& place) {
    std::ptrdiff_t hidden = std::ranges::count_if(
        frame.texts, [&](const PlacedText& text) { return text.rect.intersects(place); });
    for (const auto& [set, placed] : frame.marks)
      hidden +=
          std::ranges::count_if(placed.places, [&](QPointF mark) { return place.contains(mark); });
    return std::pair(place.intersects(cursor), hidden);
  });
}

} // namespace

void paintFocusRing(QPainter& painter, const QRectF& rect, const QColor& ink, const QColor& paper) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(paper, 1.5));
  painter.drawRoundedRect(rect.adjusted(2.75, 2.75, -2.75, -2.75), 4.5, 4.5);
  painter.setPen(QPen(ink, 2));
  painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 6, 6);
}

void Callout::paint(QPainter& painter, const Theme& theme, double zoom, const Frame& frame,
                    const QRectF& cursor) const {
  const QRectF room = painter.window().adjusted(8, 8, -8, -8);
  std::deque<Markup> lines;
  QSizeF size(0, 0);
  const auto add = [&](const std::string& text, int pixels, QFont::Weight weight) {
    if (text.empty())
      return;
    const double width = std::min(widestCallout * zoom, room.width() - 2 * padding.left());
    const QSizeF own =
        lines.emplace_back(text, textFont(qRound(pixels * zoom), weight), width).size();
    size = {std::max(size.width(), own.width()), size.height() + own.height()};
  };
  add(name.isEmpty() ? "" : code(shortened(name.toStdString(), longestName)), 15, QFont::DemiBold);
  add(help.toStdString(), 14, QFont::Normal);
  add(advice.toStdString(), 12, QFont::Normal);

  const QRectF box = placeClear(size.grownBy(padding), room, frame, cursor);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.ink);
  painter.drawRoundedRect(box, 7, 7);
  QPointF corner = box.marginsRemoved(padding).topLeft();
  for (const Markup& line : lines) {
    line.draw(painter, corner, theme.card);
    corner.ry() += line.size().height();
  }
}

} // namespace passwalk
