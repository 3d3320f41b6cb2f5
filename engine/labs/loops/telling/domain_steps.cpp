// Which iterations there are: cut out bound by bound, then whole.

#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/geometry.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

LatticeAxis axisOf(const Cut& cut, int coordinate, const std::string& name) {
  std::set<int> values;
  for (const Coordinates& candidate : cut.candidates)
    values.insert(candidate[coordinate]);
  return {name, {values.begin(), values.end()}};
}

/// Half a step outside the bound, so that it passes between what stays and what goes.
LatticeShape boundary(const HalfPlane& half, const LatticePanel& panel) {
  const auto edge = [](const LatticeAxis& axis, bool high) {
    return axis.ticks.empty() ? (high ? 0.5 : -0.5)
                              : (high ? axis.ticks.back() + 0.5 : axis.ticks.front() - 0.5);
  };
  const Line line{static_cast<double>(half.across), static_cast<double>(half.down),
                  static_cast<double>(half.constant) + 0.5};

  std::vector<Point> ends = clip(line, {edge(panel.across, false), edge(panel.down, false)},
                                 {edge(panel.across, true), edge(panel.down, true)});
  return {LatticeShape::Kind::Line, ends, Tone::Red, half.formula};
}

Lattice plotCut(const Story& story, const Cut& cut, const std::string& id) {
  const std::vector<std::string> iterators = story.region.iterators(story.focused());
  const bool isFlat = cut.down < 0;
  LatticePanel panel{.across = axisOf(cut, 1, iterators[cut.across]),
                     .down = isFlat ? LatticeAxis{} : axisOf(cut, 0, iterators[cut.down])};
  std::vector<std::string> held;
  held.reserve(cut.held.size());
  for (const auto& [iterator, value] : cut.held)
    held.push_back(say("{} = {}", iterator, value));
  panel.title = join(held, ", ");

  const auto addLayer = [&](const std::string& name, std::vector<Coordinates> points, Glyph glyph) {
    std::vector<std::string> axes{panel.down.name, panel.across.name};
    if (isFlat) {
      axes = {panel.across.name};
      std::ranges::for_each(points, [](Coordinates& point) { point = {point[1]}; });
    }
    MarkSet marks = markSet(name, axes, points);
    marks.glyph = glyph;
    marks.tone = glyph == Glyph::Cross ? Tone::Red : statementTone(story.focus);
    panel.layers.push_back(
        {.marks = say("{}:{}", id, name), .across = isFlat ? 0 : 1, .down = isFlat ? -1 : 0});
    story.report().marks(panel.layers.back().marks, marks);
  };
  std::vector<Coordinates> removed;
  std::ranges::set_difference(cut.before, cut.after, std::back_inserter(removed));
  addLayer("still in", cut.after, statementGlyph(story.focus));
  addLayer("cut away", removed, Glyph::Cross);
  for (const HalfPlane& half : cut.halfPlanes)
    panel.shapes.push_back(boundary(half, panel));
  return {{panel}};
}

std::string captionOf(const Story& story, const Cut& cut, bool isFirst) {
  const Statement& statement = story.focused();
  const std::size_t removed = cut.before.size() - cut.after.size();
  const std::string effect =
      say("{}that cuts away {} and leaves {}{}.", story.withSizes(), counted(removed, "point"),
          cut.after.size(), cut.held.empty() ? "" : " in this slice");
  if (cut.loop < 0)
    return say("{} does not run in every iteration of its loops, but only where {}. {}",
               code(statement.name), code(cut.formula), effect);
  const Loop& loop = story.region.loops[cut.loop];
  const std::string opening =
      isFirst ? say("When does {} run? Start from a grid with a point for every value of the "
                    "counters. ",
                    code(statement.name))
              : "";
  const std::string naming = loop.renamedFrom.empty()
                                 ? ""
                                 : say(", where {} is your {} as the loop changes it",
                                       code(loop.iterator), code(loop.renamedFrom));
  return say("{}The loop on line {} keeps only points with {}{}. {}{}", opening, loop.line,
             code(cut.formula.empty() ? "any " + loop.iterator : cut.formula), naming, effect,
             story.caveat());
}

