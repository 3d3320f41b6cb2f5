#include "engine/labs/vectorize/telling/run_controls.h"

#include "engine/labs/vectorize/options.h"
#include "engine/source/edits/macro_uses.h"

#include <algorithm>
#include <charconv>

namespace passwalk::vectorize {
namespace {

using ParameterKind = Parameter::Kind;

const std::string noOverlap = "none";

/// Nothing if a word is no number.
std::optional<std::vector<double>> parseNumbers(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::vector<double> numbers;
  for (const std::string& word : split(text, ' ')) {
    if (word.empty())
      continue;
    const char* end = word.data() + word.size();
    const auto [rest, error] = std::from_chars(word.data(), end, numbers.emplace_back());
    if (rest != end || error != std::errc())
      return std::nullopt;
  }
  return numbers;
}

struct OverlapChoice {
  Choice choice;
  std::string pointer;
  evaluate::Overlap overlap;
};

std::vector<OverlapChoice> overlapChoices(const LoopFacts& loop) {
  std::vector<OverlapChoice> choices;
  for (const Parameter& pointer : loop.parameters)
    for (const Parameter& array : loop.parameters)
      if (pointer.kind == ParameterKind::Array && array.kind == ParameterKind::Array &&
          &pointer != &array && !pointer.isGlobal && !array.isGlobal)
        choices.push_back({{say("{}={}+1", pointer.name, array.name),
                            say("{} points at {}[1]", pointer.label, array.label)},
                           pointer.name,
                           {array.name, 1}});
  return choices;
}

Option sliderFor(const Job& job, const Size& size, int least, int sliderEnd) {
  Option option = job.settings.declared("param." + size.name);
  option.label = size.label;
  option.value = asText(size.value);
  option.minimum = least;
  option.sliderMinimum = std::max(least, 0);
  option.sliderMaximum = sliderEnd;
  return option;
}

std::set<std::string> macrosOf(const Program& program, const LoopPlace& place) {
  std::set<int> lines;
  for (const LineRange& range : place.surroundings)
    for (int line = range.first; line <= range.last; ++line)
      lines.insert(line);
  return edits::macrosIn(program, lines);
}

void settleData(Job& job, const Parameter& parameter, const Numbers& sample) {
  const std::string& name = parameter.name;
  Option option = job.settings.declared("data." + name);
  option.label = parameter.label;
  option.value = join(sample, ", ");
  if (parseNumbers(job.settings.settle(std::move(option))))
    return;
  const std::string problem = say("data.{} takes numbers, separated by spaces or commas", name);
  if (job.request.forgiving)
    job.report.diagnostic({.severity = Diagnostic::Severity::Warning, .message = problem});
  else
    job.report.fail({Failure::Kind::BadUsage, problem});
}

} // namespace

SampleRequest requestedSample(const Job& job, const LoopFacts& loop) {
  SampleRequest request{.seed = parseInteger(job.settings.requested("seed").value_or(""))};
  for (const auto& [name, value] : requestedFamily(job, "param."))
    request.sizes[name] = *parseInteger(value);
  for (const auto& [name, value] : requestedFamily(job, "data."))
    request.data[name] = parseNumbers(value).value_or(std::vector<double>());
  for (const OverlapChoice& each : overlapChoices(loop))
    if (job.settings.requested("overlap") == each.choice.value)
      request.overlaps[each.pointer] = each.overlap;
  return request;
}

Controls settleControls(Job& job, const Attempt& attempt, const SampleChoice& sample,
                        const Preview& preview, const Program& program, const LoopPlace& place) {
  Controls controls{.sizes = sample.sizes, .tellingCount = sample.tellingCount};
  const int sliderEnd = std::max(2 * sample.tellingCount, 32);
  for (const Size& size : sample.sizes)
    job.settings.settle(sliderFor(job, size, job.settings.declared("param.n").minimum, sliderEnd));
  for (const Parameter& parameter : attempt.loop().parameters)
    if (parameter.kind == ParameterKind::Real || parameter.kind == ParameterKind::Array) {
      const auto known = preview.data.find(parameter.name);
      settleData(job, parameter, known == preview.data.end() ? Numbers() : known->second);
      controls.data.push_back("data." + parameter.name);
    }
  const std::set<std::string> used = macrosOf(program, place);
  for (const SizeMacro& macro : program.sizeMacros)
    if (macro.boundsLoop) {
      const Size size{macro.name, macro.value, false, macro.name};
      const bool matters =
          used.contains(macro.name) || job.settings.requested("param." + macro.name);
      Option option = sliderFor(job, size, 1, sliderEnd);
      if (matters)
        controls.sizes.push_back(size);
      else
        option.place = Option::Place::Menu;
      job.settings.settle(std::move(option));
    }
  std::vector<Choice> overlaps{{noOverlap, "the arrays lie apart"}};
  for (const OverlapChoice& each : overlapChoices(attempt.loop()))
    overlaps.push_back(each.choice);
  if (attempt.outcome().find(Role::MemoryCheck) && overlaps.size() > 1) {
    controls.overlap = overlaps[1];
    controls.overlaps = job.settings.settle("overlap", noOverlap, overlaps) != noOverlap;
  }
  Option seed = job.settings.declared("seed");
  seed.value = asText(sample.inputs.seed);
  seed.sliderMinimum = 1;
  seed.sliderMaximum = seedsTried;
  job.settings.settle(std::move(seed));
  return controls;
}

} // namespace passwalk::vectorize
