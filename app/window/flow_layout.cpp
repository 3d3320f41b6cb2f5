#include "app/window/flow_layout.h"

namespace passwalk {

QLayoutItem* FlowLayout::itemAt(int index) const {
  return index < count() ? items_[index].get() : nullptr;
}

QLayoutItem* FlowLayout::takeAt(int index) {
  if (index >= count())
    return nullptr;
  QLayoutItem* item = items_[index].release();
  items_.erase(items_.begin() + index);
  return item;
}

std::vector<QRect> FlowLayout::places(int width) const {
  int rowHeight = 0;
  for (const auto& item : items_)
    rowHeight = std::max(rowHeight, item->sizeHint().height());
  std::vector<QRect> rects;
  QPoint corner;
  for (const auto& item : items_) {
    const int needed = std::min(item->sizeHint().width(), width);
    if (corner.x() + needed > width)
      corner = {0, corner.y() + rowHeight + 4};
    rects.emplace_back(corner, QSize(needed, rowHeight));
    corner.rx() += item->isEmpty() ? 0 : needed + spacing();
  }
  return rects;
}

int FlowLayout::heightForWidth(int width) const {
  return items_.empty() ? 0 : places(width).back().bottom() + 1;
}

void FlowLayout::setGeometry(const QRect& rect) {
  QLayout::setGeometry(rect);
  const std::vector<QRect> rects = places(rect.width());
  for (std::size_t index = 0; index < rects.size(); ++index)
    items_[index]->setGeometry(rects[index].translated(rect.topLeft()));
}

} // namespace passwalk
