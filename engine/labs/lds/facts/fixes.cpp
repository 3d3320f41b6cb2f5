#include "engine/labs/lds/facts/fixes.h"

#include "engine/experiment/experiment.h"
#include "engine/gpu/cuda_arch.h"
#include "engine/labs/lds/facts/access_lists.h"
#include "engine/labs/lds/facts/compilation.h"
#include "engine/labs/lds/facts/padding_edits.h"
#include "engine/trace/say.h"

#include <llvm/Support/Regex.h>

namespace passwalk::lds {
namespace {

using experiment::Experiment;
using experiment::Gain;

constexpr std::size_t mostArrays = 2;
constexpr std::size_t mostPaddings = 4;
/// In machine instructions. Fewer paddings are tried on such a one.
constexpr int longKernel = 2000;

std::optional<Kernel> kernelOf(Job& trial, const WorkGroup& group, int* overflows = nullptr) {
  std::optional<GpuProgram> loaded = loadGpuProgram(trial);
  if (!loaded)
    return std::nullopt;
  isolateFunction(*loaded);
  Compilation compilation = compile(*loaded, group, Sides::WithPass);
  for (const Diagnostic& complaint : compilation.complaints)
    if (overflows && complaint.message.find("local memory") != std::string::npos)
      ++*overflows;
  return compilation.complaints.empty() ? std::optional(std::move(compilation.kernel))
                                        : std::nullopt;
}

/// What one array's accesses come to.
struct ArrayUse {
  ArrayUse(const Kernel& kernel, const std::string& array) {
    for (const int id : bankedAccesses(kernel)) {
      const Access& access = kernel.access(id);
      // A macro hides which array it is.
      if (kernel[id].array != array && !kernel[id].array.empty())
        continue;
      ways = std::max(ways, access.lanes.ways());
      widest = std::max(widest, access.maker == Maker::Source ? access.width : 1);
      unknown += access.lanes.ways() == 0;
    }
  }

