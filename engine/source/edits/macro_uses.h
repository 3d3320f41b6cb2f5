#pragma once

#include <set>
#include <string>

namespace passwalk {
struct Program;
} // namespace passwalk

namespace passwalk::edits {

/// The macros that give these lines their numbers, directly or through a variable's first value.
std::set<std::string> macrosIn(const Program& program, const std::set<int>& lines);

} // namespace passwalk::edits
