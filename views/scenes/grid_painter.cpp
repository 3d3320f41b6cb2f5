#include "engine/trace/words.h"
#include "views/scenes/painters.h"

#include <cmath>
#include <numbers>

namespace passwalk {
namespace {

/// Below this size a cell is only a colour, and the grid has no headings.
constexpr double smallestLetteredCell = 21;
constexpr double smallestTarget = 6;
constexpr double lineHeight = 20;
constexpr double longestLabel = 250;
constexpr std::size_t mostLetteredColumns = 24;

double widest(const std::vector<GridHeading>& headings, std::string GridHeading::* text,
              const QFont& font) {
  double width = 0;
  for (const GridHeading& heading : headings)
    width = std::max(width, textWidth(qs(heading.*text), font));
  return std::min(width, longestLabel);
}

struct LegendEntry {
  /// Null for the flag.
  const GridValue* value = nullptr;
  QString text;
  QPointF place;
};

/// The values that occur, in lines of at most `width`.
std::vector<LegendEntry> legendOf(const Grid& grid, double width) {
  std::vector<LegendEntry> entries;
  for (int index = 0; index < grid.values.size(); ++index)
    if (const GridValue& value = grid.values[index];
        !value.meaning.empty() && std::ranges::find(grid.cells, index) != grid.cells.end())
      entries.push_back({&value, qs(value.name + ": " + value.meaning)});
  if (!grid.flagged.empty() && !grid.flagMeaning.empty())
    entries.push_back({.text = qs(grid.flagMeaning)});
  QPointF place(0, 10);
  for (LegendEntry& entry : entries) {
    const double needed = textWidth(entry.text, textFont(13)) + 26;
    if (place.x() > 0 && place.x() + needed > width)
      place = {0, place.y() + lineHeight + 2};
    entry.place = place;
    place.rx() += needed + 16;
  }
  return entries;
}

double legendHeight(const Grid& grid, double width) {
  const std::vector<LegendEntry> entries = legendOf(grid, width);
  return entries.empty() ? 0 : entries.back().place.y() + lineHeight;
}

/// The room around the cells. Column labels slant when they are wider than their columns.
struct Margins {
  Margins(const Grid& grid, double width)
      : notes(widest(grid.rows, &GridHeading::note, textFont(13))),
        left(notes + widest(grid.rows, &GridHeading::label, codeFont(14)) + 22) {
    const double labels = widest(grid.columns, &GridHeading::label, codeFont(14));
    const double upright =
        std::max(labels, widest(grid.columns, &GridHeading::note, textFont(13))) + 8;
    slanted = left + upright * grid.columns.size() > width;
    right = slanted ? std::min(labels, 130.0) / std::numbers::sqrt2 : 0;
    top = slanted ? right + 14 : 2 * lineHeight + 2;
    widestCell = std::max(upright, 112.0);
  }

  double notes;
  double left;
  double top = 0;
  double right = 0;
  double widestCell = 0;
  bool slanted = false;
};

struct Geometry {
  Geometry(const Grid& grid, const QRectF& area)
      : margins(grid, area.width()), columns(static_cast<int>(grid.columns.size())),
        rows(static_cast<int>(grid.rows.size())) {
    const QRectF whole = area.adjusted(0, 0, 0, -legendHeight(grid, area.width()));
    const QRectF inner = whole.adjusted(margins.left, margins.top, -margins.right, 0);
    lettered = std::min(inner.width() / columns, inner.height() / rows) > smallestLetteredCell - 1;
    const QRectF& room = lettered ? inner : whole;
    origin = room.topLeft();
    cell = {std::min(room.width() / columns, margins.widestCell),
            std::min(room.height() / rows, 44.0)};
  }

  QRectF at(int row, int column) const {
    return {origin + QPointF(column * cell.width(), row * cell.height()), cell};
  }
  QRectF at(int index) const { return at(index / columns, index % columns); }

