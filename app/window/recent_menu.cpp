#include "app/window/recent_menu.h"

#include <QDir>
#include <QSettings>

namespace passwalk {
namespace {

constexpr const char* settingName = "recent";
constexpr int mostEntries = 10;
constexpr int widestFolderPixels = 360;

} // namespace

RecentMenu::RecentMenu(QWidget* parent) : QMenu(tr("Open recent"), parent) {
  setObjectName("recent");
  connect(this, &QMenu::aboutToShow, this, &RecentMenu::fill);
}

void RecentMenu::remember(const QString& path) {
  const QString absolute = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
  QSettings settings;
  QStringList paths = settings.value(settingName).toStringList();
  paths.removeAll(absolute);
  paths.prepend(absolute);
  settings.setValue(settingName, paths.mid(0, mostEntries));
}

void RecentMenu::fill() {
  clear();
  for (const QString& path : QSettings().value(settingName).toStringList()) {
    const QFileInfo file(path);
    const QString name = file.exists() ? file.fileName() : tr("%1 (missing)").arg(file.fileName());
    const QString folder = fontMetrics().elidedText(file.path(), Qt::ElideLeft, widestFolderPixels);
    addAction(tr("%1  –  %2").arg(name, folder).replace('&', "&&"), this, [this, path] {
      Q_EMIT chosen(path);
    })->setEnabled(file.exists());
  }
  const bool hasEntries = !isEmpty();
  addSeparator();
  addAction(tr("Clear this list"), [] { QSettings().remove(settingName); })->setEnabled(hasEntries);
}

} // namespace passwalk
