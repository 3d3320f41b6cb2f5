#include "views/scenes/painters.h"

#include <numeric>

namespace passwalk {
namespace {

constexpr double trackHeight = 68;
/// From a track's top down to its line.
constexpr double lineDepth = 22;
constexpr double longestLabel = 185;

double titleWidth(const Ruler& ruler) {
  double width = 0;
  for (const RulerTrack& track : ruler.tracks)
    width = std::max({width, textWidth(qs(track.title), textFont(14, QFont::DemiBold)),
                      textWidth(qs(track.subtitle), textFont(13))});
  return width > 0 ? std::min(width, 220.0) + 14 : 0;
}

double labelWidth(const RulerPin& pin) {
  return 10 + std::max(std::min(textWidth(qs(pin.label), codeFont(13)), longestLabel),
                       textWidth(QString::number(pin.position), textFont(14, QFont::DemiBold)));
}

/// In proportion to their positions, then pushed apart as far as their labels need and room allows.
std::vector<double> spreadPins(const std::vector<RulerPin>& pins, double left, double right) {
  double gap = 0;
  for (const RulerPin& pin : pins)
    gap = std::max(gap, labelWidth(pin));
  left += gap / 2;
  right -= gap / 2;
  gap = std::min(gap, (right - left) / std::max<double>(pins.size() - 1, 1));
  std::vector<double> places;
  for (const RulerPin& pin : pins) {
    const double range = std::max(pins.back().position - pins.front().position, 1);
    const double wanted = left + (right - left) * (pin.position - pins.front().position) / range;
    const double latest = right - gap * (pins.size() - 1 - places.size());
    places.push_back(
        std::min(places.empty() ? wanted : std::max(wanted, places.back() + gap), latest));
  }
  return places;
}

class TrackPainter {
public:
  TrackPainter(Canvas& canvas, const RulerTrack& track, const QRectF& rect)
      : canvas_(canvas), track_(track), rect_(rect), y_(rect.top() + lineDepth) {
    if (track.length == 0) {
      places_ = spreadPins(track.pins, rect.left(), rect.right());
      return;
    }
    rect_.adjust(34, 0, -34, 0);
    for (const RulerPin& pin : track.pins)
      places_.push_back(toScale(positionOf(pin)));
  }

  void paint() {
    canvas_.painter.setPen(QPen(canvas_.theme.faint, 1.5));
    canvas_.painter.drawLine(QPointF(rect_.left(), y_), QPointF(rect_.right(), y_));
    for (const RulerSpan& span : track_.spans)
      paintSpan(span);
    // Lit pins come first, since a label is left out when its place is taken.
    std::vector<std::size_t> order(places_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order, [&](std::size_t index) { return isLit(index); });
    for (const std::size_t index : order)
      track_.pins[index].option.empty() ? paintPin(index) : paintHandle(index);
    paintTicks();
  }

private:
  int positionOf(const RulerPin& pin) const { return canvas_.heldValue(pin.option, pin.position); }
  double toScale(int position) const {
    return rect_.left() + rect_.width() * position / track_.length;
  }
  bool isLit(std::size_t pin) const { return canvas_.highlight.lights(track_.pins[pin].entity); }

  bool claim(const QRectF& rect) {
    if (std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(rect); }))
      return false;
    taken_.push_back(rect);
    return true;
  }

  void paintTicks() {
    for (int tick = 0; track_.tickStep > 0 && tick <= track_.length; tick += track_.tickStep) {
      const double x = toScale(tick);
      canvas_.painter.setPen(QPen(canvas_.theme.faint, 1.2));
      canvas_.painter.drawLine(QPointF(x, y_ - 4), QPointF(x, y_ + 4));
      if (const QRectF rect(x - 20, y_ + 9, 40, 16); claim(rect))
        canvas_.text(rect, QString::number(tick), textFont(13), canvas_.theme.muted,
                     Qt::AlignCenter);
    }
  }

  void paintSpan(const RulerSpan& span) {
    const double left = places_[span.from];
    const double width = places_[span.to] - left;
    if (span.isBand) {
      canvas_.box({left, y_ - 6, width, 12}, canvas_.theme.tint(span.tone, 0.3), 3);
      const double room = textWidth(qs(span.label), textFont(13));
      canvas_.text({std::max(left + (width - room) / 2, rect_.left()), rect_.top(), room, 14},
                   qs(span.label), textFont(13), canvas_.theme.textColor(span.tone));
      return;
    }
    canvas_.painter.setPen(canvas_.pen(span.tone, isLit(span.from) && isLit(span.to) ? 2.6 : 1.4));
    canvas_.painter.drawArc(QRectF(left, y_ - 19, width, 28), 0, 180 * 16);
  }

