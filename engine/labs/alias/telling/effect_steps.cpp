#include "engine/labs/alias/telling/effect_checklists.h"
#include "engine/labs/alias/telling/grids.h"
#include "engine/labs/alias/telling/steps.h"
#include "engine/trace/abridged.h"
#include "engine/trace/say.h"

namespace passwalk::alias {
namespace {

using Effects = std::vector<std::vector<Effect>>;

std::vector<GridValue> effectValues(const std::array<const char*, 4>& meanings) {
  std::vector<GridValue> values;
  for (int index = 0; const char* letter : {"·", "R", "M", "MR"}) {
    const auto effect = static_cast<Effect>(index);
    values.push_back({nameOf(effect), letter, meanings[index++], toneOf(effect)});
  }
  return values;
}

void fillEffects(Grid& grid, const Effects& effects, const Effects& usual, Cell current) {
  grid.values = effectValues({"neither", "may read", "may write", "may do both"});
  fillCells(
      grid, [&](int row, int column) { return static_cast<int>(effects[row][column]); },
      [&](int row, int column) { return static_cast<int>(usual[row][column]); });
  grid.current = current.row * static_cast<int>(grid.columns.size()) + current.column;
}

GridHeading locationHeading(const Story& story, const EffectMatrix& matrix, int location) {
  const int access = matrix.locations[location].access;
  GridHeading heading = accessHeading(story, access, location);
  heading.note = say("line {}", story.accesses[access].line);
  return heading;
}

/// The first cell of the highest score.
Cell bestCell(const Effects& effects, const std::function<int(int, int)>& score) {
  Cell best;
  for (int row = 0; row < effects.size(); ++row)
    for (int column = 0; column < effects[row].size(); ++column)
      if (score(row, column) > score(best.row, best.column))
        best = {row, column};
  return best;
}

void tell(const Story& story, Step step) {
  step.group = effectsGroup;
  step.raw = story.raw;
  if (step.focus.empty())
    step.focus = story.focus();
  story.report.step(std::move(step));
}

Step matrixStep(const Story& story, const EffectMatrix& matrix, const EffectMatrix& usual,
                Cell current) {
  Grid grid{.action = {.option = "effect", .value = "{},{}", .step = "effect"}};
  for (int operation = 0; operation < story.operations.size(); ++operation)
    grid.rows.push_back(operationHeading(story, operation, operation));
  for (int location = 0; location < matrix.locations.size(); ++location)
    grid.columns.push_back(locationHeading(story, matrix, location));
  fillEffects(grid, matrix.effects, usual.effects, current);
  return {.id = "modref",
          .title = "Who may read or write what?",
          .text =
              say("Passes mostly ask a second kind of question, mod/ref: may a row's instruction "
                  "modify (Mod) or read (Ref) a column's location? That covers calls too. In the "
                  "outlined cell, {} {} {}.{}",
                  snippet(story.operations[current.row].text),
                  describe(matrix.effects[current.row][current.column]),
                  snippet(story.accesses[matrix.locations[current.column].access].name),
                  changedCells(grid.flagged.size())),
          .evidence = Evidence::Observed,
          .columns = presentGrid(story, "Instructions against locations", std::move(grid)),
          .invitation = "Click a cell."};
}

Scene replyChain(const Story& story, const std::vector<Reply>& replies, bool isAboutCall) {
  Chain chain;
  for (const Provider provider : story.enabled)
    chain.cards.push_back({.title = nameOf(provider), .value = "not asked", .tone = Tone::Quiet});
  for (int index = 0; const Reply& reply : replies) {
    ChainCard& card = chain.cards[index++];
    card.value = isAboutCall ? nameOf(reply.effect) : nameOf(reply.answer);
    card.tone = !deciderOf({reply}) ? Tone::Plain : isAboutCall ? Tone::Blue : toneOf(reply.answer);
  }
  return {"The providers",
          isAboutCall ? "only what all of them allow is left" : "on whether the two alias", chain};
}

std::vector<Scene> checklistScenes(const Story& story, Scene checklist,
                                   const std::vector<Reply>& replies, bool isAboutCall) {
  std::vector<Scene> scenes{std::move(checklist)};
  if (!replies.empty())
    scenes.push_back(replyChain(story, replies, isAboutCall));
  return scenes;
}

std::string checklistAdvice(bool agrees) {
  return agrees ? "LLVM assumes the worst, then asks questions that could rule out a read or a "
                  "write. A tick means yes."
                : "The tests that this lab knows do not add up to that answer.";
}

Step effectStep(const Story& story, const EffectQuery& query, const Location& location) {
  const Operation& operation = story.operations[query.operation];
  const std::string& name = story.accesses[location.access].name;
  const bool agrees = query.effect == query.expected;
  return {
      .id = "effect",
      .title = "One cell: " + nameOf(query.effect),
      .text = say("{} on line {} {} {}. {}", snippet(operation.text), operation.line,
                  describe(query.effect), snippet(name), checklistAdvice(agrees)),
      .evidence = agrees ? Evidence::Derived : Evidence::Unexplained,
      .columns = {story.column(checklistScenes(
          story,
          {"LLVM's tests", say("{} against {}", shortCode(operation.text, 30), shortCode(name, 24)),
           checklistFor(story, query, location)},
          query.replies, operation.kind == Operation::Kind::Call))},
      .focus = {operationEntity(query.operation), accessEntity(location.access)}};
}

std::string maskText(const std::vector<std::string>& unchanging) {
  return say("Whatever the instruction, a location's mask limits the answer: constant memory is "
             "never written. {} "
             "The second column also ignores local variables, which no caller sees.",
             unchanging.empty() ? "Here nothing is constant."
                                : say("Nothing here can write {}.", listed(unchanging, 3)));
}

Step maskStep(const Story& story, const EffectMatrix& matrix, const EffectMatrix& usual) {
  Grid grid{.columns = {{"mask", "for any pass"}, {"no locals", "as callers see it"}},
            .values = effectValues(
                {"can be ignored", "never written here", "", "may be read and written"})};
  std::vector<std::string> limited;
  for (int index = 0; const Location& location : matrix.locations) {
    grid.rows.push_back(locationHeading(story, matrix, index++));
    if (location.mask != Effect::ModRef)
      limited.push_back(snippet(story.accesses[location.access].name, 16));
  }
  const auto masksOf = [](const EffectMatrix& answers) {
    return [&answers](int row, int column) {
      const Location& location = answers.locations[row];
      return static_cast<int>(column == 0 ? location.mask : location.maskIgnoringLocals);
    };
  };
  fillCells(grid, masksOf(matrix), masksOf(usual));
  return {.id = "mask",
          .title = "Is any of it constant?",
          .text = maskText(limited),
          .evidence = Evidence::Observed,
          .columns = {
              story.column({{"The mask of each location", "what can happen to it at all", grid}})}};
}

} // namespace

Cell chooseEffect(const Story& story, const EffectMatrix& matrix) {
  return bestCell(matrix.effects, [&](int row, int column) {
    const Operation& operation = story.operations[row];
    const Access& access = story.accesses[matrix.locations[column].access];
    const bool isCall = operation.kind == Operation::Kind::Call;
    const bool isNarrowed = matrix.effects[row][column] != Effect::ModRef;
    return (operation.target != access.name ? 8 : 0) + (operation.synchronises ? 6 : 0) +
           (isCall ? 4 : 0) + (operation.kind == Operation::Kind::Load ? 0 : 2) +
           (isNarrowed ? 1 : 0);
  });
}

Cell chooseCalls(const EffectMatrix& matrix) {
  return bestCell(matrix.callEffects, [&](int row, int column) {
    const Effect effect = matrix.callEffects[row][column];
    return row == column ? 0 : effect == Effect::ModRef ? 1 : effect == Effect::None ? 2 : 3;
  });
}

void tellEffects(const Story& story, const EffectMatrix& matrix, const EffectMatrix& usual,
                 const EffectQuery& query) {
  tell(story, matrixStep(story, matrix, usual, {query.operation, query.location}));
  tell(story, effectStep(story, query, matrix.locations[query.location]));
  tell(story, maskStep(story, matrix, usual));
}

void tellCalls(const Story& story, const EffectMatrix& matrix, const EffectMatrix& usual,
               Cell current, const CallQuery& query) {
  Grid grid{.action = {.option = "calls", .value = "{},{}", .step = "call"}};
  for (int index = 0; const int operation : matrix.calls)
    grid.rows.push_back(operationHeading(story, operation, index++));
  grid.columns = grid.rows;
  fillEffects(grid, matrix.callEffects, usual.callEffects, current);
  tell(story, {.id = "calls",
               .title = "Call against call",
               .text = "What may the call in each row do to memory that the call in each column "
                       "uses? Two reads never conflict, so NoModRef means that memory does not tie "
                       "the two calls to their order." +
                       changedCells(grid.flagged.size()),
               .evidence = Evidence::Observed,
               .columns = presentGrid(story, "Calls against calls", std::move(grid)),
               .invitation = "Click a cell."});

  const bool agrees = query.effect == query.expected;
  tell(story,
       {.id = "call",
        .title = "Two calls: " + nameOf(query.effect),
        .text = query.effect == Effect::None
                    ? say("{} {} anything that matters to {}. {}",
                          snippet(story.operations[query.first].text), describe(query.effect),
                          snippet(story.operations[query.second].text), checklistAdvice(agrees))
                    : say("{} {} memory that matters to {}. {}",
                          snippet(story.operations[query.first].text), describe(query.effect),
                          snippet(story.operations[query.second].text), checklistAdvice(agrees)),
        .evidence = agrees ? Evidence::Derived : Evidence::Unexplained,
        .columns = {story.column(
            checklistScenes(story, {.title = "LLVM's tests", .content = checklistFor(story, query)},
                            query.replies, true))},
        .focus = {operationEntity(query.first), operationEntity(query.second)}});
}

} // namespace passwalk::alias
