#include "views/markup.h"
#include "views/scenes/painters.h"

namespace passwalk {
namespace {

constexpr double rowHeight = 31;
constexpr double indent = 26;
constexpr double gap = 12;

QFont badgeFont() {
  return codeFont(14, QFont::Bold);
}

/// Badges and notes stand in columns of their own.
struct Columns {
  explicit Columns(const Tree& tree) {
    double badges = 0;
    double notes = 0;
    for (const TreeNode& node : tree.nodes) {
      const double text = Markup(node.text, textFont(15)).size().width();
      badgeStart = std::max(badgeStart, node.depth * indent + text + 2 * gap);
      badges = std::max(badges, textWidth(qs(node.badge), badgeFont()));
      notes = std::max(notes, Markup(node.note, textFont(14)).size().width());
    }
    noteStart = badgeStart + badges + 14 + gap;
    width = noteStart + notes;
  }

  double badgeStart = 0;
  double noteStart = 0;
  double width = 0;
};

void paintRow(Canvas& canvas, const TreeNode& node, const Columns& columns, const QRectF& row) {
  if (canvas.highlight.lights(node.entity))
    canvas.box(row.adjusted(node.depth * indent, 1, 0, -1), canvas.theme.tint(Tone::Blue, 0.1));
  canvas.paragraph(Markup(node.text, textFont(15)),
                   row.topLeft() + QPointF(node.depth * indent + 4, 4.5), canvas.theme.ink);
  if (!node.badge.empty()) {
    const QRectF badge(row.left() + columns.badgeStart, row.top() + 4,
                       textWidth(qs(node.badge), badgeFont()) + 14, rowHeight - 8);
    const bool isFirm = node.dash == Dash::Solid;
    canvas.box(badge, isFirm ? canvas.theme.tint(node.tone, 0.16) : QColor(), 6,
               isFirm ? QPen(Qt::NoPen) : canvas.pen(node.tone, 1.4, node.dash));
    canvas.text(badge, qs(node.badge), badgeFont(), canvas.theme.textColor(node.tone),
                Qt::AlignHCenter);
  }
  const double noteStart = node.badge.empty() ? columns.badgeStart : columns.noteStart;
  canvas.paragraph(Markup(node.note, textFont(14)), row.topLeft() + QPointF(noteStart, 5.5),
                   canvas.theme.muted);
  canvas.hit(row, node.entity, node.action);
}

} // namespace

Extent measure(const Tree& tree, const Subject& subject, double /*width*/) {
  Extent extent{.size = {Columns(tree).width, tree.nodes.size() * rowHeight}};
  const auto lit = std::ranges::find_if(
      tree.nodes, [&](const TreeNode& node) { return subject.highlight.lights(node.entity); });
  if (lit != tree.nodes.end())
    extent.anchor = (lit - tree.nodes.begin()) * rowHeight;
  return extent;
}

void paint(const Tree& tree, Canvas& canvas, const QRectF& area) {
  const Columns columns(tree);
  // For each depth, where the line down to the next child starts.
  std::vector<double> stems;
  QRectF row(area.topLeft(), QSizeF(area.width(), rowHeight));
  for (const TreeNode& node : tree.nodes) {
    stems.resize(node.depth, row.top());
    if (node.depth > 0) {
      const QPointF corner(row.left() + node.depth * indent - 15, row.center().y());
      canvas.painter.setPen(canvas.pen(node.tone, 1.5, node.dash));
      canvas.painter.drawPolyline(
          QPolygonF({{corner.x(), stems.back()}, corner, corner + QPointF(14, 0)}));
      stems.back() = corner.y();
    }
    stems.push_back(row.bottom() - 3);
    paintRow(canvas, node, columns, row);
    row.translate(0, rowHeight);
  }
}

} // namespace passwalk
