#pragma once

#include <QFont>

namespace passwalk {

/// `font`, without ligatures if `text` has an operator such as `->` or `<=`, which they would turn
/// into a sign that a student cannot type. Other text keeps its kerning, which goes with them.
QFont verbatim(QFont font, QStringView text);

} // namespace passwalk
