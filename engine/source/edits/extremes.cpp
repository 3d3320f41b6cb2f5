// Rewrites of a loop that keeps a minimum or a maximum.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

using clang::BinaryOperator;
using clang::Expr;
using clang::IfStmt;
using clang::Stmt;

/// `kept` takes the value of `offered` whenever that is larger, or else smaller.
struct Contest {
  const Expr* kept = nullptr;
  const Expr* offered = nullptr;
  bool takesLarger = false;
  /// The first of equal values wins.
  bool isStrict = false;
};

/// Of `if (test) kept = offered`.
std::optional<Contest> contestOf(const SourceLoop& loop, const Expr& test, const Expr& kept,
                                 const Expr& offered) {
  const auto* comparison = llvm::dyn_cast<BinaryOperator>(test.IgnoreParenImpCasts());
  if (!comparison || !comparison->isRelationalOp() || !variableOf(&kept) ||
      loop.text(kept).empty() || loop.text(offered).empty() ||
      mentions(&offered, variableOf(&kept)))
    return std::nullopt;
  const auto compares = [&](const Expr& left, const Expr& right) {
    return areAlike(loop.context(), *comparison->getLHS(), left) &&
           areAlike(loop.context(), *comparison->getRHS(), right);
  };
  if (!compares(offered, kept) && !compares(kept, offered))
    return std::nullopt;
  const clang::BinaryOperatorKind sign = comparison->getOpcode();
  return Contest{&kept, &offered,
                 (sign == clang::BO_GT || sign == clang::BO_GE) == compares(offered, kept),
                 sign == clang::BO_GT || sign == clang::BO_LT};
}

/// Of `m = x > m ? x : m`, or of `m = std::max(m, x)`.
std::optional<Contest> contestOf(const SourceLoop& loop, const BinaryOperator& assignment) {
  const Expr& kept = *assignment.getLHS();
  const auto isKept = [&](const Expr* each) { return areAlike(loop.context(), *each, kept); };
  const Expr* value = assignment.getRHS()->IgnoreParenImpCasts();
  if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(value)) {
    if (isKept(choice->getFalseExpr()))
      return contestOf(loop, *choice->getCond(), kept, *choice->getTrueExpr());
    std::optional<Contest> reversed =
        isKept(choice->getTrueExpr())
            ? contestOf(loop, *choice->getCond(), kept, *choice->getFalseExpr())
            : std::nullopt;
    if (reversed)
      reversed->takesLarger = !reversed->takesLarger;
    return reversed;
  }
  const auto* call = llvm::dyn_cast<clang::CallExpr>(value);
  const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  const std::string name = callee && callee->isInStdNamespace() ? callee->getNameAsString() : "";
  if ((name != "min" && name != "max") || call->getNumArgs() != 2 ||
      llvm::none_of(call->arguments(), isKept))
    return std::nullopt;
  return Contest{&kept, call->getArg(isKept(call->getArg(0)) ? 1 : 0), name == "max"};
}

std::optional<Contest> contestOf(const SourceLoop& loop, const Stmt& statement) {
  const IfStmt* guard = plainIf(&statement, loop);
  const Statements inside = guard ? statementsOf(*guard->getThen()) : Statements{&statement};
  const BinaryOperator* assignment = inside.size() == 1 ? assignmentIn(inside.front()) : nullptr;
  if (!assignment)
    return std::nullopt;
  return guard ? contestOf(loop, *guard->getCond(), *assignment->getLHS(), *assignment->getRHS())
               : contestOf(loop, *assignment);
}

/// `fmaxf`, or the built-in of that name where the file has not declared it. Empty for integers.
std::string functionFor(const SourceLoop& loop, const Contest& contest) {
  const clang::ASTContext& context = loop.context();
  const bool isFloat =
      clang::ASTContext::hasSameUnqualifiedType(contest.kept->getType(), context.FloatTy);
  if (!isFloat &&
      !clang::ASTContext::hasSameUnqualifiedType(contest.kept->getType(), context.DoubleTy))
    return "";
  const std::string name = say("{}{}", contest.takesLarger ? "fmax" : "fmin", isFloat ? "f" : "");
  const bool isDeclared =
      !context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)).empty();
  return isDeclared ? name : "__builtin_" + name;
}

std::string update(const SourceLoop& loop, const Contest& contest, const std::string& kept) {
  const std::string offered = loop.text(*contest.offered);
  if (const std::string function = functionFor(loop, contest); !function.empty())
    return say("{} = {}({}, {});", kept, function, kept, offered);
  return say("if ({} {} {}) {} = {};", offered, contest.takesLarger ? ">" : "<", kept, kept,
             offered);
}

} // namespace

Rewrites callMinMax(const SourceLoop& loop) {
  Patch patch(loop.file());
  std::vector<std::string> subjects;
  for (const Stmt* statement : loop.statements()) {
    const std::optional<Contest> contest = contestOf(loop, *statement);
    const std::optional<Span> span = loop.file().statementSpan(*statement);
    if (!contest || !span || functionFor(loop, *contest).empty())
      continue;
    patch.replace(*span, update(loop, *contest, loop.text(*contest->kept)));
    if (subjects.empty())
      subjects = {loop.text(*contest->kept), functionFor(loop, *contest)};
  }
  return subjects.empty() ? Rewrites{} : about(loop.amended(patch), subjects);
}

