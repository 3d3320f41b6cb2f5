#include "views/picture.h"

#include <numeric>

namespace passwalk {
namespace {

constexpr double columnGap = 28;
constexpr double paneGap = 14;
constexpr double headingHeight = 27;

double headingOf(const Scene& scene) {
  return scene.title.empty() ? 0 : headingHeight;
}

Extent measureScene(const Scene& scene, const Subject& subject, double width) {
  return std::visit([&](const auto& content) { return measure(content, subject, width); },
                    scene.content);
}

/// Shares out `room` by weight, except that no share falls below its need while others have spare.
/// If the needs exceed the room, the greediest go short.
std::vector<double> share(double room, const std::vector<double>& needs,
                          const std::vector<double>& weights) {
  const bool isShort = std::reduce(needs.begin(), needs.end()) > room;
  const auto sharesAt = [&](double level) {
    std::vector<double> shares;
    for (std::size_t index = 0; index < needs.size(); ++index)
      shares.push_back(isShort ? std::min(needs[index], level * std::max(weights[index], 1.0))
                               : std::max(needs[index], level * weights[index]));
    return shares;
  };
  double low = 0;
  double high = 100 * std::max(room, 1.0);
  for (int round = 0; round < 40; ++round) {
    const std::vector<double> shares = sharesAt((low + high) / 2);
    (std::reduce(shares.begin(), shares.end()) > room ? high : low) = (low + high) / 2;
  }
  return sharesAt(low);
}

/// Appends the column's panes, and returns the height that they need.
double stackPanes(const Subject& subject, const Column& column, const QRectF& area,
                  std::vector<Pane>& panes) {
  const std::size_t first = panes.size();
  std::vector<double> needs;
  std::vector<double> weights;
  for (const std::string& id : column.scenes) {
    const Scene& scene = subject.trace.scenes.at(id);
    const Extent extent = measureScene(scene, subject, area.width());
    panes.push_back({.scene = &scene, .extent = extent});
    needs.push_back(extent.size.height() + headingOf(scene));
    weights.push_back(extent.stretches ? 1 : 0);
  }
  const double gaps = paneGap * (static_cast<double>(needs.size()) - 1);
  const std::vector<double> heights = share(area.height() - gaps, needs, weights);
  double top = area.top();
  for (std::size_t index = 0; index < heights.size(); ++index) {
    Pane& pane = panes[first + index];
    pane.heading = {area.left(), top, area.width(), headingOf(*pane.scene)};
    pane.body = {pane.heading.bottomLeft(),
                 QSizeF(area.width(), heights[index] - pane.heading.height())};
    top += heights[index] + paneGap;
  }
  return std::reduce(needs.begin(), needs.end(), gaps);
}

PictureLayout layOutAt(const Subject& subject, QSizeF size, double scale) {
  size /= scale;
  const std::vector<Column>& columns = subject.step.columns;
  const double gaps = columnGap * (static_cast<double>(columns.size()) - 1);
  std::vector<double> needs;
  std::vector<double> weights;
  for (const Column& column : columns) {
    double need = 0;
    for (const std::string& id : column.scenes)
      need = std::max(need, measureScene(subject.trace.scenes.at(id), subject, 0).size.width());
    needs.push_back(need);
    weights.push_back(column.weight);
  }
  PictureLayout layout{.scale = scale,
                       .wholeSize = {std::reduce(needs.begin(), needs.end(), gaps), 0}};
  const std::vector<double> widths = share(size.width() - gaps, needs, weights);
  double left = 0;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const double height =
        stackPanes(subject, columns[index], {left, 0, widths[index], size.height()}, layout.panes);
    layout.wholeSize.setHeight(std::max(layout.wholeSize.height(), height));
    left += widths[index] + columnGap;
  }
  layout.wholeSize *= scale;
  return layout;
}

void paintHeading(Canvas& canvas, const Pane& pane) {
  const QRectF rect = pane.heading.adjusted(0, 0, 0, -6);
  const QFont font = textFont(14, QFont::DemiBold);
  const QString title = qs(pane.scene->title);
  if (title.isEmpty())
    return;
  canvas.text(rect, title, font, canvas.theme.ink);
  canvas.text(rect.adjusted(textWidth(title, font) + 10, 0, 0, 0), qs(pane.scene->subtitle),
              textFont(13), canvas.theme.muted);
}

void paintScrollThumbs(Canvas& canvas, const QRectF& body, const QRectF& content) {
  const QColor color = canvas.theme.color(Tone::Quiet);
  const double across = body.width() / content.width();
  const double down = body.height() / content.height();
  if (down < 0.995)
    canvas.box({body.right() + 4, body.top() + (body.top() - content.top()) * down, 5,
                std::max(body.height() * down, 8.0)},
               color, 2.5);
  if (across < 0.995)
    canvas.box({body.left() + (body.left() - content.left()) * across, body.bottom() + 2,
                std::max(body.width() * across, 8.0), 5},
               color, 2.5);
}

} // namespace

PictureLayout layOutPicture(const Subject& subject, QSizeF size) {
  const auto fitsAcross = [&](const PictureLayout& layout) {
    return layout.wholeSize.width() <= size.width() + 0.5;
  };
  const auto fits = [&](const PictureLayout& layout) {
    return fitsAcross(layout) && layout.wholeSize.height() <= size.height() + 0.5;
  };
  PictureLayout natural = layOutAt(subject, size, 1);
  const bool stretches =
      std::ranges::any_of(natural.panes, [](const Pane& pane) { return pane.extent.stretches; });
  if (fits(natural) && stretches)
    return natural;
  const std::vector<double> scales =
      fits(natural) ? std::vector{1.35, 1.18} : std::vector{0.92, 0.84};
  PictureLayout other;
  for (const double scale : scales)
    if (other = layOutAt(subject, size, scale); fits(other))
      return other;
  return fitsAcross(natural) ? natural : other;
}

void paintPicture(Canvas& canvas, const PictureLayout& layout,
                  std::span<const Viewport> viewports) {
  QPainter& painter = canvas.painter;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(layout.scale, layout.scale);
  for (std::size_t index = 0; index < layout.panes.size(); ++index) {
    const Pane& pane = layout.panes[index];
    const Viewport viewport = viewports.empty() ? Viewport{} : viewports[index];
    const QRectF content(pane.body.topLeft() - viewport.scroll, pane.contentSize(viewport.zoom));
    paintHeading(canvas, pane);
    painter.save();
    if (!viewports.empty())
      painter.setClipRect(pane.body.adjusted(-6, -3, 4, 3), Qt::IntersectClip);
    std::visit([&](const auto& scene) { paint(scene, canvas, content); }, pane.scene->content);
    painter.restore();
    paintScrollThumbs(canvas, pane.body, content);
  }
  painter.restore();
}

} // namespace passwalk
