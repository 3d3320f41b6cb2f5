#include "engine/experiment/likeness/trial_inputs.h"

#include "engine/evaluate/sample_numbers.h"
#include "engine/evaluate/subscripts.h"
#include "engine/evaluate/variables.h"
#include "engine/experiment/likeness/interface.h"
#include "engine/trace/say.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace passwalk::likeness {
namespace {

using evaluate::Spread;

constexpr std::int64_t stepsForChosenNumbers = 4000;

} // namespace

TrialInputs::TrialInputs(llvm::Function& original, const llvm::Function& edited,
                         const evaluate::Conditions& conditions)
    : roles(original, edited), original_(original), conditions_(conditions),
      reached_(reachedFrom(original)) {
  std::set<double> both = thresholdsOf(original);
  both.merge(thresholdsOf(edited));
  thresholds.assign(both.begin(), both.end());
}

int TrialInputs::sizeCount() const {
  return static_cast<int>(integerInputs().size() + roles.loadedSizes.size());
}

evaluate::Inputs TrialInputs::inputsFor(const Trial& trial, std::int64_t mostSteps) const {
  evaluate::Inputs inputs{.defaultNumber = trial.size,
                          .seed = static_cast<unsigned>(trial.size + 1) + 100 * trial.draw,
                          .mostSteps = trial.numbers.empty() ? mostSteps : stepsForChosenNumbers};
  giveSizes(trial, inputs);
  if (trial.threshold)
    giveThresholds(inputs, *trial.threshold);
  inputs.variesLinks = trial.size != firstSize;
  inputs.outlier = trial.outlier;
  inputs.lengthStride = trial.lengthStride;
  inputs.sought = trial.cells;
  inputs.isAllSought = !trial.cells.empty();
  inputs.rowLength = trial.rowLength;
  const llvm::Argument* previous = nullptr;
  for (const llvm::Argument& argument : original_.args()) {
    if (previous && previous->getType()->isPointerTy() &&
        (argument.getName() == "end" || argument.getName() == "last"))
      inputs.overlaps[nameOf(argument)] = {nameOf(*previous), trial.size};
    previous = &argument;
  }
  return inputs;
}

void TrialInputs::giveThresholds(evaluate::Inputs& inputs, std::size_t first) const {
  const auto give = [&](const std::string& name) {
    std::vector<double>& cells = inputs.data[name] = thresholds;
    std::ranges::rotate(cells, cells.begin() + static_cast<std::ptrdiff_t>(first));
    // Twice, for a loop that leaves out its first cells.
    llvm::append_range(cells, thresholds);
  };
  for (const llvm::Argument& argument : original_.args())
    if (!argument.getType()->isIntegerTy())
      give(nameOf(argument));
  for (const llvm::GlobalVariable& global : original_.getParent()->globals())
    if (global.getValueType()->isArrayTy() && !global.isConstant() &&
        (!global.hasInitializer() || global.getInitializer()->isNullValue()) &&
        !conditions_.scratchGlobals.contains(global.getName().str()))
      give(global.getName().str());
}

void TrialInputs::give(const llvm::Value& input, std::int64_t number,
                       evaluate::Inputs& inputs) const {
  const auto* parameter = llvm::dyn_cast<llvm::Argument>(&input);
  if (!parameter)
    inputs.fetched[&input] = number;
  else if (parameter->getParent() == &original_ && conditions_.group.count() == 1)
    inputs.numbers[nameOf(*parameter)] = number;
}

void TrialInputs::giveStridesAndCursors(const Trial& trial, const std::vector<std::int64_t>& sizes,
                                        evaluate::Inputs& inputs) const {
  // Rows that overlapped would make any new order wrong. A pixel may take several cells.
  const std::int64_t largest = sizes.back();
  const std::int64_t pixel = sizes.size() > 3 ? sizes.end()[-2] : 1;
  const std::int64_t row =
      largest * (pixel > 4 && largest * largest * pixel <= inputs.arrayLength ? pixel : 4);
  for (const auto [pad, stride] : llvm::enumerate(roles.strides))
    give(*stride,
         roles.isLikeSize(*stride) ||
                 (roles.equatesInputs && trial.stride == 0 && trial.size % 3 == 1)
             ? largest
             : row + (trial.stride == 0 ? 0 : 1 + static_cast<int>(pad)),
         inputs);
  for (const llvm::Value* cursor : roles.cursors) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(cursor);
    const std::int64_t cells = std::clamp<std::int64_t>(
        sizes.front(), 1, load ? evaluate::subscriptLimit(*load).value_or(INT64_MAX) : INT64_MAX);
    // At the last cell, the next step wraps round.
    give(*cursor, trial.size % 3 == 2 ? cells - 1 : cells / 2, inputs);
  }
}

