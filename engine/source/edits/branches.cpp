// Rewrites that take a branch out of a loop.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

#include <llvm/Support/Regex.h>

namespace passwalk::edits {
namespace {

using clang::BinaryOperator;
using clang::Expr;
using clang::IfStmt;
using clang::Stmt;

/// A cell of this iteration's, or the copy that a reduction gives to each thread.
bool isOwnCell(const SourceLoop& loop, const Expr& cell) {
  if (arrayOf(cell))
    return mentions(&cell, loop.counter());
  const llvm::Regex clause(
      say(R"(reduction *\([^:)]*:([^)]*[ ,])?{} *[,)])", llvm::Regex::escape(loop.text(cell))));
  return llvm::any_of(loop.pragmas(),
                      [&](const Span& line) { return clause.match(loop.file().text(line)); });
}

bool isOnlyBreak(const IfStmt* guard) {
  const Statements inside = guard ? statementsOf(*guard->getThen()) : Statements{};
  return inside.size() == 1 && llvm::isa<clang::BreakStmt>(inside.front());
}

/// Of `if (test) flag = 0;`, where the loop does nothing else with `flag`.
Rewrites gatherTest(const SourceLoop& loop) {
  for (const Stmt* statement : loop.statements()) {
    const IfStmt* guard = plainIf(statement, loop);
    const Statements inside = guard ? statementsOf(*guard->getThen()) : Statements{};
    const BinaryOperator* store = inside.size() == 1 ? assignmentIn(inside.front()) : nullptr;
    const clang::VarDecl* flag = store ? variableOf(store->getLHS()) : nullptr;
    const auto names = [&](const clang::DeclRefExpr* each) { return each->getDecl() == flag; };
    if (!flag || !flag->hasLocalStorage() || loop.effects().jumps() ||
        !store->getRHS()->isEvaluatable(loop.context()) ||
        llvm::count_if(partsOf<clang::DeclRefExpr>(&loop.statement()), names) > 1)
      continue;
    const std::string name = flag->getNameAsString();
    const std::string local = loop.freshName("local_" + name);
    Patch patch(loop.file());
    patch.replace(*loop.file().statementSpan(*guard),
                  say("{} |= ({}) != 0;", local, loop.text(*guard->getCond())));
    Rewrite rewrite =
        loop.amended(patch, {say("int {} = 0;", local)},
                     {say("if ({}) {} = {};", local, name, loop.text(*store->getRHS()))});
    rewrite.locals[local] = name;
    return about(rewrite, {name, ""});
  }
  return {};
}

bool isUsedInSubscript(const SourceLoop& loop, const clang::VarDecl& variable) {
  return llvm::any_of(partsOf<Expr>(&loop.body()), [&](const Expr* part) {
    const Expr* index = subscriptOf(*part).index;
    return index && mentions(index, &variable);
  });
}

/// It reads only the iteration's own cells and plain numbers other than the counter. So no part of
/// it can be there to keep another from going wrong, as in `p && p[i]` or `i < n && a[i + 1]`.
bool testsOnlyData(const SourceLoop& loop, const Expr& test) {
  const Expr& bare = *test.IgnoreParenImpCasts();
  if (!bare.getType()->isArithmeticType())
    return false;
  if (isOwnCell(loop, bare) || bare.isEvaluatable(loop.context()))
    return true;
  if (const clang::VarDecl* variable = variableOf(&bare))
    return !isUsedInSubscript(loop, *variable);
  if (const auto* both = llvm::dyn_cast<BinaryOperator>(&bare))
    return both->getOpcode() != clang::BO_Div && both->getOpcode() != clang::BO_Rem &&
           testsOnlyData(loop, *both->getLHS()) && testsOnlyData(loop, *both->getRHS());
  const auto* one = llvm::dyn_cast<clang::UnaryOperator>(&bare);
  return one && testsOnlyData(loop, *one->getSubExpr());
}

/// Those that are read only if an earlier test allows it.
std::vector<std::string> guardedCellsOf(const SourceLoop& loop, const BinaryOperator& logic) {
  const Expr* first = &logic;
  for (const BinaryOperator* outer = &logic; outer && outer->isLogicalOp();
       outer = llvm::dyn_cast<BinaryOperator>(first))
    first = outer->getLHS()->IgnoreParenImpCasts();
  std::vector<std::string> cells;
  for (const Expr* part : partsOf<Expr>(&logic))
    if (const std::string text = isOwnCell(loop, *part) ? loop.text(*part) : "";
        loop.text(*first).find(text) == std::string::npos && !llvm::is_contained(cells, text))
      cells.push_back(text);
  return cells;
}

/// In brackets, and either 0 or 1.
std::string withoutShortcuts(const SourceLoop& loop, const Expr& test) {
  const Expr& bare = *test.IgnoreParenImpCasts();
  if (const auto* logic = llvm::dyn_cast<BinaryOperator>(&bare); logic && logic->isLogicalOp())
    return say("({} {} {})", withoutShortcuts(loop, *logic->getLHS()),
               logic->getOpcode() == clang::BO_LAnd ? "&" : "|",
               withoutShortcuts(loop, *logic->getRHS()));
  const std::string text = loop.text(*test.IgnoreImpCasts());
  return bare.isKnownToHaveBooleanValue() ? say("({})", text)
         : llvm::isa<BinaryOperator, clang::ConditionalOperator>(test.IgnoreImpCasts())
             ? say("(({}) != 0)", text)
             : say("({} != 0)", text);
}

} // namespace

const BinaryOperator* assignmentIn(const Stmt* statement) {
  const auto* expression = llvm::dyn_cast<Expr>(statement);
  const auto* assignment =
      expression ? llvm::dyn_cast<BinaryOperator>(expression->IgnoreImplicit()) : nullptr;
  return assignment && assignment->getOpcode() == clang::BO_Assign ? assignment : nullptr;
}

const IfStmt* plainIf(const Stmt* statement, const SourceLoop& loop) {
  const auto* guard = llvm::dyn_cast<IfStmt>(statement);
  return guard && !guard->getElse() && !guard->getInit() && !guard->getConditionVariable() &&
                 !loop.text(*guard->getCond()).empty() && !loop.statementText(*guard).empty()
             ? guard
             : nullptr;
}

Rewrites storeAlways(const SourceLoop& loop) {
  Patch patch(loop.file());
  std::vector<std::string> cells;
  for (const Stmt* statement : loop.statements()) {
    const IfStmt* guard = plainIf(statement, loop);
    const Statements inside = guard ? statementsOf(*guard->getThen()) : Statements{};
    const BinaryOperator* store = inside.size() == 1 ? assignmentIn(inside.front()) : nullptr;
    if (!store || store->getLHS()->HasSideEffects(loop.context(), false) ||
        !isOwnCell(loop, *store->getLHS()) || loop.text(*store->getLHS()).empty())
      continue;
    cells.push_back(loop.text(*store->getLHS()));
    patch.replace(*loop.file().statementSpan(*guard),
                  say("{} = ({}) ? {} : {};", cells.back(), loop.text(*guard->getCond()),
                      loop.text(*store->getRHS()), cells.back()));
  }
  return cells.empty() ? Rewrites{} : about(loop.amended(patch), cells);
}

Rewrites testBothSides(const SourceLoop& loop) {
  Patch patch(loop.file());
  std::vector<std::string> cells;
  std::set<const Stmt*> done;
  for (const Stmt* statement : loop.statements())
    for (const BinaryOperator* logic : partsOf<BinaryOperator>(statement)) {
      const std::optional<Span> span = loop.file().span(logic->getSourceRange());
      if (!logic->isLogicalOp() || done.contains(logic) || !span ||
          logic->HasSideEffects(loop.context(), false))
        continue;
      for (const BinaryOperator* part : partsOf<BinaryOperator>(logic))
        done.insert(part);
      const std::vector<std::string> guarded = guardedCellsOf(loop, *logic);
      if (guarded.empty() || !testsOnlyData(loop, *logic))
        continue;
      llvm::append_range(cells, guarded);
      patch.replace(*span, withoutShortcuts(loop, *logic));
    }
  return cells.empty() ? Rewrites{} : about(loop.amended(patch), cells);
}

Rewrites testAlways(const SourceLoop& loop) {
  for (const Stmt* statement : loop.statements()) {
    const BinaryOperator* store = assignmentIn(statement);
    const auto* logic =
        store ? llvm::dyn_cast<BinaryOperator>(store->getRHS()->IgnoreParenImpCasts()) : nullptr;
    const std::optional<Span> span = loop.file().statementSpan(*statement);
    if (!logic || !logic->isLogicalOp() || !span || !variableOf(store->getLHS()) ||
        !areAlike(loop.context(), *store->getLHS(), *logic->getLHS()) ||
        logic->getRHS()->HasSideEffects(loop.context(), false))
      continue;
    const std::string flag = loop.text(*store->getLHS());
    const std::string test = loop.text(*logic->getRHS()->IgnoreParenImpCasts());
    Patch patch(loop.file());
    patch.replace(*span, logic->getOpcode() == clang::BO_LOr
                             ? say("if ({}) {} = 1;", test, flag)
                             : say("if (!({})) {} = 0;", test, flag));
    return about(loop.amended(patch), {flag, test});
  }
  return {};
}

/// Of `flag |= test` and `flag = flag || test`, and the same with `&`.
Rewrites gatherInInt(const SourceLoop& loop) {
  for (const Stmt* statement : loop.statements()) {
    const BinaryOperator* store = assignmentIn(statement);
    const auto* logic =
        llvm::dyn_cast<BinaryOperator>(store ? store->getRHS()->IgnoreParenImpCasts() : statement);
    const std::optional<Span> span = loop.file().statementSpan(*statement);
    if (!logic || !span || loop.effects().jumps() ||
        logic->getRHS()->HasSideEffects(loop.context(), false))
      continue;
    const clang::BinaryOperatorKind sign = logic->getOpcode();
    const clang::VarDecl* flag = variableOf(logic->getLHS());
    const bool gathers = store ? logic->isLogicalOp() && variableOf(store->getLHS()) == flag
                               : sign == clang::BO_OrAssign || sign == clang::BO_AndAssign;
    const auto names = [&](const clang::DeclRefExpr* each) { return each->getDecl() == flag; };
    if (!gathers || !flag || !flag->getType()->isBooleanType() ||
        llvm::count_if(partsOf<clang::DeclRefExpr>(&loop.statement()), names) > (store ? 2 : 1))
      continue;
    const std::string name = flag->getNameAsString();
    const std::string local = loop.freshName("local_" + name);
    const bool isOr = sign == clang::BO_LOr || sign == clang::BO_OrAssign;
    // An `int` would lose the upper half of a `long`, of which `&=` needs only the lowest bit.
    const bool isTruth = sign == clang::BO_AndAssign ||
                         logic->getRHS()->IgnoreParenImpCasts()->isKnownToHaveBooleanValue();
    const std::string test = loop.text(*logic->getRHS());
    Patch patch(loop.file());
    patch.replace(
        *span, say("{} {}= {};", local, isOr ? "|" : "&", isTruth ? test : say("({}) != 0", test)));
    Rewrite rewrite =
        loop.amended(patch, {say("int {} = {};", local, name)}, {say("{} = {};", name, local)});
    rewrite.locals[local] = name;
    return about(rewrite, {name, store ? test : ""});
  }
  return gatherTest(loop);
}

Rewrites findEndFirst(const SourceLoop& loop) {
  const std::optional<Count> count = loop.count();
  Statements work = loop.statements();
  if (!count || work.size() < 2 || loop.isCounterUsedAfterwards())
    return {};
  const bool testsFirst = isOnlyBreak(plainIf(work.front(), loop));
  const IfStmt* guard = plainIf(testsFirst ? work.front() : work.back(), loop);
  std::erase(work, guard);
  const Effects effects(loop.context(), work);
  if (!isOnlyBreak(guard) || effects.jumps() || effects.callsOut() ||
      !effects.leavesAlone(*guard->getCond()))
    return {};
  const std::string end = loop.freshName("stop_at");
  const std::string test = loop.text(*guard->getCond());
  const std::string note =
      say("{} = {}{};", end, count->counter->getName().str(), testsFirst ? "" : " + 1");
  Patch shorter(loop.file());
  shorter.replace(*loop.file().span(count->bound->getSourceRange()), end);
  Rewrite rewrite = loop.replacedBy(
      {loop.declaration(count->bound->getType(), end, loop.text(*count->bound), false),
       loop.block(loop.header(), {loop.block(say("if ({})", test), {note, "break;"})}),
       loop.block(loop.header(&shorter), loop.texts(work))});
  rewrite.trustsPointers = loop.effects().hasPointersThatMayOverlap();
  return about(rewrite, {test});
}

Rewrites runToEnd(const SourceLoop& loop) {
  const Statements body = loop.statements();
  const IfStmt* guard = body.size() == 1 ? plainIf(body.front(), loop) : nullptr;
  Statements deed = guard ? statementsOf(*guard->getThen()) : Statements{};
  if (deed.empty() || !llvm::isa<clang::BreakStmt, clang::ReturnStmt>(deed.back()))
    return {};
  // After a `return`, it does not matter how far a pointer has moved.
  const Effects moves = loop.effects();
  const bool onlyMoves =
      llvm::isa<clang::WhileStmt>(loop.statement()) && llvm::isa<clang::ReturnStmt>(deed.back()) &&
      !moves.callsOut() && !moves.changesScalarOf(guard->getThen()) &&
      llvm::all_of(moves.targets(), [](const Expr* target) {
        const clang::VarDecl* variable = variableOf(target);
        return variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType();
      });
  if (!onlyMoves && (!loop.canBeRepeated() || loop.isCounterUsedAfterwards() ||
                     mentions(guard->getThen(), loop.counter()) ||
                     !Effects(loop.context(), {}).leavesAlone(*guard->getCond())))
    return {};
  const std::string header =
      onlyMoves ? say("while ({})", loop.text(*loop.condition())) : loop.header();
  if (llvm::isa<clang::BreakStmt>(deed.back()))
    deed.pop_back();
  const std::string flag = loop.freshName("is_found");
  const std::string test = loop.text(*guard->getCond());
  return about(loop.replacedBy({say("int {} = 0;", flag),
                                loop.block(header, {say("if ({}) {} = 1;", test, flag)}),
                                loop.block(say("if ({})", flag), loop.texts(deed))}),
               {test});
}

} // namespace passwalk::edits
