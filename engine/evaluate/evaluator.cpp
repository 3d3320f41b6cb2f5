#include "engine/evaluate/evaluator.h"

#include "engine/evaluate/results.h"
#include "engine/trace/say.h"

namespace passwalk::evaluate {

using Verdict = Agreement::Verdict;

std::string inputName(const llvm::Argument& argument) {
  return argument.hasName() ? argument.getName().str() : say("arg{}", argument.getArgNo());
}

Run run(const Version& version, const Inputs& inputs) {
  Sample sample(inputs, *version.function.getParent());
  Machine machine(version, sample, Machine::Side::Original);
  machine.run(/*needsResults=*/false);
  return {returnedText(machine), machine.printed(), machine.stop()};
}

Agreement compare(const Version& original, const Version& transformed, const Inputs& inputs) {
  Sample sample(inputs, *original.function.getParent());
  Machine before(original, sample, Machine::Side::Original);
  Machine after(transformed, sample, Machine::Side::Transformed);
  before.run(/*needsResults=*/true);
  // Even if the original stopped, an observer may want to see how far this one gets.
  if (!before.stop() || transformed.observer)
    after.run(/*needsResults=*/!before.stop());
  Agreement agreement =
      before.stop() || after.stop()
          ? stopped(before.stop() ? *before.stop() : *after.stop(), before.stop().has_value())
          : compareResults(sample, before, after);
  if (!original.part)
    return agreement;
  if (agreement.verdict == Verdict::Different && before.route().brokeGuard())
    agreement = {.reason = "the sample values fail a condition that guards the loop"};
  agreement.alone = {.visits = before.route().visits(), .brokeGuard = before.route().brokeGuard()};
  return agreement;
}

Agreement wholeOrAlone(const std::function<Agreement(bool isAlone)>& compareOnce) {
  Agreement whole = compareOnce(false);
  if (whole.verdict != Verdict::NotRun)
    return whole;
  Agreement alone = compareOnce(true);
  const bool isBetter =
      alone.verdict != Verdict::NotRun || (whole.stop && whole.stop->kind != Stop::Kind::Error);
  if (!isBetter)
    return whole;
  alone.alone->obstacle = whole.stop;
  return alone;
}

} // namespace passwalk::evaluate
