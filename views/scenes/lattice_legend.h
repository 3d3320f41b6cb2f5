#pragma once

#include "views/canvas.h"

namespace passwalk {

/// The key under a lattice: glyphs that share a panel, and kinds of arrow.
class LatticeLegend {
public:
  LatticeLegend(const Lattice& lattice, const Subject& subject, double width);

  double height() const { return height_; }
  /// `allArrowsShown` false adds a line that says how to see the rest.
  void paint(Canvas& canvas, QPointF topLeft, bool allArrowsShown) const;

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
