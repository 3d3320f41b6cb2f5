#pragma once

#include "app/client/walk.h"
#include "app/window/preferences.h"

#include <QDialog>

namespace passwalk {

/// The lab's less common options, `-I` and `-D`, and the engine's limits. Changes apply at once.
class OptionsDialog : public QDialog {
public:
  OptionsDialog(Walk& walk, Preferences& preferences, QWidget* parent);
};

} // namespace passwalk
