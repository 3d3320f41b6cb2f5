// The accesses after DeLICM, and those that simplification then removes.

#include "engine/labs/delicm/telling/steps.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <algorithm>
#include <set>
#include <utility>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;

/// The statement's runs that do, or do not, make the access.
PlottedStatement part(const Story& story, const Rewrite& rewrite, bool accesses) {
  PlottedStatement part = story.plotted[rewrite.statement];
  const std::vector<Coordinates> all = std::exchange(part.points, {});
  for (int point = 0; point < all.size(); ++point)
    if (std::ranges::binary_search(rewrite.points, point) == accesses)
      part.points.push_back(all[point]);

  part.marks = accesses ? "partial:made" : "partial:skipped";
  part.name = accesses ? "writes" : "skips";
  MarkSet marks = markSet(part.name, part.axes, part.points);
  part.tone = marks.tone = accesses ? Tone::Orange : Tone::Quiet;
  marks.glyph = accesses ? Glyph::Circle : Glyph::Cross;
  story.report().marks(part.marks, marks);
  return part;
}

bool makesOneTrip(const Statement& statement) {
  std::set<Coordinates> outer;
  for (const Coordinates& point : statement.points.all())
    if (point.empty() || !outer.emplace(point.begin(), point.end() - 1).second)
      return false;
  return !outer.empty();
}

void tellPartial(const Story& story, const std::vector<Rewrite>& partial) {
  std::vector<Choice> choices;
  choices.reserve(partial.size());
  for (const Rewrite& rewrite : partial)
    choices.push_back(
        {asText(choices.size() + 1),
         say("{} in {}", rewrite.oldCell, story.region().statements[rewrite.statement].name)});
  const auto deepest = std::ranges::max_element(partial, {}, [&](const Rewrite& rewrite) {
    return story.region().statements[rewrite.statement].loops.size();
  });
  const Rewrite& rewrite = partial[std::stoi(story.subject.settings.settle(
                                       "access", asText(deepest - partial.begin() + 1), choices)) -
                                   1];
  const Statement& statement = story.region().statements[rewrite.statement];
  Lattice lattice = plot({part(story, rewrite, true), part(story, rewrite, false)}, story.viewpoint,
                         Outline::None);
  lattice.panels.front().title.clear();
  Step step{.id = "partial",
            .title = "Some writes are left out",
            .text = say(
                "`{}` wrote `{}` on every run, even where no later run read it. In `{}` such a "
                "write could do harm, so the new access is partial: {} of these {} runs make it.{}",
                statement.name, rewrite.oldCell, rewrite.newCell, rewrite.points.size(),
                statement.points.size(),
                makesOneTrip(statement) && rewrite.points.empty()
                    ? " Here the loop makes a single trip: its test is at the bottom, so the "
                      "first trip is forced."
                    : ""),
            .evidence = Evidence::Observed,
            .group = rewriteGroup,
            .columns = {{{story.report().scene(
                {say("Runs of {}", statement.name),
                 say("write {} only when {}", rewrite.newCell, shortened(rewrite.condition, 40)),
                 lattice})}}},
            .focus = {lineEntity(statement.line)},
            .controls = story.viewpoint.controls,
            .raw = story.rawRewrites({rewrite})};
  if (partial.size() > 1)
    step.controls.insert(step.controls.begin(), "access");
  story.subject.tell(step);
}

/// The table, and if it leaves room, where the first variable lived and where it lives now.
std::vector<Column> rewriteColumns(const Story& story, const std::vector<Rewrite>& rewrites,
                                   const Region& moved) {
  constexpr std::size_t widestRow = 48;
  const Scene table{.content = story.rewritesTable(rewrites)};
  const int scalar = rewrites.front().oldArray;
  const bool isWide = std::ranges::any_of(rewrites, [](const Rewrite& each) {
    return (each.oldCell + each.newCell + each.condition).size() > widestRow;
  });
  if (isWide || sharingLoops(story, scalar).empty())
    return {story.underSource(table, rewrites.size() + 1)};
  Report& report = story.report();
  return {{{report.scene({"Before", "", sharingPicture(story, scalar, story.region())}),
            report.scene({"After", "", sharingPicture(story, scalar, moved)})},
           2},
          {{report.scene(table)}, 3}};
}

