#include "engine/experiment/likeness/plan.h"

#include "engine/evaluate/sample_numbers.h"
#include "engine/experiment/likeness/interface.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>
#include <set>

namespace passwalk::likeness {
namespace {

using evaluate::Spread;

/// The most telling first. No vector width or tile size divides the larger sizes. The last three
/// count past what 8, 16 and 24 bits can hold. Two are slow, and kept for code that may need them.
const std::vector<Trial> usualTrials{
    {firstSize, 0, Spread::Signed},   {23, 0, Spread::Wide},    {131, 0, Spread::Wide, 1},
    {5, 2, Spread::Positive},         {29, 0, Spread::Extreme}, {11, 0, Spread::Large},
    {37, -2, Spread::Signed, 1},      {8, 0, Spread::Wide},     {1, 0, Spread::Signed},
    {2, 1, Spread::Extreme},          {3, -1, Spread::Signed},  {0, 0, Spread::Positive},
    {64, 0, Spread::Signed},          {517, 0, Spread::Wide},   {517, 0, Spread::Large},
    {517, 0, Spread::Extreme},        {2111, 0, Spread::Runs},  {70001, 0, Spread::Positive},
    {sizeFor24Bits, 0, Spread::Large}};

constexpr std::size_t mostThresholds = 24;
constexpr int wideChoices = 24;
constexpr int smallChoices = 400;
constexpr std::size_t smallNumbers = 32;

void addConstants(const llvm::Function& function, std::set<std::int64_t>& constants) {
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    for (const llvm::Value* operand : instruction.operand_values())
      if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operand);
          number && number->getValue().isSignedIntN(32) &&
          llvm::isa<llvm::CmpInst, llvm::BinaryOperator>(instruction))
        constants.insert(number->getSExtValue());
}

/// Code that takes only numbers has its faults at particular ones: a square, a multiple of 100.
std::vector<std::vector<std::int64_t>> numberChoices(const llvm::Function& original,
                                                     const llvm::Function& edited) {
  std::set<std::int64_t> found{0};
  addConstants(original, found);
  addConstants(edited, found);
  const std::vector<std::int64_t> constants(found.begin(), found.end());
  std::vector<std::vector<std::int64_t>> choices;
  for (int seed = 0; seed < wideChoices + smallChoices; ++seed) {
    const evaluate::Inputs inputs{.seed = static_cast<unsigned>(seed),
                                  .spread = seed % 3 == 0 ? evaluate::Spread::Wide
                                                          : evaluate::Spread::Extreme};
    const evaluate::SampleNumbers drawn(inputs, 0);
    std::vector<std::int64_t>& choice = choices.emplace_back();
    for (const llvm::Argument& parameter : original.args()) {
      const std::int64_t place = 2 * std::int64_t{parameter.getArgNo()};
      const unsigned width = std::clamp(parameter.getType()->getScalarSizeInBits(), 2U, 64U);
      if (seed >= smallChoices)
        choice.push_back(drawn.integer(place, width, true));
      else if (original.arg_size() == 1)
        choice.push_back(seed);
      else if (drawn.below(place, 3) > 0)
        choice.push_back(constants[drawn.below(place + 1, constants.size())]);
      else
        choice.push_back(static_cast<std::int64_t>(drawn.below(place + 1, smallNumbers)));
    }
  }
  return choices;
}

std::int64_t cellFor(double constant) {
  return static_cast<std::int64_t>(std::clamp(constant, -1e18, 1e18));
}

