#include "views/scenes/painters.h"

#include <span>

namespace passwalk {
namespace {

using Fill = TimelineSpan::Fill;

constexpr double spanHeight = 29;
constexpr double tightestPitch = 37;
constexpr double arrowPitch = 47;
constexpr double widestPitch = 66;
constexpr double textHeight = 21;
constexpr double pointLength = 9;
/// With less room, a label that does not fit is left to the tooltip.
constexpr double shortestCutLabel = 90;

QFont labelFont() {
  return textFont(14, QFont::DemiBold);
}

double labelsWidth(const Timeline& timeline) {
  double width = 0;
  for (const TimelineTrack& track : timeline.tracks)
    width = std::max(width, textWidth(qs(track.label), codeFont(15)));
  return std::min(width, 280.0) + 20;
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

QRectF boxOf(const Geometry& geometry, const TimelineSpan& span, int track) {
  const double left = geometry.x(span.from);
  return {left + 1, geometry.y(track) - spanHeight / 2,
          std::max(geometry.x(span.to) - left - 2, 3.0), spanHeight};
}

bool overlap(const TimelineSpan& a, const TimelineSpan& b) {
  return a.from < b.to && b.from < a.to;
}

/// The widest part of a span that no later span covers and no arrow crosses.
QRectF clearPart(const Timeline& timeline, const Geometry& geometry, int track, int index) {
  const std::vector<TimelineSpan>& spans = timeline.tracks[track].spans;
  const QRectF whole = boxOf(geometry, spans[index], track);
  std::vector<std::pair<double, double>> obstacles{{whole.right(), whole.right()}};
  for (const TimelineSpan& later : std::span(spans).subspan(index + 1))
    if (overlap(later, spans[index]))
      obstacles.emplace_back(geometry.x(later.from), geometry.x(later.to));
  for (const TimelineArrow& arrow : timeline.arrows)
    if ((track - arrow.fromTrack) * (track - arrow.toTrack) < 0)
      obstacles.emplace_back(geometry.x(std::min(arrow.from, arrow.to)) - 2,
                             geometry.x(std::max(arrow.from, arrow.to)) + 2);
  std::ranges::sort(obstacles);
  QRectF widest(whole.topLeft(), QSizeF(0, spanHeight));
  double left = whole.left();
  for (const auto& [from, to] : obstacles) {
    if (const double width = std::min(from, whole.right()) - left; width > widest.width())
      widest.setRect(left, whole.top(), width, spanHeight);
    left = std::max(left, to);
  }
  return widest;
}

QColor labelColor(const Theme& theme, const TimelineSpan& span) {
  if (span.fill != Fill::Solid)
    return theme.textColor(span.tone);
  const bool isPale = !theme.isDark && qGray(theme.color(span.tone).rgb()) > 130;
  return isPale ? theme.ink : theme.card;
}

/// Says whether there was room for it.
bool paintLabel(Canvas& canvas, const TimelineSpan& span, const QRectF& room) {
  const QString label = qs(span.label);
  const QRectF inner = room.adjusted(2, 0, -2, 0);
  const bool isTight = textWidth(label, labelFont()) > inner.width();
  const QFont font = isTight ? textFont(12, QFont::DemiBold) : labelFont();
  if (inner.width() < std::min(textWidth(label, font), shortestCutLabel))
    return false;
  canvas.text(inner, label, font, labelColor(canvas.theme, span), Qt::AlignHCenter);
  return true;
}

void paintLabelBeside(Canvas& canvas, const TimelineSpan& span, const QRectF& box, double end) {
  const QRectF rect(box.right() + 4, box.top(), textWidth(qs(span.label), labelFont()) + 6,
                    box.height());
  if (rect.right() > end)
    return;
  canvas.box(rect.adjusted(0, 5, 0, -5), canvas.theme.card, 3);
  canvas.text(rect, qs(span.label), labelFont(), canvas.theme.textColor(span.tone),
              Qt::AlignHCenter);
}

void paintSpan(Canvas& canvas, const TimelineAxis& axis, const TimelineSpan& span,
               const QRectF& rect) {
  const Theme& theme = canvas.theme;
  const bool isOutline = span.fill == Fill::Outline;
  const QColor fill = span.fill == Fill::Solid ? theme.color(span.tone)
                                               : theme.tint(span.tone, isOutline ? 0.04 : 0.17);
  const QColor edge = isOutline ? theme.color(span.tone) : fill;
  const double y = rect.center().y();
  if (span.from < axis.from)
    canvas.arrowHead({rect.left() - pointLength - 2, y}, {-1, 0}, pointLength, edge);
  if (span.to > axis.to)
    canvas.arrowHead({rect.right() + pointLength + 2, y}, {1, 0}, pointLength, edge);
  canvas.box(rect, fill, std::min(5.0, rect.width() / 2),
             isOutline ? canvas.pen(span.tone, 1.8, span.dash) : Qt::NoPen);
  if (canvas.highlight.lights(span.entity))
    canvas.box(rect.adjusted(-2, -2, 2, 2), {}, 7, QPen(theme.ink, 1.6));
  canvas.hit(rect, span.entity, span.action, span.help.empty() ? span.label : span.help);
}

void paintSpans(Canvas& canvas, const Timeline& timeline, const Geometry& geometry, int track) {
  const std::vector<TimelineSpan>& spans = timeline.tracks[track].spans;
  double reach = std::numeric_limits<double>::lowest();
  for (int index = 0; index < spans.size(); ++index) {
    const TimelineSpan& span = spans[index];
    const bool covers =
        span.from < reach && std::any_of(
                                 spans.begin(), spans.begin() + index,
                                 [&](const TimelineSpan& under) { return overlap(under, span); });
    reach = std::max(reach, span.to);
    // What lies beneath a span shows along its edges.
    const double inset = !covers ? 0 : span.fill == Fill::Outline ? 7 : 3;
    const QRectF box = boxOf(geometry, span, track).adjusted(0, inset, 0, -inset);
    paintSpan(canvas, timeline.axis, span, box);
    if (span.label.empty())
      continue;
    const bool isInside = box.width() > pointLength &&
                          paintLabel(canvas, span, clearPart(timeline, geometry, track, index));
    if (!isInside && spans.size() == 1 && timeline.arrows.empty())
      paintLabelBeside(canvas, span, box, geometry.plot.right());
  }
}

void paintBand(Canvas& canvas, const Geometry& geometry, const TimelineBand& band) {
  const QRectF& plot = geometry.plot;
  const QRectF rect(QPointF(geometry.x(band.from), plot.top()),
                    QPointF(geometry.x(band.to), plot.bottom()));
  canvas.box(rect, canvas.theme.tint(band.tone, 0.09), 0);
  canvas.painter.setPen(canvas.pen(band.tone, 1.2, Dash::Dashed));
  canvas.painter.drawLine(rect.topLeft(), rect.bottomLeft());
  canvas.painter.drawLine(rect.topRight(), rect.bottomRight());
  const QFont font = labelFont();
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
  const double pitch = timeline.arrows.empty() ? tightestPitch : arrowPitch;
  Extent extent{{labelsWidth(timeline) + 320, heightAbove(timeline) + heightBelow(timeline.axis) +
                                                  timeline.tracks.size() * pitch}};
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
    paintSpans(canvas, timeline, geometry, index);
  }
  for (const TimelineArrow& arrow : timeline.arrows)
    paintArrow(canvas, geometry, arrow);
  if (heightBelow(timeline.axis) > 0)
    paintAxis(canvas, geometry);
}

} // namespace passwalk
