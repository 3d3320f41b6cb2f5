#include "engine/labs/alias/telling/grids.h"
#include "engine/labs/alias/telling/pointer_graph.h"
#include "engine/labs/alias/telling/steps.h"
#include "engine/layout/graph_layout.h"
#include "engine/source/phrase.h"
#include "engine/telling/compile_notes.h"
#include "engine/trace/say.h"

#include <algorithm>

namespace passwalk::alias {
namespace {

constexpr std::size_t tourLength = 3;
/// More accesses than this leave no room for a picture of their objects.
constexpr std::size_t mostPictured = 5;

std::string preparationText(const Preparation& preparation) {
  std::string text;
  if (const auto& names = preparation.promoted; !names.empty())
    text += say(" {} {}, where no pointer can reach.", snippets(names, 4),
                names.size() == 1 ? "lives in a register" : "live in registers");
  if (const auto& names = preparation.keptInMemory; !names.empty())
    text += say(" {} {} in memory{}.", snippets(names, 3), names.size() == 1 ? "stays" : "stay",
                preparation.keepsParts
                    ? ": this lab splits no struct or array, and keeps what has its address taken"
                : names.size() == 1 ? ", because its address is needed"
                                    : ", because their addresses are needed");
  return text;
}

std::string pointerText(const Access& access) {
  const bool isNamedByContents =
      access.object.kind == ObjectKind::Local || access.object.isGlobal();
  const bool needsAddress = isNamedByContents && access.object.name.find_first_of("%@") != 0;
  return say("{}{}{}", needsAddress ? "&" : "", access.object.name,
             access.offset == 0 ? "" : " + " + access.offsetText);
}

std::string scopesText(const Access& access) {
  std::vector<std::string> parts;
  if (!access.scopes.empty())
    parts.push_back("in " + snippets(access.scopes, 2));
  if (!access.noaliasScopes.empty())
    parts.push_back("outside " + snippets(access.noaliasScopes, 2));
  return parts.empty() ? "none" : join(parts, ", ");
}

Table accessTable(const Story& story) {
  Table table{.headings = {"Line", "Access", "Pointer + bytes", "Size", "Type tag", "Scopes"}};
  for (int index = 0; const Access& access : story.accesses)
    table.rows.push_back(
        {.cells = {asText(access.line), access.verb + " " + snippet(access.name, 24),
                   snippet(pointerText(access), 28), bytes(access.size),
                   access.typePath.empty() ? "none" : typeText(access.typeName(), 18),
                   scopesText(access)},
         .entity = accessEntity(index++)});
  if (std::ranges::all_of(table.rows,
                          [](const TableRow& row) { return row.cells.back() == "none"; })) {
    table.headings.pop_back();
    for (TableRow& row : table.rows)
      row.cells.pop_back();
  }
  return table;
}

std::vector<Scene> accessScenes(const Story& story) {
  std::vector<Scene> scenes{{.title = "Memory locations", .content = accessTable(story)}};
  if (story.accesses.size() > mostPictured)
    return scenes;
  Graph graph;
  for (int index = 0; const Access& access : story.accesses) {
    const int node = addPointer(graph, access, toneOf(access.writes ? Effect::Mod : Effect::Ref));
    graph.nodes[node].entity = accessEntity(index++);
  }
  scenes.push_back({"Underlying objects", "where each pointer comes from", layOut(graph)});
  return scenes;
}

void tellNoAccesses(const Story& story, const Preparation& preparation) {
  const int line = story.contents.line;
  std::vector<Offer> offers;
  if (preparation.couldInline)
    offers.push_back({"Inline its calls", {"inline", "on"}});
  story.report.step(
      {.id = "accesses",
       .title = "No loads or stores",
       .text = say("{} never reads or writes memory itself, so there are no two accesses to "
                   "compare.{} Use a pointer, an array or a global to get some.",
                   snippet(story.function), preparationText(preparation)),
       .evidence = Evidence::Observed,
       .columns = story.stack(
           {{"Source", "", story.excerpt(line, std::min(line + 14, story.source.count()))}}),
       .focus = story.focus(),
       .offers = offers,
       .raw = story.raw});
}

std::string accessesText(const Story& story, const Preparation& preparation) {
  if (std::ranges::all_of(story.accesses, &Access::isOnlyAsked))
    return say("{} has no load or store of its own, so we ask about its pointers {} and {}, as "
               "they stand on line {}.",
               snippet(story.function), snippet(story.accesses.front().name),
               snippet(story.accesses.back().name), story.accesses.front().line);
  return say("Alias analysis sees each access in the function {} as a memory location: a pointer, "
             "a size, and any tags that the compiler attached.{}",
             snippet(story.function),
             story.contents.leftOut == 0
                 ? preparationText(preparation)
                 : say(" The function is long, so {} accesses and calls far from line {} are left "
                       "out.",
                       story.contents.leftOut, story.contents.line));
}

Grid matrixGrid(const Story& story, const AliasMatrix& matrix, const AliasMatrix& usual) {
  const auto value = [](Answer answer, const char* letter, const char* meaning) {
    return GridValue{nameOf(answer), letter, meaning, toneOf(answer)};
  };
  Grid grid{.values = {value(Answer::No, "N", "independent"), value(Answer::May, "?", "unknown"),
                       value(Answer::Partial, "P", "overlap"),
                       value(Answer::Must, "M", "same address")},
            .action = {.option = "pair", .value = "{},{}", .step = "query"}};
  for (int access = 0; access < story.accesses.size(); ++access)
    grid.rows.push_back(accessHeading(story, access, access));
  grid.columns = grid.rows;
  const auto cellsOf = [](const AliasMatrix& answers) {
    return [&answers](int row, int column) {
      const Pair pair{std::min(row, column), std::max(row, column)};
      return row == column ? -1 : static_cast<int>(answers.at(pair).answer);
    };
  };
  fillCells(grid, cellsOf(matrix), cellsOf(usual));
  return grid;
}

std::string tally(const AliasMatrix& matrix) {
  std::vector<std::string> counts;
  for (const Answer answer : {Answer::No, Answer::Must, Answer::Partial, Answer::May})
    if (const auto count = std::ranges::count(matrix.pairs, answer, &PairAnswer::answer))
      counts.push_back(say("{} {}", count, nameOf(answer)));
  return listed(counts);
}

/// Higher for a pair that matters to an optimiser and whose answer takes some thought.
/// Neither is some part of the library's, for which we have only a phrase.
bool isUsersPair(const Story& story, Pair pair) {
  return !source::isPhrase(story.accesses[pair.first].name) &&
         !source::isPhrase(story.accesses[pair.second].name);
}

int interestOf(const Story& story, const PairAnswer& answered) {
  const Access& first = story.accesses[answered.pair.first];
  const Access& second = story.accesses[answered.pair.second];
  int interest = 4;
  const bool isAboutConstant =
      first.object.kind == ObjectKind::Constant || second.object.kind == ObjectKind::Constant;
  if (answered.rule == Rule::Unexplained || isAboutConstant)
    interest = 0;
  else if (answered.rule == Rule::SameAddress)
    interest = first.name == second.name ? 1 : 3;
  else if (answered.rule == Rule::DistinctObjects || answered.rule == Rule::NewerThanParameter)
    interest = 2;
  else if (answered.answer != Answer::May)
    interest = answered.answer == Answer::Partial ? 6 : 5;
  const int line = story.job.request.line;
  return interest + (isUsersPair(story, answered.pair) ? 20 : 0) +
         (first.writes || second.writes ? 10 : 0) +
         (first.isInChosenLoop && second.isInChosenLoop ? 20 : 0) +
         (line > 0 && (first.line == line || second.line == line) ? 10 : 0);
}

} // namespace

void tellAccesses(const Story& story, const Preparation& preparation,
                  const std::vector<IgnoredPragma>& ignored, int firstLine) {
  for (int index = 0; const Access& access : story.accesses)
    story.link(accessEntity(index++), {access.line});
  for (int index = 0; const Operation& operation : story.operations)
    story.link(operationEntity(index++), {operation.line});
  if (story.accesses.empty()) {
    tellNoAccesses(story, preparation);
    return;
  }
  const auto count = std::ranges::count(story.accesses, false, &Access::isOnlyAsked);
  Step step{.id = "accesses",
            .title =
                count == 0 ? "Two pointers" : counted(count, "memory access", "memory accesses"),
            .text = accessesText(story, preparation),
            .evidence = Evidence::Observed,
            .columns = story.stack(accessScenes(story)),
            .focus = story.focus(),
            .controls = {"ask"},
            .raw = story.raw};
  if (count == 0)
    step.invitation = "Type two others, or click another line, to ask again.";
  else if (story.contents.leftOut > 0)
    step.invitation = "Click another line to move there.";
  noteIgnoredPragmas(step, story.job.request, ignored, firstLine,
                     std::ranges::max(story.accesses, {}, &Access::line).line);
  story.report.step(std::move(step));
}

void tellMatrix(const Story& story, const AliasMatrix& matrix, const AliasMatrix& usual,
                Pair current) {
  Grid grid = matrixGrid(story, matrix, usual);
  grid.current = current.second * static_cast<int>(story.accesses.size()) + current.first;
  Step step{
      .id = "matrix",
      .title = "Which of them can overlap?",
      .text = say("LLVM's answers for {}: {}.{} A load reads memory and a store writes it. Each "
                  "answer compares two accesses at one moment, never across iterations of a loop.",
                  counted(matrix.pairs.size(), "pair"), tally(matrix),
                  changedCells(grid.flagged.size() / 2)),
      .evidence = Evidence::Observed,
      .columns = presentGrid(story, "Alias matrix", std::move(grid)),
      .focus = story.focus(),
      .raw = story.raw,
      .invitation = "Click a cell."};
  for (const Provider provider : story.available)
    step.controls.push_back(infoOf(provider).option);
  step.controls.emplace_back("strict-aliasing");
  story.report.step(std::move(step));
}

std::vector<Pair> chooseTour(const Story& story, const AliasMatrix& matrix,
                             const std::vector<LoopCost>& costs) {
  std::map<std::pair<Rule, Answer>, PairAnswer> best;
  for (const PairAnswer& answered : matrix.pairs) {
    PairAnswer& kept = best.try_emplace({answered.rule, answered.answer}, answered).first->second;
    if (interestOf(story, answered) > interestOf(story, kept))
      kept = answered;
  }
  std::vector<PairAnswer> ranked;
  ranked.reserve(best.size());
  for (const auto& [kind, answered] : best)
    ranked.push_back(answered);
  std::ranges::stable_sort(ranked, std::greater(),
                           [&](const PairAnswer& answered) { return interestOf(story, answered); });
  std::vector<Pair> tour;
  for (const LoopCost& cost : costs)
    if (isUsersPair(story, cost.pair) &&
        (tour.empty() || (cost.held && tour.size() < tourLength - 1)))
      tour.push_back(cost.pair);
  for (const PairAnswer& answered : ranked)
    if (tour.size() < tourLength && std::ranges::count(tour, answered.pair) == 0)
      tour.push_back(answered.pair);
  return tour;
}

} // namespace passwalk::alias
