#pragma once

// Short forms of long variables' names, the same in every picture of a function.

#include <map>
#include <string>
#include <vector>

namespace passwalk::flow {

/// `search_range_low` is `…low`, unless another name ends so too, and then perhaps `search…`.
class Nicknames {
public:
  Nicknames() = default;
  explicit Nicknames(const std::vector<std::string>& names);

  bool empty() const { return shortForms_.empty(); }
  /// A member of the same name keeps it.
  std::string in(std::string_view code) const;

private:
  std::map<std::string, std::string, std::less<>> shortForms_;
};

} // namespace passwalk::flow
