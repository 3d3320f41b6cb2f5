#include "engine/labs/loops/facts/directives.h"

#include "engine/source/edits/syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtOpenMP.h>

namespace passwalk::loops {
namespace {

using namespace edits;
using ClauseKind = Clause::Kind;
using Pragma = clang::OMPExecutableDirective;

/// `a`, for `a[0:n]`.
std::string nameIn(const clang::Expr* item) {
  const auto uses = partsOf<clang::DeclRefExpr>(item);
  return uses.empty() ? "" : uses.front()->getDecl()->getNameAsString();
}

/// A copy of it, as of a `std::vector`, may have cells of its own behind its pointers.
bool ownsMemory(const clang::Expr& item) {
  const clang::CXXRecordDecl* type = item.getType()->getAsCXXRecordDecl();
  return type && type->hasDefinition() && !type->isTriviallyCopyable();
}

bool isVector(const clang::Expr& item) {
  const auto* type = llvm::dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(
      item.getType()->getAsCXXRecordDecl());
  return type && type->isInStdNamespace() && type->getName() == "vector" &&
         type->getTemplateArgs()[0].getAsType()->isArithmeticType();
}

template <typename Listing>
void addClauses(const Pragma& pragma, ClauseKind kind, Directive& directive) {
  for (const Listing* clause : pragma.getClausesOfKind<Listing>())
    // What `target` copies to the device by itself, its threads still share.
    if (!clause->isImplicit() ||
        !clang::isOpenMPTargetExecutionDirective(pragma.getDirectiveKind()))
      for (const clang::Expr* item : clause->varlist())
        directive.clauses[nameIn(item)] = {.kind = ownsMemory(*item) ? ClauseKind::PerThread : kind,
                                           .isVector = isVector(*item),
                                           .startsEmpty = kind == ClauseKind::Private};
}

std::optional<Clause::Section> sectionOf(const clang::Expr& item) {
  const auto* section = llvm::dyn_cast<clang::ArraySectionExpr>(item.IgnoreParenImpCasts());
  const auto* array =
      section ? llvm::dyn_cast<clang::DeclRefExpr>(section->getBase()->IgnoreParenImpCasts())
              : nullptr;
  if (!array || !section->getLength() || section->isValueDependent())
    return std::nullopt;
  const clang::ASTContext& context = array->getDecl()->getASTContext();
  const auto first = section->getLowerBound()
                         ? section->getLowerBound()->getIntegerConstantExpr(context)
                         : llvm::APSInt::get(0);
  const auto length = section->getLength()->getIntegerConstantExpr(context);
  if (!first || !length)
    return std::nullopt;
  return Clause::Section{first->getExtValue(), first->getExtValue() + length->getExtValue() - 1};
}

void addReductions(const Pragma& pragma, Directive& directive) {
  for (const auto* clause : pragma.getClausesOfKind<clang::OMPReductionClause>()) {
    std::string operation = clause->getNameInfo().getAsString();
    if (operation.starts_with("operator"))
      operation.erase(0, std::string_view("operator").size());
    for (const clang::Expr* item : clause->varlist())
      directive.clauses[nameIn(item)] = {.kind = ClauseKind::Reduction,
                                         .operation = operation == "-" ? "+" : operation,
                                         .section = sectionOf(*item),
                                         .isScan =
                                             clause->getModifier() == clang::OMPC_REDUCTION_inscan};
  }
}

void addModifiers(const Pragma& pragma, const clang::ASTContext& context, Directive& directive) {
  for (const auto* clause : pragma.getClausesOfKind<clang::OMPLinearClause>()) {
    const auto step = clause->getStep() ? clause->getStep()->getIntegerConstantExpr(context)
                                        : llvm::APSInt::get(1);
    for (const clang::Expr* item : clause->varlist())
      directive.clauses[nameIn(item)].step = step ? step->tryExtValue() : std::nullopt;
  }
  for (const auto* clause : pragma.getClausesOfKind<clang::OMPLastprivateClause>())
    for (const clang::Expr* item : clause->varlist())
      directive.clauses[nameIn(item)].isConditional =
          clause->getKind() == clang::OMPC_LASTPRIVATE_conditional;
}

/// The variables that `scope` declares ahead of the loop. Those inside it are the loop's own.
void addDeclared(const clang::Stmt* scope, const clang::Stmt& loop, Directive& directive) {
  const auto inner = partsOf<clang::DeclStmt>(&loop);
  for (const auto* group : partsOf<clang::DeclStmt>(scope))
    for (const clang::Decl* declared : group->decls())
      if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declared);
          variable && variable->hasLocalStorage() && !llvm::is_contained(inner, group) &&
          llvm::any_of(partsOf<clang::DeclRefExpr>(&loop),
                       [&](const clang::DeclRefExpr* use) { return use->getDecl() == variable; }))
        directive.clauses[variable->getNameAsString()] = {ClauseKind::PerThread};
}

