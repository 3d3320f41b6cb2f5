#include "engine/labs/pipeline/facts/samples.h"

#include "engine/evaluate/route.h"
#include "engine/experiment/likeness/interface.h"
#include "engine/experiment/likeness/roles.h"
#include "engine/trace/say.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace passwalk::pipeline {
namespace {

using evaluate::Inputs;
using evaluate::Spread;
using evaluate::Stop;

/// For a function that no choice of data makes short.
constexpr std::int64_t stepsForALongRun = 1'500'000;
constexpr std::int64_t stepsForOddData = 10'000;
/// Past these, a loop around another file's function is taken for a benchmark's.
constexpr std::int64_t stepsToLastCall = 10'000;
/// Code whose variables are in memory takes up to this many times the steps.
constexpr int slownessOfMemory = 4;

/// No vector width divides these, and the first is long enough for four vectors of eight.
constexpr std::array sampleSizes{37, 13, 5};

evaluate::Conditions conditionsOf(const llvm::Function& function) {
  evaluate::Conditions conditions{
      .heapIsResult = false, .comparesOutsideCalls = true, .stepsToLastCall = stepsToLastCall};
  for (const llvm::Argument& argument : function.args()) {
    conditions.parameterNames.push_back(evaluate::inputName(argument));
    if (argument.hasByValAttr())
      conditions.scratchParameters.insert(evaluate::inputName(argument));
  }
  // The optimiser may fold or drop what no other file can see.
  for (const llvm::GlobalVariable& global : function.getParent()->globals())
    if (global.hasLocalLinkage())
      conditions.scratchGlobals.insert(global.getName().str());
  conditions.unsampled = conditions.scratchGlobals;
  return conditions;
}

/// The integer parameters and loads that a number is computed from.
struct Origins {
  llvm::SetVector<const llvm::Value*> values;
  bool mayOverflow = false;
};

Origins originsOf(const llvm::Value& number) {
  Origins origins;
  llvm::SetVector<const llvm::Value*> parts;
  parts.insert(&number);
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const llvm::Value* part = parts[next];
    if (!part->getType()->isIntegerTy())
      continue;
    if (llvm::isa<llvm::Argument, llvm::LoadInst>(part))
      origins.values.insert(part);
    if (const auto* sum = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(part))
      origins.mayOverflow |= sum->hasNoSignedWrap();
    if (llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::PHINode>(part))
      parts.insert_range(llvm::cast<llvm::User>(part)->operand_values());
  }
  return origins;
}

/// The `n` of `n + 1 < n`, or of `n * 4 < 0` where that ends no loop. Other sizes stay small, or
/// every loop up to `2 * n` would be blamed for what no caller does.
std::vector<const llvm::Value*> testedForOverflow(const llvm::Function& function) {
  const llvm::LoopInfo loops = evaluate::loopsOf(function);
  llvm::SetVector<const llvm::Value*> tested;
  for (const llvm::Instruction& test : llvm::instructions(function)) {
    if (!llvm::isa<llvm::ICmpInst>(test))
      continue;
    const Origins left = originsOf(*test.getOperand(0));
    const Origins right = originsOf(*test.getOperand(1));
    const auto* bound = llvm::dyn_cast<llvm::ConstantInt>(test.getOperand(1));
    const bool isSignTest = bound && bound->isZero() &&
                            llvm::cast<llvm::ICmpInst>(test).isSigned() &&
                            !loops.getLoopFor(test.getParent());
    for (const llvm::Value* origin : left.values)
      if ((left.mayOverflow || right.mayOverflow) && (isSignTest || right.values.contains(origin)))
        tested.insert(origin);
  }
  return {tested.begin(), tested.end()};
}

Inputs atEndOfRange(Inputs inputs, const std::vector<const llvm::Value*>& numbers, bool isTop) {
  for (const llvm::Value* number : numbers) {
    const unsigned bits = number->getType()->getIntegerBitWidth();
    if (bits == 1 || bits > 64)
      continue;
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(number);
    (parameter ? inputs.numbers[evaluate::inputName(*parameter)] : inputs.fetched[number]) =
        isTop ? llvm::maxIntN(bits) : llvm::minIntN(bits);
  }
  return inputs;
}

/// Overflow shows only at the ends of a type's range, and a variable is often unset only on the
/// path that ordinary numbers do not take.
std::vector<Inputs> oddData(const llvm::Function& function, Inputs usual) {
  usual.mostSteps = stepsForOddData;
  std::vector<Inputs> all;
  const std::vector<const llvm::Argument*> data = likeness::Roles(function).data;
  if (!data.empty())
    all.push_back(atEndOfRange(usual, {data.begin(), data.end()}, true));
  if (const std::vector<const llvm::Value*> tested = testedForOverflow(function); !tested.empty())
    for (const bool isTop : {true, false})
      all.push_back(atEndOfRange(usual, tested, isTop));
  if (llvm::any_of(function.args(), [](const auto& each) { return each.getType()->isIntegerTy(); }))
    for (const int number : {0, -3}) {
      all.push_back(usual);
      all.back().defaultNumber = number;
    }
  return all;
}