  Margins margins;
  int columns;
  int rows;
  bool lettered = false;
  QPointF origin;
  QSizeF cell;
};

void paintHeadings(Canvas& canvas, const Grid& grid, const Geometry& geometry) {
  const Margins& margins = geometry.margins;
  const auto label = [&](const GridHeading& heading, const QRectF& rect, Qt::Alignment alignment) {
    const bool lit = canvas.highlight.lights(heading.entity);
    canvas.text(rect, qs(heading.label), codeFont(14, lit ? QFont::Bold : QFont::Normal),
                lit ? canvas.theme.textColor(Tone::Blue) : canvas.theme.ink, alignment);
  };
  for (int row = 0; row < geometry.rows; ++row) {
    const GridHeading& heading = grid.rows[row];
    QRectF rect = geometry.at(row, 0).translated(-margins.left, 0);
    rect.setWidth(margins.left - 10);
    canvas.text(rect, qs(heading.note), textFont(13), canvas.theme.muted);
    label(heading, rect.adjusted(margins.notes + 10, 0, 0, 0), Qt::AlignRight);
    canvas.hit(rect, heading.entity, {}, heading.label);
  }
  for (int column = 0; column < geometry.columns; ++column) {
    const GridHeading& heading = grid.columns[column];
    QRectF rect = geometry.at(0, column).translated(0, -margins.top);
    rect.setHeight(margins.top);
    canvas.hit(rect, heading.entity, {}, heading.label + " " + heading.note);
    if (margins.slanted) {
      canvas.painter.save();
      canvas.painter.translate(rect.center().x(), rect.bottom() - 7);
      canvas.painter.rotate(-45);
      label(heading, {0, -lineHeight / 2, margins.right * std::numbers::sqrt2, lineHeight}, {});
      canvas.painter.restore();
    } else {
      rect.setHeight(lineHeight);
      label(heading, rect, Qt::AlignHCenter);
      canvas.text(rect.translated(0, lineHeight - 2), qs(heading.note), textFont(13),
                  canvas.theme.muted, Qt::AlignHCenter);
    }
  }
}

void paintCell(Canvas& canvas, const GridValue& value, const QRectF& rect, bool named) {
  canvas.box(rect.adjusted(1.5, 1.5, -1.5, -1.5), canvas.theme.tint(value.tone, 0.22), 4);
  canvas.text(rect, qs(named ? value.name : value.letter),
              codeFont(named ? 14 : 12, QFont::DemiBold), canvas.theme.textColor(value.tone),
              Qt::AlignHCenter);
}

void paintFlag(Canvas& canvas, const QRectF& cell) {
  const double size = std::min(11.0, cell.height() * 0.55);
  const QPointF corner = cell.topRight();
  canvas.painter.setPen(Qt::NoPen);
  canvas.painter.setBrush(canvas.theme.color(Tone::Red));
  canvas.painter.drawPolygon(
      QPolygonF({corner, corner - QPointF(size, 0), corner + QPointF(0, size)}));
}

void paintRow(Canvas& canvas, const Grid& grid, const Geometry& geometry, int row, bool named) {
  const int* cells = &grid.cells[row * geometry.columns];
  const QRectF visible = canvas.visible();
  for (int column = 0; column < geometry.columns; ++column) {
    if (cells[column] < 0)
      continue;
    const GridValue& value = grid.values[cells[column]];
    const QRectF rect = geometry.at(row, column);
    if (geometry.lettered) {
      if (rect.intersects(visible))
        paintCell(canvas, value, rect, named);
      continue;
    }
    // A run of equal cells is one rectangle, which keeps a large grid quick.
    while (column + 1 < geometry.columns && cells[column + 1] == cells[column])
      ++column;
    canvas.painter.fillRect((rect | geometry.at(row, column)).adjusted(0, 0, 0.4, 0.4),
                            canvas.theme.tint(value.tone, value.tone == Tone::Quiet ? 0.3 : 0.65));
  }
}

/// Cells too small to aim at answer in blocks.
void addTargets(Canvas& canvas, const Grid& grid, const Geometry& geometry) {
  const int across = static_cast<int>(std::ceil(smallestTarget / geometry.cell.width()));
  const int down = static_cast<int>(std::ceil(smallestTarget / geometry.cell.height()));
  const QRectF visible = canvas.visible();
  for (int row = 0; row < geometry.rows; row += down) {
    for (int column = 0; column < geometry.columns; column += across) {
      const int value = grid.cells[row * geometry.columns + column];
      const QRectF rect =
          geometry.at(row, column) | geometry.at(row + down - 1, column + across - 1);
      if (value < 0 || !rect.intersects(visible))
        continue;
      const GridHeading& side = grid.rows[row];
      const GridHeading& top = grid.columns[column];
      Action action = grid.action;
      action.value = say(action.value, side.key, top.key);
      canvas.hit(rect, cellEntity(side.key, top.key), action,
                 say("{} and {}: {}", side.label, top.label, grid.values[value].name));
    }
  }
}

void paintLegend(Canvas& canvas, const Grid& grid, QPointF corner, double width) {
  for (const LegendEntry& entry : legendOf(grid, width)) {
    const QRectF sample(corner + entry.place, QSizeF(lineHeight + 2, lineHeight));
    if (entry.value)
      paintCell(canvas, *entry.value, sample, false);
    else
      paintFlag(canvas, sample.translated(-4, 4));
    canvas.text({sample.right() + 4, sample.top(), width - 26, lineHeight}, entry.text,
                textFont(13), canvas.theme.muted);
  }
}

} // namespace

Extent measure(const Grid& grid, const Subject& /*subject*/, double width) {
  if (grid.columns.size() > mostLetteredColumns)
    return {{280, 220}, true};
  const Margins tight(grid, 0);
  const double least = tight.left + grid.columns.size() * (smallestLetteredCell + 3) + tight.right;
  width = std::max(width, least);
  const double top = Margins(grid, width).top;
  const double pitch = grid.rows.size() > 6 ? smallestLetteredCell + 1 : 32;
  Extent extent{{least, top + grid.rows.size() * pitch + legendHeight(grid, width)},
                grid.rows.size() > 6};
  if (grid.current >= 0) {
    const std::size_t row = grid.current / grid.columns.size();
    extent.anchor = row < 8 ? 0 : top + row * pitch;
  }
  return extent;
}

void paint(const Grid& grid, Canvas& canvas, const QRectF& area) {
  if (grid.cells.empty())
    return;
  const Geometry geometry(grid, area);
  const bool named = std::ranges::all_of(grid.values, [&](const GridValue& value) {
    return textWidth(qs(value.name), codeFont(14)) + 6 < geometry.cell.width();
  });
  if (geometry.lettered)
    paintHeadings(canvas, grid, geometry);
  for (int row = 0; row < geometry.rows; ++row)
    paintRow(canvas, grid, geometry, row, named);
  for (const int index : grid.flagged)
    paintFlag(canvas, geometry.at(index));
  if (grid.current >= 0) {
    const double reach = geometry.lettered ? 0 : 4;
    canvas.box(geometry.at(grid.current).adjusted(-reach, -reach, reach, reach), {}, 5,
               QPen(canvas.theme.ink, 2));
  }
  addTargets(canvas, grid, geometry);
  paintLegend(canvas, grid, {area.left(), geometry.at(geometry.rows, 0).top()}, area.width());
}

} // namespace passwalk
