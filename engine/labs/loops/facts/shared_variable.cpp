#include "engine/labs/loops/facts/shared_variable.h"

#include "engine/polyhedral/model/source_names.h"
#include "engine/trace/say.h"

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// "i = 1", or nothing unless the counter starts at a constant.
std::string iterationText(long trip, const llvm::Loop& loop, const Detection& detection) {
  llvm::ScalarEvolution& evolution = detection.evolution();
  const Counter counter = counterOf(detection.names, loop, evolution);
  const auto* value = counter.phi
                          ? llvm::dyn_cast<llvm::SCEVConstant>(counter.steps->evaluateAtIteration(
                                evolution.getConstant(counter.phi->getType(), trip), evolution))
                          : nullptr;
  return value ? say("{} = {}", counter.name, value->getAPInt().getSExtValue()) : "";
}

} // namespace

SharingFinding judgeShared(const VariableUse& use, const Directive& directive,
                           const llvm::Loop& loop, const Detection& detection) {
  SharingFinding finding{SharingFinding::Kind::Guarded, use.name};
  for (const Touch& first : use.touches)
    for (const Touch& second : use.touches) {
      if (!first.writes)
        continue;
      const std::string lock = directive.lockAt(first.line);
      if (!lock.empty() && lock == directive.lockAt(second.line)) {
        finding.clause = lock;
        finding.line = first.line;
        continue;
      }
      // Parts of a struct need not be the same part.
      const Touch& other = use.isScalar ? second : first;
      if (use.isScalar || lock.empty())
        return {
            .kind = SharingFinding::Kind::Race,
            .name = use.name,
            .line = first.line,
            .cell = use.name,
            .first = {iterationText(0, loop, detection), true, first.line},
            .second = {iterationText(directive.chunk, loop, detection), other.writes, other.line},
            .isConditional = !use.isAlwaysWritten};
    }
  doubtOrder(finding, use);
  return finding;
}

} // namespace passwalk::loops
