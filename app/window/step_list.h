#pragma once

#include "app/client/walk.h"
#include "views/theme.h"

#include <QListWidget>

namespace passwalk {

/// The steps as stops on a line, under the names of their groups.
class StepList : public QListWidget {
public:
  explicit StepList(Walk& walk);

  void setTheme(const Theme& theme);

protected:
  void keyPressEvent(QKeyEvent* event) override;

private:
  class Painter;
  void refresh();

  Walk& walk_;
  Theme theme_ = Theme::light();
  std::vector<StepHeading> shown_;
};

} // namespace passwalk
