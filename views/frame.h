#pragma once

#include "engine/trace/action.h"
#include "views/highlight.h"

#include <QPointF>
#include <QRectF>

#include <map>

namespace passwalk {

/// Something in the picture that answers the mouse.
struct Hit {
  QRectF rect;
  std::string entity;
  Action action;
  std::string help;
};

struct PlacedMarks {
  /// By index; marks that are not shown are at `nowhere`.
  std::vector<QPointF> places;
  /// How near a click must be.
  double reach = 0;
  QRectF clip;
};

inline constexpr QPointF nowhere{-1e9, -1e9};

/// Where one painting put things, in widget coordinates. Clicks are looked up in it, and the next
/// step's things glide from it.
struct Frame {
  std::vector<Hit> hits;
  std::map<std::string, PlacedMarks> marks;
  std::map<std::string, QPointF> anchors;

  const Hit* hitAt(QPointF point) const;
  std::optional<Mark> markAt(QPointF point) const;
};

} // namespace passwalk
