#pragma once

// What the window asks before it would lose something.

#include "app/sessions/recovery.h"

#include <QMessageBox>

namespace passwalk {

/// Save, Discard or Cancel.
QMessageBox::StandardButton askAboutEdits(QWidget& parent);

/// Asks only if another program has changed the file, or if it has bytes that the editor did not
/// keep.
bool mayOverwrite(const Origin& origin, QWidget& parent);

using Restorer = std::function<void(const UnsavedEdits&, std::shared_ptr<RecoveryFile>)>;

/// Offers each in turn, without blocking, until one is restored. Only Discard removes one.
void offerToRestore(std::vector<std::shared_ptr<RecoveryFile>> files, QWidget& parent,
                    const Restorer& restore);

} // namespace passwalk
