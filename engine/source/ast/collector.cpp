// Walks the user's code, and files each thing under the place that clang's code generator gives to
// its instructions: a load lies at the start of `t[i][3]` or at a member's name, a store at its
// `=`.

#include "engine/source/ast/index.h"
#include "engine/source/ast/shapes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

namespace passwalk::source {
namespace {

using clang::Expr;
using llvm::dyn_cast;
using llvm::isa;

class Collector : public SiteFinder, public clang::DynamicRecursiveASTVisitor {
public:
  explicit Collector(clang::ASTContext& context)
      : context_(context), sources_(context.getSourceManager()), mangler_(context) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  void start() { TraverseAST(context_); }

  const Sites& around(const Place& place) override {
    return walkWaiting([&](const Waiting& each) {
      return each.first.line <= place.line && place.line <= each.lastLine &&
             each.first.file == place.file;
    });
  }

  const Sites& all() override {
    return walkWaiting([](const Waiting& /*each*/) { return true; });
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (!declaration || sources_.isInSystemHeader(sources_.getFileLoc(declaration->getLocation())))
      return true;
    auto* function = dyn_cast<clang::FunctionDecl>(declaration);
    if (!function)
      return DynamicRecursiveASTVisitorBase::TraverseDecl(declaration);
    if (!function->doesThisDeclarationHaveABody() || function->isDependentContext() ||
        function->isImplicit())
      return true;
    const Place first = placeOf(function->getBeginLoc());
    const Place last = placeOf(sources_.getExpansionRange(function->getEndLoc()).getEnd());
    sites_.files.insert(placeOf(function->getLocation()).file);
    // An instance of a template has its place at a declaration, which may be far from the body.
    if (frame_.function || function->isTemplateInstantiation() || first.file != last.file)
      walk(*function);
    else
      waiting_.push_back({function, first, last.line});
    return true;
  }

  /// The body of a generic lambda has types only in its instances.
  bool TraverseLambdaExpr(clang::LambdaExpr* lambda) override {
    for (Expr* initial : lambda->capture_inits())
      TraverseStmt(initial);
    if (clang::FunctionTemplateDecl* generic = lambda->getDependentCallOperator())
      for (clang::FunctionDecl* instance : generic->specializations())
        walk(*instance);
    else
      walk(*lambda->getCallOperator());
    return true;
  }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    if (variable->getDeclContext()->isDependentContext() || variable->isInvalidDecl())
      return true;
    declare(*variable);
    if (const auto* cast = llvm::dyn_cast_if_present<clang::CastExpr>(variable->getInit());
        cast && !llvm::is_contained(frame_.changed, variable))
      addCast(*cast, variable->getNameAsString());
    if (const Expr* initial = variable->getInit(); initial && !variable->isCXXForRangeDecl()) {
      addCell(*initial->IgnoreUnlessSpelledInSource(), variable->getLocation(), Direction::Read);
      if (isa<clang::CXXConstructExpr>(initial->IgnoreImplicit()))
        sites_.calls[placeOf(variable->getLocation())].push_back(
            {.text = {{{textOf({variable->getLocation(), variable->getEndLoc()}, context_)}}, true},
             .lastLine = placeOf(variable->getEndLoc()).line});
    }
    return true;
  }

  bool VisitBindingDecl(clang::BindingDecl* binding) override {
    declare(*binding);
    return true;
  }

  bool VisitExpr(Expr* expression) override {
    if (expression->isInstantiationDependent() || expression->containsErrors())
      return true;
    if (const auto* brackets = dyn_cast<clang::ParenExpr>(expression))
      if (brackets->getBeginLoc().isMacroID() &&
          !textOf(brackets->getSourceRange(), context_).starts_with('(') &&
          !textOf(brackets->getSourceRange(), context_).empty())
        macros_.emplace(brackets->IgnoreParenImpCasts(), brackets);
    if (!isa<clang::ParenExpr, clang::ImplicitCastExpr>(expression))
      addCell(*expression, expression->getExprLoc(), Direction::Read);
    if (const Expr* target = targetOf(*expression))
      addChange(*expression, *target);
    if (const auto* call = dyn_cast<clang::CallExpr>(expression))
      addCall(*call);
    if (const auto* cast = dyn_cast<clang::ExplicitCastExpr>(expression))
      addCast(*cast, text(*cast).joined());
    if (const auto* property = dyn_cast<clang::PseudoObjectExpr>(expression))
      sites_.calls[placeOf(property->getExprLoc())].push_back({.text = text(*property)});
    return true;
  }