  void paintLabel(std::size_t index) {
    const RulerPin& pin = track_.pins[index];
    const QString number = QString::number(positionOf(pin));
    const QFont font = textFont(14, isLit(index) ? QFont::DemiBold : QFont::Normal);
    const auto centred = [&](double width, double top) {
      return QRectF(places_[index] - width / 2, top, width, 15);
    };
    QRectF rect = centred(textWidth(number, font) + 6, y_ + 10);
    if (!claim(rect))
      return;
    canvas_.text(rect, number, font, canvas_.theme.ink, Qt::AlignCenter);
    if (rect = centred(labelWidth(pin) - 4, y_ + 26); !pin.label.empty() && claim(rect))
      canvas_.text(rect, qs(pin.label), codeFont(13), canvas_.theme.muted, Qt::AlignCenter);
  }

  void paintPin(std::size_t index) {
    const RulerPin& pin = track_.pins[index];
    const QPointF centre(places_[index], y_);
    paintLabel(index);
    canvas_.painter.setPen(isLit(index) ? QPen(canvas_.theme.ink, 2) : QPen(Qt::NoPen));
    canvas_.painter.setBrush(canvas_.theme.color(pin.tone));
    canvas_.glyph(pin.glyph, centre, 5.5);
    canvas_.hit({centre - QPointF(11, 14), QSizeF(22, 40)}, pin.entity, pin.action, pin.help);
  }

  /// Handles hang above and below the line in turn, so that two can meet and both be reached.
  void paintHandle(std::size_t index) {
    const RulerPin& pin = track_.pins[index];
    const QString text = QStringLiteral("%1  %2").arg(qs(pin.label)).arg(positionOf(pin));
    const QFont font = textFont(14, QFont::DemiBold);
    QRectF rect(0, 0, textWidth(text, font) + 16, 20);
    rect.moveCenter({places_[index], y_ + (index % 2 ? 19 : -14)});
    claim(rect);
    canvas_.painter.setPen(canvas_.pen(pin.tone, 2.5));
    canvas_.painter.drawLine(rect.center(), QPointF(places_[index], y_));
    canvas_.box(rect, canvas_.theme.textColor(pin.tone), 10);
    canvas_.text(rect, text, font, canvas_.theme.card, Qt::AlignCenter);
    canvas_.hit(rect, pin.entity, pin.action, pin.help);
    canvas_.grip({rect, pin.option, rect_.left(), rect_.right(), track_.length, pin.stops});
  }

  Canvas& canvas_;
  const RulerTrack& track_;
  QRectF rect_;
  double y_;
  std::vector<double> places_;
  std::vector<QRectF> taken_;
};

} // namespace

Extent measure(const Ruler& ruler, const Subject& subject, double /*width*/) {
  Extent extent{.size = {titleWidth(ruler) + 320, 0}};
  const auto isLit = [&](const RulerPin& pin) { return subject.highlight.lights(pin.entity); };
  for (const RulerTrack& track : ruler.tracks) {
    if (!extent.anchor && std::ranges::any_of(track.pins, isLit))
      extent.anchor = extent.size.height();
    extent.size.rheight() += trackHeight;
  }
  return extent;
}

void paint(const Ruler& ruler, Canvas& canvas, const QRectF& area) {
  const double titles = titleWidth(ruler);
  QRectF rect(area.left(), area.top() - trackHeight, area.width(), trackHeight);
  for (const RulerTrack& track : ruler.tracks) {
    rect.translate(0, trackHeight);
    if (!rect.intersects(canvas.visible()))
      continue;
    const QRectF title(rect.left(), rect.top() + lineDepth - 10, titles - 12, 20);
    canvas.text(title, qs(track.title), textFont(14, QFont::DemiBold), canvas.theme.ink);
    canvas.text(title.translated(0, 18), qs(track.subtitle), textFont(13), canvas.theme.muted);
    TrackPainter(canvas, track, rect.adjusted(titles, 0, 0, 0)).paint();
  }
}

} // namespace passwalk
