// What stays, why, and what would help.

#include "engine/labs/motion/telling/pictures.h"
#include "engine/source/phrase.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/abridged.h"
#include "engine/trace/midway.h"
#include "engine/trace/say.h"

namespace passwalk::motion {
namespace {

constexpr std::size_t mostReloads = 3;

std::string mentionAt(const Story& story, const Work& work) {
  return work.line > 0 ? say("{} on line {}", mention(story, work), work.line)
                       : mention(story, work);
}

std::string memoryReason(const Story& story, const Kept& kept, Cause cause) {
  if (!kept.culprit())
    return say(
        "it may set `errno`, which is a write to memory, and LICM will not move a write past {}",
        mentionAt(story, *kept.conditions.otherRead));
  const Work& culprit = *kept.culprit();
  const std::string who =
      (culprit.isAccess() || source::isPhrase(culprit.text) || !culprit.text.ends_with(')')
           ? ""
           : "the call ") +
      mentionAt(story, culprit);
  if (cause == Cause::Errno)
    return say("it may set `errno`, which is a write to memory, and {} may touch the same bytes",
               who);
  if (kept.isGivenWhatIsWritten())
    return say("{} writes into {}, the very memory that the call is given, so the next call may "
               "give another value{}",
               who, snippet(culprit.base),
               kept.work.base == "strlen" ? ". A 0 stored there would shorten the string" : "");
  if (culprit.onlySetsErrno && cause == Cause::Overwritten)
    return say(
        "{} may set `errno`, and alias analysis cannot rule out that this is the same memory", who);
  if (culprit.meetsThreads)
    return say("{} {}. LLVM assumes that there another thread may hand over data at any address, "
               "and so takes it to change all memory that others can reach",
               who, culprit.isAccess() ? "is atomic" : "is a point at which threads meet");
  if (kept.conditions.isRegrown)
    return say("{} really changes it, whenever the container has to grow", who);
  if (culprit.kind == Work::Kind::Load && cause == Cause::Overwritten)
    return say("{} is volatile, so LLVM counts it as a write, and it may be to the same "
               "memory",
               who);
  if (const std::optional<std::int64_t> iteration = kept.conditions.meetsIn)
    return say("{} really gets to this cell, in {}", who,
               *iteration == 1 ? "the first iteration"
                               : say("iteration {} if the loop runs that long", *iteration));
  if (kept.conditions.overlaps)
    return say("{} really shares bytes with it", who);
  if (kept.conditions.neverMeets)
    return say("{} only moves away from this cell, but alias analysis does not follow the loop's "
               "counter that far",
               who);
  const char* harm = cause == Cause::Read                 ? "read what it writes"
                     : kept.work.kind == Work::Kind::Call ? "change the memory that it uses"
                                                          : "overwrite it";
  if (kept.conditions.hasLostTypeTag)
    return say("it lost its type tag when it left the inner loop, and without that, {} may {}", who,
               harm);
  const auto isOtherCall = [&](const Work& each) {
    return each.kind == Work::Kind::Call && !each.isMinor && each.text != culprit.text;
  };
  if (const auto call = std::ranges::find_if(kept.conditions.writers, isOtherCall);
      call != kept.conditions.writers.end())
    return say("{} may {}, and so may {}", who, harm, mentionAt(story, *call));
  return say("{} may {}{}", who, harm,
             kept.causes.size() > 1 ? "" : ", for all that alias analysis can tell");
}

std::string guardClause(const Conditions& found) {
  if (found.guardingLoopLine > 0)
    return say("it runs only if the loop on line {} is entered", found.guardingLoopLine);
  return found.guard ? say("it runs only if the test {} on line {} lets it",
                           snippet(found.guard->text, 24), found.guard->line)
                     : "it runs only under a condition";
}

/// What the user vouches for by taking one of the edits.
std::string promiseOf(const Kept& kept) {
  if (kept.causes.size() > 1)
    return "neither matters";
  switch (kept.causes.front()) {
  case Cause::Effects:
    return "the call only gives a value";
  case Cause::Loop:
    return "its value never changes";
  case Cause::Errno:
    return "nothing depends on that `errno`";
  case Cause::MayTrap:
    return "it cannot trap";
  case Cause::NewStore:
    return "a store after the loop does no harm";
  default:
    return kept.isGivenWhatIsWritten() ? "the value never changes" : "the two never meet";
  }
}

std::string promisesOf(const Kept& kept, const Fixes& fixes) {
  std::vector<std::string> promises;
  if (fixes.declaresCulprit)
    promises.push_back(say("{} writes no memory", snippet(kept.culprit()->text, 24)));
  if (fixes.promises)
    promises.push_back(promiseOf(kept));
  // A loop's own test runs in any case.
  const bool mayBeNew = fixes.runsEarly && !kept.has(Cause::MayTrap) &&
                        !kept.conditions.cannotTrap && kept.work.kind != Work::Kind::Arithmetic &&
                        !kept.isInTest;
  return join(promises, ", or that ") +
         (mayBeNew ? ", and that it is safe even if the loop is skipped" : "");
}

std::string clauseFor(const Story& story, const Kept& kept, Cause cause) {
  const Conditions& found = kept.conditions;
  switch (cause) {
  case Cause::Volatile:
    return say("it is {}, so every single access must happen as written",
               found.isVolatile ? "volatile" : "atomic");
  case Cause::Effects:
    return found.writes
               ? "the call may have side effects: LLVM has to assume that it writes memory, "
                 "and that the next call gives another value"
               : "the call may throw an exception, which must not come early";
  case Cause::Convergent:
    return "the call is convergent: the threads of a group must reach it together";
  case Cause::Errno:
  case Cause::Overwritten:
  case Cause::Read:
    return memoryReason(story, kept, cause);
  case Cause::MayTrap:
    return say("{}, and run early it might {}{}",
               found.barrier
                   ? mentionAt(story, *found.barrier) + " comes first and may never return"
                   : guardClause(found),
               kept.work.onlySetsErrno ? "set `errno` where your program does not" : "trap",
               found.isDivision       ? ", as a division by zero does"
               : kept.work.isAccess() ? " on a bad address"
                                      : "");
  case Cause::NewStore:
    return found.barrier
               ? say("{} may throw or never return, and memory must be up to date by then",
                     mentionAt(story, *found.barrier))
               : guardClause(found) +
                     ", so a store after the loop might write where your program never does";
  case Cause::Fused:
    return say("clang has fused the product into one multiply-add, {}, whose last operand changes",
               snippet(kept.parts.front().text));
  case Cause::Loop:
    return "once inlined, the call is a loop of its own, and LICM moves single instructions, never "
           "a whole loop";
  case Cause::Postponed:
    return "it may not be reached, and clang's first run of LICM moves only what is sure to run; a "
           "later run is bolder";
  case Cause::Crowded:
    return "the loop has over 100 memory accesses, and LICM stops asking about them";
  case Cause::Unknown:
    break;
  }
  return "it passes every test that this lab knows, and yet LICM leaves it";
}

/// The same two accesses, or the call and the access, in the alias lab.
std::optional<Offer> aliasOffer(const Story& story, const Kept& kept) {
  const Work* culprit =
      kept.has(Cause::Effects) || kept.has(Cause::Volatile) || kept.waitsForThreads()
          ? nullptr
          : kept.culprit();
  // The alias lab would still see the type tag.
  if (!culprit || kept.conditions.hasLostTypeTag || culprit->place.empty() ||
      kept.work.place.empty() || source::hasPhrase(culprit->place + kept.work.place) ||
      culprit->isMinor)
    return std::nullopt;
  const int calls = !culprit->isAccess() + !kept.work.isAccess();
  Action link{.step = calls == 0   ? "why"
                      : calls == 1 ? "effect"
                                   : "call",
              .options = {{"ask", say("{},{}", culprit->place, kept.work.place)},
                          {functionOption, story.settings.text(functionOption)}},
              .lab = "alias",
              .line = kept.work.frames.empty() ? kept.work.line : kept.work.frames.back()};
  if (const std::string start = startOf(story.job.request); !start.empty())
    link.options[midwayOption] = start;
  else if (culprit->isInlined || kept.work.isInlined)
    link.options["inline"] = "on";
  return Offer{"Ask the alias lab why", link};
}

void addFindings(Step& step, Checklist& tests, const Story& story, const Kept& kept,
                 const Fixes& fixes) {
  step.offers = fixes.offers;
  if (fixes.promises || fixes.declaresCulprit)
    step.text += say(" An edit is your unchecked promise that {}.", promisesOf(kept, fixes));
  if (fixes.offers.empty() && !fixes.inVain.empty())
    tests.items.push_back({.text = "Tried in vain", .explanation = fixes.inVain.back() + "."});
  if (const std::optional<Offer> link = aliasOffer(story, kept)) {
    step.offers.push_back(*link);
    const auto failed = std::ranges::find(tests.items, Verdict::Fails, &ChecklistItem::verdict);
    if (failed != tests.items.end()) {
      failed->entity = "query";
      failed->action = link->action;
    }
  }
}

Checklist testsOf(const Kept& kept) {
  if (kept.has(Cause::Fused))
    return {
        {{Verdict::Holds, "Its operands never change"},
         {.verdict = Verdict::Fails, .text = "It is an instruction of its own", .decisive = true}}};
  if (kept.has(Cause::Loop))
    return {{{Verdict::Holds, "Its arguments never change"},
             {.verdict = Verdict::Fails, .text = "It has no loop inside", .decisive = true}}};
  return kept.work.kind == Work::Kind::Store ? cellTests(kept.conditions, &kept)
                                             : hoistTests(kept.work, kept.conditions, &kept);
}

std::vector<Pin> pinsFor(const Kept& kept) {
  const bool isStore = kept.work.kind == Work::Kind::Store;
  std::vector<Pin> pins{{kept.work, Tone::Red, "stays", kept.loop, isStore ? -1 : kept.loop,
                         isStore ? kept.loop : -1}};
  const Cause cause = kept.causes.front();
  if (cause == Cause::Errno && !kept.culprit())
    pins.push_back({*kept.conditions.otherRead, Tone::Orange, "in the way", kept.loop});
  else if (cause == Cause::Overwritten || cause == Cause::Read || cause == Cause::Errno)
    pins.push_back({*kept.culprit(), Tone::Orange,
                    kept.conditions.meetsIn           ? "gets there"
                    : kept.conditions.writers.empty() ? "may read it"
                                                      : "may change it",
                    kept.loop});
  else if ((cause == Cause::MayTrap || cause == Cause::NewStore) && kept.conditions.barrier)
    pins.push_back({*kept.conditions.barrier, Tone::Orange, "may not return", kept.loop});
  else if ((cause == Cause::MayTrap || cause == Cause::NewStore) && kept.conditions.guard)
    pins.push_back({*kept.conditions.guard, Tone::Orange, "may skip it", kept.loop});
  return pins;
}

} // namespace

std::string reasonOf(const Story& story, const Kept& kept) {
  const std::string first = clauseFor(story, kept, kept.causes.front());
  return kept.causes.size() == 1
             ? first
             : say("{}; besides, {}", first, clauseFor(story, kept, kept.causes[1]));
}

std::string realNote(const RealVerdicts& real, const Work& work, bool isFreed) {
  return say("In {}, {} {}.",
             real.level.empty() ? "a plain `-O2` build" : "your " + code(real.level) + " build",
             snippet(work.text, 24),
             isFreed ? "is gone from the loop after all, moved or merged by other passes"
                     : "is still in the loop");
}

void tellKept(const Story& story, int number, const Fixes& fixes) {
  const int index = story.kept[number - 1];
  const Kept& kept = story.licm.kept[index];
  Step step{.id = say("kept:{}", number),
            .title = shortCode(kept.work.text, 24) + " stays",
            .text =
                say("{} stays in the loop on line {}: {}.", capitalized(mention(story, kept.work)),
                    story.licm.loops[kept.loop].line, reasonOf(story, kept)),
            .evidence = kept.has(Cause::Unknown) ? Evidence::Unexplained : Evidence::Derived,
            .group = "What has to stay",
            .focus = lineEntities({kept.work.line}),
            .raw = story.licmRaw};
  if (kept.isConfirmed)
    step.text += " In a second run, told that nothing overlaps it, LICM did move it.";
  Checklist tests = testsOf(kept);
  std::vector<std::string> waiting;
  std::ranges::transform(kept.waiting, std::back_inserter(waiting), &Work::text);
  if (!waiting.empty())
    tests.items.push_back({.text = "Held back with it: " + snippets(waiting, 2)});
  addFindings(step, tests, story, kept, fixes);
  step.columns = story.beside({{"No move", "", drawCode(story, kept.loop, pinsFor(kept))},
                               {"LICM's conditions", "", tests}});
  if (story.real && std::ranges::count(story.real->freed, index) > 0)
    noteRealCompile(step, {story.real->command, false, realNote(*story.real, kept.work, true)},
                    {"See your own compile", {.lab = "pipeline"}});
  story.report.step(std::move(step));
}

std::vector<int> chooseReloads(const Story& story) {
  return chooseSome(story, story.gvn.kept, mostReloads, [](const Kept&) { return 0; });
}

void tellReload(const Story& story, int number, const Fixes& fixes) {
  const Kept& kept = story.gvn.kept[chooseReloads(story)[number - 1]];
  Step step{.id = say("reloaded:{}", number),
            .title = shortCode(kept.work.text, 18) + " is loaded again",
            .text = say("{} had this value, yet GVN must keep {}: in between, {}.",
                        capitalized(mentionAt(story, *kept.earlier)), mentionAt(story, kept.work),
                        reasonOf(story, kept)),
            .evidence = Evidence::Derived,
            .group = "What GVN reuses",
            .focus = lineEntities({kept.work.line}),
            .raw = story.gvnRaw};
  Checklist tests{{{Verdict::Holds, "The same address was used before"},
                   {Verdict::Holds, "That happens on every path to here"},
                   {.verdict = Verdict::Fails,
                    .text = "Nothing in between writes there",
                    .explanation = capitalized(mention(story, *kept.culprit())) + " may.",
                    .decisive = true}}};
  addFindings(step, tests, story, kept, fixes);
  const std::vector<Pin> pins{
      {.work = *kept.earlier, .tone = Tone::Green, .note = "has it", .feeds = 2},
      {*kept.culprit(), Tone::Orange, "may change it"},
      {kept.work, Tone::Red, "stays"}};
  step.columns =
      story.beside({{"No reuse", "", drawCode(story, -1, pins)}, {"GVN's conditions", "", tests}});
  story.report.step(std::move(step));
}

} // namespace passwalk::motion
