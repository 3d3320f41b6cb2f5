#include "engine/polyhedral/load.h"

#include "engine/frontend/load_log.h"
#include "engine/source/edits/macro_uses.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <limits>
#include <set>

namespace passwalk::polyhedral {
namespace {

/// Up to here a size is small enough to draw as the file has it.
constexpr int largestKeptSize = 12;

/// Distinct sizes stay distinct and in order for as long as there is room: 8, 6, 4, 4, …
int smallDefault(const SizeMacro& macro, const std::vector<SizeMacro>& all, int shownSize) {
  // A tile must stay smaller than its array, and still divide it.
  if (!macro.boundsLoop ||
      macro.value <= std::max(largestKeptSize, macro.isStep ? shownSize / 2 : shownSize))
    return macro.value;
  if (macro.isStep)
    return std::max(shownSize / 2, 2);
  std::set<int> larger;
  for (const SizeMacro& other : all)
    if (other.boundsLoop && other.value > macro.value)
      larger.insert(other.value);
  return shownSize * std::max(4 - static_cast<int>(larger.size()), 2) / 4;
}

Option optionFor(const Settings& settings, const SizeMacro& macro, int value) {
  Option option = settings.declared("param." + macro.name);
  option.label = macro.name;
  option.help = say("The file has #define {} {}", macro.name, macro.value);
  option.minimum = 0;
  // A large size that bounds no loop changes no picture.
  if (!macro.boundsLoop && macro.value > option.sliderMaximum)
    option.place = Option::Place::Menu;
  option.value = asText(value);
  option.sliderMaximum = settings.requested(option.name) ? option.sliderMaximum
                                                         : std::max(option.sliderMaximum, value);
  return option;
}

} // namespace

std::map<std::string, int> settleSizeMacros(Settings& settings,
                                            const std::vector<SizeMacro>& macros, int shownSize) {
  std::map<std::string, int> changed;
  for (const SizeMacro& macro : macros) {
    const Option option = optionFor(settings, macro, smallDefault(macro, macros, shownSize));
    if (const int value = std::stoi(settings.settle(option)); value != macro.value)
      changed[macro.name] = value;
  }
  return changed;
}

CompileOptions compileOptions() {
  // -O0 would forbid inlining, and leave out the type tags that alias analysis needs.
  return {.forcedFlags = {"-O1", "-ffp-contract=off", "-fno-math-errno", "-fno-openmp-simd",
                          "-Xclang", "-disable-lifetime-markers"},
          .keepsOpenMpInline = true};
}

std::optional<Program> loadAside(const Job& job, CompileOptions options) {
  options.quiet = true;
  Report unheard([](const Trace&) {});
  const LoadLog apart(unheard);
  Job aside{job.request, job.settings, unheard};
  return loadProgram(aside, options);
}

std::optional<Program> loadAtSmallSizes(Job& job, int shownSize) {
  CompileOptions options = compileOptions();
  if (const auto language = languageOf(job.request.path);
      language == Language::OpenCl || language == Language::Hip) {
    job.report.fail({.message = "this lab reads C, C++ and LLVM IR, not GPU kernels"});
    return std::nullopt;
  }
  std::optional<Program> program = loadProgram(job, options);
  if (!program)
    return std::nullopt;

  options.sizes = settleSizeMacros(job.settings, program->sizeMacros, shownSize);
  if (options.sizes.empty())
    return program;
  options.quiet = true;
  const auto isRequested = [&](const auto& size) {
    return job.settings.requested("param." + size.first).has_value();
  };
  if (std::ranges::any_of(options.sizes, isRequested))
    return loadProgram(job, options);

  // Code need not compile at a size that we chose: a static assertion may fail.
  Report unheard([](const Trace&) {});
  Job trial{job.request, job.settings, unheard};
  if (std::optional<Program> resized = loadProgram(trial, options))
    return resized;
  settleSizeMacros(job.settings, program->sizeMacros, std::numeric_limits<int>::max());
  return program;
}

std::vector<SizeMacro> keepSlidersOf(Job& job, const Program& program, const Region* region) {
  std::set<int> lines;
  for (std::size_t index = 0; region && index < region->statements.size(); ++index)
    lines.insert(region->statements[index].lines.begin(), region->statements[index].lines.end());
  for (std::size_t index = 0; region && index < region->loops.size(); ++index)
    for (int line = region->loops[index].line; line <= region->loops[index].lastLine; ++line)
      lines.insert(line);
  const std::set<std::string> used = edits::macrosIn(program, lines);
  std::vector<SizeMacro> kept;
  for (const SizeMacro& macro : program.sizeMacros) {
    Option option = optionFor(job.settings, macro, job.settings.number("param." + macro.name));
    if (used.contains(macro.name) || job.settings.requested(option.name))
      kept.push_back(macro);
    else
      option.place = Option::Place::Menu;
    job.settings.settle(option);
  }
  return kept;
}

int largestRequestedSize(const Request& request) {
  int largest = 0;
  for (const auto& [name, value] : request.options)
    if (name.starts_with("param."))
      largest = std::max(largest, parseInteger(value).value_or(0));
  return largest;
}

} // namespace passwalk::polyhedral
