#include "engine/experiment/likeness/likeness.h"

#include "engine/experiment/likeness/audit.h"
#include "engine/experiment/likeness/interface.h"
#include "engine/experiment/likeness/rounding.h"
#include "engine/experiment/likeness/trials.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace passwalk {
namespace {

using namespace likeness;

/// Powers of two, since an edit may rely on a tile's size dividing the file's own.
constexpr std::array smallerSizes{64, 16, 4};

Likeness notRun(std::string reason) {
  return {Likeness::Verdict::NotRun, std::move(reason)};
}

/// The macros that bound the original's loops, cut down to `most`. One that the edit has changed
/// stays as it is, or the change would vanish.
std::map<std::string, int> cutDown(const std::vector<SizeMacro>& original,
                                   const std::vector<SizeMacro>& edited, int most) {
  std::map<std::string, int> sizes;
  for (const SizeMacro& macro : original) {
    const auto namesake = std::ranges::find(edited, macro.name, &SizeMacro::name);
    if (macro.boundsLoop && macro.value > most &&
        (namesake == edited.end() || namesake->value == macro.value))
      sizes[macro.name] = most;
  }
  return sizes;
}

Finding judge(const CompiledVersion& original, const CompiledVersion& edited,
              const std::map<std::string, int>& sizes, bool isBrief) {
  if (!original.function)
    return {notRun("the original " + original.problem)};
  if (!edited.function)
    return {notRun("the code " + edited.problem)};
  if (std::optional<std::string> reason = obstacleBetween(*original.function, *edited.function))
    return {notRun(*reason)};
  std::vector<std::string> macros;
  macros.reserve(sizes.size());
  for (const auto& [name, size] : sizes)
    macros.push_back(say("{} = {}", name, size));
  return runTrials(original, edited, macros, isBrief ? Effort::Brief : Effort::Usual);
}

/// The flags let the optimiser round otherwise in one than in the other, so it is not enough that
/// the two agree as written.
Likeness judgeOptimised(CompiledVersion& original, CompiledVersion& edited) {
  if (optimise(original) && optimise(edited))
    if (const Likeness found = judge(original, edited, {}, true).likeness;
        found.verdict == Likeness::Verdict::Different)
      return {found.verdict, "they agree as written, but once optimised, " + found.reason};
  return notRun("they agree as written, but their flags let floats round differently in the "
                "machine code, which is not run");
}

/// Leaves in `load` the sizes at which the two were compared, and in `small` the least to try.
Likeness compareAtSomeSize(const Job& job, const Reference& original, const Request& edited,
                           Load& load, bool isBrief, std::map<std::string, int>& small) {
  if (load.symbol.empty())
    return notRun("the file holds no code to run");
  load.options.sizes.clear();
  load.options.keepsOpenMpInline = true;
  // At -O0, clang leaves out the bodies of the library's ready-made templates.
  std::ranges::replace(load.options.flags, std::string("-O0"), std::string("-O2"));
  const auto compileOriginal = [&] {
    Load own = load;
    if (!original.function.empty())
      own.function = original.function;
    return compileVersion(job, original.request, own);
  };
  CompiledVersion before = compileOriginal();
  // Flags that name no target get the edit's, whose processors are others.
  if (!before.function && readFlags(original.request).triple != readFlags(edited).triple)
    return notRun("the target has changed");
  CompiledVersion after = compileVersion(job, edited, load);
  Finding finding = judge(before, after, {}, isBrief);
  for (const int most : smallerSizes) {
    small = cutDown(before.program.sizeMacros, after.program.sizeMacros, most);
    if (!finding.isTooLong || small.empty())
      continue;
    load.options.sizes = small;
    finding = judge(compileOriginal(), compileVersion(job, edited, load), small, isBrief);
  }
  if (original.hasOwnFlags && finding.likeness.verdict == Likeness::Verdict::Same &&
      mayRoundApart(*before.function, *after.function))
    return judgeOptimised(before, after);
  return finding.likeness;
}

nlohmann::json resultOf(const Audit& audit) {
  constexpr std::array kinds{"loop", "branch", "lds", "variable"};
  nlohmann::json result{{"idle", nlohmann::json::array()}, {"damaged", nlohmann::json::array()}};
  for (const IdlePart& part : audit.idle)
    result["idle"].push_back({{"kind", kinds.at(static_cast<int>(part.kind))},
                              {"line", part.line},
                              {"name", part.name}});
  if (audit.narrowLine > 0)
    result["narrowed"].push_back({{"line", audit.narrowLine}});
  if (audit.falseTypeLine > 0)
    result["false_types"].push_back({{"line", audit.falseTypeLine}});
  if (audit.outerLine > 0)
    result["outer_work"].push_back({{"line", audit.outerLine}});
  for (const Damage& damage : audit.damaged)
    result["damaged"].push_back({{"name", damage.function}, {"reason", damage.reason}});
  return result;
}

} // namespace

Likeness compareOutputs(const Job& job, const Request& original, const Request& edited, Load load,
                        bool isBrief) {
  std::map<std::string, int> small;
  return compareAtSomeSize(job, {original}, edited, load, isBrief, small);
}

void compareWithReference(Job& job, Load load, const Reference& reference,
                          nlohmann::json& findings) {
  job.report.phase("comparing the output with the original's");
  std::map<std::string, int> small;
  const Likeness likeness = compareAtSomeSize(job, reference, job.request, load, false, small);
  job.report.likeness(likeness);
  if (!job.request.sealed || reference.hasOwnFlags || !reference.function.empty() ||
      likeness.verdict != Likeness::Verdict::Same)
    return;
  job.report.phase("looking for parts that do nothing");
  findings.update(resultOf(auditEdit(job, reference.request, load, small)));
}

} // namespace passwalk
