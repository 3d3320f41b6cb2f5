// Whether each `#pragma omp parallel for` is safe, and if not, two threads that race.

#include "engine/labs/loops/telling/story.h"
#include "engine/source/phrase.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <span>

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Kind = SharingFinding::Kind;

std::string verb(const RacingAccess& access) {
  return access.writes ? "writes" : "reads";
}

std::string raceWords(const SharingFinding& race) {
  const bool isNamed = !race.first.iteration.empty();
  return say(
      "{}{} {} {} on line {}, and {}, on another thread, {} it{}{}.",
      race.needsEqualData                           ? "If two iterations find the same data, "
      : race.sizes.empty() || race.sizes.size() > 2 ? ""
                                                    : say("With {}, ", snippets(race.sizes)),
      isNamed ? say("iteration {}", code(race.first.iteration)) : "one iteration",
      race.isConditional ? (race.first.writes ? "may write" : "may read") : verb(race.first),
      source::inSentence(race.cell), race.first.line,
      isNamed ? code(race.second.iteration) : "a later one",
      race.isConditional ? (race.second.writes ? "may write" : "may read") : verb(race.second),
      race.second.text == race.first.text ? "" : " as " + source::inSentence(race.second.text),
      race.second.line == race.first.line ? "" : say(" on line {}", race.second.line));
}

/// For a finding that changes the result.
std::string mistakeWords(const SharingFinding& finding) {
  const std::string name = source::inSentence(finding.name);
  const std::string clause = code(finding.clause);
  switch (finding.kind) {
  case Kind::PrivateButCarried:
    return say("An iteration reads the {} that an earlier one left, but under {} it finds only its "
               "own thread's copy.",
               name, clause);
  case Kind::PrivateButUnset:
    return say("The loop reads {}, but under {} each thread's copy starts without a value.", name,
               clause);
  case Kind::PrivateButNeeded:
    if (finding.clause.empty())
      return say(
          "Code after the loop reads {}, but each thread counts with its own copy. It needs {}.",
          name, code(say("lastprivate({})", finding.name)));
    return say("Code after the loop reads {}, but under {} what the loop put there is lost.", name,
               clause);
  case Kind::PrivateButLost:
    return say("The loop writes {}, but under {} each thread fills a copy, which is then "
               "thrown away.",
               name, clause);
  case Kind::LastMayNotSet:
    return say(
        "Under {}, code after the loop gets the last iteration's {}, and that iteration need "
        "not set it. It needs {}.",
        clause, name, code(say("lastprivate(conditional: {})", finding.name)));
  case Kind::LastOfOwnRun:
    return say(
        "Whether an iteration sets {} depends on a running value, of which each thread knows "
        "only its own part. So {} may keep another iteration's than the plain loop does.",
        name, clause);
  case Kind::ChangedByAll:
    return say("Every thread of the region runs line {}, which changes the {} that they share and "
               "that this loop uses. It needs `#pragma omp single`.",
               finding.line, name);
  case Kind::WrongStep:
    return say("Under {}, each thread works out {} from the number of its iteration. But the loop "
               "moves it by another step than that.",
               clause, name);
  case Kind::RunByAll:
    return say(
        "This `parallel for` stands inside a parallel region, each of whose threads runs the "
        "whole loop. So they all write the same cells of {}. A plain `for` would share the loop "
        "out among them.",
        name);
  case Kind::NotSharedOut:
    return say("Without `for`, `omp parallel` shares nothing out. Every thread runs all iterations "
               "of the loop, so with two threads all its work on {} is done twice.",
               name);
  case Kind::SharedCounter:
    return say("Every thread runs the loop on line {} around this one, and they all step the same "
               "{}. It must be private to the region.",
               finding.line, name);
  case Kind::PrivateButBypassed:
    return say(
        "The loop gets at {} through a function, a lambda or a pointer. That misses the copies "
        "that {} makes, and all threads share the original.",
        name, clause);
  case Kind::WrongReduction:
    return say("The loop does more, or other, with {} than {} says, and each thread sees only its "
               "own part of the result.",
               name, clause);
  case Kind::OutsideSection:
    return say("The loop reaches {}, but the section in {} leaves that out. Each thread's copy has "
               "only the section's cells.",
               code(finding.cell), clause);
  default:
    return capitalized(raceWords(finding));
  }
}

