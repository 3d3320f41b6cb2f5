// Which loops may run in parallel, and for each that may not, one arrow that shows why.

#include "engine/labs/loops/telling/dependence_words.h"
#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/polyhedral/telling/sharing_words.h"
#include "engine/source/phrase.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <set>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

std::string witnessStep(int loop) {
  return say("carried-{}", loop + 1);
}

std::string nameOf(const Region& region, const Loop& loop) {
  const bool isAmbiguous = std::ranges::count(region.loops, loop.iterator, &Loop::iterator) > 1;
  return isAmbiguous ? say("loop {} on line {}", loop.iterator, loop.line)
                     : "loop " + loop.iterator;
}

/// Prefers one on the main tie that has arrows, passes a value, and reaches only into the next
/// iteration.
const Dependence* witnessFor(const Region& region, int loop) {
  const Tie* tie = mainTie(region, loop);
  const auto merit = [&](const Dependence& dependence) {
    return std::tuple(dependence.carrier == loop, tie && dependence.array == tie->array,
                      !dependence.pairs.empty(), dependence.kind == DependenceKind::Raw,
                      std::ranges::count(dependence.distance, "0"));
  };
  const auto best = std::ranges::max_element(region.dependences.all, {}, merit);
  return best == region.dependences.all.end() || best->carrier != loop ? nullptr : &*best;
}

/// Has the carrying loop as an axis, and goes through the arrow's start.
Viewpoint viewOf(const Story& story, const Dependence& dependence, int pair) {
  const Statement& from = story.region.statements[dependence.from];
  const Statement& to = story.region.statements[dependence.to];
  const int carrier = story.region.loops[dependence.carrier].depth;
  const int depth = static_cast<int>(std::max(from.loops.size(), to.loops.size()));
  int other = carrier + 1 < depth ? depth - 1 : carrier - 1;
  for (int inner = static_cast<int>(dependence.distance.size()) - 1; inner > carrier; --inner)
    if (dependence.distance[inner] != "0")
      other = inner;

  Viewpoint view{.depths = {{from.loops.front(), std::minmax(carrier, other)}}};
  for (const auto& [statement, point] : {std::pair{&to, dependence.pairs[2 * pair + 1]},
                                         std::pair{&from, dependence.pairs[2 * pair]}})
    for (std::size_t axis = 0; axis < statement->loops.size(); ++axis)
      view.slices[story.region.iterators(*statement)[axis]] = statement->points[point][axis];
  return view;
}

/// What the arrow means for the loop, after a sentence that shows it.
std::string consequence(const Region& region, const Dependence& dependence,
                        const std::string& order) {
  const int loop = dependence.carrier;
  const Tie* tie = mainTie(region, loop);
  const std::string name = source::inSentence(region.arrays[dependence.array].name);
  const std::string clauses = clauseWords(region, loop);
  if (region.isParallel(loop))
    return say("But {} {}, so each iteration has its own, and the loop is "
               "parallel. Only Polly, which gives it one cell for all, keeps it in order.",
               name,
               region.arrays[dependence.array].name == region.loops[loop].iterator
                   ? "is only the counter, noted for the code after the loop"
               : region.arrays[dependence.array].dimensions == 0 &&
                       source::isPhrase(region.arrays[dependence.array].name)
                   ? "lasts for just one iteration"
                   : "is declared inside the loop");
  if (tie && tie->kind == Tie::Kind::Reduction)
    return say("But the loop only gathers values with {}, in which order hardly matters: a "
               "reduction.{}{}{}",
               code(tie->operation),
               clauses.empty() ? " We know no OpenMP clause that covers all it shares."
                               : say(" With {} it is parallel.", clauses),
               tie->rounds && !clauses.empty() ? " The last digits may then change." : "",
               tie->isMarkedByPolly ? " Polly finds this reduction by default; the lab turns that "
                                      "off to show the arrows."
                                    : "");
  if (!clauses.empty())
    return say(
        "No iteration needs another's value of {}, though. With {}, each thread has its own, "
        "and the loop is parallel.",
        name, clauses);
  return say("So {}, and one such arrow is enough: the loop on line {} cannot run in parallel.",
             order, region.loops[loop].line);
}

/// A scalar that only takes turns in its cell is what the DeLICM lab is about.
void offerDeLicm(const Story& story, int loop, Step& step) {
  const Region& region = story.region;
  const Tie* tie = mainTie(region, loop);
  // To the optimiser, one that never leaves a loop's body is only a register.
  std::set<std::vector<int>> homes;
  for (const Statement& statement : region.statements)
    if (tie && std::ranges::count(statement.accesses, tie->array, &Access::array) > 0)
      homes.insert(statement.loops);
  if (homes.size() > 1 && region.arrays[tie->array].dimensions == 0 &&
      tie->dependence != DependenceKind::Raw)
    step.offers.push_back({say("See what DeLICM makes of {}", region.arrays[tie->array].name),
                           {.lab = "delicm", .line = region.loops[loop].line}});
}

