#include "engine/polyhedral/facts.h"

#include <algorithm>

namespace passwalk::polyhedral {

int Region::pointCount() const {
  int count = 0;
  for (const Statement& statement : statements)
    count += statement.points.size();
  return count;
}

bool Region::truncated() const {
  return std::ranges::any_of(statements, &Statement::truncated);
}

std::vector<std::string> Region::iterators(const Statement& statement) const {
  std::vector<std::string> names;
  names.reserve(statement.loops.size());
  for (const int loop : statement.loops)
    names.push_back(loops[loop].iterator);
  return names;
}

} // namespace passwalk::polyhedral
