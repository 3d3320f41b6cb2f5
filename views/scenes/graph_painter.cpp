#include "views/scenes/painters.h"

#include <QPainterPath>

namespace passwalk {
namespace {

constexpr double smallestScale = 0.8;
constexpr double largestScale = 1.4;
constexpr double margin = 4;

QPointF toQt(Point point) {
  return {point.x, point.y};
}

QRectF toQt(const Box& box) {
  return {box.centre.x - box.width / 2, box.centre.y - box.height / 2, box.width, box.height};
}

void paintCluster(Canvas& canvas, const GraphCluster& cluster) {
  const QRectF rect = toQt(cluster.box);
  if (rect.isEmpty())
    return;
  canvas.box(rect, canvas.theme.tint(cluster.tone, 0.07), 10,
             canvas.pen(cluster.tone, 1.3, Dash::Dashed));
  canvas.text({rect.left() + 10, rect.top() + 4, rect.width() - 12, 20}, qs(cluster.title),
              textFont(14, QFont::DemiBold), canvas.theme.textColor(cluster.tone));
}

void paintEdge(Canvas& canvas, const GraphEdge& edge) {
  if (edge.curve.size() < 2)
    return;
  const bool lit = canvas.highlight.lights(edge.entity);
  const Tone tone = lit && edge.tone == Tone::Quiet ? Tone::Blue : edge.tone;
  QPainterPath path(toQt(edge.curve.front()));
  for (std::size_t index = 1; index + 3 < edge.curve.size(); index += 3)
    path.cubicTo(toQt(edge.curve[index]), toQt(edge.curve[index + 1]), toQt(edge.curve[index + 2]));
  const QPen pen = canvas.pen(tone, lit ? 2.8 : 1.5, edge.dash);
  canvas.painter.strokePath(path, pen);
  const QPointF tip = toQt(edge.curve.back());
  canvas.arrowHead(tip, tip - path.currentPosition(), 11, pen.color());

  QRectF label(0, 0, textWidth(qs(edge.label), codeFont(13)) + 2, graphLineHeight);
  label.moveCenter(toQt(edge.labelCentre));
  canvas.text(label, qs(edge.label), codeFont(13), canvas.theme.textColor(tone), Qt::AlignCenter);
  if (!edge.label.empty())
    canvas.hit(label, edge.entity);
}

void paintNode(Canvas& canvas, const GraphNode& node) {
  const Theme& theme = canvas.theme;
  const bool lit = canvas.highlight.lights(node.entity);
  const bool coloured = node.tone != Tone::Plain && node.tone != Tone::Quiet;
  const QRectF rect = toQt(node.box);
  const Tone tone = coloured ? node.tone : Tone::Blue;
  canvas.box(rect, coloured || lit ? theme.tint(tone, lit ? 0.2 : 0.12) : theme.card, 7,
             coloured || lit ? canvas.pen(tone, lit ? 3 : 1.3) : QPen(theme.faint, 1.3));

  QRectF line(rect.left() + 9, rect.center().y() - (node.lines.size() + 1) * graphLineHeight / 2,
              rect.width() - 18, graphLineHeight);
  const Qt::Alignment alignment = node.lines.size() > 1 ? Qt::AlignLeft : Qt::AlignHCenter;
  canvas.text(line, qs(node.title), codeFont(14, QFont::Bold), theme.textColor(node.tone),
              alignment);
  for (const std::string& text : node.lines) {
    line.translate(0, graphLineHeight);
    canvas.text(line, qs(text), codeFont(14), node.tone == Tone::Quiet ? theme.muted : theme.ink,
                alignment);
  }
  canvas.hit(rect, node.entity, node.action);
}

} // namespace

Extent measure(const Graph& graph, const Subject& subject, double /*width*/) {
  Extent extent{QSizeF(graph.width + 2 * margin, graph.height + 2 * margin) * smallestScale, true};
  for (const GraphNode& node : graph.nodes)
    if (!extent.anchor && subject.highlight.lights(node.entity))
      extent.anchor = node.box.centre.y * smallestScale;
  return extent;
}

void paint(const Graph& graph, Canvas& canvas, const QRectF& area) {
  const double scale = std::min({area.width() / (graph.width + 2 * margin),
                                 area.height() / (graph.height + 2 * margin), largestScale});
  canvas.painter.save();
  canvas.painter.translate(area.center() - QPointF(graph.width, graph.height) * scale / 2);
  canvas.painter.scale(scale, scale);
  for (const GraphCluster& cluster : graph.clusters)
    paintCluster(canvas, cluster);
  for (const GraphEdge& edge : graph.edges)
    paintEdge(canvas, edge);
  for (const GraphNode& node : graph.nodes)
    paintNode(canvas, node);
  canvas.painter.restore();
}

} // namespace passwalk
