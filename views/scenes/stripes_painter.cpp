#include "engine/trace/abridged.h"
#include "views/scenes/code_line.h"
#include "views/scenes/painters.h"

#include <QPainterPath>

namespace passwalk {
namespace {

constexpr double rowHeight = 22;
constexpr double padding = 8;
constexpr double curveWidth = 116;
constexpr double leastPitch = 17;
constexpr double longestHeading = 104;

bool isTinted(Tone tone) {
  return tone != Tone::Plain && tone != Tone::Quiet;
}

/// The curve stands next to the code, so that both stay in view however many columns follow.
/// Headings lie flat if they fit, and else stand upright.
struct Geometry {
  Geometry(const Stripes& stripes, double width) {
    const double character = textWidth(QStringLiteral("0"), codeFont(14));
    double widest = 0;
    for (const ListingLine& line : stripes.code.lines) {
      margin = std::max(margin, qs(line.margin).size() * character + padding);
      code = std::max(code, qs(line.text).size() * character + 2 * padding);
      if (!line.note.empty())
        notes = std::max(notes, textWidth(qs(line.note), textFont(14)) + padding);
    }
    columnsLeft = margin + code + notes + (stripes.counts.empty() ? 0 : curveWidth);
    const double count = std::max<double>(1, stripes.columns.size());
    const double room = width - columnsLeft - padding;
    double flatWidth = 0;
    for (const StripeColumn& column : stripes.columns) {
      const double label = textWidth(qs(column.label), codeFont(13, QFont::Bold));
      widest = std::max(widest, label);
      flatWidth += pitches.emplace_back(std::max(leastPitch, label + 7));
    }
    isFlat = flatWidth <= room;
    double right = columnsLeft;
    for (double& pitch : pitches) {
      pitch = isFlat ? pitch + std::min((room - flatWidth) / count, 20.0)
                     : std::clamp(room / count, leastPitch, 34.0);
      middles.push_back(right + pitch / 2);
      right += pitch;
    }
    heading = isFlat ? 28 : std::clamp(widest, 16.0, longestHeading) + 12;
    size = {right + padding, heading + stripes.code.lines.size() * rowHeight + padding};
  }

  double margin = 0;
  double code = 0;
  double notes = 0;
  double columnsLeft = 0;
  std::vector<double> pitches;
  std::vector<double> middles;
  double heading = 0;
  bool isFlat = false;
  QSizeF size;
};

/// Text that reads upwards in `rect`.
void paintUpright(Canvas& canvas, const QRectF& rect, const QString& text, const QFont& font,
                  const QColor& color, Qt::Alignment alignment) {
  canvas.painter.save();
  canvas.painter.translate(rect.bottomLeft());
  canvas.painter.rotate(-90);
  canvas.text({0, 0, rect.height(), rect.width()}, text, font, color, alignment);
  canvas.painter.restore();
}

/// A name that is too long for its place keeps its `#2`. The hover text has it whole.
QString shortened(const std::string& text, const QFont& font, double room) {
  const std::string number = text.substr(std::min(text.rfind('#'), text.size()));
  const auto letters =
      static_cast<std::size_t>(std::max(room, 0.0) / textWidth(QStringLiteral("0"), font));
  if (letters <= number.size() + 1)
    return {};
  return qs(shortCode(text.substr(0, text.size() - number.size()), letters - number.size()) +
            number);
}

class StripesPainter {
public:
  StripesPainter(const Stripes& stripes, Canvas& canvas, const QRectF& area)
      : stripes_(stripes), canvas_(canvas), theme_(canvas.theme), area_(area),
        geometry_(stripes, area.width()),
        head_(area.left(), std::max(area.top(), visible().top()), area.width(), geometry_.heading) {
  }

