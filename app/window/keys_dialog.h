#pragma once

#include <QDialog>

namespace passwalk {

/// The manual's page of keys, `docs/keys.md`.
class KeysDialog : public QDialog {
public:
  explicit KeysDialog(QWidget* parent);
};

} // namespace passwalk
