#pragma once

#include "views/drawing.h"

#include <QBuffer>
#include <QPdfWriter>

namespace passwalk {

/// A PDF in memory, in which each page has the size of its drawing, at 96 units to the inch.
class PdfBook {
public:
  explicit PdfBook(const std::string& title);

  void add(const Drawing& page);
  QByteArray finish();

private:
  QBuffer buffer_;
  QPdfWriter writer_{&buffer_};
  QPainter painter_;
};

} // namespace passwalk
