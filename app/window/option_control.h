#pragma once

#include "engine/trace/option.h"

#include <QWidget>

class QHBoxLayout;

namespace passwalk {

/// The label and the input for one option, made from its declaration alone.
class OptionControl : public QWidget {
  Q_OBJECT

public:
  explicit OptionControl(const Option& option);

  /// Follows a newer trace, without disturbing a drag or typing.
  void display(const Option& option) { display_(option); }

Q_SIGNALS:
  void edited(const std::string& value);

private:
  QWidget* addChoice(QHBoxLayout& row);
  QWidget* addSwitch(QHBoxLayout& row, const QString& label);
  QWidget* addInteger(QHBoxLayout& row);
  QWidget* addText(QHBoxLayout& row);

  std::function<void(const Option&)> display_;
};

} // namespace passwalk
