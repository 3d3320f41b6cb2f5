// Rewrites that deal a loop's iterations out to other loops.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

using clang::Expr;
using clang::Stmt;

std::optional<std::int64_t> constantOf(const Expr& expression, const clang::ASTContext& context) {
  clang::Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.EvaluateAsInt(result, context))
    return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

/// The loop from `start` to `bound`. An empty text keeps the loop's own.
std::string part(const SourceLoop& loop, const Count& count, const std::string& start,
                 const std::string& bound, const Patch* body = nullptr) {
  Patch patch(loop.file());
  if (!start.empty())
    patch.replace(*loop.file().span(count.start->getSourceRange()), start);
  if (!bound.empty())
    patch.replace(*loop.file().span(count.bound->getSourceRange()), bound);
  return loop.block(loop.header(&patch), loop.texts(loop.statements(), body));
}

/// It holds the loop and nothing else, and has no `else`.
const clang::IfStmt* guardOf(const Stmt& statement, const SourceLoop& loop) {
  const auto* guard = llvm::dyn_cast<clang::IfStmt>(&statement);
  return guard && !guard->getElse() &&
                 statementsOf(*guard->getThen()) == Statements{&loop.statement()}
             ? guard
             : nullptr;
}

/// A variable that `code` sets is named by `user`.
bool passesVariable(const SourceLoop& loop, const Statements& code, const Statements& users) {
  const Effects effects(loop.context(), code);
  return llvm::any_of(users, [&](const Stmt* user) {
    return llvm::any_of(partsOf<clang::DeclRefExpr>(user),
                        [&](const Expr* name) { return effects.changesScalarOf(name); });
  });
}

/// For `a[i] /= a[k]`, where only iteration `k` changes `a[k]`: one copy of it serves the
/// iterations up to that one, and a fresh copy the rest.
Rewrites splitAtPivot(const SourceLoop& loop, const Count& count, const Expr& pivot) {
  const Effects effects = loop.effects();
  const Expr& index = *subscriptOf(pivot).index;
  const auto sparesPivot = [&](const Expr* target) {
    const Expr* array = arrayOf(*target);
    return !array || !areAlike(loop.context(), *array, *arrayOf(pivot)) ||
           variableOf(subscriptOf(*target).index) == count.counter;
  };
  if (!effects.leavesAlone(index) || !loop.canBeRepeated() || loop.isCounterUsedAfterwards() ||
      !pivot.getType()->isArithmeticType() || !llvm::all_of(effects.targets(), sparesPivot))
    return {};
  const std::string local = loop.freshName("pivot");
  Patch body(loop.file());
  for (const Expr* cell : effects.cells())
    if (const auto span = loop.file().span(cell->getSourceRange());
        span && areAlike(loop.context(), *cell, pivot))
      body.replace(*span, local);
  const std::string at = operand(loop, index);
  const std::string start = operand(loop, *count.start);
  const std::string bound = operand(loop, *count.bound);
  Rewrite rewrite = loop.replacedBy({loop.block(
      say("if ({} < {})", start, bound),
      {loop.declaration(pivot.getType(), local, loop.text(pivot), false),
       part(loop, count, "", say("({} < {} ? {} + 1 : {})", at, bound, at, bound), &body),
       say("{} = {};", local, loop.text(pivot)),
       part(loop, count, say("({} < {} ? {} : {} + 1)", at, start, start, at), "", &body)})});
  rewrite.trustsPointers = effects.hasPointersThatMayOverlap();
  rewrite.locals[local] = loop.text(pivot);
  return about(rewrite, {count.counter->getNameAsString(), at + " + 1"});
}

} // namespace