/// Gives the code that each thread runs for itself.
const clang::Stmt* addRegionAround(const clang::FunctionDecl& function, const Pragma& loop,
                                   Directive& directive) {
  if (clang::isOpenMPParallelDirective(loop.getDirectiveKind()))
    return &loop;
  const Pragma* region = nullptr;
  for (const Pragma* each : partsOf<Pragma>(function.getBody()))
    if (clang::isOpenMPParallelDirective(each->getDirectiveKind()) &&
        llvm::is_contained(partsOf<Pragma>(each), &loop))
      region = each;
  if (!region) {
    // Every thread calls this function, with arguments that we cannot see.
    addDeclared(function.getBody(), loop, directive);
    for (const clang::ParmVarDecl* parameter : function.parameters())
      if (parameter->getType()->isArithmeticType())
        directive.clauses[parameter->getNameAsString()] = {ClauseKind::PerThread};
    return function.getBody();
  }
  addDeclared(region, loop, directive);
  addClauses<clang::OMPPrivateClause>(*region, ClauseKind::PerThread, directive);
  addClauses<clang::OMPFirstprivateClause>(*region, ClauseKind::FirstPrivate, directive);
  addReductions(*region, directive);
  for (auto& [name, clause] : directive.clauses)
    clause.isOfRegion = true;
  return region;
}

void addUses(const clang::Stmt* code, Directive& directive) {
  for (const auto* use : partsOf<clang::DeclRefExpr>(code)) {
    const std::string name = use->getDecl()->getNameAsString();
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(use->getDecl());
    if (variable && (variable->getTLSKind() != clang::VarDecl::TLS_None ||
                     variable->hasAttr<clang::OMPThreadPrivateDeclAttr>()))
      directive.clauses[name] = {ClauseKind::PerThread};
    directive.asksForThread |= name == "omp_get_thread_num";
    directive.takesLocks |= (!variable && (name.ends_with("_lock") || name.starts_with("__sync_") ||
                                           name.starts_with("__atomic_"))) ||
                            (variable && variable->getType().getAsString().ends_with("mutex"));
  }
}

/// The `omp parallel` whose every thread reaches the loop. May be null.
const Pragma* teamAround(const clang::FunctionDecl& function, const Pragma& loop) {
  const Pragma* nearest = nullptr;
  for (const Pragma* each : partsOf<Pragma>(function.getBody()))
    if (each != &loop && llvm::is_contained(partsOf<Pragma>(each), &loop))
      nearest = each;
  return llvm::dyn_cast_if_present<clang::OMPParallelDirective>(nearest);
}

/// The variable, or the member of `this`, that an expression is. May be null.
const clang::ValueDecl* namedBy(const clang::Expr* expression) {
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(expression->IgnoreParenImpCasts());
  if (member && llvm::isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()))
    return member->getMemberDecl();
  return variableOf(expression);
}

/// What a statement swaps, steps or points elsewhere, so that twice is not the same as once.
const clang::Expr* movedBy(const clang::Stmt& statement) {
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&statement)) {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    return callee && callee->getNameAsString() == "swap" && call->getNumArgs() > 0 ? call->getArg(0)
                                                                                   : nullptr;
  }
  if (const auto* step = llvm::dyn_cast<clang::UnaryOperator>(&statement))
    return step->isIncrementDecrementOp() ? step->getSubExpr() : nullptr;
  const auto* change = llvm::dyn_cast<clang::BinaryOperator>(&statement);
  if (!change || !change->isAssignmentOp())
    return nullptr;
  const clang::ValueDecl* target = namedBy(change->getLHS());
  const bool readsItself =
      target && llvm::any_of(partsOf<clang::Expr>(change->getRHS()),
                             [&](const clang::Expr* part) { return namedBy(part) == target; });
  const bool takesTurns = change->getType()->isPointerType() && namedBy(change->getRHS());
  return change->isCompoundAssignmentOp() || readsItself || takesTurns ? change->getLHS() : nullptr;
}

/// Visits the code that every thread of a region runs, which is what no further pragma governs.
void forEachRunByAll(const clang::Stmt* code, llvm::function_ref<void(const clang::Stmt&)> visit) {
  if (!code || llvm::isa<Pragma, clang::LambdaExpr>(code))
    return;
  // A helper may pick one thread.
  if (const auto* choice = llvm::dyn_cast<clang::IfStmt>(code);
      choice && !partsOf<clang::CallExpr>(choice->getCond()).empty())
    return;
  visit(*code);
  for (const clang::Stmt* part : code->children())
    forEachRunByAll(part, visit);
}

