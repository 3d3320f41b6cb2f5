#pragma once

#include "views/picture.h"

#include <QVariantAnimation>
#include <QWidget>

#include <memory>

namespace passwalk {

/// Shows one step's picture, and reports what is clicked in it.
class PictureView : public QWidget {
  Q_OBJECT

public:
  explicit PictureView(QWidget* parent = nullptr);

  /// Things glide to their new places when the trace or the step changes.
  void display(std::shared_ptr<const Trace> trace, const std::string& step,
               const std::string& selection);
  void setLook(const Theme& theme, double zoom, bool animated);
  /// For a picture that no longer matches the source.
  void setDimmed(bool dimmed);
  bool isDimmed() const { return dimmed_; }

  /// What was painted last.
  const Frame& frame() const { return frame_; }
  const PictureLayout& pictureLayout() const { return layout_; }
  const Highlight& highlight() const { return highlight_; }

Q_SIGNALS:
  /// Empty for a click on nothing.
  void selected(const std::string& entity);
  void activated(const passwalk::Action& action);

protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  bool event(QEvent* event) override;

private:
  void layOut();
  void release(const Grip& grip);
  void revealAnchors();
  void scrollPane(std::size_t pane, QPointF scroll);
  QPointF toLayout(QPointF widgetPoint) const;
  std::optional<std::size_t> paneAt(QPointF widgetPoint) const;

  std::shared_ptr<const Trace> trace_;
  const Step* step_ = nullptr;
  Highlight highlight_;
  Theme theme_ = Theme::light();
  double zoom_ = 1;
  bool dimmed_ = false;
  PictureLayout layout_;
  std::vector<Viewport> viewports_;
  Frame frame_;
  Frame previousFrame_;
  QVariantAnimation glide_;
  QPointF pressedAt_;
  QPointF draggedTo_;
  bool dragging_ = false;
  std::optional<Grip> gripped_;
  std::optional<Held> held_;
};

} // namespace passwalk
