#include "engine/labs/vectorize/options.h"

#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::vectorize {
namespace {

using Place = Option::Place;
using Type = Option::Type;

constexpr int largestParameter = 100'000'000;

Option powerOfTwo(std::string name, std::string help, int largest) {
  Option option{.name = name, .label = std::move(name), .help = std::move(help), .value = "auto"};
  option.choices.push_back({"auto"});
  for (int value = 1; value <= largest; value *= 2)
    option.choices.push_back({asText(value)});
  return option;
}

Option offSwitch(std::string name, std::string label, std::string help) {
  return {.name = std::move(name),
          .label = std::move(label),
          .help = std::move(help),
          .type = Type::Switch,
          .value = "off"};
}

Option discovered(std::string name, std::string help, Place place, Type type = Type::Choice) {
  return {.name = name,
          .label = std::move(name),
          .help = std::move(help),
          .type = type,
          .place = place,
          .minimum = -largestParameter,
          .maximum = largestParameter,
          .discovered = true};
}

} // namespace

std::vector<Option> declareOptions() {
  Option target = discovered("target", "The processor's vector instructions", Place::Menu);
  for (const Target& each : targets())
    target.choices.push_back({each.name, each.label});
  return {
      target,
      powerOfTwo("width", "Lanes in a vector; auto leaves it to LLVM's cost model", 64),
      powerOfTwo("interleave", "Vectors in each iteration; auto leaves it to LLVM's cost model", 8),
      offSwitch("fast-math", "fast-math", "Let the compiler reorder floating-point operations"),
      offSwitch("fold-tail", "fold the tail",
                "Run the last iterations under a mask, with no scalar remainder"),
      offSwitch("unroll", "unroll short loops first",
                "Let -O2 unroll short loops fully before the vectorizer sees them"),
      offSwitch("keep-loops", "keep replaceable loops",
                "Stop earlier passes from turning a loop into memcpy, memset or a formula"),
      discovered("loop", "The innermost loop to look at, counted from 1", Place::Source),
      discovered("phi", "The variable whose phi is followed", Place::Step),
      discovered("param.*", "An integer parameter, a global bound or a size macro", Place::Sizes,
                 Type::Integer),
      discovered("data.*", "The first numbers of an array, or a floating-point parameter",
                 Place::Step, Type::Text),
      discovered("overlap", "Make one pointer parameter point into another's array, as in b=a+1",
                 Place::Step),
      discovered("seed", "Picks the sample data", Place::Menu, Type::Integer)};
}

Configuration readConfiguration(Settings& settings, bool isIr) {
  Option target = settings.declared("target");
  target.value = (isIr ? target.choices.back() : target.choices.front()).value;
  if (!isIr)
    target.choices.pop_back();
  return {.target = *std::ranges::find(targets(), settings.settle(target), &Target::name),
          .width = parseInteger(settings.text("width")).value_or(0),
          .interleave = parseInteger(settings.text("interleave")).value_or(0),
          .fastMath = settings.on("fast-math"),
          .foldsTail = settings.on("fold-tail"),
          .unrollsEarly = settings.on("unroll"),
          .keepsLoops = settings.on("keep-loops")};
}

std::map<std::string, std::string> requestedFamily(const Job& job, const std::string& prefix) {
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : job.request.options)
    if (name.starts_with(prefix) && !job.settings.declared(name).objection(value))
      values[name.substr(prefix.size())] = value;
  return values;
}

} // namespace passwalk::vectorize