/// What stands before and after the inner loop gets an outer loop of its own.
Rewrites interchange(const SourceLoop& loop) {
  const std::optional<SourceLoop> outer = loop.outer();
  if (!outer || !outer->canBeRepeated() || !loop.canBeRepeated() || outer->effects().jumps() ||
      outer->effects().callsOut())
    return {};
  const Statements around = outer->statements();
  const auto own = llvm::find_if(
      around, [&](const Stmt* each) { return each == &loop.statement() || guardOf(*each, loop); });
  const auto& inner = llvm::cast<clang::ForStmt>(loop.statement());
  if (own == around.end() || !mentions(&loop.body(), outer->counter()) ||
      llvm::any_of(Statements{inner.getInit(), inner.getCond(), inner.getInc()},
                   [&](const Stmt* each) { return mentions(each, outer->counter()); }))
    return {};
  const Statements before(around.begin(), own);
  const Statements after(own + 1, around.end());
  if (passesVariable(loop, before, {own, around.end()}) ||
      passesVariable(loop, loop.statements(), after) ||
      passesVariable(loop, after, loop.statements()))
    return {};

  std::vector<std::string> work = loop.texts(loop.statements());
  if (const clang::IfStmt* guard = guardOf(**own, loop))
    work = {loop.block(say("if ({})", loop.text(*guard->getCond())), work)};
  std::vector<std::string> nests{loop.block(loop.header(), {loop.block(outer->header(), work)})};
  if (!before.empty())
    nests.insert(nests.begin(), outer->block(outer->header(), outer->texts(before)));
  if (!after.empty())
    nests.push_back(outer->block(outer->header(), outer->texts(after)));
  Rewrite rewrite = outer->replacedBy(nests, before.empty() ? 0 : 1);
  rewrite.trustsPointers = outer->effects().hasPointersThatMayOverlap();
  return about(rewrite, {outer->counter()->getNameAsString(), loop.counter()->getNameAsString()});
}

Rewrites peel(const SourceLoop& loop) {
  const std::optional<Count> count = loop.count();
  const std::optional<std::int64_t> start =
      count ? constantOf(*count->start, loop.context()) : std::nullopt;
  if (!start || loop.effects().jumps() || loop.isCounterUsedAfterwards())
    return {};
  Rewrites rewrites;
  for (const int peeled : {1, 2}) {
    const std::string rest = asText(*start + peeled);
    const bool runs = constantOf(*count->bound, loop.context()) >= *start + peeled;
    const std::string bound = runs ? rest
                                   : say("{} && {} < {}", rest, count->counter->getName().str(),
                                         loop.text(*count->bound));
    rewrites.push_back(
        loop.replacedBy({part(loop, *count, "", bound), part(loop, *count, rest, "")}, 1));
    rewrites.back().subjects = {asText(peeled)};
  }
  return rewrites;
}

/// At a fixed cell of the array that the loop writes, or where a walk from the far end crosses.
Rewrites splitRange(const SourceLoop& loop) {
  const std::optional<Count> count = loop.count();
  const Effects effects = loop.effects();
  if (!count || effects.jumps())
    return {};
  const std::optional<std::int64_t> start = constantOf(*count->start, loop.context());
  const std::optional<std::int64_t> bound = constantOf(*count->bound, loop.context());
  const std::string counter = count->counter->getNameAsString();
  for (const Expr* cell : effects.cells()) {
    const Expr* index = subscriptOf(*cell).index;
    if (!index || effects.writes(*cell) || !effects.writesArrayOf(*cell) ||
        loop.text(*index).empty())
      continue;
    if (!start || !bound || !constantOf(*index, loop.context()))
      if (Rewrites rewrites = splitAtPivot(loop, *count, *cell); !rewrites.empty())
        return rewrites;
    if (!start || !bound)
      continue;
    if (const auto fixed = constantOf(*index, loop.context()); fixed > start && fixed < bound) {
      const std::string at = loop.text(*index);
      const std::string next = operand(loop, *index) + " + 1";
      return about(loop.replacedBy({part(loop, *count, "", at), part(loop, *count, at, next),
                                    part(loop, *count, next, "")}),
                   {counter, at});
    }
    const bool runsBackwards =
        llvm::any_of(partsOf<clang::BinaryOperator>(index), [&](const clang::BinaryOperator* each) {
          return each->getOpcode() == clang::BO_Sub && variableOf(each->getRHS()) == count->counter;
        });
    if (const std::string middle = operand(loop, *count->bound) + " / 2";
        runsBackwards && start == 0)
      return about(
          loop.replacedBy({part(loop, *count, "", middle), part(loop, *count, middle, "")}),
          {counter, middle});
  }
  return {};
}

} // namespace passwalk::edits
