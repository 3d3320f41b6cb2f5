#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double spanHeight = 29;
constexpr double tightestPitch = 37;
constexpr double widestPitch = 66;
constexpr double textHeight = 21;
constexpr double pointLength = 9;

double labelsWidth(const Timeline& timeline) {
  double width = 0;
  for (const TimelineTrack& track : timeline.tracks)
    width = std::max(width, textWidth(qs(track.label), codeFont(15)));
  return std::min(width, 220.0) + 20;
}

double heightAbove(const Timeline& timeline) {
  const bool isLabelled = std::ranges::any_of(
      timeline.bands, [](const TimelineBand& band) { return !band.label.empty(); });
  return isLabelled ? textHeight : 0;
}

double heightBelow(const TimelineAxis& axis) {
  const int lines = (axis.name.empty() ? 0 : 1) + (axis.ticks.empty() ? 0 : 1);
  return lines == 0 ? 0 : 12 + lines * textHeight;
}

struct Geometry {
  Geometry(const Timeline& timeline, const QRectF& area) : axis(timeline.axis) {
    plot = area.adjusted(labelsWidth(timeline), heightAbove(timeline), -16, -heightBelow(axis));
    const double count = std::max<double>(timeline.tracks.size(), 1);
    pitch = std::min(plot.height() / count, widestPitch);
    plot.setHeight(pitch * count);
  }

  double x(double at) const {
    const double length = axis.to > axis.from ? axis.to - axis.from : 1;
    return plot.left() + std::clamp((at - axis.from) / length, 0.0, 1.0) * plot.width();
  }
  double y(int track) const { return plot.top() + (track + 0.5) * pitch; }

  const TimelineAxis& axis;
  QRectF plot;
  double pitch = 0;
};

void paintSpan(Canvas& canvas, const Geometry& geometry, const TimelineSpan& span, double y) {
  using Fill = TimelineSpan::Fill;
  const Theme& theme = canvas.theme;
  const double left = geometry.x(span.from);
  const QRectF rect(left + 1, y - spanHeight / 2, std::max(geometry.x(span.to) - left - 2, 3.0),
                    spanHeight);
  const QColor fill = span.fill == Fill::Solid  ? theme.color(span.tone)
                      : span.fill == Fill::Tint ? theme.tint(span.tone, 0.17)
                                                : QColor();
  const QColor edge = fill.isValid() ? fill : theme.color(span.tone);
  if (span.from < geometry.axis.from)
    canvas.arrowHead({rect.left() - pointLength - 2, y}, {-1, 0}, pointLength, edge);
  if (span.to > geometry.axis.to)
    canvas.arrowHead({rect.right() + pointLength + 2, y}, {1, 0}, pointLength, edge);
  canvas.box(rect, fill, 5, fill.isValid() ? Qt::NoPen : canvas.pen(span.tone, 2, span.dash));
  if (canvas.highlight.lights(span.entity))
    canvas.box(rect.adjusted(-2, -2, 2, 2), {}, 7, QPen(theme.ink, 1.6));
  if (rect.width() > 14)
    canvas.text(rect.adjusted(2, 0, -2, 0), qs(span.label), textFont(14, QFont::DemiBold),
                span.fill == Fill::Solid ? theme.card : theme.textColor(span.tone),
                Qt::AlignHCenter);
  canvas.hit(rect, span.entity, span.action, span.help.empty() ? span.label : span.help);
}

void paintBand(Canvas& canvas, const Geometry& geometry, const TimelineBand& band) {
  const QRectF& plot = geometry.plot;
  const QRectF rect(QPointF(geometry.x(band.from), plot.top()),
                    QPointF(geometry.x(band.to), plot.bottom()));
  canvas.box(rect, canvas.theme.tint(band.tone, 0.09), 0);
  canvas.painter.setPen(canvas.pen(band.tone, 1.2, Dash::Dashed));
  canvas.painter.drawLine(rect.topLeft(), rect.bottomLeft());
  canvas.painter.drawLine(rect.topRight(), rect.bottomRight());
  const QFont font = textFont(14, QFont::DemiBold);
  const double width = std::min(textWidth(qs(band.label), font), plot.width());
  const double left =
      std::max(plot.left(), std::min(rect.center().x() - width / 2, plot.right() - width));
  canvas.text({left, plot.top() - textHeight, width, textHeight}, qs(band.label), font,
              canvas.theme.textColor(band.tone));
}