void addWhatTeamShares(const Pragma& team, const Pragma& loop, const FileText& file,
                       Directive& directive) {
  Directive own;
  addClauses<clang::OMPPrivateClause>(team, ClauseKind::Private, own);
  addClauses<clang::OMPFirstprivateClause>(team, ClauseKind::Private, own);
  addReductions(team, own);
  addUses(&team, own);
  const auto isShared = [&](const clang::VarDecl* variable) {
    return variable && !own.clauses.contains(variable->getNameAsString()) &&
           file.line(variable->getLocation()) < file.line(team.getBeginLoc());
  };
  if (own.asksForThread)
    return;
  if (clang::isOpenMPParallelDirective(loop.getDirectiveKind()))
    for (const auto* use : partsOf<clang::DeclRefExpr>(&loop))
      if (isShared(variableOf(use)))
        directive.sharedByOuterTeam.insert(use->getDecl()->getNameAsString());
  forEachRunByAll(team.getRawStmt(), [&](const clang::Stmt& statement) {
    const clang::Expr* moved = movedBy(statement);
    const clang::ValueDecl* target = moved ? namedBy(moved) : nullptr;
    if (target && directive.changedByAll.empty() &&
        (llvm::isa<clang::FieldDecl>(target) ? !own.clauses.contains(target->getNameAsString())
                                             : isShared(llvm::dyn_cast<clang::VarDecl>(target))) &&
        llvm::any_of(partsOf<clang::Expr>(loop.getRawStmt()),
                     [&](const clang::Expr* part) { return namedBy(part) == target; })) {
      directive.changedByAll = target->getNameAsString();
      directive.changedByAllLine = file.line(statement.getBeginLoc());
    }
  });
  for (const auto* outer : partsOf<clang::ForStmt>(&team)) {
    const auto* step = llvm::dyn_cast_if_present<clang::UnaryOperator>(outer->getInc());
    if (step && isShared(variableOf(step->getSubExpr())) &&
        llvm::is_contained(partsOf<Pragma>(outer), &loop)) {
      directive.sharedCounter = nameIn(step);
      directive.sharedCounterLine = file.line(outer->getBeginLoc());
      if (directive.changedByAll == directive.sharedCounter)
        directive.changedByAll.clear();
    }
  }
}

void addCounters(const Pragma& pragma, Directive& directive) {
  const bool keepsLast = clang::isOpenMPSimdDirective(pragma.getDirectiveKind());
  if (const auto* loop = llvm::dyn_cast<clang::OMPLoopDirective>(&pragma))
    for (const clang::Expr* counter : loop->counters()) {
      Clause& clause = directive.clauses[nameIn(counter)];
      clause = {keepsLast || clause.kind != ClauseKind::Private ? ClauseKind::Counter
                                                                : ClauseKind::LostCounter};
    }
}

void addLaterUses(const clang::Stmt* region, const Pragma& loop, const FileText& file,
                  Directive& directive) {
  const int first = file.line(loop.getRawStmt()->getEndLoc());
  int last = INT_MAX;
  for (const auto* barrier : partsOf<clang::OMPBarrierDirective>(region))
    if (const int line = file.line(barrier->getBeginLoc()); line > first)
      last = std::min(last, line);
  for (const auto* use : partsOf<clang::DeclRefExpr>(region))
    if (const int line = file.line(use->getLocation()); first < line && line < last)
      directive.usedWithoutWaiting[use->getDecl()->getNameAsString()].insert(line);
}

void addInner(const Pragma& inner, const FileText& file, Directive& directive) {
  addCounters(inner, directive);
  addClauses<clang::OMPPrivateClause>(inner, ClauseKind::Counter, directive);
  std::string lock = llvm::isa<clang::OMPAtomicDirective>(inner)    ? "atomic"
                     : llvm::isa<clang::OMPOrderedDirective>(inner) ? "ordered"
                                                                    : "";
  if (const auto* critical = llvm::dyn_cast<clang::OMPCriticalDirective>(&inner)) {
    const std::string name = critical->getDirectiveName().getAsString();
    lock = name.empty() ? "critical" : "critical(" + name + ")";
  }
  // With `ordered depend`, iterations wait for each other in ways that we do not follow.
  directive.takesLocks |= lock == "ordered" && !inner.hasAssociatedStmt();
  if (!lock.empty() && inner.hasAssociatedStmt())
    directive.guards.push_back({file.line(inner.getRawStmt()->getBeginLoc()),
                                file.line(inner.getRawStmt()->getEndLoc()), lock});
}