/// A sentence or two.
std::string wordsFor(const SharingFinding& finding) {
  const std::string name = source::inSentence(finding.name);
  const std::string clause = code(finding.clause);
  switch (finding.kind) {
  case Kind::Private:
    return say("Each thread has its own {}.", name);
  case Kind::Reduction:
    return say("Each thread gathers into its own {}, and {} combines them.", name, clause);
  case Kind::Guarded:
    return say("Threads share {}, but take turns under {}.", name, clause);
  case Kind::Disjoint:
    return say("No iteration touches a cell of {} that another writes.", name);
  case Kind::UnknownCells:
    return say("We cannot tell which cell {} is. {}",
               source::isPhrase(finding.cell) ? source::inSentence(finding.cell)
                                              : snippet(finding.cell),
               finding.isOfRead ? "There is a race if another iteration writes it."
                                : "Two iterations race if they pick the same one.");
  case Kind::UnknownCall:
    return say("We found no race in the loop itself, but cannot see what the call {} {} on line {} "
               "reads or writes.",
               source::isPhrase(finding.name) ? "through" : "to", name, finding.line);
  case Kind::SharedSeed:
    return say("All threads hand {} the same seed, which it changes. So what it gives an iteration "
               "depends on their timing, and can change from run to run.",
               name);
  case Kind::HiddenState:
    return say("{} keeps one hidden state, which all threads share. So what it gives an iteration "
               "depends on their timing, and can change from run to run.",
               name);
  case Kind::UnknownOrder:
    return say(
        "Threads share {} under {}, which fixes no order among them. The loop passes on what "
        "it finds there, so its result may depend on that order.",
        name, clause);
  case Kind::UnknownWait:
    if (finding.isOfRead)
      return say("This loop's own iterations do not race. But under the `nowait` on line {}, other "
                 "threads may still be writing {}, which it uses. We do not check whether the two "
                 "meet.",
                 finding.line, name);
    return say("Under `nowait`, a thread goes on while others are still writing {}, and the code "
               "that follows uses it too. We do not check whether the two meet.",
               name);
  case Kind::UnknownThreads:
    return say("What becomes of {} depends on which thread runs which iteration, or on locks, and "
               "we follow neither.",
               name);
  case Kind::UnknownReduction:
    return say("We cannot confirm that the loop changes {} only as {} says.", name, clause);
  default:
    return mistakeWords(finding);
  }
}

std::string detailOf(const SharingFinding& finding) {
  if (finding.kind == Kind::NotSharedOut)
    return "written by every thread";
  if (finding.kind == Kind::Race || finding.kind == Kind::RunByAll ||
      finding.kind == Kind::SharedCounter || finding.kind == Kind::ChangedByAll)
    return "shared: a race";
  if (finding.kind == Kind::Disjoint)
    return "shared, in separate cells";
  if (finding.kind == Kind::HiddenState || finding.kind == Kind::SharedSeed)
    return "one state for all threads";
  if (finding.kind >= Kind::UnknownCells && finding.kind <= Kind::UnknownThreads)
    return "cannot tell";
  return finding.clause.empty() ? "one for each thread" : snippet(finding.clause);
}

Checklist checklistOf(const PragmaVerdict& verdict, std::size_t most) {
  Checklist list;
  // What else was found holds only once the loop is shared out.
  const std::span all =
      std::span(verdict.findings).first(verdict.lacksFor() ? 1 : verdict.findings.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index + 1 == most && all.size() > most) {
      list.items.push_back({.text = say("and {} more", all.size() - index)});
      break;
    }
    list.items.push_back({.verdict = all[index].kind >= Kind::PrivateButCarried ? Verdict::Fails
                                     : all[index].kind >= Kind::UnknownCells    ? Verdict::Partly
                                                                                : Verdict::Holds,
                          .text = source::inSentence(all[index].name),
                          .detail = detailOf(all[index]),
                          .entity = all[index].line > 0 ? lineEntity(all[index].line) : ""});
  }
  if (list.items.empty())
    list.items.push_back({Verdict::Holds, "The loop writes nothing that threads share"});
  return list;
}

