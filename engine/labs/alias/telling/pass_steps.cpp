#include "engine/labs/alias/telling/changes.h"
#include "engine/labs/alias/telling/steps.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

constexpr std::size_t mostRows = 100;
constexpr std::size_t mostAnswersRecalled = 2;
constexpr std::size_t mostChangesListed = 3;
constexpr std::size_t mostFramedLines = 8;
const std::string group = "What the answers buy";

/// Decisive answers first, then the other definite ones, each in the order of asking.
std::vector<const Asked*> byImportance(const ClientRun& run) {
  std::vector<const Asked*> sorted;
  sorted.reserve(run.asked.size());
  for (const Asked& asked : run.asked)
    sorted.push_back(&asked);
  std::ranges::stable_sort(sorted, std::greater(), [](const Asked* asked) {
    return std::tuple(asked->decisive, asked->isDefinite(), asked->first != asked->second);
  });
  return sorted;
}

std::string subjectOf(const Asked& asked) {
  return say("{} and {}", snippet(asked.firstLabel, 26), snippet(asked.secondLabel, 26));
}

Table askedTable(const ClientRun& run) {
  Table table{.headings = {"About", "Answer", "Who knew", "Times", ""}};
  for (const Asked* asked : byImportance(run)) {
    if (table.rows.size() == mostRows) {
      table.rows.push_back({{say("and {} more", run.asked.size() - mostRows)}});
      break;
    }
    table.rows.push_back(
        {.cells = {subjectOf(*asked), code(asked->answerName()),
                   asked->provider ? nameOf(*asked->provider) : "nobody", asText(asked->times),
                   asked->decisive ? "decisive" : ""},
         .entity = "asked:" + asked->topic(),
         .action = asked->isDefinite() && run.changes()
                       ? Action{.option = "force", .value = asked->topic(), .step = "lost"}
                       : Action{}});
  }
  return table;
}

std::string decisiveText(const ClientRun& run) {
  const auto count = std::ranges::count_if(run.asked, &Asked::decisive);
  if (!run.needsAnswers)
    return run.changes() ? "Its change depends on none of the answers." : "It changed nothing.";
  if (count == 0)
    return run.searchCutShort
               ? "Its change depends on them, but the search for which was cut short."
               : "Its change depends on them together, but on no single one.";
  return say(
      "Running it again without each answer shows that {}{} of the {} different ones {} decisive.",
      run.searchCutShort ? "at least " : "", count, run.asked.size(), count == 1 ? "is" : "are");
}

Scene passChooser(const std::vector<ClientRun>& runs, const ClientRun& chosen) {
  Grid grid{.rows = {{.note = "gains from answers?"}},
            .values = {{"no", "no", "", Tone::Quiet}, {"yes", "yes", "", Tone::Green}},
            .current = static_cast<int>(&chosen - runs.data()),
            .action = {"pass", "{}{}"}};
  for (const ClientRun& run : runs) {
    grid.columns.push_back({.label = asText(run.client->name),
                            .note = asText(run.client->gist),
                            .key = asText(run.client->option)});
    grid.cells.push_back(run.needsAnswers ? 1 : 0);
  }
  return {"Four optimisation passes", "", grid};
}

Step askedStep(const Story& story, const std::vector<ClientRun>& runs, const ClientRun& run) {
  int total = 0;
  for (const Asked& asked : run.asked)
    total += asked.times;
  const std::string title = say("What {} asks", run.client->name);
  Step step{.id = "asked",
            .title = title,
            .text =
                say("{} {}. In the function {} it asked {}. {}", run.client->name,
                    run.client->purpose, snippet(story.function),
                    total == 0 ? "nothing" : counted(total, "query", "queries"), decisiveText(run)),
            .evidence = Evidence::Observed,
            .invitation = std::ranges::any_of(run.asked, &Asked::decisive)
                              ? "Click a row to take its answer away."
                              : "Click another pass to see what it asks."};
  Listing outline;
  for (const ComparedLine& compared : sideOf(run.before).lines)
    outline.lines.push_back(compared.line);
  step.columns = story.stack(
      {passChooser(runs, run),
       run.asked.empty() ? Scene{"The function", "only what uses memory", outline}
                         : Scene{say("{}'s queries", run.client->name), "", askedTable(run)}});
  step.focus = story.focus();
  for (const Asked& asked : run.asked)
    if (asked.decisive)
      step.focus.push_back("asked:" + asked.topic());
  return step;
}