/// Short arrays of the constants: a few at random, and `withPairs`, each before each other.
std::vector<std::vector<std::int64_t>> cellChoices(const std::vector<double>& constants,
                                                   bool withPairs) {
  constexpr std::size_t mostPaired = 20;
  std::vector<std::int64_t> numbers;
  numbers.reserve(constants.size());
  for (const double constant : constants)
    numbers.push_back(cellFor(constant));
  std::vector<std::vector<std::int64_t>> choices;
  const evaluate::Inputs inputs;
  for (const int size : {4, 6, 41}) {
    std::vector<std::int64_t>& cells = choices.emplace_back();
    for (int index = 0; index < size; ++index)
      cells.push_back(numbers[evaluate::SampleNumbers(inputs, size).below(index, numbers.size())]);
  }
  numbers.resize(withPairs ? std::min(numbers.size(), mostPaired) : 0);
  for (const std::int64_t first : numbers)
    for (const std::int64_t second : numbers)
      choices.push_back({first, second, second, first});
  return choices;
}

/// Drawn numbers hardly ever hit the one value on which `>` and `>=` differ.
void addThresholdTrials(const llvm::Function& original, const Roles& roles,
                        const std::vector<double>& thresholds, std::vector<Trial>& all) {
  const auto isReal = [](const llvm::Argument& each) {
    return each.getType()->isFloatingPointTy();
  };
  const bool takesScalars = !roles.data.empty() || llvm::any_of(original.args(), isReal);
  // An array takes them all at once, and a parameter one in each trial.
  for (std::size_t first = 1; takesScalars && first < std::min(thresholds.size(), mostThresholds);
       ++first)
    all.push_back({3, 0, Spread::Extreme, 0, first});
  if (takesOnlyNumbers(original))
    return;
  for (std::vector<std::int64_t>& cells :
       cellChoices(thresholds, !original.getReturnType()->isVoidTy()))
    all.push_back({.size = static_cast<int>(cells.size()), .cells = std::move(cells)});
}

/// More matches than a byte can count, of each number that the code may look for.
std::vector<Trial> matchTrials(std::vector<double> sought) {
  constexpr int pastByte = 260;
  sought.resize(std::min(sought.size(), mostThresholds));
  sought.insert(sought.end(), {1, 2, 3, -1});
  std::vector<Trial> trials;
  for (const double number : sought)
    trials.push_back({.size = pastByte, .cells = {cellFor(number)}});
  return trials;
}

/// Each integer parameter in turn is 0, and each small number that the code compares with.
std::vector<Trial> settingTrials(const llvm::Function& original, std::vector<double> values) {
  constexpr std::size_t most = 16;
  std::erase_if(values,
                [](double each) { return each <= 0 || each > 8 || each != std::floor(each); });
  values.insert(values.begin(), {0, 1});
  std::vector<Trial> trials;
  for (const double value : values)
    for (const llvm::Argument& parameter : llvm::reverse(original.args()))
      if (parameter.getType()->isIntegerTy() && trials.size() < most)
        trials.push_back({.size = firstSize,
                          .spread = Spread::Signed,
                          .setting = {{parameter.getArgNo(), static_cast<std::int64_t>(value)}},
                          .isForCoverage = true});
  return trials;
}

/// The short trials once more, for each case of a switch.
std::vector<Trial> switchTrials(const Roles& roles) {
  constexpr int longest = 64;
  std::vector<Trial> trials;
  for (const Trial& usual : usualTrials)
    for (const Setting& setting : roles.switches)
      if (usual.size <= longest)
        trials.emplace_back(usual).setting = setting;
  return trials;
}

