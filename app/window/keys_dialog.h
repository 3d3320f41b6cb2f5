#pragma once

#include <QDialog>

namespace passwalk {

/// The manual's page of keys, `docs/keys.md`.
class KeysDialog : public QDialog {
public:
  /// `section` is the heading that comes first.
  KeysDialog(QWidget* parent, const QString& section);
};

} // namespace passwalk