/// A short version is drawn in the frames of its loops, which grow to fill the pane.
Scene framed(const Snapshot& snapshot, const DiffSide& side, const std::vector<int>& unmatched) {
  Nesting nesting;
  for (int index = 0; const OutlineLine& line : snapshot.outline) {
    const bool isLoop = line.isLandmark && line.text == "loop:";
    const bool differs = std::ranges::count(unmatched, index++) > 0;
    nesting.rows.push_back({isLoop ? NestingRow::Kind::Frame : NestingRow::Kind::Code,
                            line.loopDepth, isLoop ? "loop" : shortCode(line.text, 28),
                            line.line > 0 ? say("line {}", line.line) : "",
                            isLoop    ? Tone::Blue
                            : differs ? side.tone
                                      : Tone::Plain,
                            outlineEntity(line)});
  }
  for (const std::string& part : split(side.summary, ','))
    if (!part.empty())
      nesting.rows.push_back({.kind = NestingRow::Kind::Remark, .text = trimmed(part)});
  return {side.title, "", nesting};
}

/// Sets two versions side by side, over a list. The lines that differ are the step's focus.
void compareIn(Step& step, const Story& story, const Snapshot& left, const Snapshot& right,
               const std::array<DiffSide, 2>& sides, Scene list) {
  const Unmatched unmatched = unmatchedLines(sides[0], sides[1]);
  for (const auto& [snapshot, indices] :
       {std::pair(&left, unmatched.left), {&right, unmatched.right}}) {
    for (const OutlineLine& line : snapshot->outline)
      story.link(outlineEntity(line), {line.line});
    for (const int index : indices)
      step.focus.push_back(outlineEntity(snapshot->outline[index]));
  }
  if (step.focus.empty())
    step.focus = story.focus();
  if (std::max(left.outline.size(), right.outline.size()) <= mostFramedLines) {
    step.columns = {story.column({framed(left, sides[0], unmatched.left)}),
                    story.column({framed(right, sides[1], unmatched.right), std::move(list)})};
    return;
  }
  step.columns = story.stack(
      {{.content = sideBySide(Syntax::Plain, sides[0], sides[1], Folding::AwayFromChanges)},
       std::move(list)});
}

Scene lossList(std::vector<std::string> changes) {
  changes.resize(std::min(changes.size(), mostChangesListed));
  Checklist checklist;
  for (const std::string& change : changes)
    checklist.items.push_back({Verdict::Fails, "no longer " + change});
  return {.content = checklist};
}

/// For versions that differ only in what their outlines leave out.
std::string otherInstructions(const Snapshot& snapshot) {
  return "and " + counted(snapshot.others, "other instruction") +
         (snapshot.othersInLoops > 0 ? say(", {} in loops", snapshot.othersInLoops) : "");
}

std::string gist(const std::vector<std::string>& changes, std::string_view link = " and ") {
  if (changes.size() < 2 || (changes.size() == 2 && changes[0] != changes[1]))
    return join(changes, link);
  return say("{} (one of {} changes)", changes.front(), changes.size());
}

std::string sentenceOf(const std::vector<std::string>& changes) {
  return changes.empty() ? "keeps every memory access, and changes only address calculations, "
                           "other arithmetic or control flow"
                         : gist(changes);
}

std::string changedText(const ClientRun& run, const std::vector<std::string>& changes) {
  const std::string text =
      run.needsAnswers
          ? say("With those answers, {} {}.", run.client->name, sentenceOf(changes))
          : say("{} {}. It needs no alias answer for that.", run.client->name, sentenceOf(changes));
  const bool hoistsLoad = std::ranges::any_of(changes, [](const std::string& change) {
    return change.starts_with("moves `load") && change.ends_with("out of the loop");
  });
  return hoistsLoad ? text + " That is legal unless the variable is volatile or atomic: the "
                             "compiler may assume that no other thread changes it meanwhile."
                    : text;
}

std::string unchangedText(const ClientRun& run) {
  const auto vague = std::ranges::find_if_not(run.asked, &Asked::isDefinite);
  if (vague == run.asked.end())
    return say("{} leaves the function as it is. No vague answer held it back: it found nothing of "
               "its kind to do.",
               run.client->name);
  if (!run.isHeldBack)
    return say("{} leaves the function as it is. It was told {} about {}, but {} for every "
               "such pair would not make it act either.",
               run.client->name, vague->answerName(), subjectOf(*vague),
               vague->isAboutCall ? "NoModRef" : "NoAlias");
  return say("{} leaves the function as it is. It was told {} about {}, and a pass that is unsure "
             "must not act.{}",
             run.client->name, vague->answerName(), subjectOf(*vague),
             vague->isAboutCall ? "" : " The alias matrix has the reasons for your accesses.");
}

