#include "engine/flow/nicknames.h"

#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <cctype>

namespace passwalk::flow {
namespace {

constexpr std::size_t longestKept = 11;

std::string_view firstWordOf(std::string_view name) {
  return name.substr(0, name.find_first_of("_ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1));
}

bool isPlain(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

} // namespace

Nicknames::Nicknames(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const auto tellsApart = [&](std::string_view (*wordOf)(std::string_view)) {
      return !wordOf(name).empty() && wordOf(name).size() + 3 < name.size() &&
             std::ranges::none_of(names, [&](const std::string& other) {
               return other != name && wordOf(other) == wordOf(name);
             });
    };
    if (name.size() > longestKept && tellsApart(lastWordOf))
      shortForms_[name] = say("…{}", lastWordOf(name));
    else if (name.size() > longestKept && tellsApart(firstWordOf))
      shortForms_[name] = say("{}…", firstWordOf(name));
  }
}

std::string Nicknames::in(std::string_view code) const {
  std::string text;
  while (!code.empty()) {
    const std::string_view word = code.substr(
        0, std::max<std::size_t>(std::ranges::find_if_not(code, isPlain) - code.begin(), 1));
    const auto found = shortForms_.find(word);
    const bool isMember = text.ends_with('.') || text.ends_with("->");
    text += found == shortForms_.end() || isMember ? word : found->second;
    code.remove_prefix(word.size());
  }
  return text;
}

} // namespace passwalk::flow