  void paint() {
    canvas_.box(area_, theme_.well, 8);
    canvas_.painter.save();
    canvas_.painter.setClipRect(QRectF(head_.bottomLeft(), area_.bottomRight()) & visible());
    for (std::size_t row = 0; row < stripes_.code.lines.size(); ++row)
      paintRow(row);
    for (std::size_t column = 0; column < stripes_.columns.size(); ++column)
      for (const Stripe& stripe : stripes_.columns[column].stripes)
        paintStripe(stripe, middleOf(column), geometry_.pitches[column]);
    paintCurve();
    canvas_.painter.restore();
    paintHeadings();
  }

private:
  QRectF visible() const { return canvas_.visible(); }
  double yOf(double place) const { return area_.top() + geometry_.heading + place * rowHeight; }
  double middleOf(std::size_t column) const { return area_.left() + geometry_.middles[column]; }
  double curveLeft() const { return area_.left() + geometry_.columnsLeft - curveWidth; }

  void paintRow(std::size_t row) {
    const ListingLine& line = stripes_.code.lines[row];
    const QRectF rect(area_.left(), yOf(row), area_.width(), rowHeight);
    // Exports do not clip, so a line that is half under the headings is left out.
    if (!rect.intersects(visible()) || rect.top() < head_.bottom() - 4)
      return;
    if (isTinted(line.tone) || canvas_.highlight.lights(line.entity))
      canvas_.box(rect.adjusted(3, 0.5, -3, -0.5),
                  theme_.tint(isTinted(line.tone) ? line.tone : Tone::Blue, 0.14), 4);
    canvas_.text({rect.left(), rect.top(), geometry_.margin, rowHeight}, qs(line.margin),
                 codeFont(13), theme_.muted, Qt::AlignRight);
    const QRectF code(rect.left() + geometry_.margin + padding, rect.top(),
                      geometry_.code - padding, rowHeight);
    paintCode(canvas_, code, qs(line.text), stripes_.code.syntax, codeFont(14),
              line.tone == Tone::Quiet);
    const QRectF note(code.right(), rect.top(), geometry_.notes, rowHeight);
    canvas_.text(note, qs(line.note), textFont(14), theme_.ink);
    canvas_.hit({rect.topLeft(), note.bottomRight()}, line.entity, line.action, line.help);
    if (row >= stripes_.counts.size())
      return;
    const bool isOver = stripes_.limit > 0 && stripes_.counts[row] > stripes_.limit;
    canvas_.text({curveLeft(), rect.top(), 26, rowHeight}, QString::number(stripes_.counts[row]),
                 codeFont(13, isOver ? QFont::Bold : QFont::Normal),
                 isOver ? theme_.textColor(Tone::Red) : theme_.muted, Qt::AlignRight);
  }

  void paintStripe(const Stripe& stripe, double middle, double pitch) {
    const bool isNamed = !stripe.label.empty();
    const double width = std::min(pitch - 2, isNamed ? 20.0 : 11.0);
    const QRectF rect(middle - width / 2, yOf(stripe.from), width,
                      std::max(3.0, yOf(stripe.to) - yOf(stripe.from)));
    const QRectF shown = rect & visible();
    if (shown.isEmpty())
      return;
    const bool lit = canvas_.highlight.lights(stripe.entity);
    const bool isHollow = stripe.dash != Dash::Solid;
    const double strength = isNamed ? 0.22 : 0.55;
    canvas_.box(rect, isHollow ? theme_.card : theme_.tint(stripe.tone, strength), 3,
                lit ? QPen(theme_.ink, 2.2, isHollow ? Qt::DashLine : Qt::SolidLine)
                    : canvas_.pen(stripe.tone, 1.1, stripe.dash));
    const double radius = std::min(3.4, width / 2);
    canvas_.painter.setPen(QPen(theme_.ink, 1.2));
    for (const bool isRing : {true, false}) {
      canvas_.painter.setBrush(isRing ? theme_.card : theme_.ink);
      for (const double place : isRing ? stripe.rings : stripe.dots)
        canvas_.glyph(Glyph::Circle, {middle, yOf(place)}, radius);
    }
    if (isNamed)
      paintName(stripe, shown);
    canvas_.hit({middle - pitch / 2, rect.top(), pitch, rect.height()}, stripe.entity,
                stripe.action, stripe.help);
  }

