// Outside LDS there are no pairs: two accesses merge into one wider one, if they touch.

#include "engine/labs/lds/telling/steps.h"

namespace passwalk::lds {
namespace {

std::string policyName(const Gpu& gpu, const Access& access) {
  const int bits = access.cachePolicy;
  if (bits == 0)
    return "default";
  if (gpu.generation >= 12)
    return code(say("th:{} scope:{}", bits & 7, bits >> 3 & 3));
  const bool renamed = gpu.name >= "gfx940" && access.memory != Memory::Scalar;
  const std::map<int, std::string> flags{{1, renamed ? "sc0" : "glc"},
                                         {2, renamed ? "nt" : "slc"},
                                         {4, "dlc"},
                                         {16, renamed ? "sc1" : "scc"}};
  std::vector<std::string> names;
  for (const auto& [bit, name] : flags)
    if (bits & bit)
      names.push_back(name);
  return code(names.empty() ? asText(bits) : join(names, " "));
}

std::string kindName(const Access& access) {
  static const std::map<Memory, std::string> names{
      {Memory::Scalar, "scalar"}, {Memory::Buffer, "buffer"}, {Memory::Global, "global"}};
  return say("{} {}s", access.kind.starts_with("FLAT") ? "flat" : names.at(access.memory),
             verbOf(access));
}

Checklist checklistFor(const Gpu& gpu, const Access& low, const Access& high, bool canMove) {
  Checklist list;
  const auto test = [&](bool holds, const std::string& text, const std::string& detail) {
    if (list.items.empty() || !list.items.back().decisive)
      list.items.push_back({.verdict = holds ? Verdict::Holds : Verdict::Fails,
                            .text = text,
                            .detail = detail,
                            .decisive = !holds});
  };
  const int end = low.offset + low.width;
  test(low.base == high.base, "They have the same base", code(mainBase(low)));
  test(end == high.offset, "One ends where the other starts",
       say("{} + {} {} {}", low.offset, low.width, end == high.offset ? "=" : "≠", high.offset));
  test(low.offset % 4 == 0, "They start on a 4-byte word", say("byte {}", low.offset));
  test(hasWiderForm(gpu, low, high), "One instruction can do both",
       say("{} + {} = {} bytes", low.width, high.width, low.width + high.width));
  test(low.cachePolicy == high.cachePolicy, "They have the same cache policy",
       say("{} and {}", policyName(gpu, low), policyName(gpu, high)));
  test(canMove, "One can move next to the other", "");
  return list;
}

Step mergeStep(const Story& story, const Merge& merge) {
  const Kernel& kernel = story.kernel;
  const Instruction& low = kernel[merge.low];
  const Instruction& high = kernel[merge.high];
  const std::string made = code(shortOpcode(kernel[merge.merged]));
  Fusion fusion{{lineFor(kernel, merge.low, lowTone), lineFor(kernel, merge.high, highTone)},
                {lineFor(kernel, merge.merged, Tone::Green)}};
  Step step{.title = "Two image or typed accesses merge",
            .text = say("The pass merges these two into one {}. Its rules for images and typed "
                        "buffers depend on their channels, and are not retraced here.",
                        made),
            .evidence = Evidence::Observed,
            .focus = {accessEntity(merge.low), accessEntity(merge.high)},
            .raw = story.mir({merge.low, merge.high, merge.merged}, true)};
  if (!low.access || !high.access) {
    step.columns = story.stack({{.content = std::move(fusion)}});
    return step;
  }
  const int width = low.access->width + high.access->width;
  fusion.after.back().note = say("one {} of {} bytes", verbOf(*low.access), width);
  const Checklist checklist = checklistFor(kernel.gpu, *low.access, *high.access, true);
  step.title = say("Two {} become one of {} bytes", kindName(*low.access), width);
  step.text =
      say("{} merge into one {}. Outside LDS an instruction has just one offset, so the two "
          "must be adjacent, and must ask the same of the caches.",
          low.access->loadsArguments ? "Two loads of the kernel's arguments"
                                     : capitalized(nameBoth(low, high)),
          made);
  step.evidence = checklist.items.back().decisive ? Evidence::Unexplained : Evidence::Derived;
  step.columns = story.stack({{.content = std::move(fusion)}, {.content = checklist}});
  return step;
}

std::string whyApart(const Kernel& kernel, const Refusal& refusal) {
  const Access& low = kernel.access(refusal.access);
  const Access& high = kernel.access(refusal.partner);
  switch (refusal.reason) {
  case Reason::Gap:
    if (high.offset < low.offset + low.width)
      return say("both cover byte {}, and only accesses that lie end to end merge", high.offset);
    return say("the first ends at byte {} and the second starts at byte {}. Outside LDS an "
               "instruction has just one offset, so it covers one unbroken range",
               low.offset + low.width, high.offset);
  case Reason::Misaligned:
    return "they do not start on a 4-byte word";
  case Reason::NoSuchWidth:
    return say("{} has no instruction for {} bytes followed by {}", kernel.gpu.name, low.width,
               high.width);
  case Reason::CachePolicy:
    return say("their cache policies differ ({} and {}), and one instruction has only one",
               policyName(kernel.gpu, low), policyName(kernel.gpu, high));
  case Reason::MayAlias:
    return say("{} stands between them and may alias the one that would move",
               nameOf(kernel[refusal.obstacle]));
  case Reason::SharedRegister:
    return say("{} stands between them and shares a register with the one that would move",
               nameOf(kernel[refusal.obstacle]));
  default:
    return "LLVM did not merge them, though they pass every test that PassWalk knows of";
  }
}

Step refusalStep(const Story& story, const Refusal& refusal) {
  const Kernel& kernel = story.kernel;
  const Access& low = kernel.access(refusal.access);
  Listing listing{.lines = {lineFor(kernel, refusal.access, lowTone),
                            lineFor(kernel, refusal.partner, highTone)}};
  if (refusal.obstacle >= 0)
    listing.lines.insert(listing.lines.begin() + 1, lineFor(kernel, refusal.obstacle, Tone::Red));
  return {.title = say("Two {} stay apart: {}", kindName(low), reasonName(refusal.reason)),
          .text = say("{} share a base, but {}.",
                      capitalized(nameBoth(kernel[refusal.access], kernel[refusal.partner])),
                      whyApart(kernel, refusal)),
          .evidence =
              refusal.reason == Reason::Unexplained ? Evidence::Unexplained : Evidence::Derived,
          .columns =
              story.stack({{.content = std::move(listing)},
                           {.content = checklistFor(kernel.gpu, low, kernel.access(refusal.partner),
                                                    refusal.obstacle < 0)}}),
          .focus = {accessEntity(refusal.access), accessEntity(refusal.partner)},
          .raw = story.mir({refusal.access, refusal.obstacle, refusal.partner}, true)};
}

} // namespace

void tellOtherMerges(const Story& story) {
  const auto tell = [&](Step step, std::string id) {
    step.id = std::move(id);
    step.group = "Other memory";
    story.report.step(std::move(step));
  };
  int merges = 0;
  for (const Merge& merge : story.kernel.merges)
    if (!story.kernel[merge.merged].isLds())
      tell(mergeStep(story, merge), say("merge-{}", ++merges));
  int refusals = 0;
  for (const Refusal& refusal : explainUnmerged(story.kernel))
    tell(refusalStep(story, refusal), say("apart-{}", ++refusals));
}

} // namespace passwalk::lds
