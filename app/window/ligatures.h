#pragma once

#include <QWidget>

namespace passwalk {

/// For a widget that may quote code, where `p->x` must not turn into an arrow.
inline void dropLigatures(QWidget& widget) {
  QFont font;
  font.setStyleStrategy(QFont::PreferNoShaping);
  widget.setFont(font);
}

} // namespace passwalk