void TrialInputs::giveSizes(const Trial& trial, evaluate::Inputs& inputs) const {
  const std::vector<std::string> names = integerInputs();
  std::vector<std::int64_t> sizes{trial.size};
  int place = 0;
  for (const std::string& name : names)
    sizes.push_back(inputs.numbers[name] = trial.sizeAt(place++));
  place = trial.leader ? place : 0;
  for (const llvm::Value* member : roles.loadedSizes)
    sizes.push_back(inputs.fetched[member] = trial.sizeAt(place++));
  // The edit may have a use for it, as the size of a block.
  for (const llvm::Argument& unused : original_.args())
    if (unused.use_empty() && unused.getType()->isIntegerTy())
      give(unused, std::max<std::int64_t>(inputs.numbers[nameOf(unused)], 1), inputs);
  std::ranges::sort(sizes);
  giveStridesAndCursors(trial, sizes, inputs);
  for (const auto& [name, number] : dataFor(trial))
    inputs.numbers[name] = number;
}

std::map<std::string, std::int64_t> TrialInputs::dataFor(const Trial& trial) const {
  const evaluate::Inputs drawn{.seed = static_cast<unsigned>(trial.size) + 100 * trial.draw,
                               .spread = trial.spread};
  std::map<std::string, std::int64_t> numbers;
  for (const auto [argument, number] : llvm::zip(original_.args(), trial.numbers))
    if (argument.getType()->isIntegerTy())
      numbers[nameOf(argument)] =
          argument.getType()->isIntegerTy(1)
              ? number & 1
              : llvm::SignExtend64(number, std::min(argument.getType()->getIntegerBitWidth(), 64U));
  for (const llvm::Argument* parameter : roles.data) {
    const unsigned width = std::min(parameter->getType()->getIntegerBitWidth(), 64U);
    const int position = static_cast<int>(parameter->getArgNo());
    if (width > 1 && trial.threshold)
      numbers[nameOf(*parameter)] = llvm::SignExtend64(
          static_cast<std::int64_t>(std::clamp(thresholds[*trial.threshold], -1e18, 1e18)), width);
    else if (width > 1 && trial.spread == Spread::Large)
      numbers[nameOf(*parameter)] = llvm::maxIntN(width) / trial.size - position;
    else if (width > 1 && trial.size > UINT16_MAX)
      numbers[nameOf(*parameter)] = 1;
    else if (width > 1 && (trial.spread == Spread::Extreme || trial.spread == Spread::Negative))
      numbers[nameOf(*parameter)] = llvm::SignExtend64(
          evaluate::SampleNumbers(drawn, 0).integer(position, width, true), width);
    else if (width > 1 && trial.stride < 0)
      numbers[nameOf(*parameter)] = -trial.size - position;
  }
  if (trial.setting)
    numbers[nameOf(*original_.getArg(trial.setting->first))] = trial.setting->second;
  return numbers;
}

std::string TrialInputs::settingText(const std::string& name, std::int64_t number) const {
  for (const llvm::Argument& argument : original_.args()) {
    if (nameOf(argument) != name)
      continue;
    if (const std::optional<std::string> member = evaluate::memberIn(argument))
      return member->empty() ? "" : say("{} = {}", *member, number);
    if (number < 0 && isDeclaredUnsigned(argument))
      return say("{} = {}", name,
                 static_cast<std::uint64_t>(number) &
                     llvm::maxUIntN(std::min(argument.getType()->getIntegerBitWidth(), 64U)));
  }
  return say("{} = {}", name, number);
}

std::vector<std::string> TrialInputs::integerInputs() const {
  std::vector<std::string> names;
  for (const llvm::Argument& argument : original_.args())
    if (argument.getType()->isIntegerTy())
      names.push_back(nameOf(argument));
  const auto isRead = [&](const llvm::User* user) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
    return load && llvm::is_contained(reached_, load->getFunction());
  };
  for (const llvm::GlobalVariable& global : original_.getParent()->globals())
    if (global.getValueType()->isIntegerTy() && llvm::any_of(global.users(), isRead) &&
        (!global.hasInitializer() || global.getInitializer()->isNullValue()) &&
        !conditions_.scratchGlobals.contains(global.getName().str()))
      names.push_back(global.getName().str());
  return names;
}

const std::string& TrialInputs::nameOf(const llvm::Argument& argument) const {
  return conditions_.parameterNames[argument.getArgNo()];
}

std::vector<std::string> TrialInputs::settingsOf(const evaluate::Inputs& inputs) const {
  std::vector<std::string> settings;
  for (const std::string& name : integerInputs())
    settings.push_back(settingText(name, inputs.numbers.at(name)));
  return settings;
}

} // namespace passwalk::likeness