class Sampler {
public:
  Sampler(const llvm::Function& first, const llvm::Function& quick, const llvm::Function& last)
      : first_(first), quick_(quick), last_(last), conditions_(conditionsOf(first)) {}

  Sampling choose(std::int64_t fewSteps) {
    // A kernel is written for one size of work-group, and the large ones would take too long.
    const std::vector<std::array<int, 3>> groups = likeness::groupSizes(first_);
    std::optional<std::array<int, 3>> tooLong;
    for (const std::array<int, 3>& group : groups) {
      conditions_.group.size = group;
      if (group != groups.front() && conditions_.group.count() >= 64 && !leftResultsUnset_)
        continue;
      for (const int size : sampleSizes)
        if (trySize(size, fewSteps))
          return std::move(sampling_);
      if (sampling_.isTooLong && !tooLong)
        tooLong = group;
    }
    if (tooLong) {
      conditions_.group.size = *tooLong;
      trySize(sampleSizes[1], stepsForALongRun);
    }
    return std::move(sampling_);
  }

private:
  bool trySize(int size, std::int64_t mostSteps) {
    for (const Spread spread : {Spread::Signed, Spread::Positive, Spread::Ones}) {
      const Inputs inputs{.defaultNumber = size, .spread = spread, .mostSteps = mostSteps};
      DataSet usual = probe(inputs);
      sampling_.obstacle = obstacleIn(usual);
      leftResultsUnset_ = usual.atEnd.results == 0 && usual.atEnd.undefinedResults > 0;
      sampling_.isTooLong = usual.atEnd.originalStopped && !stopsOtherwise(usual);
      if (sampling_.isTooLong)
        return false;
      if (!sampling_.obstacle.empty())
        continue;
      sampling_.sets.push_back(std::move(usual));
      for (const Inputs& odd : oddData(quick_, inputs))
        if (DataSet set = probe(odd); obstacleIn(set).empty())
          sampling_.sets.push_back(std::move(set));
      return true;
    }
    return false;
  }

  DataSet probe(const Inputs& inputs) const {
    DataSet set{&quick_, inputs, conditions_};
    set.atEnd = set.compareWith(last_);
    if (set.atEnd.undefinedResults > 0 || stopsOtherwise(set))
      useLeftovers(set);
    set.inputs.mostSteps = slownessOfMemory * std::max(set.atEnd.steps, stepsForOddData);
    return set;
  }

  /// Without a value for what was never set, there would be nothing for a pass to change.
  void useLeftovers(DataSet& set) const {
    DataSet slow{&first_, set.inputs, conditions_};
    slow.inputs.mostSteps = slownessOfMemory * std::max(set.atEnd.steps, stepsForOddData);
    slow.unsetRead = slow.compareWith(first_).unsetRead;
    if (!slow.unsetRead)
      return;
    slow.conditions.hasLeftovers = true;
    // A small leftover may be just the number that a pass picks.
    for (const Spread spread : {Spread::Wide, set.inputs.spread}) {
      slow.inputs.spread = spread;
      slow.atEnd = slow.compareWith(last_);
      if (!slow.atEnd.originalStopped) {
        set = std::move(slow);
        return;
      }
    }
  }

  static bool stopsOtherwise(const DataSet& set) {
    return set.atEnd.originalStopped && set.atEnd.agreement.stop->kind != Stop::Kind::TooLong;
  }

  static std::string obstacleIn(const DataSet& set) {
    if (stopsOtherwise(set)) {
      const Stop& stop = *set.atEnd.agreement.stop;
      return say("on sample data, {}{}", stop.line > 0 ? say("at line {} ", stop.line) : "",
                 stop.message);
    }
    if (set.atEnd.originalStopped)
      return "it takes too many steps on sample data";
    if (set.atEnd.results > 0 || set.unsetRead)
      return "";
    return set.atEnd.undefinedResults > 0
               ? "on sample data, all its results come from values that were never set"
               : "on sample data, it returns nothing and writes nothing that could be compared";
  }

  const llvm::Function& first_;
  const llvm::Function& quick_;
  const llvm::Function& last_;
  evaluate::Conditions conditions_;
  Sampling sampling_;
  /// As when too few threads fill a kernel's shared array.
  bool leftResultsUnset_ = false;
};

} // namespace

evaluate::EditAgreement DataSet::compareWith(const llvm::Function& function) const {
  return evaluate::compareEdit(*original, function, inputs, conditions);
}

std::string DataSet::setting() const {
  std::vector<std::string> numbers;
  for (const llvm::Argument& argument : original->args()) {
    const std::string name = evaluate::inputName(argument);
    if (argument.getType()->isIntegerTy() && !argument.getType()->isIntegerTy(1))
      numbers.push_back(
          say("{} = {}", code(name),
              inputs.numbers.contains(name) ? inputs.numbers.at(name) : inputs.defaultNumber));
  }
  if (!inputs.fetched.empty())
    numbers.insert(numbers.begin(), say("{} in memory", inputs.fetched.begin()->second));
  return numbers.empty() ? "" : " with " + listed(numbers, 3);
}

Sampling chooseData(const llvm::Function& first, const llvm::Function& quick,
                    const llvm::Function& last, std::int64_t fewSteps) {
  return Sampler(first, quick, last).choose(fewSteps);
}

} // namespace passwalk::pipeline