/// Each statement's reads and then its writes, with those that are removed tinted.
Listing accessListing(const Story& story, std::vector<SimplifiedAccess> accesses) {
  std::ranges::stable_sort(accesses, {}, [](const SimplifiedAccess& access) {
    return std::pair(access.statement, access.writes);
  });
  Listing listing;
  for (int previous = -1; const SimplifiedAccess& access : accesses) {
    const Statement& statement = story.region().statements[access.statement];
    std::vector<std::string> notes;
    if (access.isRemoved)
      notes.emplace_back("removed");
    if (access.formerScalar >= 0)
      notes.push_back("was " + story.name(access.formerScalar));
    listing.lines.push_back({.text = say("{} {}", access.writes ? "write" : "read ", access.cell),
                             .margin = std::exchange(previous, access.statement) == access.statement
                                           ? ""
                                           : statement.name,
                             .note = join(notes, "; "),
                             .entity = statementId(statement),
                             .tone = access.isRemoved ? Tone::Red : Tone::Plain});
  }
  return listing;
}

} // namespace

void tellRewrites(const Story& story, const std::vector<Rewrite>& rewrites, const Region& moved) {
  std::vector<Rewrite> partial;
  std::ranges::copy_if(rewrites, std::back_inserter(partial), &Rewrite::isPartial);
  Step step{.id = "relations",
            .title = "The accesses, before and after",
            .text =
                say("DeLICM changes no instruction and no order, only the access relation of {}.",
                    counted(rewrites.size(), "access", "accesses")),
            .evidence = Evidence::Observed,
            .group = rewriteGroup,
            .columns = rewriteColumns(story, rewrites, moved),
            .raw = story.rawRewrites(rewrites)};
  if (!partial.empty())
    step.text += " “Only when” names the runs that still make that write; nothing would read what "
                 "the others write.";
  story.subject.tell(step);
  if (!partial.empty())
    tellPartial(story, partial);
}

std::vector<Difference> differences(const RealPolly& real, const Region* shown, bool movesScalars) {
  std::vector<RealLoop> loops = real.loops;
  std::erase_if(loops, [&](const RealLoop& loop) {
    return shown && std::ranges::count(shown->loops, loop.line, &Loop::line) == 0;
  });
  const auto moved = std::ranges::find(loops, true, &RealLoop::movesScalars);
  if (loops.empty() || movesScalars == (moved != loops.end()))
    return {};
  if (!movesScalars)
    return {{{shown ? "origin" : "no-region", "stores"},
             inRealCompile(real,
                           say("DeLICM does move a scalar of the loop on line {}", moved->line))}};
  const RealLoop& best = *std::ranges::max_element(loops, {}, &RealLoop::fate);
  return {{{"relations"},
           inRealCompile(real, best.fate >= RealLoop::Fate::Dropped ? "DeLICM moves no scalar here"
                                                                    : fateWords(real, best.line))}};
}

std::vector<std::string> statementsGone(const Story& story, const Region& after) {
  std::vector<std::string> gone;
  for (const Statement& statement : story.region().statements)
    if (std::ranges::count(after.statements, statement.name, &Statement::name) == 0)
      gone.push_back(statement.name);
  return gone;
}

void tellRemovals(const Story& story, const std::vector<SimplifiedAccess>& accesses,
                  const Region& after) {
  std::vector<std::string> gone = statementsGone(story, after);
  std::ranges::transform(gone, gone.begin(), code);
  const auto removed = std::ranges::count_if(accesses, &SimplifiedAccess::isRemoved);
  story.subject.tell(
      {.id = "simplify",
       .title = "Simplification tidies up",
       .text = say("Once scalars share a cell, some statements only copy that cell onto itself, or "
                   "write it twice. Polly's simplification looks for those, and here removes {}.{}",
                   removed == 0 ? "no access" : counted(removed, "access", "accesses"),
                   gone.empty() ? "" : say(" Nothing is left of {}.", listed(gone, 4))),
       .evidence = Evidence::Observed,
       .group = rewriteGroup,
       .columns = {{{story.report().scene(
           {"Each statement's accesses", "after DeLICM", accessListing(story, accesses)})}}},
       .raw = story.subject.raw("command", Syntax::Plain, "Simplification prints what it removed.",
                                "delicm;simplify-1", "-polly-print-simplify")});
}

} // namespace passwalk::delicm