  bool VisitIntegerLiteral(clang::IntegerLiteral* literal) override {
    const llvm::APInt value = literal->getValue();
    const std::string written = textOf(literal->getSourceRange(), context_);
    const bool isPlain =
        !value.isNegative() && !llvm::StringRef(written).starts_with_insensitive("0x");
    return addLiteral(*literal, {value.getLimitedValue(), isPlain ? "" : written});
  }
  bool VisitCharacterLiteral(clang::CharacterLiteral* literal) override {
    return addLiteral(*literal, {literal->getValue(), textOf(literal->getSourceRange(), context_)});
  }

  bool VisitForStmt(clang::ForStmt* loop) override {
    return addLoop(*loop, Loop::Kind::For, {loop->getForLoc(), loop->getRParenLoc()},
                   loop->getCond(),
                   loop->getInc() ? static_cast<clang::Stmt*>(loop->getInc()) : loop);
  }
  bool VisitWhileStmt(clang::WhileStmt* loop) override {
    return addLoop(*loop, Loop::Kind::While, {loop->getWhileLoc(), loop->getRParenLoc()},
                   loop->getCond(), loop);
  }
  bool VisitDoStmt(clang::DoStmt* loop) override {
    return addLoop(*loop, Loop::Kind::Do, {loop->getWhileLoc(), loop->getRParenLoc()},
                   loop->getCond(), loop);
  }
  bool VisitCXXForRangeStmt(clang::CXXForRangeStmt* loop) override {
    addLoop(*loop, Loop::Kind::RangeFor, {loop->getForLoc(), loop->getRParenLoc()}, nullptr,
            nullptr);
    Loop& added = sites_.loops[placeOf(loop->getBeginLoc())].loop;
    added.counter = loop->getLoopVariable()->getNameAsString();
    added.bound = text(*loop->getRangeInit()).joined();
    for (const clang::DeclStmt* end : {loop->getBeginStmt(), loop->getEndStmt()})
      if (const Expr* initial =
              end ? llvm::cast<clang::VarDecl>(end->getSingleDecl())->getInit() : nullptr)
        if (const auto* call = dyn_cast<clang::CXXMemberCallExpr>(initial->IgnoreImplicit()))
          addUnwrittenCall(*call, *loop->getRangeInit());
    return true;
  }

  /// The loop that clang makes for a directive starts at the pragma.
  bool VisitOMPExecutableDirective(clang::OMPExecutableDirective* directive) override {
    if (isa<clang::OMPLoopDirective>(directive) && directive->hasAssociatedStmt())
      directives_.emplace_back(placeOf(directive->getBeginLoc()),
                               placeOf(directive->getRawStmt()->IgnoreContainers()->getBeginLoc()));
    return true;
  }

private:
  struct Waiting {
    clang::FunctionDecl* function = nullptr;
    Place first;
    int lastLine = 0;
  };

  const Sites& walkWaiting(llvm::function_ref<bool(const Waiting&)> isWanted) {
    for (Waiting& each : waiting_)
      if (each.function && isWanted(each))
        walk(*std::exchange(each.function, nullptr));
    for (const auto& [pragma, loop] : std::exchange(directives_, {}))
      if (sites_.loops.contains(loop))
        sites_.loops.emplace(pragma, sites_.loops.at(loop));
    return sites_;
  }

  /// What is known of the function that is being walked.
  struct Frame {
    const clang::FunctionDecl* function = nullptr;
    const Expr* result = nullptr;
    std::string instance;
    std::vector<const clang::VarDecl*> changed;
    /// Where the loops that have begun so far end.
    Place loopsEnd;
  };

  void walk(clang::FunctionDecl& function) {
    const llvm::SaveAndRestore outer(frame_, Frame{&function, soleResult(function)});
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    if (function.isTemplateInstantiation() || (method && !method->getParent()->isLambda()))
      frame_.instance = mangler_.getName(&function);
    findChanged(function.getBody(), frame_.changed);
    const Place place = placeOf(function.getLocation());
    sites_.files.insert(place.file);
    if (method && method->isImplicitObjectMemberFunction())
      sites_.variables.emplace("this", Variable{"this", place.line, typeOf(method->getThisType()),
                                                false, frame_.instance});
    for (const clang::ParmVarDecl* parameter : function.parameters())
      declare(*parameter);
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
      for (const clang::CXXCtorInitializer* initializer : constructor->inits())
        if (initializer->isWritten())
          TraverseStmt(initializer->getInit());
    TraverseStmt(function.getBody());
  }

