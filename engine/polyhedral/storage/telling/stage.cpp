#include "engine/polyhedral/storage/telling/stage.h"

#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/words.h"

#include <algorithm>

namespace passwalk::storage {

using namespace polyhedral;

bool isReuse(const Dependence& dependence) {
  return dependence.kind != DependenceKind::Raw;
}

Snapshot::Snapshot(Report& report, Region model, std::string idPrefix)
    : region(std::move(model)), prefix(std::move(idPrefix)),
      accessLinks(reportAccesses(report, region, prefix)),
      dependenceLinks(reportDependences(report, region, prefix)) {}

void Snapshot::add(Report& report, Dependences dependences) {
  region.dependences = std::move(dependences);
  dependenceLinks = reportDependences(report, region, prefix);
}

std::size_t Snapshot::count(const Filter& filter) const {
  std::size_t arrows = 0;
  for (const Dependence& dependence : region.dependences.all)
    arrows += filter(dependence) ? dependence.cells.size() : 0;
  return arrows;
}

Stage::Stage(const Setting& setting, const Region& region, std::vector<Storage> storage,
             std::string pass)
    : setting(setting), before(setting.job.report, region, ""), storage(std::move(storage)),
      pass(std::move(pass)), plotted(plottedStatements(region)),
      viewpoint(settleViewpoint(plotted, setting.job.settings)) {
  reportStatements(report(), region);
}

RawText Stage::raw(const std::string& name, const std::string& text) const {
  return {name, text,
          optCommand(setting.options, pass,
                     say("-polly-print-{} -pass-remarks-missed=polly-{} "
                         "-pass-remarks-analysis=polly-{}",
                         pass, pass, pass))};
}

std::string Stage::sourceScene(int line, Tone tone) const {
  Listing listing = setting.source.listing(region().firstLine, region().lastLine, setting.syntax());
  for (ListingLine& each : listing.lines)
    if (each.entity == lineEntity(line))
      each.tone = tone;
  return report().scene({.content = listing});
}

Step Stage::arrowStep(const Snapshot& snapshot, const Filter& filter) const {
  std::vector<PlottedStatement> remaining = plotted;
  std::erase_if(remaining, [&](const PlottedStatement& statement) {
    return std::ranges::count(snapshot.region.statements, statement.name, &Statement::name) == 0;
  });
  Step step{
      .columns = {{{report().scene({.title = "Iterations", .content = plot(remaining, viewpoint)})},
                   3}},
      .links = snapshot.accessLinks,
      .controls = viewpoint.controls};
  const Dependences& dependences = snapshot.region.dependences;
  for (std::size_t index = 0; index < dependences.all.size(); ++index)
    if (filter(dependences.all[index]))
      step.links.push_back(snapshot.dependenceLinks[index]);
  step.raw = {.name = "isl relations"};
  for (const auto& [kind, relation] : dependences.relations)
    step.raw.text += say("{}: {}\n", abbreviation(kind), relation);
  if (&snapshot == &before)
    step.raw.command = optCommand(setting.options, "scops;deps", "-polly-print-deps");
  return step;
}

std::string Stage::reuseExample(const Filter& filter) const {
  const Dependence* best = nullptr;
  const auto rank = [&](const Dependence& each) {
    return std::pair(each.carrier < 0 ? region().loops.size() : each.carrier, each.kind);
  };
  for (const Dependence& each : region().dependences.all)
    if (filter(each) && !each.cells.empty() && (!best || rank(each) < rank(*best)))
      best = &each;
  if (!best)
    return {};
  return say("`{}` {} `{}`, then `{}` overwrites it. ",
             pointLabel(region().statements[best->from], best->pairs[0]),
             best->kind == DependenceKind::War ? "reads" : "writes",
             cellLabel(region().arrays[best->array], best->cells[0]),
             pointLabel(region().statements[best->to], best->pairs[1]));
}

std::string Stage::rewritesScene(const std::vector<Rewrite>& rewrites) const {
  Table table{{"Statement", "Before", "After"}};
  if (std::ranges::any_of(rewrites, &Rewrite::isPartial))
    table.headings.emplace_back("Only when");
  for (const Rewrite& rewrite : rewrites) {
    const Statement& statement = region().statements[rewrite.statement];
    TableRow& row = table.rows.emplace_back(TableRow{
        {say("`{}` {}", statement.name, rewrite.writes ? "writes" : "reads"), code(rewrite.oldCell),
         code(rewrite.newCell), rewrite.isPartial ? code(rewrite.condition) : ""},
        statementId(statement)});
    row.cells.resize(table.headings.size());
  }
  return report().scene({.content = table});
}

RawText Stage::rawRewrites(const std::vector<Rewrite>& rewrites) const {
  std::string text;
  for (const Rewrite& rewrite : rewrites)
    text += say("     {}\nnew: {}\n", rewrite.before, rewrite.after);
  return raw("access relations", text);
}

std::string loopName(const Region& region, int loop) {
  return say("the `{}` loop", region.loops[loop].iterator);
}

void tellNoLoop(const Setting& setting, int firstLine) {
  constexpr int linesShown = 12;
  Report& report = setting.job.report;
  const Listing listing = setting.source.listing(
      firstLine, std::min(firstLine + linesShown, setting.source.count()), setting.syntax());
  report.step({.id = "no-region",
               .title = "No loop to work on",
               .text = say("Polly finds no loop in `{}` that touches memory and repeats at these "
                           "sizes. This lab is about cells that one iteration after another uses. "
                           "Add such a loop, raise a size, or open an example.",
                           setting.function),
               .columns = {{{report.scene({.content = listing})}}}});
}

} // namespace passwalk::storage
