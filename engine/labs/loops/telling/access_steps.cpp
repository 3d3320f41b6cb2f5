// What each iteration touches, and when.

#include "engine/labs/loops/telling/story.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// More grids than this would each be too small to read.
constexpr std::size_t mostArrays = 6;

std::vector<int> arraysToShow(const Story& story) {
  std::vector<int> arrays;
  const auto addFrom = [&](const Statement& statement) {
    for (const Access& access : statement.accesses)
      if (std::ranges::count(arrays, access.array) == 0)
        arrays.push_back(access.array);
  };
  if (!story.isPicked && story.region.arrays.size() <= mostArrays)
    std::ranges::for_each(story.region.statements, addFrom);
  addFrom(story.focused());
  return arrays;
}

std::string cellsTouched(const Story& story, bool written) {
  std::vector<std::string> cells;
  for (const Access& access : story.focused().accesses) {
    const Array& array = story.region.arrays[access.array];
    if (access.writes != written)
      continue;
    if (access.touchesAnyCell)
      cells.push_back(say("any cell of {}", code(array.name)));
    for (std::size_t pair = 0; pair < access.pairs.size(); pair += 2)
      if (const std::string cell = code(cellLabel(array, access.pairs[pair + 1]));
          access.pairs[pair] == story.typicalPoint && std::ranges::count(cells, cell) == 0)
        cells.push_back(cell);
  }
  return cells.empty() ? "nothing" : listed(cells, 4);
}

std::string describeAccesses(const Story& story) {
  if (story.typicalPoint < 0)
    return "Each run of a statement reads and writes certain cells.";
  const bool isUncertain = std::ranges::any_of(story.focused().accesses, &Access::isUncertain);
  return say("For example, {} reads {}, and {} {}.",
             code(pointLabel(story.focused(), story.typicalPoint)), cellsTouched(story, false),
             isUncertain ? "may write" : "writes", cellsTouched(story, true));
}

/// Points out an array whose reads and writes never meet, or says nothing.
std::string describeApart(const Region& region, const Lattice& memory) {
  for (const Statement& statement : region.statements)
    if (std::ranges::any_of(statement.accesses, &Access::touchesAnyCell))
      return "";
  for (std::size_t index = 1; index < memory.shades.size(); ++index) {
    const LatticeShade& read = memory.shades[index - 1];
    const LatticeShade& written = memory.shades[index];
    const auto array = std::ranges::find(region.arrays, read.marks, arrayId);
    if (read.marks == written.marks && !read.indices.empty() && !written.indices.empty() &&
        read.indices.size() + written.indices.size() == array->cells.size() &&
        std::ranges::find_first_of(read.indices, written.indices) == read.indices.end())
      return say(" No cell of {} {} is both read and written.", code(array->name),
                 region.truncated() ? "in this corner" : "here");
  }
  return "";
}

/// The statement and point that run at this rank.
std::pair<const Statement*, int> runAt(const Region& region, int rank) {
  for (const Statement& statement : region.statements)
    if (const auto found = std::ranges::find(statement.ranks, rank); found != statement.ranks.end())
      return {&statement, found - statement.ranks.begin()};
  return {};
}

} // namespace

void tellAccesses(Story& story) {
  Report& report = story.report();
  const std::vector<int> arrays = arraysToShow(story);
  story.accessLinks = reportAccesses(report, story.region);
  const Scene memory{
      .title = "Memory",
      .subtitle = arrays.size() < story.region.arrays.size() ? "of " + story.focused().name : "",
      .content = plotArrays(report, story.region, arrays)};
  story.memoryScene = report.scene(memory);
  story.detailsScene = report.scene({.title = story.region.truncated() ? "Within this corner" : "",
                                     .content = Details{"Click a point or a cell."}});

  const std::string example = describeAccesses(story);
  std::vector<std::string> relations;
  for (const Statement& statement : story.region.statements)
    for (const Access& access : statement.accesses)
      relations.push_back(say("{} {}", access.writes ? "write" : "read ", access.relation));
  story.subject.tell(
      {.id = "accesses",
       .title = story.region.statements.size() == 1
                    ? say("What {} reads and writes", story.focused().name)
                    : "What each run reads and writes",
       .text = "The subscripts turn each point into the cells that it touches. " + example +
               describeApart(story.region, std::get<Lattice>(memory.content)),
       .evidence = Evidence::Observed,
       .columns = story.withMemory(story.domainScene),
       .selection = story.typicalEntity(),
       .links = story.accessLinks,
       .controls = story.controls(),
       .raw = story.raw("isl relations", join(relations, "\n"), "scops", "-polly-print-scops"),
       .example = example,
       .invitation =
           "Click another point to see its cells, or a cell to see which runs touch it."});
}

void tellOrder(const Story& story) {
  const Region& region = story.region;
  if (region.pointCount() == 0)
    return;
  Lattice lattice = plot(story.plotted, story.viewpoint, Outline::None);
  for (LatticePanel& panel : lattice.panels)
    for (LatticeLayer& layer : panel.layers)
      layer.followsSelection = true;
  std::vector<std::string> firstRuns;
  for (int rank = 0; rank < std::min(3, region.pointCount()); ++rank) {
    const auto [statement, point] = runAt(region, rank);
    firstRuns.push_back(code(pointLabel(*statement, point)));
  }

  Step step{.id = "order",
            .title = "The order it runs in",
            .text = say("A domain says which runs happen, but not when; the schedule does. Your "
                        "loops begin with {}.",
                        join(firstRuns, ", then ")),
            .evidence = Evidence::Observed,
            .columns = story.withMemory(
                story.report().scene({.title = "Execution order", .content = lattice})),
            .links = story.accessLinks,
            .raw = story.raw("isl schedule", region.schedule, "scops", "-polly-print-scops"),
            .invitation = say("Press Run to play all {} runs, or click a point to jump there.",
                              region.pointCount())};
  const int rank = story.typicalPoint < 0 ? 0 : story.focused().ranks[story.typicalPoint];
  const auto [ringed, point] = runAt(region, rank);
  step.selection = markEntity(statementId(*ringed), ringed->points[point]);
  step.example = say("{} is the {} to run.", code(pointLabel(*ringed, point)), ordinal(rank + 1));
  step.text +=
      (region.truncated() ? " Of the runs in this corner of the loops, " : " ") + step.example;
  for (const Statement& statement : region.statements)
    step.sequence.push_back(statementId(statement));
  story.subject.tell(step);
}

} // namespace passwalk::loops
