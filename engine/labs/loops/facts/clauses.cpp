#include "engine/labs/loops/facts/clauses.h"

#include "engine/trace/say.h"

#include <llvm/ADT/STLExtras.h>

namespace passwalk::loops {

using polyhedral::VariableUse;
using Kind = SharingFinding::Kind;

namespace {

Kind judgeCounter(const VariableUse& use) {
  return use.isCounter && use.isReadAfter ? Kind::PrivateButNeeded : Kind::Private;
}

Kind judgeStep(const VariableUse& use, const Clause& clause) {
  if (!use.readsOldValue && !use.isReadAfter)
    return Kind::Private;
  const std::optional<long> step = use.isWritten() ? use.step : 0;
  if (!step || !clause.step)
    return Kind::UnknownReduction;
  return step == clause.step ? Kind::Private : Kind::WrongStep;
}

Kind judgeLast(const VariableUse& use, const Clause& clause) {
  if (use.goesByRunningValue && use.isReadAfter)
    return Kind::LastOfOwnRun;
  return use.isAlwaysWritten || !use.isReadAfter || clause.isConditional ? Kind::Private
                                                                         : Kind::LastMayNotSet;
}

} // namespace

std::string spell(const Clause& clause, const std::string& name) {
  switch (clause.kind) {
  case Clause::Kind::Private:
    return say("private({})", name);
  case Clause::Kind::FirstPrivate:
    return say("firstprivate({})", name);
  case Clause::Kind::LastPrivate:
    return say("lastprivate({}{})", clause.isConditional ? "conditional: " : "", name);
  case Clause::Kind::Linear:
    return clause.step.value_or(1) == 1 ? say("linear({})", name)
                                        : say("linear({}: {})", name, *clause.step);
  case Clause::Kind::Reduction:
    return say("reduction({}{}: {}{})", clause.isScan ? "inscan, " : "", clause.operation, name,
               clause.section ? say("[{}:{}]", clause.section->first,
                                    clause.section->last - clause.section->first + 1)
                              : "");
  default:
    return {};
  }
}

Kind judgeReduction(const Clause& clause, const std::string& found, bool showsValue) {
  if (found == clause.operation ||
      (found == "||" && llvm::is_contained({"|", "max"}, clause.operation)) ||
      (found == "&&" && llvm::is_contained({"&", "min", "*"}, clause.operation)))
    return Kind::Reduction;
  // Of truth values, `|` is `||`; and the user may have declared an operation of their own.
  const bool isPlain = llvm::is_contained({"+", "*", "min", "max"}, clause.operation);
  return showsValue || (isPlain && !found.empty()) ? Kind::WrongReduction : Kind::UnknownReduction;
}

Kind judgeCopy(const VariableUse& use, const Clause& clause) {
  if (!use.isScalar)
    return clause.kind == Clause::Kind::Reduction ? Kind::UnknownReduction : Kind::Private;
  const bool isCarried = use.isWritten() && use.readsOldValue;
  switch (clause.kind) {
  case Clause::Kind::Reduction:
    // One that each iteration starts afresh, and nothing reads afterwards, is merely private.
    if (!use.readsOldValue && !use.isReadAfter && !use.isGlobal)
      return Kind::Private;
    return clause.isScan ? Kind::UnknownReduction
                         : judgeReduction(clause, use.reduction, use.showsValue);
  case Clause::Kind::LostCounter:
    return judgeCounter(use);
  case Clause::Kind::Linear:
    return judgeStep(use, clause);
  case Clause::Kind::PerThread:
    // A thread's own partial result, or its own generator of random numbers.
    return isCarried && use.reduction.empty() ? Kind::UnknownThreads : Kind::Private;
  case Clause::Kind::Private:
  case Clause::Kind::LastPrivate:
    if (use.readsOldValue)
      return isCarried ? Kind::PrivateButCarried : Kind::PrivateButUnset;
    break;
  case Clause::Kind::FirstPrivate:
    if (isCarried)
      return clause.isOfRegion && !use.reduction.empty() ? Kind::Private : Kind::PrivateButCarried;
    break;
  default:
    return Kind::Private;
  }
  if (clause.kind == Clause::Kind::LastPrivate)
    return judgeLast(use, clause);
  return use.isWritten() && use.isReadAfter && !use.isWrittenElsewhere && !clause.isOfRegion
             ? Kind::PrivateButNeeded
             : Kind::Private;
}

void doubtOrder(SharingFinding& finding, const VariableUse& use) {
  if (finding.kind == Kind::Guarded && finding.clause != "ordered" && use.readsOldValue &&
      (use.showsValue || (use.isAlwaysWritten && use.reduction.empty() && !use.step)))
    finding.kind = Kind::UnknownOrder;
}

} // namespace passwalk::loops
