// The two versions run side by side, from one call of another file's function to the next.

#include "engine/evaluate/edit.h"

#include "engine/evaluate/results.h"
#include "engine/trace/say.h"

namespace passwalk::evaluate {
namespace {

using Verdict = Agreement::Verdict;

/// A loop that repeats an outside call is cut short once the run has used this share of its steps,
/// or the larger share if it is still in its first round.
constexpr int shareForRepeats = 60;
constexpr int shareForFirstRound = 3;

void countResults(Sample& sample, Machine& machine, EditAgreement& counts) {
  const auto count = [&](const Scalar& result) {
    ++(result.defined || result.known != 0 ? counts.results : counts.undefinedResults);
  };
  std::ranges::for_each(machine.returned(), count);
  counts.results += static_cast<int>(machine.printed().size()) + !machine.printedWords().empty() +
                    machine.outsideCall().has_value();
  const auto isUnset = [](llvm::StringRef text) { return text.contains("undefined"); };
  counts.undefinedResults +=
      llvm::any_of(machine.printed(), isUnset) ||
      (machine.outsideCall() && llvm::any_of(machine.outsideCall()->arguments, isUnset));
  for (int id = 0; id < sample.objectCount(); ++id)
    if (isResult(sample, id, machine, machine))
      for (const std::int64_t offset : machine.memory().writtenLeaves(id))
        count(machine.memory().read({id, offset}, 8));
}

std::string doing(const std::optional<OutsideCall>& call) {
  return call ? "calls " + code(call->name) : "returns";
}

/// What another file's function does is unknown, so other calls may or may not do the same.
Agreement compareAtCall(Sample& sample, Machine& before, Machine& after) {
  if (before.cutTests() != after.cutTests())
    return {.reason = "a loop that is too long to run to its end has changed"};
  const std::optional<OutsideCall>& first = before.outsideCall();
  const std::optional<OutsideCall>& second = after.outsideCall();
  if (first.has_value() != second.has_value() ||
      (first && (first->target != second->target || first->locals != second->locals ||
                 first->arguments.size() != second->arguments.size())))
    return {.reason =
                say("the code {} where the original {}, and a function of another file "
                    "cannot be run",
                    doing(second),
                    doing(first) == doing(second) ? "does so with other variables" : doing(first))};
  if (!first)
    return compareResults(sample, before, after);
  Written arguments{first->name};
  for (const auto [original, edited] : llvm::zip(first->arguments, second->arguments))
    arguments.cells.push_back(cellOf(ordinal(++arguments.count) + " argument", original, edited));
  Agreement agreement = compareResults(sample, before, after, {arguments});
  if (agreement.verdict == Verdict::Different)
    agreement.reason += say(" at the call of {}", code(first->name));
  return agreement;
}

/// A class may keep `w * h` elements in a vector, which the sample knows nothing of. An edit that
/// goes by `size()` then differs through no fault of its own.
void excuseOverrun(Agreement& agreement, Sample& sample, Machine& before, Machine& after) {
  for (int id = 0; id < sample.objectCount() && agreement.firstDifference; ++id) {
    const Object& object = sample.object(id);
    const auto overruns = [&](Machine& machine) {
      return object.sizedBytes &&
             llvm::any_of(machine.memory().writtenLeaves(id),
                          [&](std::int64_t offset) { return offset >= *object.sizedBytes; });
    };
    if (overruns(before) && !overruns(after))
      agreement = {.reason = say("the original writes past the end of {}, whose size our sample "
                                 "does not tie to the loop's bounds",
                                 code(object.label))};
  }
}

/// `*std::max_element(…)` of nothing reads the end of its range, and may then do anything.
std::optional<Stop> readOfEnd(Sample& sample, Machine& machine) {
  for (int id = 0; id < sample.objectCount(); ++id)
    if (const Object& object = sample.object(id);
        object.sizedBytes && object.shape && *object.sizedBytes <= object.shape->bytes &&
        machine.memory().isTouched({id, *object.sizedBytes}) &&
        !machine.memory().isTouched({id, *object.sizedBytes + object.shape->bytes}))
      return Stop{Stop::Kind::Error, say("it goes past the end of {}", code(object.label))};
  return std::nullopt;
}

std::vector<std::string> membersRead(Sample& sample, Machine& machine) {
  std::vector<std::string> members;
  for (int id = 0; id < sample.objectCount(); ++id)
    if (const Object& object = sample.object(id);
        object.origin == Object::Origin::Outside && (object.isSingle || object.isLone) &&
        object.shape && object.depth == 0 && object.name != "agg.result")
      for (const Field& field : object.shape->fields)
        if (field.shape->kind <= Shape::Kind::Unsigned && !isLibraryName(field.name) &&
            machine.memory().isTouched({id, field.offset}))
          members.push_back(
              say("{} = {}", sample.cellName({id, field.offset}),
                  machine.cellText({sample.initial(id, leafAt(*object.shape, field.offset))},
                                   *field.shape)));
  return members;
}

} // namespace

EditAgreement compareEdit(const llvm::Function& original, const llvm::Function& edited,
                          const Inputs& inputs, const Conditions& conditions) {
  Sample sample(inputs, *original.getParent(), conditions);
  const Version first{original};
  const Version second{edited};
  Machine before(first, sample, Machine::Side::Original);
  Machine after(second, sample, Machine::Side::Edited);
  EditAgreement result;
  std::set<const llvm::Value*> sitesMet;
  for (;;) {
    before.run(/*needsResults=*/true);
    result.steps = before.steps();
    result.cutLines = before.cutLines();
    result.unsetRead = before.unsetRead();
    result.overflowLine = before.overflowLine();
    if (before.stop()) {
      result.originalStopped = true;
      result.agreement = stopped(*before.stop(), true);
      return result;
    }
    result.blocks.insert(before.blocksLeft().begin(), before.blocksLeft().end());
    countResults(sample, before, result);
    after.run(/*needsResults=*/true);
    result.agreement =
        after.stop() ? stopped(*after.stop(), false) : compareAtCall(sample, before, after);
    excuseOverrun(result.agreement, sample, before, after);
    if (const std::optional<Stop> fault =
            result.agreement.verdict == Verdict::Same ? std::nullopt : readOfEnd(sample, before)) {
      result.originalStopped = true;
      result.agreement = stopped(*fault, true);
      return result;
    }
    result.containers = sample.containers();
    if (result.agreement.verdict == Verdict::Different && sitesMet.empty())
      result.members = membersRead(sample, before);
    if (const int id = after.memory().overrun(); id >= 0)
      result.overranScratch = !isResult(sample, id, before, after);
    const std::optional<OutsideCall>& call = before.outsideCall();
    if (call && !llvm::is_contained(result.outsideCalls, call->name))
      result.outsideCalls.push_back(call->name);
    if (result.agreement.verdict != Verdict::Same || !call || !call->returns)
      return result;
    const bool isRepeat = !sitesMet.insert(call->site).second;
    const std::optional<std::int64_t>& last = conditions.stepsToLastCall;
    if (last && before.steps() > *last && (isRepeat || before.currentLoop())) {
      result.lastCall = call->name;
      return result;
    }
    const int share = isRepeat ? shareForRepeats : shareForFirstRound;
    const bool cutsLoops = !last && before.steps() > inputs.mostSteps / share;
    sample.startRound();
    before.returnFromOutside(cutsLoops);
    after.returnFromOutside(cutsLoops);
  }
}

} // namespace passwalk::evaluate
