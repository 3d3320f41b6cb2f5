#include "views/scenes/grid_geometry.h"

#include "views/scenes/painters.h"

#include <numbers>

namespace passwalk {
namespace {

constexpr double smallestLetteredCell = 21;
constexpr double tallestCell = 54;
constexpr double longestLabel = 250;
constexpr std::size_t mostLetteredColumns = 24;
constexpr std::size_t mostRoomyRows = 6;
/// A grid of so few columns, and no wider than this, asks for the room to keep its labels upright.
constexpr std::size_t mostUprightColumns = 6;
constexpr double widestUpright = 690;

double widest(const std::vector<GridHeading>& headings, std::string GridHeading::* text,
              const QFont& font) {
  double width = 0;
  for (const GridHeading& heading : headings)
    width = std::max(width, textWidth(qs(heading.*text), font));
  return std::min(width, longestLabel);
}

double legendHeight(const Grid& grid, double width) {
  const std::vector<GridLegendEntry> entries = legendOf(grid, width);
  return entries.empty() ? 0 : entries.back().place.y() + gridLineHeight;
}

/// A grid of few rows asks for more than it needs, so as not to be lost in its pane.
double pitchOf(const Grid& grid) {
  const double rows = grid.rows.size();
  if (rows > mostRoomyRows)
    return smallestLetteredCell + 1;
  return rows == 1 ? 36 : std::min(170 / rows, tallestCell);
}

} // namespace

std::vector<GridLegendEntry> legendOf(const Grid& grid, double width) {
  std::vector<GridLegendEntry> entries;
  for (int index = 0; index < grid.values.size(); ++index)
    if (const GridValue& value = grid.values[index];
        !value.meaning.empty() && std::ranges::find(grid.cells, index) != grid.cells.end())
      entries.push_back({&value, qs(value.name + ": " + value.meaning)});
  if (!grid.flagged.empty() && !grid.flagMeaning.empty())
    entries.push_back({.text = qs(grid.flagMeaning)});
  QPointF place(0, 10);
  for (GridLegendEntry& entry : entries) {
    const double needed = textWidth(entry.text, textFont(13)) + 26;
    if (place.x() > 0 && place.x() + needed > width)
      place = {0, place.y() + gridLineHeight + 2};
    entry.place = place;
    place.rx() += needed + 16;
  }
  return entries;
}

GridMargins::GridMargins(const Grid& grid, double width)
    : notes(widest(grid.rows, &GridHeading::note, textFont(13))),
      left(notes + widest(grid.rows, &GridHeading::label, codeFont(14)) + 22) {
  const double labels = widest(grid.columns, &GridHeading::label, codeFont(14));
  const double columnNotes = widest(grid.columns, &GridHeading::note, textFont(13));
  const double upright = std::max(labels, columnNotes) + 8;
  uprightWidth = left + upright * grid.columns.size();
  slanted = uprightWidth > width + 0.5;
  right = slanted ? std::min(labels, 130.0) / std::numbers::sqrt2 : 0;
  top = slanted ? right + 14 : (columnNotes > 0 ? 2 : 1) * gridLineHeight + 2;
  widestCell = std::max(upright, 124.0);
}

GridGeometry::GridGeometry(const Grid& grid, const QRectF& area)
    : margins(grid, area.width()), columns(static_cast<int>(grid.columns.size())),
      rows(static_cast<int>(grid.rows.size())) {
  const QRectF whole = area.adjusted(0, 0, 0, -legendHeight(grid, area.width()));
  const QRectF inner = whole.adjusted(margins.left, margins.top, -margins.right, 0);
  lettered = std::min(inner.width() / columns, inner.height() / rows) > smallestLetteredCell - 1;
  const QRectF& room = lettered ? inner : whole;
  origin = room.topLeft();
  cell = {std::min(room.width() / columns, margins.widestCell),
          std::min(room.height() / rows, tallestCell)};
}

Extent measure(const Grid& grid, const Subject& /*subject*/, double width) {
  if (grid.columns.size() > mostLetteredColumns)
    return {{280, 220}, true};
  const GridMargins tight(grid, 0);
  const double cramped = tight.left + grid.columns.size() * (smallestLetteredCell + 3);
  const bool isSmall =
      grid.columns.size() <= mostUprightColumns && tight.uprightWidth <= widestUpright;
  const double least = isSmall ? std::max(tight.uprightWidth, cramped) : cramped + tight.right;
  width = std::max(width, least);
  const double top = GridMargins(grid, width).top;
  Extent extent{{least, top + grid.rows.size() * pitchOf(grid) + legendHeight(grid, width)},
                grid.rows.size() > mostRoomyRows};
  if (grid.current >= 0) {
    const std::size_t row = grid.current / grid.columns.size();
    extent.anchor = top + row * pitchOf(grid);
  }
  return extent;
}

} // namespace passwalk
