#include "views/verbatim.h"

#include <algorithm>

namespace passwalk {

QFont verbatim(QFont font, QStringView text) {
  const auto areSigns = [](QChar first, QChar second) {
    constexpr QStringView signs = u"-<>=!&|+*/";
    return signs.contains(first) && signs.contains(second);
  };
  if (std::ranges::adjacent_find(text, areSigns) != text.end())
    font.setStyleStrategy(QFont::PreferNoShaping);
  return font;
}

} // namespace passwalk
