#include "engine/experiment/likeness/number_choices.h"

#include "engine/evaluate/sample_numbers.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

#include <set>

namespace passwalk::likeness {
namespace {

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

} // namespace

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

std::vector<std::vector<std::int64_t>> cellChoices(const std::vector<double>& constants,
                                                   bool withPairs) {
  constexpr std::size_t mostPaired = 20;
  std::vector<std::int64_t> numbers;
  numbers.reserve(constants.size());
  for (const double constant : constants)
    numbers.push_back(static_cast<std::int64_t>(std::clamp(constant, -1e18, 1e18)));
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

} // namespace passwalk::likeness
