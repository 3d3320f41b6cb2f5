#pragma once

#include "views/picture.h"

#include <QImage>

namespace passwalk {

/// One step on a page of its own: title, picture and caption. It is 1280×720 unless the picture
/// needs more, since a page cannot scroll.
class Slide {
public:
  Slide(const Trace& trace, const Step& step, const std::string& selection = {});

  QSize size() const { return size_; }
  void paint(QPainter& painter, const Theme& theme) const;
  QImage toImage(const Theme& theme) const;
  QByteArray toSvg(const Theme& theme) const;

private:
  Subject subject() const { return {trace_, step_, highlight_}; }

  const Trace& trace_;
  const Step& step_;
  Highlight highlight_;
  PictureLayout layout_;
  QSize size_;
  double captionHeight_ = 0;
};

/// For one of many slides: "out.png" becomes "out-03-domain.png".
QString numberedPath(const QString& path, int number, const Step& step);

/// Writes a PNG or an SVG, as the extension says. Returns what went wrong, if anything.
std::optional<QString> saveSlide(const Slide& slide, const Theme& theme, const QString& path);

} // namespace passwalk
