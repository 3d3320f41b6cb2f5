#pragma once

#include "app/client/walk.h"

#include <QWidget>

namespace passwalk {

class OptionControl;

/// Keeps a control for each of the walk's options that `wanted` names, in that order.
class OptionPanel : public QWidget {
public:
  using Chooser = std::function<std::vector<std::string>()>;

  OptionPanel(Walk& walk, QLayout* layout, Chooser wanted);
  OptionPanel(Walk& walk, QLayout* layout, Option::Place place);

  bool isEmpty() const { return controls_.empty(); }

private:
  void refresh();

  Walk& walk_;
  Chooser wanted_;
  std::vector<std::pair<std::string, OptionControl*>> controls_;
};

} // namespace passwalk
