#include "engine/gpu/launches.h"

#include "engine/frontend/clang_run.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/Function.h>

namespace passwalk {
namespace {

constexpr int deepestExpression = 24;
constexpr int wholeVariable = -1;

const clang::VarDecl* variableOf(const clang::Expr& expression) {
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(expression.IgnoreParenImpCasts());
  const auto* variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable ? variable->getCanonicalDecl() : nullptr;
}

/// `k<<<…>>>(…)`, or `cudaLaunchKernel(k, …)`.
struct LaunchCall {
  const clang::CallExpr* call;
  const clang::Expr* kernel;
  const clang::Expr* block;
  const clang::Expr* sharedBytes;
};

bool isLaunchFunction(const clang::FunctionDecl* callee) {
  return callee && callee->getIdentifier() && callee->getNumParams() == 6 &&
         llvm::is_contained({"cudaLaunchKernel", "hipLaunchKernel"}, callee->getName());
}

/// Finds the launches, and everything that may change a variable that one of them reads.
class HostCode : public clang::ConstDynamicRecursiveASTVisitor {
public:
  /// The new value is null where it cannot be told.
  struct Change {
    int field = wholeVariable;
    const clang::Expr* value = nullptr;
    /// Valid only if it is a statement of the block that declares the variable.
    clang::SourceLocation surelyAt;
  };

  explicit HostCode(const clang::ASTContext& context) : sources_(context.getSourceManager()) {
    ShouldVisitTemplateInstantiations = true;
    TraverseDecl(context.getTranslationUnitDecl());
  }

  bool TraverseDecl(const clang::Decl* declaration) override {
    return !declaration || sources_.isInSystemHeader(declaration->getLocation()) ||
           DynamicRecursiveASTVisitorBase::TraverseDecl(declaration);
  }
  bool VisitCUDAKernelCallExpr(const clang::CUDAKernelCallExpr* launch) override {
    const clang::CallExpr& sizes = *launch->getConfig();
    launches.push_back({launch, launch->getCallee(), sizes.getArg(1), sizes.getArg(2)});
    return true;
  }
  bool VisitCompoundStmt(const clang::CompoundStmt* block) override {
    for (const clang::Stmt* statement : block->body()) {
      const auto* expression = llvm::dyn_cast<clang::Expr>(statement);
      blockOf_[expression ? expression->IgnoreImplicit() : statement] = block;
      if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement))
        for (const clang::Decl* declared : group->decls())
          blockOf_[declared] = block;
    }
    return true;
  }
  bool VisitBinaryOperator(const clang::BinaryOperator* operation) override {
    if (operation->isAssignmentOp())
      note(*operation->getLHS(),
           operation->isCompoundAssignmentOp() ? nullptr : operation->getRHS(), operation);
    return true;
  }
  bool VisitUnaryOperator(const clang::UnaryOperator* operation) override {
    if (operation->isIncrementDecrementOp() || operation->getOpcode() == clang::UO_AddrOf)
      note(*operation->getSubExpr(), nullptr);
    return true;
  }
  bool VisitCallExpr(const clang::CallExpr* call) override {
    const auto* operation = llvm::dyn_cast<clang::CXXOperatorCallExpr>(call);
    if (isLaunchFunction(call->getDirectCallee()))
      launches.push_back(
          {call, call->getArg(0)->IgnoreParenCasts(), call->getArg(2), call->getArg(4)});
    if (operation && operation->getOperator() == clang::OO_Equal) {
      note(*call->getArg(0), call->getArg(1), call);
      return true;
    }
    if (const clang::FunctionDecl* callee = call->getDirectCallee();
        callee && !operation && callee->isDefined(callee))
      for (const auto& [parameter, argument] : llvm::zip(callee->parameters(), call->arguments())) {
        changes.insert({parameter, {wholeVariable, argument}});
        calledParameters.insert(parameter);
      }
    for (const clang::Expr* argument : call->arguments())
      if (argument->isLValue() && !argument->getType().isConstQualified() && !prints(operation))
        note(*argument, nullptr);
    return true;
  }

  std::vector<LaunchCall> launches;
  std::multimap<const clang::VarDecl*, Change> changes;
  std::set<const clang::VarDecl*> calledParameters;

private:
  static bool prints(const clang::CXXOperatorCallExpr* operation) {
    return operation && operation->getOperator() == clang::OO_LessLess;
  }

