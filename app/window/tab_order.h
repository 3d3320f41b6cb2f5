#pragma once

class QWidget;

namespace passwalk {

/// Makes Tab go through the visible controls as they are laid out, not as they were made.
void orderTabsByLayout(QWidget& window);

} // namespace passwalk