Directive describe(const clang::FunctionDecl& function, const clang::OMPLoopDirective& loop) {
  const FileText file(function.getASTContext());
  Directive directive{.line = file.line(loop.getBeginLoc()),
                      .loopLine = file.line(loop.getRawStmt()->IgnoreContainers()->getBeginLoc()),
                      .collapse = std::max<int>(static_cast<int>(loop.getLoopsNumber()), 1)};
  if (const auto* schedule = loop.getSingleClause<clang::OMPScheduleClause>();
      // Under `guided`, the size is only the least.
      schedule && schedule->getChunkSize() &&
      schedule->getScheduleKind() != clang::OMPC_SCHEDULE_guided)
    if (const auto size =
            schedule->getChunkSize()->getIntegerConstantExpr(function.getASTContext()))
      directive.chunk = static_cast<int>(size->getLimitedValue(1 << 20));
  const clang::Stmt* region = addRegionAround(function, loop, directive);
  addUses(region, directive);
  if (loop.hasClausesOfKind<clang::OMPNowaitClause>())
    addLaterUses(region, loop, file, directive);
  addClauses<clang::OMPPrivateClause>(loop, ClauseKind::Private, directive);
  addClauses<clang::OMPFirstprivateClause>(loop, ClauseKind::FirstPrivate, directive);
  addClauses<clang::OMPLastprivateClause>(loop, ClauseKind::LastPrivate, directive);
  addClauses<clang::OMPLinearClause>(loop, ClauseKind::Linear, directive);
  addReductions(loop, directive);
  addModifiers(loop, function.getASTContext(), directive);
  if (const Pragma* team = teamAround(function, loop))
    addWhatTeamShares(*team, loop, file, directive);
  addCounters(loop, directive);
  for (const Pragma* inner : partsOf<Pragma>(loop.getRawStmt()))
    addInner(*inner, file, directive);
  return directive;
}

bool hasOneThread(const Pragma& region, const clang::FunctionDecl& function) {
  const auto* count = region.getSingleClause<clang::OMPNumThreadsClause>();
  return count && count->getNumThreads()->getIntegerConstantExpr(function.getASTContext()) == 1;
}

/// Nothing unless the region is just one loop, which no thread can have a part of its own in.
std::optional<Directive> describeBare(const clang::FunctionDecl& function,
                                      const clang::OMPParallelDirective& region) {
  const FileText file(function.getASTContext());
  const clang::Stmt* loop = region.getRawStmt()->IgnoreContainers();
  const auto mayShareWork = [&](const clang::CallExpr* call) {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    return !callee ||
           !function.getASTContext().getSourceManager().isInSystemHeader(callee->getLocation());
  };
  if (!llvm::isa<clang::ForStmt, clang::CXXForRangeStmt>(loop) || !partsOf<Pragma>(loop).empty() ||
      llvm::any_of(partsOf<clang::CallExpr>(loop), mayShareWork) || hasOneThread(region, function))
    return std::nullopt;
  Directive directive{.line = file.line(region.getBeginLoc()),
                      .loopLine = file.line(loop->getBeginLoc()),
                      .lacksFor = true};
  addUses(&region, directive);
  addClauses<clang::OMPPrivateClause>(region, ClauseKind::Private, directive);
  addClauses<clang::OMPFirstprivateClause>(region, ClauseKind::FirstPrivate, directive);
  addReductions(region, directive);
  if (const auto* counted = llvm::dyn_cast<clang::ForStmt>(loop); counted && counted->getInc())
    directive.clauses[nameIn(counted->getInc())] = {ClauseKind::Counter};
  return directive.asksForThread ? std::nullopt : std::optional(directive);
}

} // namespace

std::string Directive::lockAt(int at) const {
  for (const Guard& guard : guards)
    if (guard.firstLine <= at && at <= guard.lastLine)
      return guard.lock;
  return {};
}

std::vector<Directive> directivesIn(const Program& program) {
  std::vector<Directive> all;
  for (const clang::FunctionDecl* function : definitionsIn(*treeOf(program)))
    for (const Pragma* pragma :
         partsOf<Pragma>(function->isTemplated() ? nullptr : function->getBody())) {
      const auto* loop = llvm::dyn_cast<clang::OMPLoopDirective>(pragma);
      if (loop && clang::isOpenMPWorksharingDirective(loop->getDirectiveKind()))
        all.push_back(describe(*function, *loop));
      else if (const auto* region = llvm::dyn_cast<clang::OMPParallelDirective>(pragma))
        if (std::optional<Directive> bare = describeBare(*function, *region))
          all.push_back(*std::move(bare));
    }
  return all;
}

} // namespace passwalk::loops
