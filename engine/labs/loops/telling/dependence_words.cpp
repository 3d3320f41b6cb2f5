#include "engine/labs/loops/telling/dependence_words.h"

#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/words.h"

namespace passwalk::loops {

using namespace polyhedral;

std::string vectorText(const std::vector<std::string>& components) {
  return components.empty() ? "–" : say("({})", join(components, ", "));
}

std::string describePair(const Region& region, const Dependence& dependence, int pair) {
  return say("{} {} {}, and {} {}",
             code(pointLabel(region.statements[dependence.from], dependence.pairs[2 * pair])),
             dependence.kind == DependenceKind::War ? "reads" : "writes",
             code(cellLabel(region.arrays[dependence.array], dependence.cells[pair])),
             code(pointLabel(region.statements[dependence.to], dependence.pairs[2 * pair + 1])),
             dependence.kind == DependenceKind::Raw ? "reads it" : "overwrites it");
}

} // namespace passwalk::loops