  int ways = 0;
  int unknown = 0;
  /// Of the accesses that the source itself makes wide, whose alignment a padding must keep.
  int widest = 1;
};

/// Only the best padding is run, since that takes longer than compiling all of them.
Padding tryPadding(const Job& job, const Kernel& kernel, const WorkGroup& group,
                   const SharedArray& array) {
  const ArrayUse before(kernel, array.name);
  Padding padding{.array = array.name, .waysBefore = before.ways, .waysAfter = before.ways};
  padding.header = array.header;
  if (!array.header.empty() || padRows(job.request.source, array, 1).empty())
    return padding;
  int elements = std::max(1, before.widest / array.elementBytes);
  bool isLast = false;
  int overflows = 0;
  const auto judge = [&](Job& trial, const Action& /*action*/) -> std::optional<Gain> {
    const ArrayUse after(kernelOf(trial, group, &overflows).value_or(Kernel{}), array.name);
    padding.losesAddresses |= after.unknown > before.unknown;
    if (after.ways > 0 && after.ways < padding.waysAfter && after.unknown <= before.unknown) {
      padding.waysAfter = after.ways;
      padding.elements = elements;
    }
    if (padding.waysAfter == 1)
      return Gain{say("no {}bank conflict on {}", after.unknown > 0 ? "known " : "", array.name)};
    return isLast ? std::optional(Gain{say("{}-way in place of {}-way", after.ways, before.ways)})
                  : std::nullopt;
  };
  Experiment trials(job, judge, {.megabytes = 80, .runsBriefly = true});
  if (group.origin == WorkGroup::Origin::Launch || group.origin == WorkGroup::Origin::Set)
    trials.runIn(group.size);
  const auto attempt = [&](int count) {
    return trials.attempt({.label = say("Pad the rows of {} by {}", array.name, count),
                           .action = {.edits = padRows(job.request.source, array, count)},
                           .onlyAnnotates = hidesItsLayout(job.request.source, array)});
  };
  const std::size_t most = kernel.metCount > longKernel ? 2 : mostPaddings;
  experiment::Trial best;
  for (; padding.waysAfter > 1 && padding.tried.size() < most && !trials.isSpent(); elements *= 2) {
    padding.tried.push_back(elements);
    best = attempt(elements);
  }
  padding.fits = overflows < padding.tried.size();
  padding.compiles = std::ranges::any_of(trials.trials(), [](const experiment::Trial& each) {
    return each.result != experiment::Trial::Result::DoesNotCompile;
  });
  isLast = true;
  if (padding.waysAfter > 1 && padding.elements > 0)
    best = attempt(padding.elements);
  const auto untested = std::ranges::find_if(best.unreachedLines, [&](int line) {
    return std::ranges::any_of(bankedAccesses(kernel), [&](int id) {
      return kernel[id].line == line || kernel[id].line == 0;
    });
  });
  if (untested != best.unreachedLines.end() && array.dimensions.size() > 1 &&
      !best.change.onlyAnnotates)
    padding.objection =
        say("line {} may rely on the length of the rows, and no sample reached it", *untested);
  else if (best.works() && array.isSizedAtLaunch())
    padding.withheld = best.offer().action.edits;
  else if (best.works())
    padding.offer = best.offer();
  else if (padding.elements > 0)
    padding.objection = best.finding();
  return padding;
}

/// A change is a gain if the function then has more LDS accesses than `count`.
experiment::Judge moreAccessesThan(const std::size_t& count) {
  return [&count](Job& trial, const Action& /*action*/) -> std::optional<Gain> {
    const std::optional<Kernel> kernel = kernelOf(trial, {});
    if (!kernel || ldsAccesses(*kernel).size() <= count)
      return std::nullopt;
    return Gain{say("{}, {}", counted(ldsAccesses(*kernel).size(), "LDS access", "LDS accesses"),
                    counted(pairCount(*kernel), "pair"))};
  };
}

} // namespace

std::vector<Padding> tryPaddings(const Job& job, const Kernel& kernel, const WorkGroup& group,
                                 const std::vector<SharedArray>& arrays) {
  const auto waysOf = [&](const SharedArray& array) { return ArrayUse(kernel, array.name).ways; };
  std::vector<SharedArray> crowded = arrays;
  std::erase_if(crowded, [&](const SharedArray& array) {
    return array.elementBytes == 0 || waysOf(array) < 2 ||
           (array.header.empty() && !array.isSizedAtLaunch() &&
            padRows(job.request.source, array, 1).empty());
  });
  std::ranges::stable_sort(crowded, std::greater(), waysOf);
  std::vector<Padding> paddings;
  for (const SharedArray& array : crowded)
    if (paddings.size() < mostArrays)
      paddings.push_back(tryPadding(job, kernel, group, array));
  return paddings;
}

std::optional<Offer> tryInlining(const Job& job, const NamedFunction& callee,
                                 const NamedFunction& kernel) {
  static const llvm::Regex attribute(R"((__attribute__ *\(\( *_*noinline_* *\)\)|__noinline__) *)");
  const SourceLines source(job.request.source);
  const int line = attribute.match(source.at(callee.line)) ? callee.line : callee.line - 1;
  if (!attribute.match(source.at(line)))
    return std::nullopt;
  std::size_t before = 0;
  const Action showKernel{.options = {{functionOption, kernel.name}}};
  Experiment(job, [&](Job& trial, const Action& /*action*/) {
    before = ldsAccesses(kernelOf(trial, {}).value_or(Kernel{})).size();
    return std::nullopt;
  }).probe(showKernel);
  Action action = showKernel;
  action.edits = {{line, line, attribute.sub("", source.at(line))}};
  return Experiment(job, moreAccessesThan(before), {.runsBriefly = true})
      .offer({.label = say("Let {} be inlined", callee.name),
              .action = action,
              .onlyAnnotates = true});
}

std::optional<Offer> tryOtherArch(const Job& job, const std::vector<int>& values) {
  const std::size_t none = 0;
  Experiment trials(job, moreAccessesThan(none), {.trials = 4});
  for (const int value : values) {
    const std::string flag = say("-D{}={}", archMacro, value);
    if (auto offer =
            trials.offer({"Compile with " + flag, {.flags = flagsWith(job.request, flag)}}))
      return offer;
  }
  return std::nullopt;
}

} // namespace passwalk::lds