  Place placeOf(clang::SourceLocation location) const {
    const clang::PresumedLoc place = sources_.getPresumedLoc(sources_.getFileLoc(location));
    if (place.isInvalid())
      return {};
    return {llvm::sys::path::filename(place.getFilename()).str(), static_cast<int>(place.getLine()),
            static_cast<int>(place.getColumn())};
  }

  Type typeOf(clang::QualType type) const { return {type.getTypePtrOrNull(), context_}; }

  Text text(const Expr& expression) const {
    const auto macro = macros_.find(&expression);
    Text found =
        textOf(macro == macros_.end() ? expression : *macro->second, frame_.function, context_);
    // A parameter that has been changed is no longer the caller's argument, unless by reference.
    for (const Text::Piece& piece : found.pieces)
      if (piece.parameter >= 0 &&
          !frame_.function->getParamDecl(piece.parameter)->getType()->isReferenceType() &&
          llvm::is_contained(frame_.changed, frame_.function->getParamDecl(piece.parameter)))
        found.isLocal = true;
    return found;
  }

  bool addLiteral(const Expr& expression, Literal literal) {
    const Place place = placeOf(expression.getExprLoc());
    sites_.literals[{place.file, place.line}].push_back(std::move(literal));
    return true;
  }

  void addCast(const clang::CastExpr& cast, std::string spelling) {
    const Expr& operand = *cast.getSubExpr()->IgnoreParenImpCasts();
    if (!frame_.function || !operand.getType()->isVoidPointerType() ||
        !cast.getType()->isPointerType() || cast.getType()->isVoidPointerType() || spelling.empty())
      return;
    const Place place = placeOf(frame_.function->getLocation());
    sites_.casts[{place.file, place.line}].push_back(
        {text(operand).joined(), std::move(spelling), typeOf(cast.getType()->getPointeeType())});
  }

  void declare(const clang::ValueDecl& declaration) {
    if (!declaration.getIdentifier() || declaration.isImplicit())
      return;
    const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
    const bool startsSet = variable && (isa<clang::ParmVarDecl>(variable) || variable->hasInit());
    const Variable found{declaration.getNameAsString(), placeOf(declaration.getLocation()).line,
                         typeOf(declaration.getType()),
                         llvm::count(frame_.changed, variable) + startsSet > 1, frame_.instance};
    sites_.variables.emplace(found.name, found);
    if (!variable || variable->isTemplated() || isa<clang::ParmVarDecl>(variable))
      return;
    // A function's static and LDS variables are `function.name` in C and OpenCL.
    if (frame_.function)
      sites_.globals.emplace(frame_.function->getNameAsString() + "." + found.name, found);
    if (variable->hasGlobalStorage() && (!frame_.function || context_.getLangOpts().CPlusPlus))
      sites_.globals.insert_or_assign(mangler_.getName(variable), found);
  }

  void addCell(const Expr& expression, clang::SourceLocation location, Direction direction) {
    const Expr& bare = *expression.IgnoreParenImpCasts();
    // A load that is moved to a call of `std::ranges::any_of` does not read that empty object.
    const clang::CXXRecordDecl* record = bare.getType()->getAsCXXRecordDecl();
    if (!namesMemory(bare) || (record && record->hasDefinition() && record->isEmpty()))
      return;
    const Place place = placeOf(location);
    sites_.cells[place].push_back({text(bare), rootOf(bare), typeOf(bare.getType()), direction,
                                   &bare == frame_.result, place <= frame_.loopsEnd});
  }

  void addChange(const Expr& change, const Expr& target) {
    // The target of `AT(i) = 0` has not been visited yet.
    if (isa<clang::ParenExpr>(target))
      VisitExpr(const_cast<Expr*>(&target));
    const Expr* copied = nullptr;
    if (const auto* plain = dyn_cast<clang::BinaryOperator>(&change);
        plain && plain->getOpcode() == clang::BO_Assign)
      copied = plain->getRHS()->IgnoreParenImpCasts();
    else if (const auto* call = dyn_cast<clang::CXXOperatorCallExpr>(&change);
             call && call->getOperator() == clang::OO_Equal)
      copied = call->getArg(1)->IgnoreParenImpCasts();
    addCell(target, change.getExprLoc(), Direction::Write);
    addCell(copied ? *copied : target, change.getExprLoc(), Direction::Read);
    // C puts the copy of a struct at its right-hand side.
    if (copied && copied->getType()->isRecordType())
      addCell(target, copied->getExprLoc(), Direction::Write);
  }

