#pragma once

#include "app/client/engine_client.h"
#include "views/theme.h"

namespace passwalk {

/// What the window remembers from one start to the next.
struct Preferences {
  bool dark = false;
  int zoomPercent = 100;
  bool animated = true;
  EngineLimits limits;

  static Preferences load();
  void save() const;

  Theme theme() const { return dark ? Theme::dark() : Theme::light(); }
  double zoom() const { return zoomPercent / 100.0; }
  void setZoomPercent(int percent) { zoomPercent = std::clamp(percent, 70, 250); }
};

} // namespace passwalk