void paintArrow(Canvas& canvas, const Geometry& geometry, const TimelineArrow& arrow) {
  const double clearance = (spanHeight / 2 + 1) * (arrow.toTrack > arrow.fromTrack ? 1 : -1);
  canvas.arrow({geometry.x(arrow.from), geometry.y(arrow.fromTrack) + clearance},
               {geometry.x(arrow.to), geometry.y(arrow.toTrack) - clearance},
               canvas.pen(arrow.tone, canvas.highlight.lights(arrow.entity) ? 3 : 1.8, arrow.dash));
}

void paintAxis(Canvas& canvas, const Geometry& geometry) {
  const QRectF& plot = geometry.plot;
  const double y = plot.bottom() + 6;
  canvas.arrow({plot.left(), y}, {plot.right() + 14, y}, canvas.pen(Tone::Quiet, 1.2));
  double taken = std::numeric_limits<double>::lowest();
  for (const TimelineTick& tick : geometry.axis.ticks) {
    const double x = geometry.x(tick.at);
    canvas.painter.setPen(canvas.pen(Tone::Quiet, 1.2));
    canvas.painter.drawLine(QLineF(x, y - 4, x, y + 4));
    const double width = textWidth(qs(tick.label), codeFont(13));
    const double left = std::min(x - width / 2, plot.right() + 16 - width);
    if (left < taken)
      continue;
    canvas.text({left, y + 5, width, textHeight}, qs(tick.label), codeFont(13), canvas.theme.muted);
    taken = left + width + 8;
  }
  const double top = y + 5 + (geometry.axis.ticks.empty() ? 0 : textHeight);
  canvas.text({plot.left(), top, plot.width(), textHeight}, qs(geometry.axis.name), textFont(13),
              canvas.theme.muted, Qt::AlignHCenter);
}

} // namespace

Extent measure(const Timeline& timeline, const Subject& subject, double /*width*/) {
  // Arrows need room between the tracks, and may have more if there is any.
  const bool stretches = !timeline.arrows.empty();
  const double pitch = tightestPitch + (stretches ? 8 : 0);
  Extent extent{{labelsWidth(timeline) + 320, heightAbove(timeline) + heightBelow(timeline.axis) +
                                                  timeline.tracks.size() * pitch},
                stretches};
  const auto lit = std::ranges::find_if(timeline.tracks, [&](const TimelineTrack& track) {
    return subject.highlight.lights(track.entity);
  });
  if (lit != timeline.tracks.end())
    extent.anchor = (lit - timeline.tracks.begin()) * pitch;
  return extent;
}

void paint(const Timeline& timeline, Canvas& canvas, const QRectF& area) {
  const Geometry geometry(timeline, area);
  for (const TimelineBand& band : timeline.bands)
    paintBand(canvas, geometry, band);
  for (int index = 0; index < timeline.tracks.size(); ++index) {
    const TimelineTrack& track = timeline.tracks[index];
    const double y = geometry.y(index);
    const QRectF label(area.left(), y - spanHeight / 2, geometry.plot.left() - area.left() - 18,
                       spanHeight);
    const bool lit = canvas.highlight.lights(track.entity);
    canvas.text(label, qs(track.label), codeFont(15, lit ? QFont::Bold : QFont::Normal),
                canvas.theme.ink, Qt::AlignRight);
    canvas.hit(label, track.entity, {}, track.label);
    canvas.painter.setPen(canvas.theme.border);
    canvas.painter.drawLine(QLineF(geometry.plot.left(), y, geometry.plot.right(), y));
    for (const TimelineSpan& span : track.spans)
      paintSpan(canvas, geometry, span, y);
  }
  for (const TimelineArrow& arrow : timeline.arrows)
    paintArrow(canvas, geometry, arrow);
  if (heightBelow(timeline.axis) > 0)
    paintAxis(canvas, geometry);
}

} // namespace passwalk