  void paintName(const Stripe& stripe, const QRectF& rect) {
    const QFont font = codeFont(13);
    if (rect.height() < 16)
      return;
    if (textWidth(qs(stripe.label), font) <= rect.width() - 2)
      canvas_.text(rect, qs(stripe.label), font, theme_.ink, Qt::AlignCenter);
    else if (const QString name = shortened(stripe.label, font, rect.height() - 4); name.size() > 1)
      paintUpright(canvas_, rect, name, font, theme_.ink, Qt::AlignCenter);
  }

  void paintCurve() {
    if (stripes_.counts.empty())
      return;
    const double left = curveLeft() + 32;
    const double unit =
        (curveWidth - 48) / std::max({1, stripes_.limit, std::ranges::max(stripes_.counts)});
    QPainterPath curve({left, yOf(0)});
    for (std::size_t row = 0; row < stripes_.counts.size(); ++row) {
      const int count = stripes_.counts[row];
      curve.lineTo(left + count * unit, yOf(row));
      curve.lineTo(left + count * unit, yOf(row + 1));
      const int within = stripes_.limit > 0 ? std::min(count, stripes_.limit) : count;
      canvas_.box({left, yOf(row), count * unit, rowHeight}, theme_.tint(Tone::Red, 0.6), 0);
      canvas_.box({left, yOf(row), within * unit, rowHeight}, theme_.tint(Tone::Blue, 0.25), 0);
    }
    canvas_.painter.strokePath(curve, canvas_.pen(Tone::Blue, 1.5));
    if (stripes_.limit == 0)
      return;
    const double limit = left + stripes_.limit * unit;
    canvas_.painter.setPen(canvas_.pen(Tone::Red, 1.8, Dash::Dashed));
    canvas_.painter.drawLine(QLineF(limit, yOf(0), limit, yOf(stripes_.counts.size())));
  }

  /// They stay in view while the lines scroll.
  void paintHeadings() {
    canvas_.box(head_, theme_.well, 8);
    for (std::size_t index = 0; index < stripes_.columns.size(); ++index) {
      const StripeColumn& column = stripes_.columns[index];
      const double pitch = geometry_.pitches[index];
      const QRectF rect(middleOf(index) - pitch / 2, head_.top() + 4, pitch, head_.height() - 8);
      const bool lit = canvas_.highlight.lights(column.entity);
      const QFont font = codeFont(13, lit ? QFont::Bold : QFont::Normal);
      if (geometry_.isFlat)
        canvas_.text(rect, qs(column.label), font, theme_.ink, Qt::AlignCenter);
      else
        paintUpright(canvas_, rect, shortened(column.label, font, rect.height()), font, theme_.ink,
                     Qt::AlignLeft);
      canvas_.hit(rect, column.entity, {}, column.label);
    }
    const QRectF rect(curveLeft(), head_.bottom() - 24, curveWidth - 2 * padding, 20);
    canvas_.text(rect, qs(stripes_.countName), textFont(13), theme_.muted);
    canvas_.text(rect, qs(stripes_.limitName), textFont(13), theme_.textColor(Tone::Red),
                 Qt::AlignRight);
  }

  const Stripes& stripes_;
  Canvas& canvas_;
  const Theme& theme_;
  const QRectF area_;
  const Geometry geometry_;
  const QRectF head_;
};

} // namespace

Extent measure(const Stripes& stripes, const Subject& subject, double width) {
  Extent extent{.size = Geometry(stripes, width).size};
  const std::vector<ListingLine>& lines = stripes.code.lines;
  auto first = std::ranges::find_if(
      lines, [&](const ListingLine& line) { return subject.highlight.lights(line.entity); });
  if (first == lines.end())
    first = std::ranges::find_if(lines, isTinted, &ListingLine::tone);
  if (first != lines.end())
    extent.anchor = (first - lines.begin()) * rowHeight;
  return extent;
}

void paint(const Stripes& stripes, Canvas& canvas, const QRectF& area) {
  StripesPainter(stripes, canvas, area).paint();
}

} // namespace passwalk
