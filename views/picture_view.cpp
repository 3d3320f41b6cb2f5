#include "views/picture_view.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>
#include <utility>

namespace passwalk {
namespace {

constexpr double margin = 14;
constexpr int glideMilliseconds = 320;

} // namespace

PictureView::PictureView(QWidget* parent) : QWidget(parent) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  setAccessibleName(tr("Picture"));
  glide_.setStartValue(0.0);
  glide_.setEndValue(1.0);
  glide_.setEasingCurve(QEasingCurve::InOutCubic);
  connect(&glide_, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
}

void PictureView::display(std::shared_ptr<const Trace> trace, const std::string& step,
                          const std::string& selection) {
  const Step* next = trace ? trace->findStep(step) : nullptr;
  if (!next || !step_ || next->id != step_->id)
    viewports_.clear();
  if (next && step_ && (next->id != step_->id || next->text != step_->text)) {
    previousFrame_ = frame_;
    glide_.stop();
    glide_.start();
  }
  if (!gripped_ && trace != trace_)
    held_.reset();
  step_ = next;
  trace_ = std::move(trace);
  highlight_ = step_ ? Highlight(*trace_, *step_, selection) : Highlight();
  setAccessibleDescription(step_ ? qs(step_->title) : QString());
  layOut();
  revealAnchors();
}

void PictureView::setLook(const Theme& theme, double zoom, bool animated) {
  theme_ = theme;
  zoom_ = zoom;
  glide_.setDuration(animated ? glideMilliseconds : 0);
  layOut();
}

void PictureView::setDimmed(bool dimmed) {
  dimmed_ = dimmed;
  update();
}

void PictureView::layOut() {
  const QSizeF room = QSizeF(size()) / zoom_ - QSizeF(2 * margin, 1.5 * margin);
  layout_ = step_ ? layOutPicture({*trace_, *step_, highlight_}, room.expandedTo({50, 50}))
                  : PictureLayout{};
  viewports_.resize(layout_.panes.size());
  for (std::size_t pane = 0; pane < viewports_.size(); ++pane)
    scrollPane(pane, viewports_[pane].scroll);
  update();
}

void PictureView::revealAnchors() {
  for (std::size_t index = 0; index < viewports_.size(); ++index) {
    const Pane& pane = layout_.panes[index];
    const QPointF scroll = viewports_[index].scroll;
    const double anchor = pane.extent.anchor.value_or(scroll.y());
    if (anchor < scroll.y() || anchor > scroll.y() + pane.body.height() - 40)
      scrollPane(index, {scroll.x(), anchor - pane.body.height() / 3});
  }
}

void PictureView::scrollPane(std::size_t pane, QPointF scroll) {
  const Pane& shown = layout_.panes[pane];
  const QSizeF excess = shown.contentSize(viewports_[pane].zoom) - shown.body.size();
  viewports_[pane].scroll = {std::max(0.0, std::min(scroll.x(), excess.width())),
                             std::max(0.0, std::min(scroll.y(), excess.height()))};
  update();
}

QPointF PictureView::toLayout(QPointF widgetPoint) const {
  return (widgetPoint / zoom_ - QPointF(margin, margin * 0.75)) / layout_.scale;
}

std::optional<std::size_t> PictureView::paneAt(QPointF widgetPoint) const {
  for (std::size_t pane = 0; pane < layout_.panes.size(); ++pane)
    if (layout_.panes[pane].body.adjusted(0, 0, margin, 8).contains(toLayout(widgetPoint)))
      return pane;
  return std::nullopt;
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
  if (!step_) {
    frame_ = {};
    return;
  }
  QPainter painter(this);
  painter.scale(zoom_, zoom_);
  painter.translate(margin, margin * 0.75);
  const Transition transition = glide_.state() == QAbstractAnimation::Running
                                    ? Transition{&previousFrame_, glide_.currentValue().toDouble()}
                                    : Transition{};
  Canvas canvas(painter, theme_, {*trace_, *step_, highlight_}, transition);
  canvas.held = held_;
  paintPicture(canvas, layout_, viewports_);
  frame_ = std::move(canvas.frame);
  if (dimmed_) {
    painter.resetTransform();
    painter.setOpacity(0.68);
    painter.fillRect(rect().adjusted(4, 0, -4, -4), theme_.card);
  }
}

void PictureView::resizeEvent(QResizeEvent* /*event*/) {
  layOut();
  revealAnchors();
}

void PictureView::mousePressEvent(QMouseEvent* event) {
  pressedAt_ = draggedTo_ = event->position();
  dragging_ = false;
  const Grip* grip = event->button() == Qt::LeftButton ? frame_.gripAt(pressedAt_) : nullptr;
  gripped_ = grip ? std::optional(*grip) : std::nullopt;
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  if (event->buttons() == Qt::NoButton) {
    const Hit* hit = frame_.hitAt(point);
    const bool clickable =
        frame_.markAt(point) || (hit && (!hit->entity.empty() || !hit->action.empty()));
    const Grip* grip = frame_.gripAt(point);
    setCursor(grip        ? (grip->drop ? Qt::OpenHandCursor : Qt::SizeHorCursor)
              : clickable ? Qt::PointingHandCursor
                          : Qt::ArrowCursor);
    return;
  }
  if (gripped_ && !gripped_->drop) {
    dragging_ = true;
    held_ = {gripped_->option,
             gripped_->valueAt(gripped_->rect.center().x() + point.x() - pressedAt_.x())};
    update();
    return;
  }
  dragging_ |= (point - pressedAt_).manhattanLength() >= QApplication::startDragDistance();
  if (gripped_ && dragging_) {
    held_ = {.option = gripped_->option, .drag = {pressedAt_, point}};
    update();
    return;
  }
  if (const std::optional<std::size_t> pane = paneAt(pressedAt_); pane && dragging_) {
    const Pane& shown = layout_.panes[*pane];
    const QSizeF content = shown.contentSize(viewports_[*pane].zoom);
    const QPointF moved = toLayout(point) - toLayout(draggedTo_);
    // A drag on a scroll thumb moves the thumb, and anywhere else the scene.
    const QPointF scroll = toLayout(pressedAt_).x() > shown.body.right()
                               ? QPointF(0, moved.y() * content.height() / shown.body.height())
                           : toLayout(pressedAt_).y() > shown.body.bottom()
                               ? QPointF(moved.x() * content.width() / shown.body.width(), 0)
                               : -moved;
    scrollPane(*pane, viewports_[*pane].scroll + scroll);
    draggedTo_ = point;
  }
}

void PictureView::release(const Grip& grip) {
  const Action action =
      grip.drop ? grip.drop(held_->drag) : Action{held_->option, std::to_string(held_->value)};
  if (action.empty())
    held_.reset();
  else
    Q_EMIT activated(action);
  update();
}

void PictureView::mouseReleaseEvent(QMouseEvent* event) {
  if (const std::optional<Grip> grip = std::exchange(gripped_, std::nullopt); grip && dragging_)
    release(*grip);
  if (dragging_ || !step_ || event->button() != Qt::LeftButton)
    return;
  repaint(); // The frame must be of the current trace.
  if (const std::optional<Mark> mark = frame_.markAt(event->position())) {
    Q_EMIT selected(entityOf(*trace_, *mark));
    return;
  }
  const Hit* found = frame_.hitAt(event->position());
  const Hit hit = found ? *found : Hit{};
  Q_EMIT selected(hit.entity);
  if (!hit.action.empty())
    Q_EMIT activated(hit.action);
}

void PictureView::wheelEvent(QWheelEvent* event) {
  const std::optional<std::size_t> index = paneAt(event->position());
  if (!index)
    return;
  const Pane& pane = layout_.panes[*index];
  Viewport& viewport = viewports_[*index];
  const bool overflows = pane.extent.size.height() > pane.body.height() + 1;
  if (!pane.extent.stretches || overflows) {
    const QPoint turn = event->angleDelta();
    const bool sideways = event->modifiers().testFlag(Qt::ShiftModifier);
    scrollPane(*index, viewport.scroll - QPointF(sideways ? turn.transposed() : turn) / 2);
    return;
  }
  const double zoom = std::clamp(viewport.zoom * std::pow(1.002, event->angleDelta().y()), 1., 24.);
  const QPointF inBody = toLayout(event->position()) - pane.body.topLeft();
  const QPointF scroll = (viewport.scroll + inBody) * (zoom / viewport.zoom) - inBody;
  viewport.zoom = zoom;
  scrollPane(*index, scroll);
}

bool PictureView::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip)
    return QWidget::event(event);
  const auto* hover = static_cast<QHelpEvent*>(event);
  const Hit* hit = frame_.hitAt(hover->pos());
  std::string help = hit ? hit->help : "";
  if (const std::optional<Mark> mark = frame_.markAt(hover->pos()))
    help = trace_->marks.at(mark->set).label(mark->index);
  QToolTip::showText(hover->globalPos(), plainToolTip(help), this);
  return true;
}

} // namespace passwalk
