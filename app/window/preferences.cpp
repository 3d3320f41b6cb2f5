#include "app/window/preferences.h"

#include <QSettings>

namespace passwalk {

Preferences Preferences::load() {
  const QSettings settings;
  Preferences preferences;
  preferences.dark = settings.value("dark", false).toBool();
  preferences.setZoomPercent(settings.value("zoom", 100).toInt());
  preferences.animated = settings.value("animated", true).toBool();
  preferences.limits = {
      std::clamp(settings.value("deadline", defaultDeadlineSeconds).toDouble(), 1.0, 3600.0),
      std::max(settings.value("memory", defaultMemoryMegabytes).toInt(), 256)};
  return preferences;
}

void Preferences::save() const {
  QSettings settings;
  settings.setValue("dark", dark);
  settings.setValue("zoom", zoomPercent);
  settings.setValue("animated", animated);
  settings.setValue("deadline", limits.deadlineSeconds);
  settings.setValue("memory", limits.memoryMegabytes);
}

} // namespace passwalk