/// The answers that the caption speaks of: those that the change rests on, or else the vague ones.
Scene tellingAnswers(const ClientRun& run) {
  std::vector<ChecklistItem> items;
  for (const Asked* asked : byImportance(run))
    if (run.changes() ? asked->decisive : !asked->isDefinite())
      items.push_back({.text = say("{}: {}", subjectOf(*asked), code(asked->answerName()))});
  const std::size_t all = items.size();
  if (all == 0)
    return {.content = Checklist{}};
  items.resize(std::min(all, mostAnswersRecalled));
  return {run.changes() ? "Decisive answers" : "Vague answers",
          items.size() < all ? say("{} of {}", items.size(), all) : "", Checklist{items}};
}

Step changeStep(const Story& story, const ClientRun& run) {
  const std::vector<std::string> changes = changesBetween(run.before, run.after);
  Step step{.id = "change",
            .title = run.changes() ? say("What {} does", run.client->name)
                                   : say("{} changes nothing", run.client->name),
            .text = run.changes() ? changedText(run, changes) : unchangedText(run),
            .evidence = Evidence::Observed,
            .controls = {"pass"}};
  std::array sides{sideOf(run.before, "Before", Tone::Orange),
                   sideOf(run.after, say("After {}", run.client->name), Tone::Green)};
  sides[0].summary = "only what uses memory";
  if (changes.empty() && run.changes()) {
    sides[0].summary += ", " + otherInstructions(run.before);
    sides[1].summary = otherInstructions(run.after);
  }
  compareIn(step, story, run.before, run.after, sides, tellingAnswers(run));
  return step;
}

std::vector<std::string> lostChanges(const ClientRun& run, const Snapshot& without) {
  std::vector<std::string> lost = changesBetween(run.before, run.after);
  for (const std::string& kept : changesBetween(run.before, without))
    if (const auto same = std::ranges::find(lost, kept); same != lost.end())
      lost.erase(same);
  return lost;
}

std::string lossText(const std::vector<std::string>& lost, bool differs) {
  if (!differs)
    return "The result is the same, so this answer alone bought nothing.";
  return lost.empty() ? "The result differs: in any lines that are tinted, or else in instructions "
                        "that use no memory."
                      : say("It no longer {}. That is what this one answer bought.",
                            gist(lost, ", and no longer "));
}

} // namespace

ClientRun& chooseClient(const Story& story, std::vector<ClientRun>& runs) {
  const auto best = std::ranges::max_element(runs, {}, [](const ClientRun& run) {
    return std::tuple(run.needsAnswers, !std::ranges::all_of(run.asked, &Asked::isDefinite),
                      !run.asked.empty());
  });
  std::vector<Choice> choices;
  choices.reserve(runs.size());
  for (const ClientRun& run : runs)
    choices.push_back({asText(run.client->option),
                       say("{}{}", run.client->name, run.needsAnswers ? " (gains here)" : "")});
  const std::string chosen = story.settings.settle("pass", asText(best->client->option), choices);
  return *std::ranges::find(runs, chosen, [](const ClientRun& run) { return run.client->option; });
}

const Asked* chooseForced(const Story& story, const ClientRun& run) {
  std::vector<const Asked*> definite = byImportance(run);
  std::erase_if(definite, [](const Asked* asked) { return !asked->isDefinite(); });
  definite.resize(std::min(definite.size(), mostRows));
  if (definite.empty() || !run.changes())
    return nullptr;
  std::vector<Choice> choices;
  choices.reserve(definite.size());
  for (const Asked* asked : definite)
    choices.push_back({asked->topic(), say("{} vs {}{}", asked->firstLabel, asked->secondLabel,
                                           asked->decisive ? " (decisive)" : "")});
  const std::string chosen = story.settings.settle("force", choices.front().value, choices);
  return *std::ranges::find(definite, chosen, &Asked::topic);
}

void tellClient(const Story& story, const std::vector<ClientRun>& runs, const ClientRun& run,
                const RawText& raw) {
  for (Step step : {askedStep(story, runs, run), changeStep(story, run)}) {
    step.group = group;
    step.raw = raw;
    story.report.step(std::move(step));
  }
}

void tellLoss(const Story& story, const ClientRun& run, const Asked& forced,
              const Snapshot& without) {
  const std::vector<std::string> lost = lostChanges(run, without);
  Step step{.id = "lost",
            .title = "Take one answer away",
            .text = say("We ran {} again, and made every provider say {} about {}. {}",
                        run.client->name, forced.vaguestName(), subjectOf(forced),
                        lossText(lost, without.ir != run.after.ir)),
            .evidence = Evidence::Observed,
            .group = group,
            .controls = {"pass", "force"},
            .raw = {.name = "IR without the answer", .text = without.ir, .language = Syntax::Ir}};
  compareIn(
      step, story, run.after, without,
      {sideOf(run.after, say("{} with {}", run.client->name, forced.answerName()), Tone::Green),
       sideOf(without, say("If the answer were {}", forced.vaguestName()), Tone::Red)},
      lossList(lost));
  story.report.step(std::move(step));
}

} // namespace passwalk::alias