/// Two threads side by side in time, which reach the cell at the same moment.
Timeline threadsOf(const SharingFinding& race) {
  constexpr double length = 10;
  constexpr double from = 5;
  constexpr double to = 9;
  Timeline timeline{.axis = {"time", 0, length}};
  for (const RacingAccess* access : {&race.first, &race.second}) {
    const bool isFirst = access == &race.first;
    const std::string iteration = !access->iteration.empty() ? access->iteration
                                  : isFirst                  ? "one iteration"
                                                             : "a later one";
    timeline.tracks.push_back(
        {say("thread {}", isFirst ? 0 : 1),
         {{.from = isFirst ? 0.5 : 1,
           .to = from,
           .label = iteration,
           .fill = TimelineSpan::Fill::Tint},
          {.from = from,
           .to = to,
           .label = say("{} {}", verb(*access),
                        shortened(access->text.empty() ? race.cell : access->text, 20)),
           .tone = access->writes ? Tone::Orange : Tone::Green,
           .entity = lineEntity(access->line)}}});
  }
  timeline.bands = {{from, to, "in either order"}};
  return timeline;
}

void tellPragma(const Subject& subject, const PragmaVerdict& verdict, const std::string& id) {
  const std::optional<bool> isSafe = verdict.isSafe();
  const SharingFinding* race =
      !verdict.findings.empty() && verdict.findings.front().kind == Kind::Race
          ? &verdict.findings.front()
          : nullptr;
  Step step{.id = id,
            .title = !isSafe   ? say("Line {}: no verdict on this pragma", verdict.line)
                     : *isSafe ? say("Line {}: the pragma is safe", verdict.line)
                     : verdict.lacksFor()
                         ? say("Line {}: every thread runs the whole loop", verdict.line)
                     : race ? say("Line {}: two threads race", verdict.line)
                            : say("Line {}: the pragma changes the result", verdict.line),
            .text = reasonFor(verdict),
            .evidence = Evidence::Derived,
            .focus = lineEntities({verdict.line})};
  if (race) {
    step.text +=
        race->hasShortStride
            ? " A row is then longer than the stride in the subscript, and runs into the next."
        : verdict.cure.empty()
            ? " Nothing says which comes first."
            : say(" It needs {}{}.", code(verdict.cure),
                  verdict.cureRounds ? ", which may change the last digits" : "");
    step.columns = subject.stack({{.title = "Two threads", .content = threadsOf(*race)},
                                  {.content = checklistOf(verdict, 4)}});
  } else {
    step.columns = subject.stack(
        {{.content = subject.excerpt(verdict.line, std::min(verdict.lastLine, verdict.line + 5),
                                     verdict.line, isSafe == true ? Tone::Green : Tone::Orange)},
         {.title = "What the loop writes", .content = checklistOf(verdict, 6)}});
  }
  noteIgnoredPragmas(step, subject.job.request, subject.program.ignoredPragmas, verdict.line,
                     verdict.line);
  subject.tell(std::move(step));
}

} // namespace

std::string reasonFor(const PragmaVerdict& verdict) {
  const std::optional<bool> isSafe = verdict.isSafe();
  if (isSafe != true && !verdict.findings.empty() &&
      verdict.findings.front().kind >= Kind::UnknownCells)
    return wordsFor(verdict.findings.front());
  std::string turns;
  for (const SharingFinding& finding : verdict.findings)
    if (finding.kind == Kind::Guarded && (turns.empty() || finding.clause != "ordered"))
      turns = finding.clause == "ordered"
                  ? ", except under `ordered`, where they take turns in the loop's own order"
                  : ", except where they take turns, in no fixed order";
  const bool hasSection = std::ranges::any_of(
      verdict.findings, [](const SharingFinding& each) { return each.clause.ends_with("])"); });
  return say("No two iterations{} touch a shared cell that one of them writes{}.{}{}",
             verdict.isInChunks ? " of different chunks" : "", turns,
             verdict.trustsRows       ? " That holds as long as no two arrays or rows overlap, and "
                                        "subscripts stay in their rows."
             : verdict.trustsPointers ? " That holds as long as the arrays do not overlap."
                                      : "",
             hasSection ? " The clause's section must hold every cell that the loop uses." : "");
}

std::string pragmaStep(std::size_t index) {
  return index == 0 ? "openmp" : say("openmp-{}", index + 1);
}

void tellPragmas(const Subject& subject, const std::vector<PragmaVerdict>& verdicts) {
  for (std::size_t index = 0; index < verdicts.size(); ++index)
    tellPragma(subject, verdicts[index], pragmaStep(index));
}

} // namespace passwalk::loops
