#include "engine/labs/loops/telling/dependence_words.h"

#include "engine/polyhedral/telling/region_marks.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::loops {

using namespace polyhedral;

std::string vectorText(const std::vector<std::string>& components) {
  return components.empty() ? "–" : say("({})", join(components, ", "));
}

bool isOnlyFeared(const Region& region, const Dependence& dependence) {
  // Within one statement, Polly takes every read to come before the write.
  const auto isSetFirst = [&](const Tie& tie) {
    return tie.array == dependence.array && tie.kind <= Tie::Kind::LastPrivate;
  };
  return dependence.kind == DependenceKind::Raw && dependence.carrier >= 0 &&
         dependence.carrier < region.sharing.size() &&
         std::ranges::any_of(region.sharing[dependence.carrier].ties, isSetFirst);
}

std::string describePair(const Region& region, const Dependence& dependence, int pair) {
  const auto isUncertain = [&](int statement) {
    return std::ranges::any_of(region.statements[statement].accesses, [&](const Access& access) {
      return access.array == dependence.array && (access.isUncertain || access.touchesAnyCell);
    });
  };
  const Array& array = region.arrays[dependence.array];
  return say("{}{} {} {}, and {} {}",
             isOnlyFeared(region, dependence) || isUncertain(dependence.from) ||
                     isUncertain(dependence.to)
                 ? "For all Polly knows, "
                 : "",
             code(pointLabel(region.statements[dependence.from], dependence.pairs[2 * pair])),
             dependence.kind == DependenceKind::War ? "reads" : "writes",
             source::isPhrase(array.name)
                 ? (array.dimensions > 0 ? "one of " : "") + source::inSentence(array.name)
                 : code(cellLabel(array, dependence.cells[pair])),
             code(pointLabel(region.statements[dependence.to], dependence.pairs[2 * pair + 1])),
             dependence.kind == DependenceKind::Raw ? "reads it" : "overwrites it");
}

} // namespace passwalk::loops
