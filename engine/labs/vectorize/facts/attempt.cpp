#include "engine/labs/vectorize/facts/attempt.h"

#include "engine/labs/vectorize/facts/analysis.h"
#include "engine/labs/vectorize/facts/loop_copy.h"
#include "engine/labs/vectorize/facts/loop_runner.h"
#include "engine/labs/vectorize/facts/obstacles.h"
#include "engine/labs/vectorize/facts/run_time_checks.h"
#include "engine/passes/ir_text.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Function.h>

namespace passwalk::vectorize {
namespace {

/// LLVM gives up without a remark when it sees that one of its own checks can never pass.
std::vector<Obstacle> hoistedCheckIn(llvm::Loop& loop, Vectorizer vectorizer,
                                     const source::Names& names) {
  vectorizer.flags.push_back({"hoist-runtime-checks", "false"});
  if (loop.isOutermost() || !LoopCopy(loop, vectorizer).outcome.transformed)
    return {};
  for (const AddressCheck& check : findRunTimeChecks(loop, vectorizer.pipeline, names).addresses)
    for (const CheckedAccess& access : {check.first, check.second})
      if (access.stepsBack)
        return {
            {.kind = Obstacle::Kind::HoistedCheck, .subject = access.text, .line = access.line}};
  return {};
}

} // namespace

struct Attempt::Parts {
  LoopFacts facts;
  std::optional<LoopCopy> copy;
  std::optional<LoopRunner> runner;
};

Attempt::Attempt(llvm::Loop& loop, const Vectorizer& vectorizer, const source::Names& names,
                 const std::vector<LostLoop>& lost)
    : parts_(std::make_unique<Parts>(describeLoop(loop, vectorizer.pipeline, names))) {
  Parts& parts = *parts_;
  parts.facts.obstacles = findObstacles(loop, vectorizer.pipeline, names, lost);
  LoopCopy& copy = parts.copy.emplace(loop, vectorizer, [&](llvm::Loop& untouched) {
    parts.runner.emplace(loop, untouched, parts.facts, names);
  });
  if (!copy.outcome.transformed) {
    if (llvm::none_of(copy.outcome.remarks, refuses))
      llvm::append_range(parts.facts.obstacles, hoistedCheckIn(loop, vectorizer, names));
    return;
  }
  describeSkeleton(copy.outcome, *copy.function, copy.roles, copy.scalar, parts.facts.phis, names);
  parts.runner->followSkeleton(copy.scalar, copy.roles, copy.outcome.interleave);
}

Attempt::~Attempt() = default;

const LoopFacts& Attempt::loop() const {
  return parts_->facts;
}

const Outcome& Attempt::outcome() const {
  return parts_->copy->outcome;
}

std::string Attempt::vectorizedIr() const {
  return functionText(*parts_->copy->function);
}

const LoopRunner& Attempt::runner() const {
  return *parts_->runner;
}

} // namespace passwalk::vectorize
