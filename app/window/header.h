#pragma once

#include "app/client/walk.h"

#include <QFrame>

class QHBoxLayout;
class QMenu;

namespace passwalk {

/// The bar at the top: a tab for each lab, then the commands.
class Header : public QFrame {
  Q_OBJECT

public:
  Header(const std::vector<LabInfo>& labs, Walk& walk);

  /// `name` is how tests find the button.
  void addCommand(const QString& name, QAction* action);
  void addMenu(const QString& name, const QString& text, QMenu* menu, const QKeySequence& key);

Q_SIGNALS:
  void labChosen(const std::string& lab);

private:
  QHBoxLayout* row_;
};

} // namespace passwalk
