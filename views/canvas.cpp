#include "views/canvas.h"

#include "engine/trace/abridged.h"
#include "views/qt_text.h"
#include "views/verbatim.h"

#include <QFontMetricsF>

#include <cmath>

namespace passwalk {

double textWidth(const QString& text, const QFont& font) {
  return QFontMetricsF(verbatim(font, text)).horizontalAdvance(text);
}

void Canvas::text(const QRectF& rect, const QString& text, const QFont& font, const QColor& color,
                  Qt::Alignment alignment) {
  const QFont used = verbatim(font, text);
  painter.setFont(used);
  painter.setPen(color);
  const int flags = static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip;
  const QFontMetricsF metrics(used);
  QString shown = metrics.elidedText(text, Qt::ElideRight, rect.width() + 1);
  if (shown != text && font.styleHint() == QFont::Monospace && rect.width() > 0) {
    const auto room = static_cast<std::size_t>((rect.width() + 1) / metrics.horizontalAdvance('x'));
    shown = metrics.elidedText(qs(abridged(text.toStdString(), room)), Qt::ElideRight,
                               rect.width() + 1);
  }
  QRectF drawn;
  painter.drawText(rect, flags | Qt::TextSingleLine, shown, &drawn);
  noteText(drawn, text, font.pixelSize(), shown != text);
}

void Canvas::paragraph(const Markup& markup, QPointF topLeft, const QColor& color) {
  markup.draw(painter, topLeft, color);
  noteText({topLeft, markup.size()}, markup.text(), markup.pixels(), false);
}

void Canvas::noteText(const QRectF& rect, const QString& text, int pixels, bool isCut) {
  const QTransform toWidget = painter.worldTransform();
  if (!text.isEmpty() && visible().contains(rect.center()))
    frame.texts.push_back(
        {toWidget.mapRect(rect), text, pixels * std::hypot(toWidget.m11(), toWidget.m12()), isCut});
}

void Canvas::box(const QRectF& rect, const QColor& fill, double radius, const QPen& pen) {
  painter.setPen(pen);
  painter.setBrush(fill.isValid() ? QBrush(fill) : QBrush(Qt::NoBrush));
  painter.drawRoundedRect(rect, radius, radius);
}

void Canvas::pill(QPointF centre, const QString& text, const QFont& font, Tone tone) {
  QRectF rect(0, 0, textWidth(text, font) + 14, font.pixelSize() + 9);
  rect.moveCenter(centre);
  box(rect, theme.card, 6, pen(tone, 1));
  this->text(rect, text, font, theme.textColor(tone), Qt::AlignCenter);
}

void Canvas::glyph(Glyph glyph, QPointF centre, double radius) {
  const auto corner = [&](double x, double y) { return centre + QPointF(x, y) * radius; };
  switch (glyph) {
  case Glyph::Circle:
    painter.drawEllipse(centre, radius, radius);
    break;
  case Glyph::Square:
    painter.drawRect(QRectF(corner(-0.88, -0.88), corner(0.88, 0.88)));
    break;
  case Glyph::Diamond:
    painter.drawPolygon(
        QPolygonF({corner(0, -1.25), corner(1.25, 0), corner(0, 1.25), corner(-1.25, 0)}));
    break;
  case Glyph::Triangle:
    painter.drawPolygon(QPolygonF({corner(0, -1.3), corner(1.25, 0.9), corner(-1.25, 0.9)}));
    break;
  case Glyph::Cross:
    painter.drawLine(corner(-0.7, -0.7), corner(0.7, 0.7));
    painter.drawLine(corner(-0.7, 0.7), corner(0.7, -0.7));
    break;
  case Glyph::Cell:
    painter.drawRoundedRect(QRectF(corner(-1, -1), corner(1, 1)), radius / 4, radius / 4);
    break;
  }
}

void Canvas::arrowHead(QPointF tip, QPointF direction, double size, const QColor& color) {
  const double length = std::hypot(direction.x(), direction.y());
  if (length == 0)
    return;
  const QPointF back = direction * (size / length);
  const QPointF side(-back.y() * 0.42, back.x() * 0.42);
  painter.setPen(Qt::NoPen);
  painter.setBrush(color);
  painter.drawPolygon(QPolygonF({tip, tip - back + side, tip - back - side}));
}

void Canvas::arrow(QPointF from, QPointF to, const QPen& pen) {
  const double size = 4.5 + 2 * pen.widthF();
  QLineF shaft(from, to);
  shaft.setLength(shaft.length() - size * 0.8);
  painter.setPen(pen);
  painter.drawLine(shaft);
  arrowHead(to, to - from, size, pen.color());
}

QPen Canvas::pen(Tone tone, double width, Dash dash) const {
  QPen pen(theme.color(tone), width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
  if (dash == Dash::Dashed)
    pen.setDashPattern({3.5, 2});
  if (dash == Dash::Dotted)
    pen.setDashPattern({1, 1.5});
  return pen;
}

void Canvas::hit(const QRectF& rect, const std::string& entity, const Action& action,
                 const std::string& help) {
  const QRectF shown = rect & visible();
  if (!shown.isEmpty() && !(entity.empty() && action.empty() && help.empty()))
    frame.hits.push_back({painter.worldTransform().mapRect(shown), entity, action, help});
}

void Canvas::grip(Grip grip) {
  const QTransform toWidget = painter.worldTransform();
  grip.rect = toWidget.mapRect(grip.rect);
  grip.left = toWidget.map(QPointF(grip.left, 0)).x();
  grip.right = toWidget.map(QPointF(grip.right, 0)).x();
  if (grip.drop)
    grip.drop = [drop = std::move(grip.drop), toScene = toWidget.inverted()](QLineF drag) {
      return drop(toScene.map(drag));
    };
  frame.grips.push_back(std::move(grip));
}

std::optional<QLineF> Canvas::heldDrag(const std::string& name) const {
  if (!held || held->option != name)
    return std::nullopt;
  return painter.worldTransform().inverted().map(held->drag);
}

QPointF Canvas::glide(const std::string& key, QPointF target) {
  frame.anchors[key] = painter.worldTransform().map(target);
  if (!transition.from || !transition.from->anchors.contains(key))
    return target;
  const QPointF start = painter.worldTransform().inverted().map(transition.from->anchors.at(key));
  return start + (target - start) * transition.progress;
}

void Canvas::glideMarks(const std::string& set, std::vector<QPointF>& places, double reach) {
  const QTransform toWidget = painter.worldTransform();
  const QTransform toScene = toWidget.inverted();
  const std::vector<QPointF>* starts = nullptr;
  if (transition.from && transition.from->marks.contains(set))
    starts = &transition.from->marks.at(set).places;

  PlacedMarks& placed = frame.marks[set];
  placed = {places, reach * toWidget.m11(), toWidget.mapRect(visible())};
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (places[index] == nowhere)
      continue;
    if (starts && starts->size() == places.size() && (*starts)[index] != nowhere) {
      const QPointF start = toScene.map((*starts)[index]);
      places[index] = start + (places[index] - start) * transition.progress;
    }
    placed.places[index] = toWidget.map(places[index]);
  }
}

QRectF Canvas::visible() const {
  return painter.hasClipping() ? painter.clipBoundingRect() : QRectF(-1e6, -1e6, 2e6, 2e6);
}

} // namespace passwalk