/// With sizes that are all alike, a filter gives one output, and a sift starts past its heap.
std::vector<Trial> lopsidedTrials(int leaders) {
  constexpr int mostLeaders = 6;
  static const std::vector<Trial> shapes{
      {.size = 23, .spread = Spread::Wide, .shortSize = 1},
      {.size = 41, .spread = Spread::Binary, .shortSize = 2},
      {.size = 67, .spread = Spread::Extreme, .shortSize = 5},
      {.size = 10, .spread = Spread::Wide, .shortSize = 0},
      {.size = 43, .spread = Spread::Binary, .shortSize = 3},
      {.size = 7, .stride = 2, .spread = Spread::Wide, .shortSize = 1, .leaderIsShort = true},
      {.size = 15, .stride = -1, .spread = Spread::Wide, .shortSize = 2, .leaderIsShort = true},
      {.size = 11, .stride = 1, .spread = Spread::Signed, .shortSize = 3, .leaderIsShort = true},
      {.size = 13, .shortSize = 1, .rowLength = 2},
      {.size = 11, .shortSize = 2, .rowLength = 2},
      {.size = 10, .shortSize = 3, .rowLength = 3}};
  std::vector<Trial> trials;
  for (const Trial& shape : shapes)
    for (int leader = shape.leaderIsShort ? 0 : -1; leader < std::min(leaders, mostLeaders);
         ++leader)
      trials.emplace_back(shape).leader = leader;
  return trials;
}

/// Where the data picks the way, as in a heap, only some draws get to the last cell or to a tie.
std::vector<Trial> tinyTrials(int leaders) {
  constexpr unsigned draws = 180;
  std::vector<Trial> trials;
  for (unsigned draw = 1; draw <= draws; ++draw) {
    Trial& trial =
        trials.emplace_back(Trial{.size = static_cast<int>(2 + draw % 5),
                                  .spread = draw % 3 == 0 ? Spread::Binary : Spread::Positive,
                                  .draw = draw});
    if (draw % 8 == 0)
      trial = {
          .size = static_cast<int>(1 + draw / 8 % 2), .spread = Spread::Negative, .draw = draw};
    else if (draw % 4 > 0)
      trial.leader = static_cast<int>(draw / 2 % (std::min(leaders, 2) + 1)) - 1;
  }
  return trials;
}

} // namespace

std::vector<Trial> planTrials(const llvm::Function& original, const llvm::Function& edited,
                              const Roles& roles, const std::vector<double>& thresholds,
                              int leaders) {
  std::vector<Trial> all = usualTrials;
  // A new number may be a cap on the size, and the longest trials may not fit into the arrays.
  if (const auto numbers = newLargeNumbers(original, edited);
      !numbers.empty() && numbers.front() < INT16_MAX)
    all.insert(all.end() - 2, {static_cast<int>(numbers.front()) + 3, 0, Spread::Runs});
  std::vector<Trial> more = settingTrials(original, thresholds);
  for (const int stride : {2, -2})
    more.push_back({.size = 7, .spread = Spread::Signed, .lengthStride = stride});
  more.push_back({.size = 23, .spread = Spread::Wide, .lengthStride = -20});
  more.push_back({.size = 3, .spread = Spread::Wide, .lengthStride = 20});
  llvm::append_range(more, switchTrials(roles));
  if (leaders >= 0 && !takesOnlyNumbers(original)) {
    llvm::append_range(more, lopsidedTrials(leaders));
    llvm::append_range(more, tinyTrials(leaders));
  }
  if (countsInBytes(edited) && !takesOnlyNumbers(original))
    llvm::append_range(more, matchTrials(thresholds));
  if (takesOnlyNumbers(original)) {
    for (std::vector<std::int64_t>& numbers : numberChoices(original, edited))
      more.push_back({.size = 1, .numbers = std::move(numbers)});
  } else if (!original.getReturnType()->isVoidTy()) {
    // Such a function may test its arrays, and drawn ones fail any test at once.
    for (int cell = -1; cell < firstSize; ++cell)
      more.push_back({.size = firstSize, .outlier = cell});
    for (const int stride : {2, -2})
      more.push_back({.size = 7, .outlier = -1, .lengthStride = stride});
  }
  if (!thresholds.empty()) {
    addThresholdTrials(original, roles, thresholds, more);
    all.insert(all.begin() + 6, {31, 0, Spread::Extreme, 0, 0});
  }
  all.insert(std::ranges::find(all, largestUsualSize, &Trial::size), more.begin(), more.end());
  return all;
}

} // namespace passwalk::likeness
