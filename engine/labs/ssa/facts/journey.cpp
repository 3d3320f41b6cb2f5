#include "engine/evaluate/evaluator.h"
#include "engine/labs/ssa/facts/finders.h"

namespace passwalk::ssa {
namespace {

constexpr std::size_t mostArrivals = 200;
constexpr std::size_t mostParameters = 3;

std::string shownValue(const llvm::Value& value, bool isUnsigned, evaluate::State& state) {
  const evaluate::Value seen = state.peek(value);
  if (seen.size() != 1)
    return "…";
  if (!seen[0].defined)
    return "undefined";
  if (!value.getType()->isPointerTy())
    return evaluate::numberText(seen[0], *value.getType(), !isUnsigned);
  return state.pointerText(seen[0]);
}

} // namespace

Journey travel(Settings& settings, const flow::Reading& reading) {
  Journey journey;
  evaluate::Inputs inputs{.defaultNumber = 3, .mostSteps = 200'000};
  for (const llvm::Argument& argument : reading.function.args()) {
    if (!argument.getType()->isIntegerTy() || journey.parameters.size() == mostParameters)
      continue;
    const std::string name = evaluate::inputName(argument);
    const bool isFlag = argument.getType()->isIntegerTy(1);
    Option option = settings.declared("param." + name);
    option.label = name;
    // With equal numbers, a phi's two sources would look alike.
    option.value = isFlag ? "1" : std::to_string(3 + 2 * journey.parameters.size());
    option.sliderMinimum = isFlag ? 0 : -4;
    option.sliderMaximum = isFlag ? 1 : 12;
    inputs.numbers[name] = std::stoi(settings.settle(option));
    journey.parameters.push_back(option.name);
  }
  const flow::Code& code = reading.code;
  const auto observer = [&](const llvm::BasicBlock& block, evaluate::State& state) {
    if (journey.arrivals.size() == mostArrivals) {
      journey.isCutShort = true;
      state.dismiss();
      return;
    }
    Journey::Arrival& arrival = journey.arrivals.emplace_back(reading.indexOf.at(&block));
    for (const int phi : code.blocks[arrival.block].phis)
      if (code.keeps(code.versions[phi]) && reading.values[phi])
        arrival.values[phi] = shownValue(
            *reading.values[phi], code.variables[code.versions[phi].variable].isUnsigned, state);
  };
  journey.outcome = evaluate::run({.function = reading.function, .observer = observer}, inputs);
  return journey;
}

} // namespace passwalk::ssa
