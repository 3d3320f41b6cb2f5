// Plans the steps about LDS, block by block or line by line, and opens them with an overview.

#include "engine/labs/lds/telling/steps.h"

namespace passwalk::lds {
namespace {

/// A walk with more pairs and leftovers than this gets short cuts.
constexpr std::size_t shortWalk = 8;

struct Chapter {
  bool hasSteps() const { return !pairs.empty() || !leftovers.empty(); }

  /// With each pair's number in the whole function.
  std::vector<std::pair<const Merge*, int>> pairs;
  /// Which of the plan's start here.
  std::vector<std::size_t> leftovers;
  int firstAccess = 0;
  int aloneCount = 0;
  std::string firstStep;
};

/// Two accesses that failed with each other make one step, as do all that never had a chance.
bool sharesStep(const Kernel& kernel, const Refusal& told, const Refusal& next) {
  if (told.reason != next.reason || kernel[told.access].block != kernel[next.access].block)
    return false;
  if (told.reason <= Reason::NoPairForm)
    return kernel[told.access].opcode == kernel[next.access].opcode;
  return told.partner == next.access && next.partner == told.access;
}

class Plan {
public:
  Plan(const Story& story, bool isByLine) : isByLine(isByLine) {
    const Kernel& kernel = story.kernel;
    for (const Merge& merge : kernel.merges)
      if (kernel[merge.merged].isLds()) {
        Chapter& chapter = chapterOf(kernel[merge.low]);
        chapter.pairs.emplace_back(&merge, ++pairCount);
        assign(chapter, merge.low, say("pair-{}", pairCount));
        assign(chapter, merge.high, say("pair-{}", pairCount));
      }
    for (const Refusal& refusal : story.unpaired)
      addLeftover(kernel, refusal);
    for (const int id : ldsAccesses(kernel))
      if (kernel.access(id).form == Access::Form::Pair)
        stepOf[id] = "earlier";
  }

  bool isLong() const { return pairCount + leftovers.size() > shortWalk; }

  bool isByLine;
  /// By line or by block.
  std::map<int, Chapter> chapters;
  std::map<int, std::string> stepOf;
  /// One for each step.
  std::vector<std::vector<Refusal>> leftovers;
  int pairCount = 0;

private:
  Chapter& chapterOf(const Instruction& access) {
    return chapters[isByLine ? access.line : access.block];
  }

  void assign(Chapter& chapter, int id, const std::string& step) {
    stepOf[id] = step;
    if (chapter.firstStep.empty()) {
      chapter.firstStep = step;
      chapter.firstAccess = id;
    }
  }

