#include "engine/polyhedral/facts.h"

#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::polyhedral {

std::string subscripted(std::string array, const std::vector<std::string>& subscripts) {
  for (const std::string& subscript : subscripts)
    if (const std::size_t place = array.find("[]"); place != std::string::npos)
      array.insert(place + 1, subscript);
    else
      array += say("[{}]", subscript);
  return array;
}

std::string cellName(const Array& array, const Coordinates& cell) {
  if (const auto member = array.memberCells.find(cell); member != array.memberCells.end())
    return member->second;
  std::vector<std::string> subscripts;
  subscripts.reserve(cell.size());
  for (const int subscript : cell)
    subscripts.push_back(asText(subscript));
  return subscripted(array.name, subscripts);
}

bool Sharing::isParallel() const {
  return std::ranges::all_of(
      ties, [](const Tie& tie) { return tie.array < 0 || tie.kind == Tie::Kind::Local; });
}

std::optional<std::vector<std::string>> Sharing::clauses() const {
  // The names that stand between each opening and closing.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> lists;
  // A clause cannot list a member, nor the running sum of std::accumulate, which has no name.
  if (std::ranges::any_of(ties, [](const Tie& tie) {
        const bool isMember = tie.name.find_first_of(".>") < tie.name.find(':');
        return tie.kind != Tie::Kind::Local && (source::hasPhrase(tie.name) || isMember);
      }))
    return std::nullopt;
  for (const Tie& tie : ties)
    switch (tie.kind) {
    case Tie::Kind::Local:
      break;
    case Tie::Kind::Private:
      // Each member of a struct is a tie of its own.
      if (auto& names = lists[{"private(", ")"}]; std::ranges::count(names, tie.name) == 0)
        names.push_back(tie.name);
      break;
    case Tie::Kind::LastPrivate:
      lists[{"lastprivate(" + tie.operation, ")"}].push_back(tie.name);
      break;
    case Tie::Kind::Reduction:
      lists[{say("reduction({}: ", tie.operation), ")"}].push_back(tie.name);
      break;
    case Tie::Kind::Linear:
      lists[{"linear(", say(": {})", tie.operation)}].push_back(tie.name);
      break;
    case Tie::Kind::Carried:
      return std::nullopt;
    }
  std::vector<std::string> all;
  all.reserve(lists.size());
  for (const auto& [ends, names] : lists)
    all.push_back(ends.first + join(names, ", ") + ends.second);
  return all;
}

bool Region::isParallel(int loop) const {
  return dependences.parallel[loop] || (!sharing.empty() && sharing[loop].isParallel());
}

std::string Region::spelled(const std::string& size) const {
  return spellings.contains(size) ? spellings.at(size) : size;
}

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
