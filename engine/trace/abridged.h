#pragma once

#include <string>
#include <string_view>

namespace passwalk {

/// Code in at most so many characters, if cutting its longest names short gets it there:
/// `grid->temp…[row][col… + 1]`. Otherwise the code as it is. What tells two expressions apart
/// mostly stands at their ends.
std::string abridged(std::string_view code, std::size_t most);

} // namespace passwalk
