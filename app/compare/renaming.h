#pragma once

#include "app/compare/line_link.h"

namespace passwalk {

/// The names of version A that B has only spelt differently, such as `i` for `row`.
class Renaming {
public:
  Renaming(const Side& a, const Side& b, const LineLink& link);

  /// Caption markup about B, with A's names in its program text.
  std::string inNamesOfA(const std::string& markup) const;

private:
  std::map<std::string, std::string> formerNames_;
};

} // namespace passwalk