  void addLeftover(const Kernel& kernel, const Refusal& refusal) {
    Chapter& chapter = chapterOf(kernel[refusal.access]);
    ++chapter.aloneCount;
    const auto told = std::ranges::find_if(leftovers, [&](const auto& refusals) {
      return sharesStep(kernel, refusals.front(), refusal);
    });
    const std::size_t index = told - leftovers.begin();
    assign(chapter, refusal.access, say("alone-{}", index + 1));
    if (told == leftovers.end()) {
      if (!chapter.hasSteps())
        chapter.firstStep = stepOf[refusal.access];
      chapter.leftovers.push_back(index);
      leftovers.emplace_back();
    }
    leftovers[index].push_back(refusal);
  }
};

Step overview(const Story& story, const Plan& plan, const Rulers& rulers) {
  const std::vector<int> accesses = ldsAccesses(story.kernel);
  const std::size_t ready = accesses.size() - 2 * plan.pairCount - story.unpaired.size();
  std::vector<std::string> outcomes{plan.pairCount > 0
                                        ? say("makes {} (arcs)", counted(plan.pairCount, "pair"))
                                        : "makes no pair"};
  if (!story.unpaired.empty())
    outcomes.push_back(say("leaves {} alone (squares)", story.unpaired.size()));
  if (ready > 0)
    outcomes.push_back(say("finds {} ready made (diamonds)", counted(ready, "pair")));

  Listing listing{.syntax = Syntax::Plain};
  for (const int id : accesses)
    listing.lines.push_back(lineFor(story.kernel, id, Tone::Plain));
  std::vector<Scene> scenes{{"Sorted by offset",
                             "bytes from a base register; each row has its own scale",
                             rulers.whole()}};
  if (rulers.whole().tracks.size() <= 3)
    scenes.push_back({"In program order", "machine instructions, where a name with % is a register",
                      std::move(listing)});
  return {.id = "accesses",
          .title = say("The pass meets {}", counted(accesses.size(), "LDS access", "LDS accesses")),
          .text = say("LDS is the GPU's shared memory. A pass in LLVM's back end joins two reads, "
                      "or two writes, into one instruction if they use one base register and their "
                      "constant offsets fit. Here it {}.",
                      listed(outcomes)),
          .evidence = Evidence::Observed,
          .columns = story.stack(std::move(scenes)),
          .focus = story.functionFocus(),
          .raw = story.mir(accesses, false),
          .invitation = "Click any mark to see why."};
}

std::string chapterName(const Story& story, const Plan& plan, int key) {
  if (!plan.isByLine)
    return "Block " + story.kernel.blockNames[key];
  return key > 0 ? say("Line {}", key) : "No one line";
}

Step contentsStep(const Story& story, const Plan& plan) {
  Table table{.headings = {plan.isByLine ? "line" : "block", plan.isByLine ? "code" : "first line",
                           "pairs made", "left alone"},
              .sortable = plan.chapters.size() > shortWalk};
  for (const auto& [key, chapter] : plan.chapters) {
    std::vector<std::string> cells{key > 0 ? asText(key) : "–",
                                   key > 0 ? snippet(trimmed(story.source.at(key)), 44) : ""};
    if (!plan.isByLine)
      cells = {code(story.kernel.blockNames[key]), asText(story.kernel[chapter.firstAccess].line)};
    cells.insert(cells.end(), {asText(chapter.pairs.size()), asText(chapter.aloneCount)});
    table.rows.push_back({.cells = cells, .action = {.step = chapter.firstStep}});
  }
  return {.id = "blocks",
          .title = plan.isByLine ? "One line at a time" : "One block at a time",
          .text = plan.isByLine
                      ? "The steps that follow are grouped by source line. A pair stands under the "
                        "line of its lower offset."
                      : say("The pass never looks beyond a basic block, and {} here have LDS "
                            "accesses for it to try. The steps that follow are grouped in the same "
                            "way.",
                            counted(plan.chapters.size(), "block")),
          .evidence = Evidence::Observed,
          .columns = story.stack({{.content = std::move(table)}}),
          .focus = story.functionFocus(),
          .invitation = say("Click a {} to jump to it.", plan.isByLine ? "line" : "block")};
}

std::vector<Step> chapterSteps(const Story& story, const Plan& plan, Rulers& rulers,
                               const Chapter& chapter) {
  std::vector<Step> steps;
  std::set<std::string> rebased;
  for (const auto& [merge, number] : chapter.pairs) {
    steps.push_back(pairStep(story, rulers, *merge, number));
    steps.back().id = plan.stepOf.at(merge->low);
    // In a long walk, once for each base register is enough.
    if (merge->addition >= 0 && steps.back().evidence != Evidence::Unexplained &&
        (rebased.insert(story.kernel.access(merge->low).base).second || !plan.isLong())) {
      steps.push_back(newBaseStep(story, *merge));
      steps.back().id = say("base-{}", number);
    }
  }
  for (const std::size_t index : chapter.leftovers) {
    const std::vector<Refusal>& refusals = plan.leftovers[index];
    steps.push_back(aloneStep(story, rulers, refusals));
    steps.back().id = plan.stepOf.at(refusals.front().access);
  }
  return steps;
}

} // namespace

Step tellPairing(const Story& story) {
  const std::vector<int> accesses = ldsAccesses(story.kernel);
  // In IR each access has a line to itself.
  const Plan plan(story, !story.usesIrNames && Plan(story, false).isLong());
  Rulers rulers(story, plan.stepOf);
  const int line = story.job.request.line;
  if (const auto asked =
          std::ranges::find(accesses, line, [&](int id) { return story.kernel[id].line; });
      line > 0 && asked != accesses.end())
    story.report.openOn(plan.stepOf.at(*asked));
  Step opening = accesses.empty() ? emptyOpening(story) : overview(story, plan, rulers);
  mentionUnseen(story, opening);
  opening.text += story.samples;
  story.report.step(opening);
  if (plan.isLong() && plan.chapters.size() > 1)
    story.report.step(contentsStep(story, plan));

  for (const auto& [key, chapter] : plan.chapters) {
    std::vector<Offer> shortCuts;
    if (plan.isLong()) {
      shortCuts.push_back({"Back to the overview", {.step = "accesses"}});
      const auto next = std::find_if(plan.chapters.upper_bound(key), plan.chapters.end(),
                                     [](const auto& later) { return later.second.hasSteps(); });
      if (next != plan.chapters.end())
        shortCuts.push_back({plan.isByLine ? "Skip to the next line" : "Skip to the next block",
                             {.step = next->second.firstStep}});
      shortCuts.push_back({"Skip to the assembly", {.step = "isa"}});
    }
    for (Step& step : chapterSteps(story, plan, rulers, chapter)) {
      step.group = say("{}: {}, {} alone", chapterName(story, plan, key),
                       counted(chapter.pairs.size(), "pair"), chapter.aloneCount);
      step.offers.insert(step.offers.end(), shortCuts.begin(), shortCuts.end());
      story.report.step(std::move(step));
    }
  }
  return opening;
}

} // namespace passwalk::lds
