#include "views/frame.h"

#include <cmath>
#include <ranges>

namespace passwalk {

int Grip::valueAt(double x) const {
  constexpr double snapPixels = 3;
  const double perPixel = length / (right - left);
  const double value = std::clamp<double>((x - left) * perPixel, 0, length);
  const auto distance = [&](int stop) { return std::abs(stop - value); };
  const auto nearest = std::ranges::min_element(stops, {}, distance);
  const bool snaps = nearest != stops.end() && distance(*nearest) <= snapPixels * perPixel;
  return snaps ? *nearest : qRound(value);
}

const Grip* Frame::gripAt(QPointF point) const {
  const auto found =
      std::ranges::find_if(grips, [&](const Grip& grip) { return grip.rect.contains(point); });
  return found == grips.end() ? nullptr : &*found;
}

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