  void note(const clang::Expr& target, const clang::Expr* value,
            const clang::Stmt* statement = nullptr) {
    const auto* member = llvm::dyn_cast<clang::MemberExpr>(target.IgnoreParens());
    const auto* field =
        member ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    const clang::VarDecl* variable = variableOf(field ? *member->getBase() : target);
    if (!variable)
      return;
    const clang::Stmt* block = blockOf_.lookup(statement);
    const bool isSure =
        block && block == blockOf_.lookup(static_cast<const clang::Decl*>(variable));
    changes.insert({variable,
                    {field ? static_cast<int>(field->getFieldIndex()) : wholeVariable, value,
                     isSure ? statement->getEndLoc() : clang::SourceLocation()}});
  }

  const clang::SourceManager& sources_;
  /// For statements and declarations.
  llvm::DenseMap<const void*, const clang::Stmt*> blockOf_;
};

/// Follows constants through variables that are only ever given one value.
class SizeReader {
public:
  using Number = std::optional<std::int64_t>;

  /// A number, or with an `axis`, that field of a `dim3`.
  Number read(const clang::Expr& given, int axis = wholeVariable, int depth = 0) const {
    const clang::Expr& expression = *given.IgnoreImplicit()->IgnoreParenCasts();
    if (++depth > deepestExpression || given.isValueDependent())
      return std::nullopt;
    if (clang::Expr::EvalResult result; axis < 0 && given.EvaluateAsInt(result, context))
      return result.Val.getInt().tryExtValue();
    if (const clang::VarDecl* variable = variableOf(expression))
      return readVariable(*variable, axis, depth, given.getBeginLoc());
    if (const auto* made = llvm::dyn_cast<clang::CXXConstructExpr>(&expression); made && axis >= 0)
      return made->getNumArgs() == 3   ? read(*made->getArg(axis), wholeVariable, depth)
             : made->getNumArgs() == 1 ? read(*made->getArg(0), axis, depth)
                                       : std::nullopt;
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&expression))
      if (const auto* field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl());
          field && field->getParent()->getName() == "dim3")
        return read(*member->getBase(), static_cast<int>(field->getFieldIndex()), depth);
    const auto* operation = llvm::dyn_cast<clang::BinaryOperator>(&expression);
    return operation ? compute(*operation, depth) : std::nullopt;
  }

  const clang::ASTContext& context;
  const HostCode& host;
  /// After `int threads = 256; if (argc > 1) threads = atoi(argv[1]);`, takes 256.
  bool guesses = false;

private:
  /// The last value given before `place`, where no branch, loop or call has a say in it.
  Number readInOrder(const clang::VarDecl& variable, int axis, int depth,
                     clang::SourceLocation place) const {
    const clang::Expr* last = variable.getAnyInitializer();
    int part = axis;
    for (const auto& [changed, change] : llvm::make_range(host.changes.equal_range(&variable))) {
      if (change.field != axis && change.field != wholeVariable)
        continue;
      if (change.surelyAt.isInvalid())
        return std::nullopt;
      if (context.getSourceManager().isBeforeInTranslationUnit(change.surelyAt, place))
        std::tie(last, part) = std::pair(change.value, change.field == axis ? wholeVariable : axis);
    }
    return last ? read(*last, part, depth) : std::nullopt;
  }

  Number readVariable(const clang::VarDecl& variable, int axis, int depth,
                      clang::SourceLocation place) const {
    if (variable.isLocalVarDecl() && variable.hasLocalStorage() &&
        host.changes.contains(&variable) && place.isValid())
      if (const Number value = readInOrder(variable, axis, depth, place))
        return value;
    // A parameter's values are the arguments of this file's calls, and there may be none.
    const bool isParameter = llvm::isa<clang::ParmVarDecl>(variable);
    if (isParameter && !host.calledParameters.contains(&variable))
      return std::nullopt;
    std::set<Number> values;
    for (const auto& [changed, change] : llvm::make_range(host.changes.equal_range(&variable)))
      if (change.field == axis || change.field == wholeVariable)
        values.insert(change.value
                          ? read(*change.value, change.field == axis ? wholeVariable : axis, depth)
                          : std::nullopt);
    // `dim3 block; block.x = 16;` starts from a value that nobody means.
    const clang::Expr* start = isParameter ? nullptr : variable.getAnyInitializer();
    const auto* made = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(start);
    const bool isBlank = made && (made->getNumArgs() == 0 || made->getArg(0)->isDefaultArgument());
    const auto isAssignment = [](const auto& entry) { return entry.second.value != nullptr; };
    if (guesses && start && !isBlank &&
        llvm::all_of(llvm::make_range(host.changes.equal_range(&variable)), isAssignment))
      values.erase(std::nullopt);
    if (start && (values.empty() || !isBlank))
      values.insert(read(*start, axis, depth));
    return values.size() == 1 ? *values.begin() : std::nullopt;
  }

  Number compute(const clang::BinaryOperator& operation, int depth) const {
    const Number left = read(*operation.getLHS(), wholeVariable, depth);
    const Number right = left ? read(*operation.getRHS(), wholeVariable, depth) : std::nullopt;
    if (!right || !llvm::isInt<32>(*left) || !llvm::isInt<32>(*right) ||
        !operation.getType()->isIntegerType())
      return std::nullopt;
    switch (operation.getOpcode()) {
    case clang::BO_Add:
      return *left + *right;
    case clang::BO_Sub:
      return *left - *right;
    case clang::BO_Mul:
      return *left * *right;
    case clang::BO_Shl:
      return llvm::isUInt<4>(*right) ? Number(*left << *right) : std::nullopt;
    case clang::BO_Div:
      return *right == 0 ? std::nullopt : Number(*left / *right);
    default:
      return std::nullopt;
    }
  }
};

