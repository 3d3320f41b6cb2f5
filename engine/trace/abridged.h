#pragma once

// Shortens code so that its ends stay, since what tells two expressions apart mostly stands there.

#include <string>
#include <string_view>

namespace passwalk {

/// Code in at most so many characters, if leaving out the middle of a chain of members and cutting
/// the longest names gets it there: `session->…->gain`, `grid->temp…[row][col… + 1]`. Otherwise the
/// code as it is. With its ellipsis, a name keeps at least `shortestName` characters.
std::string abridged(std::string_view code, std::size_t most, std::size_t shortestName = 4);

/// Abridged gently, for a caption or a title, and failing that cut at its end.
std::string shortCode(std::string_view code, std::size_t most);

} // namespace passwalk