Rewrites findPlaceAfterwards(const SourceLoop& loop) {
  Statements locals = loop.statements();
  const IfStmt* guard = locals.empty() ? nullptr : plainIf(locals.back(), loop);
  if (!guard || !loop.canBeRepeated() || loop.isCounterUsedAfterwards() ||
      loop.effects().callsOut())
    return {};
  locals.pop_back();
  const Effects winner(loop.context(), {guard->getThen()});
  std::optional<Contest> contest;
  std::vector<std::string> notes;
  for (const Stmt* statement : statementsOf(*guard->getThen())) {
    const BinaryOperator* assignment = assignmentIn(statement);
    if (!assignment || !variableOf(assignment->getLHS()) ||
        !winner.leavesAlone(*assignment->getRHS()))
      return {};
    if (const auto own =
            contestOf(loop, *guard->getCond(), *assignment->getLHS(), *assignment->getRHS()))
      contest = own;
    else
      notes.push_back(loop.statementText(*statement));
  }
  if (!contest || notes.empty() || !llvm::all_of(locals, llvm::IsaPred<clang::DeclStmt>))
    return {};
  const std::string kept = loop.text(*contest->kept);
  const std::string start = loop.freshName("first_" + kept);
  std::vector<std::string> first = loop.texts(locals);
  std::vector<std::string> second = first;
  first.push_back(update(loop, *contest, kept));
  if (contest->isStrict)
    notes.emplace_back("break;");
  second.push_back(loop.block(say("if ({} == {})", loop.text(*contest->offered), kept), notes));
  if (!contest->isStrict)
    return about(
        loop.replacedBy({loop.block(loop.header(), first), loop.block(loop.header(), second)}),
        {kept, functionFor(loop, *contest)});
  return about(loop.replacedBy({loop.declaration(contest->kept->getType(), start, kept, true),
                                loop.block(loop.header(), first),
                                loop.block(say("if ({} != {})", kept, start),
                                           {loop.block(loop.header(), second)})}),
               {kept, functionFor(loop, *contest)});
}

/// Rewrites a loop that is just `if (a[i] < a[best]) best = i;`.
Rewrites findValueFirst(const SourceLoop& loop) {
  const Statements all = loop.statements();
  const IfStmt* guard = all.size() == 1 ? plainIf(all.front(), loop) : nullptr;
  const std::optional<Count> count = loop.count();
  if (!guard || !count || loop.isCounterUsedAfterwards())
    return {};
  const Statements inside = statementsOf(*guard->getThen());
  const BinaryOperator* note = inside.size() == 1 ? assignmentIn(inside.front()) : nullptr;
  const auto* test = llvm::dyn_cast<BinaryOperator>(guard->getCond()->IgnoreParenImpCasts());
  if (!note || !test || !test->isRelationalOp() || !variableOf(note->getLHS()) ||
      variableOf(note->getRHS()) != loop.counter())
    return {};
  const bool isKeptRight = mentions(test->getRHS(), variableOf(note->getLHS()));
  const Expr& kept = *(isKeptRight ? test->getRHS() : test->getLHS())->IgnoreParenImpCasts();
  const Expr& offered = *(isKeptRight ? test->getLHS() : test->getRHS())->IgnoreParenImpCasts();
  const Subscript best = subscriptOf(kept);
  const Subscript next = subscriptOf(offered);
  if (!best.array || !next.array || !areAlike(loop.context(), *best.array, *next.array) ||
      variableOf(best.index) != variableOf(note->getLHS()) ||
      variableOf(next.index) != loop.counter() || loop.text(kept).empty())
    return {};
  const clang::BinaryOperatorKind sign = test->getOpcode();
  const Contest contest{&kept, &offered,
                        (sign == clang::BO_GT || sign == clang::BO_GE) == isKeptRight,
                        sign == clang::BO_GT || sign == clang::BO_LT};
  const std::string extreme = loop.freshName(contest.takesLarger ? "largest" : "smallest");
  std::vector<std::string> found{loop.statementText(*inside.front())};
  if (contest.isStrict)
    found.emplace_back("break;");
  const std::string search = loop.block(
      loop.header(), {loop.block(say("if ({} == {})", loop.text(offered), extreme), found)});
  // An empty array has no cell to start from.
  return about(
      loop.replacedBy({loop.block(
          say("if ({} < {})", operand(loop, *count->start), loop.text(*count->bound)),
          {loop.declaration(kept.getType(), extreme, loop.text(kept), false),
           loop.block(loop.header(), {update(loop, contest, extreme)}),
           contest.isStrict ? loop.block(say("if ({} != {})", extreme, loop.text(kept)), {search})
                            : search})}),
      {loop.text(kept), functionFor(loop, contest)});
}

} // namespace passwalk::edits
