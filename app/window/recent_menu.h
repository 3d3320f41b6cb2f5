#pragma once

#include <QMenu>

namespace passwalk {

/// The sources, sessions and lessons that were last opened or saved, in any window.
class RecentMenu : public QMenu {
  Q_OBJECT

public:
  explicit RecentMenu(QWidget* parent);

  static void remember(const QString& path);

Q_SIGNALS:
  void chosen(const QString& path);

private:
  void fill();
};

} // namespace passwalk
