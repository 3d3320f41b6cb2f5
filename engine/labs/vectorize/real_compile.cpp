#include "engine/labs/vectorize/real_compile.h"

#include "engine/frontend/load_log.h"
#include "engine/gpu/gpu_source.h"
#include "engine/labs/vectorize/options.h"
#include "engine/labs/vectorize/telling/story.h"
#include "engine/trace/json_fields.h"

#include <algorithm>
#include <set>

namespace passwalk::vectorize {
namespace {

using Outcomes = std::vector<LoopOutcome>;

/// Undoes all that the lab adds to the user's command. A target and fast-math are the user's own.
Action towardsRealCompile(const Request& request, const Configuration& configuration) {
  Action action;
  // Of `-fno-vectorize` and a level, the later one wins.
  if (configuration.level.empty())
    action.flags = flagsWith(request, configuration.vectorizes ? "-O2" : "-O2 -fno-vectorize");
  const std::map<std::string, std::string> untouched{
      {"width", "auto"},
      {"interleave", "auto"},
      {"fold-tail", "off"},
      {"keep-loops", "off"},
      {"unroll", unrollsEarly(readFlags(applyAction(request, action))) ? "on" : "off"}};
  for (const auto& [name, value] : untouched)
    if (request.options.contains(name) && request.options.at(name) != value)
      action.options[name] = value;
  return action;
}

std::string commandFor(const Job& job, Configuration configuration) {
  configuration.unrollsEarly = false;
  CompileOptions options = compileOptions(job, configuration);
  const std::string gpu = defaultGpu(job.request);
  if (languageOf(job.request.path) == Language::OpenCl)
    options.flags = {"--target=" + amdTriple, "-mcpu=" + gpu, "-nogpulib"};
  else if (isGpuSource(job.request))
    options.flags = {"-x", "hip", "--cuda-device-only", "--offload-arch=" + gpu};
  return realCommand(job.request, options);
}

/// Of all copies. A loop that is scalar or gone has the empty width.
std::set<std::string> widthsAt(const Outcomes& loops, int line) {
  std::set<std::string> widths;
  for (const LoopOutcome& loop : loops)
    if (loop.line == line)
      widths.insert(loop.outcome.isVectorized() ? widthOf(loop.outcome) : "");
  return widths.empty() ? std::set<std::string>{""} : widths;
}

bool isUnrolledAt(const Outcomes& loops, int line) {
  const auto found = std::ranges::find(loops, line, &LoopOutcome::line);
  return found != loops.end() && found->lost && found->lost->fate == LostLoop::Fate::Unrolled;
}

/// Completes "it …".
std::string treatmentOf(const Outcomes& loops, int line, const std::string& subject) {
  Outcomes copies;
  std::ranges::copy_if(loops, std::back_inserter(copies),
                       [&](const LoopOutcome& loop) { return loop.line == line; });
  if (copies.empty())
    return say("has no innermost loop at line {}", line);
  if (const std::optional<LostLoop>& lost = copies.front().lost)
    return lost->fate == LostLoop::Fate::Unrolled
               ? say("unrolls {} before the loop vectorizer sees it", subject)
           : lost->fate == LostLoop::Fate::NotOptimized
               ? say("does not optimise {}", subject)
               : say("removes {} before the loop vectorizer sees it", subject);
  std::set<std::string> widths = widthsAt(loops, line);
  widths.erase("");
  const auto scalar = std::ranges::count_if(
      copies, [](const LoopOutcome& loop) { return !loop.outcome.isVectorized(); });
  const std::string lanes = join({widths.begin(), widths.end()}, " or ");
  if (widths.empty())
    return say("leaves {} scalar", subject);
  if (copies.size() == 1)
    return say("vectorizes {} with {} lanes", subject, lanes);
  return say("makes {} copies of {}, {}", copies.size(), subject,
             scalar > 0 ? say("{} of them scalar", scalar) : say("with {} lanes", lanes));
}

RealVerdict compareWithRealCompile(const Job& job, PreparedFile& file, std::size_t chosen) {
  const Configuration& configuration = file.function->configuration();
  const std::string& function = job.settings.text(functionOption);
  RealVerdict verdict{.show = {say("Show what {} does", configuration.levelInForce()),
                               towardsRealCompile(job.request, configuration)}};
  Action& action = verdict.show.action;
  verdict.compile.command = commandFor(job, configuration);
  // With a level and no forcing option, the lab's compile is that command's.
  if (action.empty())
    return verdict;

  const Outcomes own = verdictsOn(*file.function);
  const std::optional<Outcomes> real = verdictsOn(applyAction(job.request, action), function);
  if (!real)
    return verdict;
  const int shown = chosen < own.size() ? own[chosen].line : 0;
  std::vector<int> lines{shown};
  for (const Outcomes* loops : {&own, &*real})
    std::ranges::transform(*loops, std::back_inserter(lines), &LoopOutcome::line);
  const auto differing = std::ranges::find_if(
      lines, [&](int line) { return widthsAt(own, line) != widthsAt(*real, line); });
  // A short loop that is scalar here may not be there at all, and leave the one around it
  // innermost.
  const bool isUnrolled = chosen < own.size() && !own[chosen].lost && isUnrolledAt(*real, shown);
  if (differing == lines.end() && !isUnrolled)
    return verdict;

  verdict.compile.agrees = differing == lines.end();
  const int line = verdict.compile.agrees ? shown : *differing;
  verdict.compile.note =
      say("{} differs: it {}.", job.request.flags.empty() ? "Plain `-O2`" : "Your own compile",
          treatmentOf(*real, line, line == shown ? "this loop" : say("the loop at line {}", line)));
  const auto nearness = [&](const LoopOutcome& loop) {
    return std::pair(!loop.lost && loop.line < line, loop.line);
  };
  const auto same = verdict.compile.agrees ? std::ranges::max_element(*real, {}, nearness)
                                           : std::ranges::find(*real, line, &LoopOutcome::line);
  action.options[functionOption] = function;
  if (!real->empty())
    action.options["loop"] = asText(same == real->end() ? 1 : same - real->begin() + 1);
  return verdict;
}

} // namespace

RealComparison::RealComparison(const Job& job, PreparedFile& file, std::size_t chosen)
    : compare_([&job, &file, chosen] { return compareWithRealCompile(job, file, chosen); }) {
  constexpr std::size_t slowTreeBytes = 1 << 19;
  if (file.program.isPrepared || LoadLog::latestLoad().treeBytes < slowTreeBytes)
    return;
  errand_.emplace([this] {
    const auto [compile, show] = compare_();
    std::string bytes;
    nlohmann::json::to_cbor(nlohmann::json{compile.command, compile.agrees, compile.note, show},
                            bytes);
    return bytes;
  });
}

RealVerdict RealComparison::finish() {
  if (!errand_)
    return compare_();
  const auto [command, agrees, note, show] =
      nlohmann::json::from_cbor(errand_->result())
          .get<std::tuple<std::string, bool, std::string, Offer>>();
  return {{command, agrees, note}, show};
}

} // namespace passwalk::vectorize
