#include "engine/polyhedral/storage/telling/story.h"

#include "engine/polyhedral/storage/lives.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::storage {

using namespace polyhedral;

namespace {

struct Arrow {
  const Dependence* dependence = nullptr;
  Instance from;
  Instance to;
  int cell = 0;
};

/// An arrow that is in view, and of those one that holds back the outermost loop.
std::optional<Arrow> plainestArrow(const Story& story, const Filter& filter) {
  const auto shows = [&](const Instance& end) {
    const PlottedStatement& statement = story.plotted[end.statement];
    return story.viewpoint.shows(statement, statement.points[end.point]);
  };
  const auto rank = [&](const Arrow& arrow) {
    const Dependence& each = *arrow.dependence;
    return std::tuple(!shows(arrow.from) || !shows(arrow.to), each.carrier < 0, each.carrier,
                      each.kind);
  };
  std::optional<Arrow> best;
  for (const Dependence& each : story.region().dependences.all)
    for (std::size_t index = 0; filter(each) && index < each.cells.size(); ++index) {
      const Arrow arrow{&each,
                        {.statement = each.from, .point = each.pairs[2 * index]},
                        {.statement = each.to, .point = each.pairs[2 * index + 1]},
                        each.cells[index]};
      if (arrow.cell >= 0 && (!best || rank(arrow) < rank(*best)))
        best = arrow;
    }
  return best;
}

/// The loop whose phis the statement starts, if it writes nothing else. Otherwise -1.
int loopStartedBy(const Story& story, const Statement& statement) {
  int loop = -1;
  for (const Access& access : statement.accesses) {
    if (!access.writes)
      continue;
    loop = story.storage[access.array].loop;
    if (loop < 0 || std::ranges::count(statement.loops, loop) > 0)
      return -1;
  }
  return loop;
}

/// The statement is in a loop that has ended before `loop` begins.
bool startsLaterLoop(const Region& region, const Statement& statement, int loop) {
  return !statement.loops.empty() &&
         region.loops[statement.loops.back()].depth >= region.loops[loop].depth;
}

/// The statements of one line, except those that the line labels itself.
std::string statementsOn(const Story& story, const ListingLine& line) {
  std::vector<std::string> names;
  for (const Statement& statement : story.region().statements)
    if (line.entity == lineEntity(statement.line) &&
        !trimmed(line.text).starts_with(statement.name + ":"))
      names.push_back(loopStartedBy(story, statement) < 0
                          ? statement.name
                          : say("{} ({})", statement.name, story.placeOf(statement)));
  return names.empty() || story.subject.usesIrNames ? "" : "← " + listed(names, 3);
}

} // namespace

bool isReuse(const Dependence& dependence) {
  return dependence.kind != DependenceKind::Raw;
}

Snapshot::Snapshot(Report& report, Region model, std::string idPrefix)
    : region(std::move(model)), prefix(std::move(idPrefix)),
      accessLinks(reportAccesses(report, region, prefix)) {}

std::size_t Snapshot::count(const Filter& filter) const {
  std::size_t arrows = 0;
  for (const Dependence& dependence : region.dependences.all)
    arrows += filter(dependence) ? dependence.cells.size() : 0;
  return arrows;
}

Story::Story(const Subject& subject, const Region& region, std::vector<Storage> storage,
             std::string pass)
    : subject(subject), before(subject.report, region, ""), storage(std::move(storage)),
      pass(std::move(pass)), plotted(plottedStatements(region)),
      viewpoint(settleViewpoint(plotted, subject.settings,
                                this->pass == "delicm" ? Axes::AroundAll : Axes::Innermost)) {
  reportStatements(report(), region);
}

RawText Story::raw(const std::string& name, const std::string& text, Syntax language) const {
  return subject.raw(name, language, text, pass,
                     say("-polly-print-{} -pass-remarks-missed=polly-{} "
                         "-pass-remarks-analysis=polly-{}",
                         pass, pass, pass));
}

std::string Story::role(int scalar) const {
  const Storage& facts = storage[scalar];
  const std::string variable = code(facts.variable);
  if (facts.kind == Kind::ExitPhi)
    return variable + " on its way to the code after the loops";
  if (facts.loop >= 0)
    return say("{} at the start of each trip of {}", variable, loopName(region(), facts.loop));
  if (facts.kind == Kind::Phi)
    return say("{} where two paths meet, at line {}", variable, facts.line);
  return facts.isWritten ? say("the value that line {} hands to a later statement", facts.line)
                         : "a value from before the loops";
}

std::string Story::placeOf(const Statement& statement) const {
  const int loop = loopStartedBy(*this, statement);
  if (loop < 0)
    return say("line {}", statement.line);
  return startsLaterLoop(region(), statement, loop)
             ? say("for the loop on line {}", region().loops[loop].line)
             : "before loop " + region().loops[loop].iterator;
}

std::string Story::earlyStartWords() const {
  for (const Statement& statement : region().statements)
    if (const int loop = loopStartedBy(*this, statement);
        loop >= 0 && startsLaterLoop(region(), statement, loop))
      return say(" No block lies between the loops on lines {} and {}, so `{}` writes the start "
                 "value for the second in every trip of the first.",
                 region().loops[statement.loops.back()].line, region().loops[loop].line,
                 statement.name);
  return "";
}

std::string Story::sourceScene(int line, Tone tone) const {
  Listing listing = subject.excerpt(region().firstLine, region().lastLine, line, tone);
  for (ListingLine& each : listing.lines)
    each.note = statementsOn(*this, each);
  return report().scene({.content = listing});
}