std::string describeDomains(const Story& story) {
  const Region& region = story.region;
  const Statement& statement = story.focused();
  const std::string name = code(statement.name);
  std::string text =
      say("{}{} runs {}{}. ", story.withSizes(), name, statement.truncated ? "more than " : "",
          counted(statement.points.size(), "time"));
  if (statement.points.size() == 0)
    return text + "Its iteration domain is empty." + story.caveat();
  text += say("Each point is one run, placed at its counters' values; together they are the "
              "iteration domain of {}.",
              name);
  if (region.statements.size() > 1 && !story.isPicked)
    text += " Every statement has its own.";
  if (!story.viewpoint.slices.empty())
    text += say(" With {} loops, the plot shows one slice.",
                std::ranges::max(region.loops, {}, &Loop::depth).depth + 1);
  return text + story.caveat();
}

std::string domainInvitation(const Story& story) {
  if (story.focused().points.size() == 0)
    return "Try larger sizes.";
  if (story.region.statements.size() > 5 && !story.isPicked)
    return "Pick a statement above to enlarge it.";
  return story.viewpoint.slices.empty() ? "" : "The slider above picks the slice.";
}

Table domainTable(const Story& story) {
  Table table{{"statement", "line", "runs"}};
  for (const Statement& statement : story.region.statements)
    table.rows.push_back({{code(statement.name), asText(statement.line),
                           say("{}{}", statement.points.size(), statement.truncated ? "+" : "")},
                          statementId(statement)});
  return table;
}

} // namespace

void tellCuts(const Story& story, const std::vector<Cut>& cuts) {
  for (const Cut& cut : cuts) {
    const bool isCondition = cut.loop < 0;
    const std::string id = isCondition ? "condition" : say("bound-{}", &cut - cuts.data() + 1);
    const int line = isCondition ? story.focused().line : story.region.loops[cut.loop].line;
    story.subject.tell(
        {.id = id,
         .title = say("{} {}", isCondition ? "Condition" : "Bound", shortened(cut.formula, 48)),
         .text = captionOf(story, cut, &cut == cuts.data()),
         .evidence = Evidence::Observed,
         .columns = {{{story.report().scene(
             {.title = say("Candidates for {}", story.focused().name),
              .content = plotCut(story, cut, id)})}}},
         .focus = {lineEntity(line)},
         .controls = std::vector<std::string>(story.region.statements.size() > 1, "statement"),
         .raw = story.raw("isl set", cut.raw, "scops", "-polly-print-scops")});
  }
}

void tellDomains(Story& story, const Survey& survey) {
  const Region& region = story.region;
  const bool isOne = region.statements.size() == 1 || story.isPicked;
  const std::string title = say("{}{}", region.truncated() ? "The first iterations" : "Iterations",
                                isOne ? " of " + story.focused().name : "");
  story.domainScene = story.report().scene(plotScene(title, story.shown(), story.viewpoint));
  std::vector<std::string> domains;
  domains.reserve(region.statements.size());
  for (const Statement& statement : region.statements)
    domains.push_back(statement.domain);

  Step step{.id = "domain",
            .title = !isOne ? say("{} statements and their runs", region.statements.size())
                     : story.focused().truncated
                         ? say("A corner of the runs of {}", story.focused().name)
                         : say("{} runs {}", story.focused().name,
                               counted(story.focused().points.size(), "time")),
            .text = describeDomains(story),
            .evidence = Evidence::Observed,
            .columns = {{{story.domainScene}, 5}},
            .focus = {statementId(story.focused())},
            .controls = story.controls(),
            .raw = story.raw("isl set", join(domains, "\n"), "scops", "-polly-print-scops"),
            .invitation = domainInvitation(story)};
  if (region.statements.size() > 1)
    step.columns.push_back({{story.report().scene({.content = domainTable(story)})}, 1});
  if (!survey.rejections.empty())
    step.offers = {{survey.rejections.size() == 1
                        ? say("A loop was left out: see line {}", survey.rejections.front().line)
                        : say("Loops were left out: see line {}", survey.rejections.front().line),
                    {.step = "rejection"}}};
  story.subject.tell(step);
}

} // namespace passwalk::loops
