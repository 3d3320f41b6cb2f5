#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double boxHeight = 46;
constexpr double pitch = boxHeight + 5;
constexpr double arrowRoom = 36;
constexpr double padding = 9;
constexpr int leastPixels = 14;
constexpr int mostPixels = 17;

double widthOf(const std::vector<ListingLine>& lines, int pixels) {
  double width = 0;
  for (const ListingLine& line : lines)
    width = std::max({width, textWidth(qs(line.text), codeFont(pixels)),
                      textWidth(qs(line.note), textFont(14))});
  return width + 2 * padding;
}

double widthOf(const Fusion& fusion, int pixels) {
  return widthOf(fusion.before, pixels) + arrowRoom + widthOf(fusion.after, pixels);
}

int largestFont(const Fusion& fusion, double width) {
  int pixels = mostPixels;
  while (pixels > leastPixels && widthOf(fusion, pixels) > width)
    --pixels;
  return pixels;
}

void paintLine(Canvas& canvas, const ListingLine& line, const QRectF& rect, int pixels) {
  const Theme& theme = canvas.theme;
  canvas.box(rect, line.tone == Tone::Plain ? theme.well : theme.tint(line.tone, 0.18));
  const QRectF text(rect.left() + padding, rect.top() + 3, rect.width() - 2 * padding, 20);
  canvas.text(text, qs(line.text), codeFont(pixels), theme.ink);
  canvas.text(text.translated(0, 20), qs(line.note), textFont(14), theme.muted);
}

} // namespace

Extent measure(const Fusion& fusion, const Subject& /*subject*/, double /*width*/) {
  return {.size = {widthOf(fusion, leastPixels),
                   std::max(fusion.before.size(), fusion.after.size()) * pitch - 5}};
}

void paint(const Fusion& fusion, Canvas& canvas, const QRectF& area) {
  const int pixels = largestFont(fusion, area.width());
  const double share = widthOf(fusion.before, pixels) / (widthOf(fusion, pixels) - arrowRoom);
  const double leftWidth = (area.width() - arrowRoom) * share;
  const double rows = std::max(fusion.before.size(), fusion.after.size());
  const auto place = [&](double left, double width, std::size_t index, std::size_t count) {
    return QRectF(left, area.top() + (index + (rows - count) / 2) * pitch, width, boxHeight);
  };

  const double progress = canvas.transition.progress;
  const double opacity = canvas.painter.opacity();
  QRectF fused;
  canvas.painter.setOpacity(opacity * progress * progress);
  for (std::size_t index = 0; index < fusion.after.size(); ++index) {
    const ListingLine& line = fusion.after[index];
    fused = place(area.left() + leftWidth + arrowRoom, area.width() - leftWidth - arrowRoom, index,
                  fusion.after.size());
    paintLine(canvas, line, fused, pixels);
    canvas.hit(fused, line.entity, line.action, line.help);
  }
  for (std::size_t index = 0; index < fusion.before.size(); ++index) {
    const ListingLine& line = fusion.before[index];
    const QRectF rect = place(area.left(), leftWidth, index, fusion.before.size());
    const double spread = (index - (fusion.before.size() - 1) / 2.0) * 12;
    canvas.painter.setOpacity(opacity);
    paintLine(canvas, line, rect, pixels);
    canvas.hit(rect, line.entity, line.action, line.help);
    canvas.arrow({rect.right() + 3, rect.center().y()},
                 {fused.left() - 3, fused.center().y() + spread}, canvas.pen(line.tone, 1.8));
    if (progress < 1) {
      canvas.painter.setOpacity(opacity * (1 - progress * progress));
      paintLine(canvas, line, rect.translated((fused.topLeft() - rect.topLeft()) * progress),
                pixels);
    }
  }
  canvas.painter.setOpacity(opacity);
}

} // namespace passwalk