Column Story::underSource(Scene scene, std::size_t rows) const {
  constexpr std::size_t mostRows = 14;
  Column column{{report().scene(std::move(scene))}};
  if (region().lastLine - region().firstLine + rows < mostRows)
    column.scenes.insert(column.scenes.begin(), sourceScene());
  return column;
}

Lattice Story::plotOf(const Snapshot& snapshot, const std::string& prefix) const {
  std::vector<PlottedStatement> remaining;
  for (int index = 0; index < plotted.size(); ++index) {
    if (std::ranges::count(snapshot.region.statements, plotted[index].name, &Statement::name) == 0)
      continue;
    std::string& marks = remaining.emplace_back(plotted[index]).marks;
    if (prefix.empty())
      continue;
    report().group({marks, prefix + marks, lineEntity(region().statements[index].line)});
    report().marks(marks.insert(0, prefix), statementMarks(region(), index));
  }
  return plot(remaining, viewpoint);
}

std::vector<std::string> Story::reportArrows(const Snapshot& snapshot, const Filter& filter,
                                             const std::vector<int>& loops,
                                             const std::string& prefix) const {
  std::vector<std::string> ids;
  for (const Dependence& dependence : snapshot.region.dependences.all) {
    if (!filter(dependence))
      continue;
    MarkLinks links = linksOf(snapshot.region, dependence, snapshot.prefix);
    links.from.insert(0, prefix);
    links.to.insert(0, prefix);
    // The marks cannot spell the cells of an array of members.
    if (!snapshot.region.arrays[dependence.array].memberCells.empty())
      std::ranges::fill(links.throughIndices, -1);
    links.isFaint = !loops.empty() && std::ranges::count(loops, dependence.carrier) == 0;
    if (links.isFaint) {
      links.tone = Tone::Quiet;
      links.dash = Dash::Solid;
      links.legend = say("not carried by {}", iteratorsOf(region(), loops, " or "));
    } else if (!loops.empty() && links.tone == Tone::Quiet) {
      links.tone = Tone::Blue;
    }
    report().links(ids.emplace_back(say("dependence:{}", arrowSets_++)), std::move(links));
  }
  return ids;
}

Step Story::arrowStep(const Snapshot& snapshot, const Filter& filter,
                      const std::vector<int>& loops) const {
  const Scene iterations{"Iterations", viewpoint.describe(plotted), plotOf(snapshot)};
  Step step{.evidence = Evidence::Observed,
            .columns = {{{report().scene(iterations)}, 3}},
            .links = snapshot.accessLinks,
            .controls = viewpoint.controls};
  std::ranges::copy(reportArrows(snapshot, filter, loops), std::back_inserter(step.links));
  const Dependences& dependences = snapshot.region.dependences;
  std::string relations;
  for (const auto& [kind, relation] : dependences.relations)
    relations += say("{}: {}\n", abbreviation(kind), relation);
  step.raw =
      &snapshot == &before
          ? subject.raw("isl relations", Syntax::Isl, relations, "scops;deps", "-polly-print-deps")
          : RawText{.name = "isl relations", .text = relations, .language = Syntax::Isl};
  return step;
}

Step Story::reuseStep(const Filter& filter, const std::vector<int>& loops,
                      const Filter& told) const {
  Step step = arrowStep(before, filter, loops);
  if (const std::optional<Arrow> arrow = plainestArrow(*this, told ? told : filter)) {
    const int array = arrow->dependence->array;
    // DeLICM moves a variable and its phis together, but expansion takes each by itself.
    const bool isVariable = pass == "delicm" && storage[array].kind != Kind::Array;
    step.example =
        say("{} {} `{}`, then `{}` overwrites it.", introduce(region(), arrow->from),
            arrow->dependence->kind == DependenceKind::War ? "reads" : "writes",
            isVariable ? variable(array) : cellLabel(region().arrays[array], arrow->cell),
            labelOf(region(), arrow->to));
    step.text = step.example + " No value passes along such an arrow, yet its ends cannot swap. ";
    step.selection = entityOf(region(), arrow->to);
  }
  return step;
}

Table Story::rewritesTable(const std::vector<Rewrite>& rewrites) const {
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
  return table;
}

RawText Story::rawRewrites(const std::vector<Rewrite>& rewrites) const {
  std::string text;
  for (const Rewrite& rewrite : rewrites)
    text += say("     {}\nnew: {}\n", rewrite.before, rewrite.after);
  return raw("access relations", text, Syntax::Isl);
}

std::string loopName(const Region& region, int loop) {
  const auto& own = region.loops[loop];
  const bool hasNamesake = std::ranges::any_of(region.loops, [&](const auto& other) {
    return other.iterator == own.iterator && other.line != own.line;
  });
  return say("the `{}` loop{}", own.iterator, hasNamesake ? say(" on line {}", own.line) : "");
}

std::string iteratorsOf(const Region& region, const std::vector<int>& loops,
                        std::string_view separator) {
  std::vector<std::string> names;
  for (const int loop : loops)
    if (std::ranges::count(names, region.loops[loop].iterator) == 0)
      names.push_back(region.loops[loop].iterator);
  return join(names, separator);
}

void tellNoLoop(const Subject& subject, int firstLine) {
  constexpr int linesShown = 12;
  const Listing listing =
      subject.excerpt(firstLine, std::min(firstLine + linesShown, subject.source.count()));
  subject.tell({.id = "no-region",
                .title = "No loop to work on",
                .text = say("Polly finds no loop in `{}` that touches memory and repeats at these "
                            "sizes. This lab is about cells that one iteration after another uses. "
                            "Add such a loop, raise a size, or open an example.",
                            subject.function),
                .evidence = Evidence::Observed,
                .columns = subject.stack({{.content = listing}}),
                .focus = lineEntities({firstLine})});
}

} // namespace passwalk::storage
