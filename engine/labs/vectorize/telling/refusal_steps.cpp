#include "engine/labs/vectorize/telling/refusal_steps.h"

#include "engine/source/phrase.h"
#include "engine/telling/side_by_side.h"

#include <algorithm>
#include <span>

namespace passwalk::vectorize {
namespace {

constexpr std::size_t mostWords = 62;
constexpr std::size_t mostObjections = 3;
constexpr std::size_t mostTrialsShown = 5;
constexpr std::size_t iterationsDrawn = 7;

LaneRow cellRow(const LoopRun& run, std::size_t access, std::string text, Tone tone) {
  LaneRow row{.text = std::move(text)};
  for (std::size_t index = 0; index < std::min(run.iterations.size(), iterationsDrawn); ++index)
    row.cells.push_back(
        {run.iterations[index].accesses[access].cells.front(), static_cast<double>(index), tone});
  return row;
}

/// Leads an arrow to each read from the latest earlier iteration that wrote its cell.
bool connect(const LaneRow& writes, LaneRow& reads) {
  bool connected = false;
  for (int later = 0; later < reads.cells.size(); ++later)
    for (int earlier = 0; earlier < later; ++earlier)
      if (!writes.cells[earlier].text.empty() &&
          writes.cells[earlier].text == reads.cells[later].text) {
        reads.cells[later].sources = {earlier};
        connected = true;
      }
  return connected;
}

/// The first write and read of the scalar run through which a value passes between iterations.
std::optional<Lanes> dependencePicture(const LoopRun& run) {
  if (run.iterations.empty())
    return std::nullopt;
  const std::vector<Access>& accesses = run.iterations.front().accesses;
  for (std::size_t write = 0; write < accesses.size(); ++write)
    for (std::size_t read = 0; read < accesses.size(); ++read) {
      if (!accesses[write].writes || accesses[read].writes)
        continue;
      Lanes lanes{.rows = {cellRow(run, write, "writes", Tone::Orange),
                           cellRow(run, read, "reads", Tone::Green)}};
      if (!connect(lanes.rows[0], lanes.rows[1]))
        continue;
      while (lanes.headings.size() < lanes.rows[0].cells.size())
        lanes.headings.push_back(ordinal(lanes.headings.size() + 1));
      return lanes;
    }
  return std::nullopt;
}

/// Adds the sentence if the caption has room for it.
bool addIfRoom(std::string& caption, const std::string& sentence, const std::string& toCome = {}) {
  const std::string longer = trimmed(caption + " " + sentence);
  // Program text counts as one word.
  const std::vector<std::string> parts = split(longer + " " + toCome, '`');
  std::size_t words = 0;
  for (std::size_t part = 0; part < parts.size(); part += 2)
    words += std::ranges::count(parts[part], ' ');
  if (words <= mostWords)
    caption = longer;
  return words <= mostWords;
}

/// Short, where one store is behind both.
std::string secondSentence(const Refusal& first, const Refusal& second) {
  if (first.obstacle && second.obstacle && first.obstacle->kind == Obstacle::Kind::UpdatedCell &&
      second.obstacle->kind == Obstacle::Kind::UpdatedCell &&
      first.obstacle->other == second.obstacle->other)
    return say("The same goes for {}.", quoted(second.obstacle->subject));
  const bool isSameStore = second.cause == Cause::ReloadedValue && first.obstacle &&
                           first.obstacle->other == second.obstacle->other &&
                           second.obstacle->stores;
  return isSameStore ? say("It may overwrite {} too.", quoted(second.obstacle->subject))
                     : second.text + ".";
}

/// `ending` is what the experiments found, which is never cut.
std::string caption(const Story& story, const std::vector<Refusal>& refusals,
                    const std::string& ending, const Remedy* remedy) {
  const std::string warning = remedy ? remedy->warning : "";
  if (refusals.empty())
    return trimmed("LLVM left this loop as it was, and gave no reason. It does that when it finds "
                   "no workable plan, or sees that its own run-time checks cannot pass. " +
                   ending + " " + warning);
  std::string text = refusals.front().text + ".";
  if (story.outcome.isVectorized())
    return say("LLVM can go no wider than {} lanes. {} {}", story.width(), text,
               refusals.front().explanation);
  if (refusals.size() > 1) {
    const std::string first = text;
    const char* count = refusals.size() == 2 ? "Two" : "Several";
    text = say("{} things stand in the way. {}", count, first);
    if (!addIfRoom(text, secondSentence(refusals[0], refusals[1]), ending))
      text = say("{} things stand in the way, as listed. {}", count, first);
  } else {
    addIfRoom(text, refusals.front().explanation, ending + " " + warning);
  }
  text = trimmed(text + " " + ending);
  // The list of trials has the whole warning in any case.
  if (!addIfRoom(text, warning) && remedy && remedy->change.caveat != experiment::Caveat::None)
    text += remedy->change.caveat == experiment::Caveat::Promise
                ? " That is a promise, which the trials spell out."
                : " Rounding may change.";
  return text;
}

/// LLVM's own advice is untried, and may name a place in a library.
std::string withoutAdvice(const std::string& remark) {
  return shortened(remark.substr(0, std::min({remark.find('\n'), remark.find(". Use #"),
                                              remark.find(". Try "), remark.find(". Enable ")})),
                   200);
}

Checklist objections(const Story& story, const std::vector<Refusal>& refusals) {
  Checklist list;
  for (const Refusal& refusal :
       std::span(refusals).first(std::min(refusals.size(), mostObjections)))
    list.items.push_back(
        {.verdict = story.outcome.isVectorized() ? Verdict::Partly : Verdict::Fails,
         .text = refusal.text,
         .detail = say("line {}", refusal.line),
         .explanation = refusals.size() > 2 ? "" : refusal.explanation,
         .entity = lineEntity(refusal.line)});
  if (refusals.size() > mostObjections)
    list.items.push_back({.text = say("And {} more", refusals.size() - mostObjections)});
  if (refusals.empty())
    list.items.push_back(
        {.verdict = Verdict::Fails, .text = "Not vectorized, with no remark that says why"});
  else if (const std::string& remark = refusals.front().remark; !remark.empty())
    list.items.push_back({.text = "In LLVM's words", .explanation = withoutAdvice(remark)});
  return list;
}

/// Whether a store can reach what the loop reloads is the alias lab's field.
std::optional<Offer> aliasLink(const Story& story, const std::vector<Refusal>& refusals) {
  for (const Refusal& refusal : refusals) {
    const bool isAboutPair =
        refusal.cause == Cause::ReloadedBound || refusal.cause == Cause::ReloadedValue;
    if (!isAboutPair || !refusal.obstacle->stores || story.usesIrNames ||
        refusal.obstacle->isCall || source::isPhrase(refusal.obstacle->subject) ||
        source::isPhrase(refusal.obstacle->other))
      continue;
    Action link{.step = "why", .lab = "alias", .line = refusal.line};
    // Inside `v.size()` there are several loads. The line alone leads to the loop's dearest pair.
    if (!refusal.obstacle->subject.ends_with("()"))
      link.options["ask"] = say("{},{}", refusal.obstacle->other, refusal.obstacle->subject);
    return Offer{"Ask the alias lab why", link};
  }
  return std::nullopt;
}

Step whyNot(const Story& story, const std::vector<Refusal>& refusals,
            const std::string& ending = {}, const Remedy* remedy = nullptr) {
  const auto isOurs = [](const Refusal& each) { return each.remark.empty() || each.obstacle; };
  Step step{.id = "why-not",
            .title = story.outcome.isVectorized() ? "Why the width is limited"
                                                  : "Why the loop stays scalar",
            .text = caption(story, refusals, ending, remedy),
            .evidence = refusals.empty()                        ? Evidence::Unexplained
                        : std::ranges::any_of(refusals, isOurs) ? Evidence::Derived
                                                                : Evidence::Observed,
            .group = "The decision",
            .columns = story.stack({{"What LLVM objects to", "", objections(story, refusals)}}),
            .controls = {"target", "width", "fast-math"},
            .raw = story.after};
  std::vector<int> lines{story.loop.line};
  std::ranges::transform(refusals, std::back_inserter(lines), &Refusal::line);
  step.focus = lineEntities(lines);
  return step;
}

void addDependencePicture(const Story& story, Step& step) {
  if (std::optional<Lanes> picture = dependencePicture(story.preview);
      picture && !story.loop.dependences.empty())
    step.columns[0].scenes.push_back(story.report.scene(
        {"The cells that each iteration touches",
         "an arrow is a value that a later iteration needs", *std::move(picture)}));
}

Refusal explainNoPlan(const Story& story, Refusal cost) {
  std::vector<std::string> carried;
  for (const Phi& phi : story.loop.phis)
    if (phi.category != Phi::Category::Induction)
      carried.push_back(phi.name);
  return {.text = "LLVM finds no way to build vector code for this loop" +
                  (carried.empty() ? "" : ", which carries " + snippets(carried)),
          .explanation = "Its remark speaks of cost, but even a forced width changes nothing.",
          .line = story.loop.line,
          .remark = std::move(cost.remark)};
}

std::string gainOf(const Fix& fix) {
  return say("With {}, {}.", fix.remedy.state, fix.gain);
}

std::string nothingHelped(const Findings& findings) {
  for (const Fix& fix : findings.tried)
    if (fix.trial.result == experiment::Trial::Result::CannotRun && !fix.gain.empty())
      return gainOf(fix) + " But we could not check its output, so we do not offer it.";
  const auto wrong = std::ranges::find_if(findings.tried, [](const Fix& fix) {
    return fix.trial.result == experiment::Trial::Result::ChangesOutput;
  });
  std::string text;
  if (wrong != findings.tried.end())
    text = say("We tried it with {}, but that changes the output.", wrong->remedy.state);
  else if (!findings.tried.empty())
    text = findings.tried.size() == 1
               ? say("We tried it with {}, in vain.", findings.tried.front().remedy.state)
               : say("None of the {} changes that we tried helped.", findings.tried.size());
  const bool hidesRecurrence = findings.behind && findings.behind->second.cause == Cause::Carried;
  if (!findings.culprits.empty() && !hidesRecurrence)
    text += say(" Without {}, the rest is vectorized.",
                snippet(findings.culprits.front().subjects.front()));
  else if (findings.behind)
    text = say("With {}, LLVM gets further, and meets something else. {}.", findings.behind->first,
               findings.behind->second.text);
  if (findings.isCutShort)
    text += " The search stopped at its limit.";
  return text.empty() ? "We know of no change that is worth trying." : trimmed(text);
}

/// What worked comes first.
Checklist trialList(const Findings& findings) {
  std::vector<Fix> fixes = findings.tried;
  std::ranges::stable_partition(fixes, [](const Fix& fix) { return fix.trial.works(); });
  Checklist list;
  for (const Fix& fix : std::span(fixes).first(std::min(fixes.size(), mostTrialsShown))) {
    const bool works = fix.trial.works();
    const bool isPlainMiss = fix.trial.result == experiment::Trial::Result::NoGain;
    list.items.push_back(
        {.verdict = works ? Verdict::Holds : Verdict::Fails,
         .text = capitalized(fix.remedy.state),
         .detail = isPlainMiss ? "still scalar" : "",
         .explanation =
             works ? trimmed(say("{}. {}", capitalized(fix.trial.finding()), fix.remedy.warning))
             : isPlainMiss ? ""
                           : capitalized(shortened(fix.trial.finding(), 90)) + ".",
         .action = works ? fix.trial.change.action : Action{}});
  }
  if (fixes.size() > mostTrialsShown)
    list.items.push_back({.text = say("And {} more, in vain", fixes.size() - mostTrialsShown)});
  for (const edits::Rewrite& culprit :
       std::span(findings.culprits).first(std::min<std::size_t>(findings.culprits.size(), 2)))
    list.items.push_back(
        {.verdict = Verdict::Partly,
         .text = say("Without {}, the rest is vectorized", snippet(culprit.subjects.front())),
         .detail = "no fix",
         .entity = lineEntity(culprit.line)});
  if (findings.isCutShort)
    list.items.push_back({.text = "The search stopped at its limit"});
  return list;
}

DiffSide sideOf(std::string title, Tone tone, const Listing& listing, bool isLinked) {
  DiffSide side{.title = std::move(title), .tone = tone};
  for (const ListingLine& line : listing.lines)
    side.lines.push_back({isLinked ? line : ListingLine{.text = line.text}});
  return side;
}

std::string runOf(const experiment::Trial& trial) {
  if (trial.tested.run != "same")
    return "It could not be run on sample data.";
  return say("On sample data, the output stayed the same{}.",
             trial.change.caveat == experiment::Caveat::Rounding ? ", rounding aside" : "");
}

/// The lines that a fix edits, before and after.
void tellEdit(const Story& story, const Fix& fix) {
  const std::vector<Edit>& edits = fix.trial.change.action.edits;
  const int first = std::min(edits.front().firstLine, story.place.line);
  const int last = std::max(edits.back().lastLine, story.place.lastLine);
  const SourceLines edited(applyEdits(story.job.request.source, edits));
  const bool hasRun = fix.trial.tested.run == "same";
  Comparison change = sideBySide(
      story.syntax(),
      sideOf("Yours", Tone::Orange, story.source.listing(first, last, story.syntax()), true),
      sideOf("Changed", Tone::Green,
             edited.listing(first, last + edited.count() - story.source.count(), story.syntax()),
             false),
      Folding::AwayFromChanges);
  story.report.step(
      {.id = "fix",
       .title = "A change that works",
       .text = say("{} {}", trimmed(gainOf(fix) + " " + fix.remedy.warning), runOf(fix.trial)),
       .evidence = hasRun ? Evidence::Executed : Evidence::Observed,
       .group = "What helps",
       .columns = story.stack({{fix.trial.change.label, fix.trial.detail, std::move(change)}}),
       .focus = story.loopLine(),
       .offers = {fix.trial.offer()}});
}

} // namespace

void tellRefusals(const Story& story) {
  const std::vector<Refusal> refusals =
      explainRemarks(story.loop, story.outcome, story.configuration);
  if (refusals.empty() && story.outcome.transformed)
    return;
  Step step = whyNot(story, refusals);
  addDependencePicture(story, step);
  story.report.step(std::move(step));
}

void tellFindings(const Story& story, const Findings& findings) {
  std::vector<Refusal> refusals = explainRemarks(story.loop, story.outcome, story.configuration);
  if (refusals.empty() && story.outcome.transformed)
    return;
  std::vector<Fix> fixes;
  std::ranges::copy_if(findings.tried, std::back_inserter(fixes),
                       [](const Fix& fix) { return fix.trial.works(); });
  const bool isSilent = refusals.empty();
  if (findings.hasNoPlan)
    refusals = {explainNoPlan(story, refusals.front())};
  if (!fixes.empty() && !fixes.front().uncovered.empty()) {
    // Its line is one of the edited source.
    refusals.push_back(fixes.front().uncovered.front());
    refusals.back().line = story.loop.line;
    if (refusals.back().cause == Cause::Cost)
      refusals.back().text = "With that gone, LLVM still expects no gain on this target";
  }
  Step step = fixes.empty() ? whyNot(story, refusals, nothingHelped(findings))
                            : whyNot(story, refusals, gainOf(fixes.front()), &fixes.front().remedy);
  if (isSilent && !(fixes.empty() && findings.culprits.empty()))
    step.evidence = Evidence::Derived;
  addDependencePicture(story, step);
  if (Checklist tried = trialList(findings); !tried.items.empty())
    step.columns.push_back(
        story.column({{"What we tried", "each was compiled again", std::move(tried)}}, 0.8));
  for (const Fix& fix : fixes)
    step.offers.push_back(fix.trial.offer());
  if (const std::optional<Offer> link = aliasLink(story, refusals))
    step.offers.push_back(*link);
  story.report.step(std::move(step));
  const auto edit = std::ranges::find_if(
      fixes, [](const Fix& fix) { return !fix.trial.change.action.edits.empty(); });
  if (edit != fixes.end())
    tellEdit(story, *edit);
}

} // namespace passwalk::vectorize
