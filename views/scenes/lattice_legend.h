#pragma once

#include "views/canvas.h"

namespace passwalk {

/// The key under a lattice: glyphs that share a panel, and kinds of arrow.
class LatticeLegend {
public:
  LatticeLegend(const Lattice& lattice, const Subject& subject, double width);

  double height() const { return height_; }
  /// `note` is about the arrows, and stands above the key.
  void paint(Canvas& canvas, QPointF topLeft, const QString& note) const;

private:
  struct Entry {
    QString label;
    std::string marks;
    const MarkLinks* links = nullptr;
    int count = 0;
    QRectF rect;
  };

  void addArrows(const Lattice& lattice, const Subject& subject);

  std::vector<Entry> entries_;
  double height_ = 0;
  double width_;
};

} // namespace passwalk
