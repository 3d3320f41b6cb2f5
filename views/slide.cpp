#include "views/slide.h"

#include "views/evidence_badge.h"
#include "views/markup.h"

#include <QBuffer>
#include <QRegularExpression>
#include <QSaveFile>
#include <QSvgGenerator>

namespace passwalk {
namespace {

constexpr QSizeF usualSize(1280, 720);
constexpr QSizeF largestPicture(4000, 8000);
constexpr double margin = 32;
constexpr double titleHeight = 72;
constexpr double imageScale = 1.5;

Markup caption(const Step& step) {
  return {step.text, textFont(18), usualSize.width() - 2 * margin};
}

} // namespace

Slide::Slide(const Trace& trace, const Step& step, const std::string& selection)
    : trace_(trace), step_(step), highlight_(trace, step, selection),
      captionHeight_(caption(step).size().height()) {
  const QSizeF surround(2 * margin, titleHeight + captionHeight_ + 1.4 * margin);
  QSizeF picture = usualSize - surround;
  layout_ = layOutPicture(subject(), picture);
  if (const QSizeF whole = layout_.wholeSize; picture.expandedTo(whole) != picture) {
    picture = picture.expandedTo(whole / layout_.scale).boundedTo(largestPicture);
    layout_ = layOutPicture(subject(), picture);
  }
  size_ = (picture + surround).toSize();
}

void Slide::paint(QPainter& painter, const Theme& theme) const {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(QRect({}, size_), theme.card);
  Canvas canvas(painter, theme, subject());

  const EvidenceBadge badge = badgeFor(step_.evidence, trace_);
  const QFont badgeFont = textFont(13, QFont::DemiBold);
  QRectF pill(0, 24, textWidth(badge.label, badgeFont) + 26, 26);
  pill.moveRight(size_.width() - margin);
  canvas.box(pill, theme.tint(badge.tone), 13);
  canvas.text(pill, badge.label, badgeFont, theme.textColor(badge.tone), Qt::AlignHCenter);
  canvas.text({margin, 18, pill.left() - 2 * margin, 38}, qs(step_.title),
              textFont(24, QFont::Bold), theme.ink);
  caption(step_).draw(painter, {margin, size_.height() - captionHeight_ - 0.7 * margin}, theme.ink);

  painter.translate(margin, titleHeight);
  paintPicture(canvas, layout_);
}

QImage Slide::toImage(const Theme& theme) const {
  QImage image(size_ * imageScale, QImage::Format_RGB32);
  image.setDevicePixelRatio(imageScale);
  QPainter painter(&image);
  paint(painter, theme);
  return image;
}

QByteArray Slide::toSvg(const Theme& theme) const {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setSize(size_);
  generator.setViewBox(QRect({}, size_));
  // Qt 6.4 writes the title as it is.
  generator.setTitle(qs(step_.title).toHtmlEscaped());
  generator.setDescription(QStringLiteral("Made with PassWalk"));
  QPainter painter(&generator);
  paint(painter, theme);
  painter.end();
  return buffer.data();
}

QString numberedPath(const QString& path, int number, const Step& step) {
  static const QRegularExpression unsafe("[^\\w.-]+");
  const QString name =
      QStringLiteral("-%1-").arg(number, 2, 10, QChar('0')) + qs(step.id).replace(unsafe, "-");
  return QString(path).insert(path.lastIndexOf('.'), name);
}

std::optional<QString> saveSlide(const Slide& slide, const Theme& theme, const QString& path) {
  QSaveFile file(path);
  if (file.open(QIODevice::WriteOnly)) {
    if (path.endsWith(".svg", Qt::CaseInsensitive))
      file.write(slide.toSvg(theme));
    else
      slide.toImage(theme).save(&file, "PNG");
    if (file.commit())
      return std::nullopt;
  }
  return QStringLiteral("cannot write %1: %2").arg(path, file.errorString());
}

} // namespace passwalk
