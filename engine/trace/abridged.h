#pragma once

// Shortens code so that its ends stay, since what tells two expressions apart mostly stands there.

#include <string>
#include <string_view>

namespace passwalk {

/// Code in at most so many characters, if leaving out the middle of a chain of members and cutting
/// the longest names gets it there: `session->…->gain`, `grid->temp…[row][col… + 1]`. Otherwise the
/// code as it is. With its ellipsis, a name keeps at least `shortestName` characters.
std::string abridged(std::string_view code, std::size_t most, std::size_t shortestName = 4);

/// The same, but gently by default. Failing that, brackets are folded from the inside, as in
/// `image->pixels[…]`, and as a last resort the end is cut off.
std::string shortCode(std::string_view code, std::size_t most, std::size_t shortestName = 7);

/// In characters, not bytes.
std::size_t letterCount(std::string_view text);

/// `low`, of `range_low` or `rangeLow`.
std::string_view lastWordOf(std::string_view name);

} // namespace passwalk