/// The kernel that is named, or each one that a pointer is ever given.
std::vector<const clang::FunctionDecl*> kernelsOf(const clang::Expr& named, const HostCode& host) {
  std::vector<const clang::Expr*> values{&named};
  if (const clang::VarDecl* pointer = variableOf(named)) {
    values = {pointer->getAnyInitializer()};
    for (const auto& [changed, change] : llvm::make_range(host.changes.equal_range(pointer)))
      values.push_back(change.value);
  }
  std::vector<const clang::FunctionDecl*> kernels;
  for (const clang::Expr* value : values)
    if (const auto* kernel = llvm::dyn_cast_or_null<clang::FunctionDecl>(
            value ? value->getReferencedDeclOfCallee() : nullptr))
      kernels.push_back(kernel);
  return kernels;
}

Launch readLaunch(const LaunchCall& written, const SizeReader& reader) {
  const clang::CallExpr& call = *written.call;
  Launch launch{.isGuess = reader.guesses,
                .sharedBytes = reader.read(*written.sharedBytes).value_or(0)};
  for (int axis = 0; axis < 3; ++axis) {
    const auto size = reader.read(*written.block, axis);
    launch.workGroup.at(axis) = size && llvm::isUInt<16>(*size) ? static_cast<int>(*size) : 0;
  }
  for (int at = 0;
       at < call.getNumArgs() && !reader.guesses && llvm::isa<clang::CUDAKernelCallExpr>(call);
       ++at)
    if (call.getArg(at)->getType()->isIntegerType())
      if (const auto value = reader.read(*call.getArg(at)))
        launch.arguments[at] = *value;
  return launch;
}

} // namespace

std::optional<Launch> launchOf(const Program& program, const llvm::Function& kernel) {
  if (!program.clang || program.language == Language::OpenCl)
    return std::nullopt;
  clang::ASTContext& context = *program.clang->ast;
  const clang::SourceManager& sources = context.getSourceManager();
  const HostCode host(context);
  clang::ASTNameGenerator symbols(context);
  const auto isWanted = [&](const clang::FunctionDecl* each) {
    return !each->isTemplated() && !each->isInvalidDecl() &&
           symbols.getName(each) == kernel.getName();
  };
  std::optional<Launch> first;
  for (const bool guesses : {false, true})
    for (const LaunchCall& written : host.launches) {
      const std::vector<const clang::FunctionDecl*> started = kernelsOf(*written.kernel, host);
      const auto callee = llvm::find_if(started, isWanted);
      if (callee == started.end() || (first && first->isGuess != guesses))
        continue;
      Launch launch = readLaunch(written, {context, host, guesses});
      if (written.call->getNumArgs() != kernel.arg_size())
        launch.arguments.clear();
      if (const clang::SourceLocation place = written.call->getBeginLoc();
          sources.isInMainFile(place) && sources.isInMainFile((*callee)->getLocation()))
        launch.line = static_cast<int>(sources.getExpansionLineNumber(place));
      if (first)
        first->hasOthers |=
            launch.workGroup != first->workGroup || launch.arguments != first->arguments;
      else if (!llvm::is_contained(launch.workGroup, 0))
        first = launch;
    }
  return first;
}

} // namespace passwalk
