// The first step where it has no accesses to show, and what is added to it later in any case.

#include "engine/labs/lds/telling/instruction_help.h"
#include "engine/labs/lds/telling/steps.h"
#include "engine/telling/compile_notes.h"

namespace passwalk::lds {
namespace {

constexpr std::size_t mostOpeningLines = 12;

Listing instructionsLike(const Story& story, std::initializer_list<const char*> prefixes) {
  Listing listing{.syntax = Syntax::Assembly};
  for (const AssemblyLine& line : story.kernel.assembly.lines)
    for (const char* prefix : prefixes)
      if (line.text.starts_with(prefix) && listing.lines.size() < mostOpeningLines)
        listing.lines.push_back(linkedLine(line.text, line.origin.line));
  return listing;
}

Checklist usualCauses() {
  return {{
      {.verdict = Verdict::Fails,
       .text = "The function neither reads nor writes LDS",
       .explanation = "LDS is `local` memory in OpenCL, `__shared__` in HIP and CUDA, and "
                      "`addrspace(3)` in IR.",
       .decisive = true},
      {.text = "An array may have been optimised away",
       .explanation =
           "Reads of an array that nothing writes are deleted, and so are writes that "
           "nothing reads. A value that one lane writes and reads back stays in a register."},
  }};
}

/// One for each volatile access that reaches LDS by a flat instruction.
std::vector<int> volatileLines(const Kernel& kernel) {
  std::vector<int> lines;
  for (const int id : bankedAccesses(kernel))
    if (!kernel[id].isLds() && kernel[id].cuts)
      lines.push_back(kernel[id].line);
  return lines;
}

void explainFlat(const Story& story, Step& step, Listing flat) {
  const Surroundings& around = story.surroundings;
  step.title = "Its accesses are flat, not LDS accesses";
  step.text = say("{} So it uses flat loads and stores, which look at each address as they run to "
                  "find its memory. The pass makes LDS pairs only of DS instructions.",
                  !volatileLines(story.kernel).empty()
                      ? "LLVM leaves the pointer of a `volatile` access generic, even where it can "
                        "only lead into LDS."
                  : around.isKernel
                      ? "Here one pointer may point into LDS or into other memory, and LLVM cannot "
                        "tell which."
                      : say("{} is compiled on its own here, and LLVM cannot tell whether its "
                            "pointers point into LDS or into global memory.",
                            snippet(story.function)));
  step.evidence = Evidence::Derived;
  step.columns = story.stack({{"Flat instructions", "with their lines", std::move(flat)}});
}

std::string realNote(const Story& story, const RealCode& real) {
  const std::string build = story.level.empty() ? "Plain `-O2`" : "Your own command";
  if (!real.mnemonics)
    return say("{} leaves no such function on its own.", build);
  const auto pairs = std::ranges::count_if(*real.mnemonics, hasTwoOffsets);
  return say("{} gives other code: {}, {} among them.", build,
             counted(real.mnemonics->size(), "DS instruction"), counted(pairs, "pair"));
}

} // namespace

std::optional<ArchGuard> suspectGuard(const Story& story) {
  const std::vector<ArchGuard> guards = archGuardsIn(story.source);
  if (guards.empty() || !story.kernel.hasPass || !ldsAccesses(story.kernel).empty())
    return std::nullopt;
  const auto inside = std::ranges::find_if(guards, [&](const ArchGuard& guard) {
    return guard.line > story.surroundings.function.line;
  });
  return inside == guards.end() ? guards.back() : *inside;
}

Step emptyOpening(const Story& story) {
  Step step{.id = "accesses",
            .title = "No LDS access reaches the pass",
            .text = "This function has no LDS read or write left when the pass runs, so there is "
                    "nothing to pair.",
            .evidence = Evidence::Observed,
            .focus = story.functionFocus(),
            .raw = story.mir({}, false)};
  Listing flat = instructionsLike(story, {"flat_load", "flat_store"});
  if (!story.kernel.hasPass) {
    step.title = "The pass does not run";
    step.text = say("At {} the back end leaves out the pass that pairs LDS accesses, and most "
                    "others with it. The assembly follows as it is.",
                    code(story.level));
    step.columns = story.stack({{"Accesses that may reach LDS", "with their lines",
                                 instructionsLike(story, {"ds_", "flat_"})}});
    step.offers = {{"Compile with -O2", {.flags = flagsWith(story.job.request, "-O2")}}};
    step.raw = {};
    return step;
  }
  if (story.surroundings.mayReachLdsFlat && !flat.lines.empty()) {
    explainFlat(story, step, std::move(flat));
  } else if (const std::optional<ArchGuard> guard = suspectGuard(story)) {
    step.text += say(" Line {} tests {}, which names an NVIDIA GPU and may switch code off.",
                     guard->line, code(archMacro));
    step.columns = story.stack(
        {{.content = story.excerpt(guard->line, std::min(guard->line + 8, story.source.count()),
                                   guard->line)}});
    step.focus = lineEntities({guard->line});
  } else {
    if (story.surroundings.calls.empty())
      step.text += " Its other merges and its assembly follow, and the offset explorer works "
                   "without a kernel.";
    step.columns = story.stack({{.content = usualCauses()}});
    step.offers = {{"Open the offset explorer", {.step = "explorer"}}};
  }
  if (const std::vector<NamedFunction>& kernels = story.surroundings.kernels; !kernels.empty())
    step.offers.push_back({say("Show the kernel {}", shortened(kernels.front().name, 30)),
                           {.option = functionOption, .value = kernels.front().name}});
  return step;
}

void mentionUnseen(const Story& story, Step& step) {
  if (const std::vector<int> lines = volatileLines(story.kernel);
      !lines.empty() && !ldsAccesses(story.kernel).empty())
    step.text += say(" LLVM leaves {}, from line {} on, as flat instructions, which never pair.",
                     counted(lines.size(), "`volatile` access", "`volatile` accesses"),
                     std::ranges::min(lines));
  if (story.surroundings.calls.empty() || !story.kernel.hasPass)
    return;
  const LdsCall& call = story.surroundings.calls.front();
  step.text += say(" {} gets an LDS pointer on line {} but is not inlined, so its accesses are "
                   "not here.",
                   snippet(call.callee.name), call.line);
  step.offers.push_back({"Show " + shortened(call.callee.name, 30),
                         {.option = functionOption, .value = call.callee.name}});
}

void completeOpening(const Story& story, Step step, const std::vector<Offer>& fixes,
                     const RealCode& code) {
  RealCompile real{code.command, code.mnemonics == dsMnemonics(story.kernel.assembly)};
  if (!real.agrees)
    real.note = realNote(story, code);
  reportResult(story, real);
  if (real.agrees && fixes.empty())
    return;
  Action showReal{.options = {{"slp", "on"}, {"load-store-vectorizer", "on"}}};
  if (story.level.empty())
    showReal.flags = flagsWith(story.job.request, "-O2");
  if (!code.mnemonics && !story.surroundings.kernels.empty())
    showReal.options[functionOption] = story.surroundings.kernels.front().name;
  step.offers.insert(step.offers.begin(), fixes.begin(), fixes.end());
  noteRealCompile(step, real, {"Show the real compile", showReal});
  story.report.step(std::move(step));
}

} // namespace passwalk::lds
