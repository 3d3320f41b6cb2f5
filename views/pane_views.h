#pragma once

#include "views/picture.h"

namespace passwalk {

/// Where a picture's panes lie in a widget, and how far each is scrolled and zoomed. Points and
/// rectangles are the widget's.
class PaneViews {
public:
  /// Keeps each pane's scroll and zoom, as far as they still fit.
  void layOut(const Subject& subject, QSizeF widgetSize, double textZoom);
  void clear() { *this = {}; }
  void paint(Canvas& canvas) const;

  const PictureLayout& layout() const { return layout_; }
  std::size_t count() const { return layout_.panes.size(); }
  std::optional<std::size_t> at(QPointF point) const;
  QRectF body(std::size_t pane) const;
  /// From the widget to a place in the pane's scene, which scrolling and zooming leave alone.
  QTransform toScene(std::size_t pane) const;

  /// False if the pane was at its end already.
  bool scroll(std::size_t pane, QPointF distance);
  /// Drags the scene, or its scroll thumb if the drag began on that.
  void drag(QPointF start, QPointF distance);
  void reveal(std::size_t pane, const QRectF& rect);
  /// Scrolls to what each scene finds most important.
  void revealAnchors();
  /// Plots zoom; text, and plots too tall for their pane, only scroll.
  bool zooms(std::size_t pane) const;
  void zoom(std::size_t pane, double factor, QPointF fixed);

private:
  void scrollTo(std::size_t pane, QPointF scroll);
  QTransform toWidget() const;
  QPointF toLayout(QPointF point) const { return toWidget().inverted().map(point); }

  PictureLayout layout_;
  std::vector<Viewport> viewports_;
  double textZoom_ = 1;
};

} // namespace passwalk
