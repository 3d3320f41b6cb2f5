#include "views/frame.h"

#include <ranges>

namespace passwalk {

const Hit* Frame::hitAt(QPointF point) const {
  for (const Hit& hit : std::views::reverse(hits))
    if (hit.rect.contains(point))
      return &hit;
  return nullptr;
}

std::optional<Mark> Frame::markAt(QPointF point) const {
  std::optional<Mark> nearest;
  double nearestDistance = 0;
  for (const auto& [set, placed] : marks) {
    for (int index = 0; placed.clip.contains(point) && index < placed.places.size(); ++index) {
      const QPointF offset = placed.places[index] - point;
      const double distance = std::max(std::abs(offset.x()), std::abs(offset.y()));
      if (distance <= placed.reach && (!nearest || distance < nearestDistance)) {
        nearest = Mark{set, index};
        nearestDistance = distance;
      }
    }
  }
  return nearest;
}

} // namespace passwalk