void showWitness(const Story& story, const Dependence& dependence, Step& step) {
  const Region& region = story.region;
  const Loop& loop = region.loops[dependence.carrier];
  const int pair = static_cast<int>(dependence.cells.size()) * 3 / 7;
  MarkLinks arrow = linksOf(region, dependence);
  arrow.pairs = {dependence.pairs[2 * pair], dependence.pairs[2 * pair + 1]};
  arrow.throughIndices = {dependence.cells[pair]};
  arrow.tone = Tone::Red;
  arrow.legend = say("{} on {}", fullName(dependence.kind), region.arrays[dependence.array].name);
  story.report().links(step.id, arrow);

  std::vector<PlottedStatement> ends{story.plotted[std::min(dependence.from, dependence.to)]};
  if (dependence.from != dependence.to)
    ends.push_back(story.plotted[std::max(dependence.from, dependence.to)]);
  const auto counter = [&](int statement, int end) {
    return code(say("{} = {}", loop.iterator,
                    region.statements[statement].points[arrow.pairs[end]][loop.depth]));
  };
  step.text = say("{}. {}", describePair(region, dependence, pair),
                  consequence(region, dependence,
                              say("iteration {} must wait for iteration {}",
                                  counter(dependence.to, 1), counter(dependence.from, 0))));
  step.columns = {
      {{story.report().scene(plotScene("Iterations", ends, viewOf(story, dependence, pair)))}}};
  step.links = {step.id};
  step.focus.push_back(step.id);
}

void tellWitness(const Story& story, int index) {
  const Loop& loop = story.region.loops[index];
  const Dependence* dependence = witnessFor(story.region, index);
  Step step{.id = witnessStep(index),
            .title = story.region.isParallel(index)
                         ? say("Why Polly keeps {} in order", nameOf(story.region, loop))
                     : clauseWords(story.region, index).empty()
                         ? say("Why {} is not parallel", nameOf(story.region, loop))
                         : say("What {} needs to be parallel", nameOf(story.region, loop)),
            .evidence = Evidence::Derived,
            .columns = {{{story.domainScene}}},
            .focus = {lineEntity(loop.line)}};
  if (!dependence && story.region.hasRelatedSizes) {
    step.evidence = Evidence::Derived;
    step.text = say("Polly does not call the loop on line {} parallel, yet no two of its "
                    "iterations meet. Polly takes each "
                    "value that is fixed before the loop for a size of its own, and misses that "
                    "some follow from others.",
                    loop.line);
  } else if (!dependence) {
    step.evidence = Evidence::Unexplained;
    step.text = say("Polly does not call the loop on line {} parallel, yet we found no dependence "
                    "that it carries while Polly's assumptions hold.",
                    loop.line);
  } else if (dependence->pairs.empty() &&
             (story.region.isParallel(index) || !clauseWords(story.region, index).empty())) {
    step.text =
        say("The loop on line {} carries a {} dependence on {}. {}", loop.line,
            abbreviation(dependence->kind), code(story.region.arrays[dependence->array].name),
            consequence(story.region, *dependence, {}));
  } else if (story.region.arrays[dependence->array].spansMembers) {
    step.text =
        say("To Polly, {} are one long array, on which the loop on line {} carries a {} "
            "dependence at distance {}. It arises only if a subscript runs past the end of "
            "one member into another. The language forbids that, but Polly does not rule it out.",
            source::inSentence(story.region.arrays[dependence->array].name), loop.line,
            abbreviation(dependence->kind), vectorText(dependence->distance));
  } else if (dependence->pairs.empty()) {
    step.text =
        say("The loop on line {} carries a {} dependence on {}, at distance {}. {}", loop.line,
            abbreviation(dependence->kind), code(story.region.arrays[dependence->array].name),
            vectorText(dependence->distance),
            !dependence->negativeSize.empty()
                ? say("It arises only if {} is negative, but Polly must be right for every value.",
                      snippet(story.region.spelled(dependence->negativeSize)))
            : story.region.truncated()
                ? "The corner that is drawn holds no such arrow."
                : "These sizes show no such arrow, but Polly must be right for every size.");
  } else {
    showWitness(story, *dependence, step);
  }
  offerDeLicm(story, index, step);
  if (dependence)
    step.raw = story.raw("isl relation", story.region.dependences.relations.at(dependence->kind),
                         "scops;deps", "-polly-print-deps");
  story.subject.tell(step);
}

ChecklistItem itemFor(const Region& region, int index, const std::string& entity) {
  const Loop& loop = region.loops[index];
  const std::string clauses = clauseWords(region, index);
  ChecklistItem item{.verdict = region.isParallel(index) ? Verdict::Holds
                                : clauses.empty()        ? Verdict::Fails
                                                         : Verdict::Partly,
                     .text = say("{}, line {}", code(loop.iterator), loop.line),
                     .detail = region.isParallel(index) || clauses.empty()
                                   ? parallelWords(region, index)
                                   : "needs a clause",
                     .entity = entity,
                     .indent = loop.depth};
  if (region.stuntedLoop >= 0 && item.verdict != Verdict::Fails) {
    item.verdict = Verdict::Note;
    item.detail = "not known";
    return item;
  }
  if (!clauses.empty())
    item.explanation =
        say("{} {}", region.isParallel(index) ? "Threads need" : "Parallel with", clauses);
  else if (region.isParallel(index) && !region.dependences.parallel[index])
    item.explanation = "Its arrows pass only through its own variables.";
  return item;
}