  void addCall(const clang::CallExpr& call) {
    const Place place = placeOf(call.getExprLoc());
    const clang::FunctionDecl* callee = call.getDirectCallee();
    CallSite site{.text = text(call),
                  .callee = callee ? callee->getNameAsString() : "",
                  .writtenCallee = textOf(call.getCallee()->getSourceRange(), context_),
                  .type = typeOf(callee ? callee->getReturnType() : call.getType()),
                  .root = rootOf(call),
                  .isResult = &call == frame_.result,
                  .isInLoop = place <= frame_.loopsEnd,
                  .lastLine = placeOf(call.getEndLoc()).line};
    llvm::ArrayRef<const Expr*> arguments(call.getArgs(), call.getNumArgs());
    const Expr* object = nullptr;
    if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(&call))
      object = member->getImplicitObjectArgument();
    else if (isa<clang::CXXOperatorCallExpr>(call) &&
             llvm::isa_and_present<clang::CXXMethodDecl>(callee))
      object = arguments.consume_front();
    if (isa<clang::CXXOperatorCallExpr>(call))
      site.writtenCallee = site.callee;
    if (object && isa<clang::CXXThisExpr>(object->IgnoreImpCasts())) {
      site.object.pieces = {{"", Text::object}};
    } else if (object) {
      site.object = text(*object);
      site.object.pieces.push_back({object->getType()->isPointerType() ? "->" : "."});
    }
    for (const Expr* argument : arguments)
      site.arguments.push_back(isa<clang::CXXDefaultArgExpr>(argument) ? Text{.isLocal = true}
                                                                       : text(*argument));
    sites_.calls[place].push_back(std::move(site));
  }

  /// The `begin()` or `end()` of a range-for.
  void addUnwrittenCall(const clang::CXXMemberCallExpr& call, const Expr& range) {
    if (!call.getDirectCallee())
      return;
    CallSite site{.callee = call.getDirectCallee()->getNameAsString(),
                  .object = text(range),
                  .isInLoop = true};
    if (site.object.joined().starts_with('*')) {
      site.object.pieces.insert(site.object.pieces.begin(), {"("});
      site.object.pieces.push_back({")"});
    }
    site.object.pieces.push_back({"."});
    site.text = site.object;
    site.text.pieces.push_back({site.callee + "()"});
    sites_.calls[placeOf(call.getExprLoc())].push_back(std::move(site));
  }

  /// `stepping` is where the counter would be changed.
  bool addLoop(const clang::Stmt& statement, Loop::Kind kind, clang::SourceRange header,
               const Expr* condition, const clang::Stmt* stepping) {
    LoopSite site{{.kind = kind, .header = textOf(header, context_)},
                  placeOf(statement.getBeginLoc()),
                  placeOf(sources_.getExpansionRange(statement.getEndLoc()).getEnd())};
    if (site.loop.header.empty())
      site.loop.header = textOf(sources_.getExpansionRange(header).getAsRange(), context_);
    if (kind == Loop::Kind::Do)
      site.loop.header.insert(0, "do … ");
    std::vector<const clang::VarDecl*> stepped;
    findChanged(stepping, stepped);
    const auto tested = llvm::find_if(
        stepped, [&](const clang::VarDecl* variable) { return mentions(condition, variable); });
    const clang::VarDecl* counter = tested != stepped.end() ? *tested : nullptr;
    if (!counter && !stepped.empty() && isa<Expr>(stepping))
      counter = stepped.front();
    if (counter)
      site.loop.counter = counter->getNameAsString();
    if (condition) {
      site.loop.condition = text(*condition).joined();
      const std::vector<const Expr*> sides = comparedIn(*condition);
      for (std::size_t side = 0; counter && side < sides.size(); ++side)
        if (variableOf(*sides[side]) == counter)
          site.loop.bound = text(*sides[1 - side]).joined();
    }
    frame_.loopsEnd = std::max(frame_.loopsEnd, site.last);
    sites_.loops.emplace(site.first, site);
    return true;
  }

  clang::ASTContext& context_;
  const clang::SourceManager& sources_;
  clang::ASTNameGenerator mangler_;
  Sites sites_;
  std::vector<Waiting> waiting_;
  Frame frame_;
  /// Expressions that are the whole of a macro's body but for its brackets.
  std::map<const Expr*, const Expr*> macros_;
  std::vector<std::pair<Place, Place>> directives_;
};

} // namespace

std::unique_ptr<SiteFinder> findSites(clang::ASTContext& context) {
  auto collector = std::make_unique<Collector>(context);
  collector->start();
  return collector;
}

} // namespace passwalk::source
