#include "app/export/pdf_book.h"

namespace passwalk {
namespace {

constexpr int unitsPerInch = 96;

} // namespace

PdfBook::PdfBook(const std::string& title) {
  buffer_.open(QIODevice::WriteOnly);
  writer_.setTitle(QString::fromStdString(title));
  writer_.setCreator("PassWalk");
  writer_.setResolution(unitsPerInch);
}

void PdfBook::add(const Drawing& page) {
  const QPageSize paper(page.size / unitsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch);
  writer_.setPageLayout({paper, QPageLayout::Portrait, {}});
  if (painter_.isActive())
    writer_.newPage();
  else
    painter_.begin(&writer_);
  page.paintAt(painter_, {});
}

QByteArray PdfBook::finish() {
  painter_.end();
  return buffer_.data();
}

} // namespace passwalk