/// For a loop that is parallel. May be empty.
std::string threadsNeed(const Region& region, int index) {
  const Loop& loop = region.loops[index];
  const std::string clauses = clauseWords(region, index);
  if (!region.wrappingWrite.empty())
    return say(" But Polly assumes that the subscript of {} never comes round. At sizes where it "
               "does, iterations may meet.",
               snippet(region.wrappingWrite));
  if (!region.sharing.empty())
    for (const polyhedral::Tie& tie : region.sharing[index].ties)
      if (tie.kind == polyhedral::Tie::Kind::Carried && tie.array < 0)
        return say(" As written, though, threads would share {}, and no clause helps.",
                   snippet(tie.name));
  return clauses.empty()
             ? ""
             : say(" As written, {} still needs {} under OpenMP{}.", nameOf(region, loop), clauses,
                   loop.isPlainFor ? "" : ", and a `for` header with just one counter");
}

std::string titleFor(const std::vector<std::string>& parallel, const Region& region) {
  const std::size_t loops = region.loops.size();
  const bool showsNoArrow = std::ranges::all_of(
      region.dependences.all, [](const Dependence& each) { return each.pairs.empty(); });
  if (parallel.empty() && region.hasRelatedSizes && showsNoArrow)
    return "Polly finds no parallel loop";
  if (parallel.empty())
    return loops == 1   ? "The loop is not parallel"
           : loops == 2 ? "Neither loop is parallel"
                        : "No loop is parallel";
  if (parallel.size() == loops)
    return loops == 1 ? "The loop is parallel" : "Every loop is parallel";
  return parallel.size() == 1 ? say("Only {} is parallel", parallel.front())
                              : say("{} of {} loops are parallel", parallel.size(), loops);
}

} // namespace

void tellParallelLoops(const Story& story) {
  const Region& region = story.region;
  if (region.loops.empty() || !region.dependences.known)
    return;
  Checklist list;
  std::vector<std::string> parallel;
  std::vector<std::string> focus;
  bool needsClause = false;
  bool isPollysOwn = true;
  std::string forThreads;
  // Picking a parallel loop picks these no arrows, rather than leaving all of them on show.
  std::vector<std::string> links = story.dependenceLinks;
  story.report().links(links.emplace_back("no-arrows"), {});
  for (int index = 0; index < region.loops.size(); ++index) {
    const Loop& loop = region.loops[index];
    const std::string entity = say("loop:{}", index);
    story.report().group({entity, lineEntity(loop.line)});
    story.report().group({entity, links.back()});
    const bool isParallel = region.isParallel(index);
    const Dependence* witness = isParallel ? nullptr : witnessFor(region, index);
    // Only the kind that the list names: all three at once would be a tangle.
    for (std::size_t each = 0; witness && each < region.dependences.all.size(); ++each)
      if (const Dependence& dependence = region.dependences.all[each];
          dependence.carrier == index && dependence.kind == witness->kind)
        story.report().group({entity, story.dependenceLinks[each]});

    if (isParallel)
      parallel.push_back(nameOf(region, loop));
    else if (focus.empty() && region.dependences.all.size() > 2 && !story.isSliced(index))
      focus = {entity};
    if (isParallel && forThreads.empty())
      forThreads = threadsNeed(region, index);
    list.items.push_back(itemFor(region, index, entity));
    needsClause |= list.items.back().verdict == Verdict::Partly;
    isPollysOwn &= list.items.back().explanation.empty();
  }
  story.subject.tell(
      {.id = "parallel",
       .title = region.stuntedLoop >= 0 && !parallel.empty()
                    ? "Polly's model cannot show a loop parallel"
                    : titleFor(parallel, region) + (needsClause ? " without a clause" : ""),
       .text = "A loop is parallel if it carries no dependence: with the loops around it held "
               "still, no arrow leads from one of its iterations to another. They could then all "
               "run at once." +
               (story.doubt().empty() ? forThreads : story.doubt()),
       .evidence = isPollysOwn ? Evidence::Observed : Evidence::Derived,
       .columns = {{{story.domainScene}, 3},
                   {{story.report().scene({.title = "Loops", .content = list})}, 2}},
       .focus = focus,
       .links = links,
       .controls = story.controls(),
       .invitation = "Click a loop to see the arrows that stop it."});
  for (int index = 0; index < region.loops.size(); ++index)
    if (!region.dependences.parallel[index])
      tellWitness(story, index);
}

} // namespace passwalk::loops
