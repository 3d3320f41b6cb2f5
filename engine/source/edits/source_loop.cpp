#include "engine/source/edits/source_loop.h"

#include "engine/trace/say.h"

#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

namespace passwalk::edits {
namespace {

using clang::Expr;
using clang::Stmt;

bool isLoop(const Stmt* statement) {
  return llvm::isa<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt, clang::DoStmt>(
      statement);
}

/// Leaves in `found` the path to the deepest of the first loops that start on the line.
void search(const Stmt* statement, const FileText& file, int line, Statements& path,
            Statements& found) {
  if (!statement)
    return;
  path.push_back(statement);
  if (isLoop(statement) && file.line(statement->getBeginLoc()) == line &&
      (found.empty() || llvm::is_contained(path, found.back())))
    found = path;
  if (const auto* region = llvm::dyn_cast<clang::CapturedStmt>(statement))
    search(region->getCapturedStmt(), file, line, path, found);
  else
    for (const Stmt* child : statement->children())
      search(child, file, line, path, found);
  path.pop_back();
}

std::string indented(const std::string& text, const std::string& indent) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : llvm::drop_begin(lines))
    if (!trimmed(line).empty())
      line.insert(0, indent);
  return join(lines, "\n");
}

int breaksIn(const std::string& text) {
  return static_cast<int>(std::ranges::count(text, '\n'));
}

/// Clang has names of its own for the types of `sizeof` and of a difference of pointers.
clang::QualType withoutInnerName(clang::QualType type) {
  return llvm::isa<clang::PredefinedSugarType>(type) ? type.getCanonicalType() : type;
}

const Expr* startOf(const clang::ForStmt& loop, const clang::VarDecl& counter) {
  if (const auto* group = llvm::dyn_cast_if_present<clang::DeclStmt>(loop.getInit()))
    return group->isSingleDecl() && group->getSingleDecl() == &counter ? counter.getInit()
                                                                       : nullptr;
  const auto* assignment = llvm::dyn_cast_if_present<clang::BinaryOperator>(loop.getInit());
  return assignment && assignment->getOpcode() == clang::BO_Assign &&
                 variableOf(assignment->getLHS()) == &counter
             ? assignment->getRHS()
             : nullptr;
}

} // namespace

Statements statementsOf(const Stmt& statement) {
  const auto* block = llvm::dyn_cast<clang::CompoundStmt>(&statement);
  return block ? Statements(block->body_begin(), block->body_end()) : Statements{&statement};
}

Rewrites about(Rewrite rewrite, std::vector<std::string> subjects) {
  rewrite.subjects = std::move(subjects);
  return {std::move(rewrite)};
}

SourceLoop::SourceLoop(const clang::FunctionDecl& function, Statements path, Span span)
    : function_(&function), file_(function.getASTContext()), path_(std::move(path)), span_(span) {}

std::optional<SourceLoop> SourceLoop::from(const clang::FunctionDecl& function, Statements path) {
  while (!path.empty() && !isLoop(path.back()))
    path.pop_back();
  if (path.empty() || path.back()->getBeginLoc().isMacroID())
    return std::nullopt;
  const std::optional<Span> span = FileText(function.getASTContext()).statementSpan(*path.back());
  return span ? std::optional(SourceLoop(function, std::move(path), *span)) : std::nullopt;
}

std::optional<SourceLoop> SourceLoop::at(const Program& program, int line) {
  const clang::ASTContext* context = treeOf(program);
  if (!context)
    return std::nullopt;
  while (trimmed(program.source.at(line)).starts_with('#') ||
         trimmed(program.source.at(line - 1)).ends_with('\\'))
    ++line;
  for (const clang::FunctionDecl* function : definitionsAt(*context, line)) {
    Statements path;
    Statements found;
    search(function->getBody(), FileText(*context), line, path, found);
    if (!found.empty())
      return from(*function, found);
  }
  return std::nullopt;
}

std::optional<SourceLoop> SourceLoop::outer() const {
  return from(*function_, {path_.begin(), path_.end() - 1});
}

const Stmt& SourceLoop::body() const {
  if (const auto* loop = llvm::dyn_cast<clang::DoStmt>(&statement()))
    return *loop->getBody();
  return **std::next(statement().child_begin(), llvm::range_size(statement().children()) - 1);
}

const Expr* SourceLoop::condition() const {
  if (const auto* loop = llvm::dyn_cast<clang::ForStmt>(&statement()))
    return loop->getCond();
  if (const auto* loop = llvm::dyn_cast<clang::WhileStmt>(&statement()))
    return loop->getCond();
  const auto* loop = llvm::dyn_cast<clang::DoStmt>(&statement());
  return loop ? loop->getCond() : nullptr;
}

Statements SourceLoop::statements() const {
  return statementsOf(body());
}

std::vector<Span> SourceLoop::pragmas() const {
  std::vector<Span> lines;
  std::size_t end = file_.startsLine(span_.begin) ? file_.lineStart(span_.begin) : 0;
  while (end > 0) {
    Span line{file_.lineStart(end - 1), end};
    while (line.begin > 0 && file_.all().substr(0, line.begin).ends_with("\\\n"))
      line.begin = file_.lineStart(line.begin - 1);
    if (!trimmed(file_.text(line)).starts_with("#pragma"))
      break;
    lines.insert(lines.begin(), line);
    end = line.begin;
  }
  return lines;
}

bool SourceLoop::isSharedByThreads() const {
  return llvm::any_of(pragmas(), [&](const Span& line) {
    return file_.text(line).find(" omp ") != std::string::npos;
  });
}

const clang::VarDecl* SourceLoop::counter() const {
  const auto* loop = llvm::dyn_cast<clang::ForStmt>(&statement());
  if (!loop)
    return nullptr;
  const Effects step(context(), {loop->getInc()});
  return step.targets().size() == 1 ? variableOf(step.targets().front()) : nullptr;
}

bool SourceLoop::canBeRepeated() const {
  const auto* loop = llvm::dyn_cast<clang::ForStmt>(&statement());
  if (!counter() || !loop->getCond() || isSharedByThreads() || header().empty())
    return false;
  const Expr* start = startOf(*loop, *counter());
  const Effects inside(context(), {&body()});
  return start && effects().leavesAlone(*start) && inside.leavesAlone(*loop->getCond()) &&
         !inside.changesScalarOf(loop->getInc()) &&
         llvm::none_of(statements(),
                       [&](const Stmt* each) { return statementText(*each).empty(); });
}

std::optional<Count> SourceLoop::count() const {
  if (!canBeRepeated())
    return std::nullopt;
  const auto& loop = llvm::cast<clang::ForStmt>(statement());
  const auto* test = llvm::dyn_cast<clang::BinaryOperator>(loop.getCond()->IgnoreParenImpCasts());
  const auto* step = llvm::dyn_cast<clang::UnaryOperator>(loop.getInc());
  if (!test || test->getOpcode() != clang::BO_LT || variableOf(test->getLHS()) != counter() ||
      !step || !step->isIncrementOp() || !counter()->getType()->isIntegerType())
    return std::nullopt;
  const Count count{counter(), startOf(loop, *counter()), test->getRHS()};
  return text(*count.start).empty() || text(*count.bound).empty() ? std::nullopt
                                                                  : std::optional(count);
}

bool SourceLoop::isCounterUsedAfterwards() const {
  const Expr* assigned = nullptr;
  for (const Expr* part : partsOf<Expr>(function_->getBody())) {
    if (const auto* assignment = llvm::dyn_cast<clang::BinaryOperator>(part);
        assignment && assignment->getOpcode() == clang::BO_Assign)
      assigned = assignment->getLHS();
    const clang::SourceManager& sources = context().getSourceManager();
    if (llvm::isa<clang::DeclRefExpr>(part) && variableOf(part) == counter() &&
        sources.getFileOffset(sources.getExpansionLoc(part->getBeginLoc())) >= span_.end)
      return part != assigned;
  }
  return counter()->hasGlobalStorage();
}

std::string SourceLoop::text(const Stmt& part) const {
  const std::optional<Span> span = file_.span(part.getSourceRange());
  return span ? file_.text(*span) : "";
}

std::string SourceLoop::statementText(const Stmt& statement, const Patch* patch) const {
  const std::optional<Span> span = file_.statementSpan(statement);
  if (!span)
    return "";
  const std::string indent = file_.indentAt(span->begin);
  std::vector<std::string> lines = split(patch ? patch->text(*span) : file_.text(*span), '\n');
  for (std::string& line : llvm::drop_begin(lines))
    if (line.starts_with(indent))
      line.erase(0, indent.size());
  return join(lines, "\n");
}

std::string SourceLoop::header(const Patch* patch) const {
  const auto* loop = llvm::dyn_cast<clang::ForStmt>(&statement());
  const std::optional<Span> span =
      loop ? file_.span({loop->getBeginLoc(), loop->getRParenLoc()}) : std::nullopt;
  return !span ? "" : patch ? patch->text(*span) : file_.text(*span);
}

/// By how much the file indents a body.
std::string SourceLoop::step() const {
  const Statements inside = statements();
  const std::optional<Span> first = inside.empty() ? std::nullopt : file_.statementSpan(*inside[0]);
  const std::string own = file_.indentAt(span_.begin);
  const std::string deeper = first ? file_.indentAt(first->begin) : "";
  return deeper.size() > own.size() ? deeper.substr(own.size()) : "  ";
}

std::string SourceLoop::block(const std::string& header,
                              const std::vector<std::string>& statements) const {
  const std::string inside = indented("\n" + join(statements, "\n"), step());
  return statements.size() == 1 && !llvm::isa<clang::CompoundStmt>(body())
             ? header + inside
             : header + " {" + inside + "\n}";
}

std::vector<std::string> SourceLoop::texts(const Statements& statements, const Patch* patch) const {
  std::vector<std::string> found;
  for (const Stmt* each : statements)
    found.push_back(statementText(*each, patch));
  return found;
}

std::string SourceLoop::declaration(clang::QualType type, const std::string& name,
                                    const std::string& value, bool isConstant) const {
  const bool isPointer = type->isPointerType();
  std::string head;
  llvm::raw_string_ostream out(head);
  // A template's type is only this instance's.
  if (context().getLangOpts().CPlusPlus11 &&
      (isPointer || !llvm::isa<clang::BuiltinType>(type) || function_->isTemplateInstantiation()))
    out << (isPointer ? "auto *" : "auto ") << name;
  else
    withoutInnerName(type).getUnqualifiedType().print(out, context().getPrintingPolicy(), name);
  return say("{}{} = {};", isConstant && !isPointer ? "const " : "", head, value);
}

std::string SourceLoop::freshName(const std::string& wish,
                                  const std::vector<std::string>& taken) const {
  const auto isTaken = [&](const std::string& name) {
    return context().Idents.find(name) != context().Idents.end() || llvm::is_contained(taken, name);
  };
  std::string name = wish;
  for (int number = 2; isTaken(name); ++number)
    name = wish + asText(number);
  return name;
}

bool SourceLoop::standsInBlock() const {
  const auto isPragma = [](const Stmt* each) {
    return llvm::isa<clang::AttributedStmt, clang::CapturedStmt>(each) ||
           (each->getStmtClass() >= Stmt::firstOMPExecutableDirectiveConstant &&
            each->getStmtClass() <= Stmt::lastOMPExecutableDirectiveConstant);
  };
  return llvm::isa<clang::CompoundStmt>(
      *std::find_if_not(path_.rbegin() + 1, path_.rend(), isPragma));
}

Rewrite SourceLoop::amended(Patch patch, const std::vector<std::string>& before,
                            const std::vector<std::string>& after) const {
  const bool needsBraces = !standsInBlock() && !(before.empty() && after.empty());
  const std::string indent = file_.indentAt(span_.begin);
  const std::vector<Span> above = pragmas();
  std::string head = needsBraces ? "{\n" : "";
  for (const std::string& statement : before)
    head += statement + "\n";
  if (!head.empty() && above.empty())
    patch.insert(span_.begin, indented(head, indent) + indent);
  else if (!head.empty())
    patch.insert(above.front().begin, indent + indented(head, indent));
  std::string tail;
  for (const std::string& statement : after)
    tail += "\n" + statement;
  const int lastLine = 1 + breaksIn(patch.text({0, span_.end}));
  if (needsBraces || !tail.empty())
    patch.insert(span_.end, indented(needsBraces ? tail + "\n}" : tail, indent));
  const int firstLine = 1 + breaksIn(patch.text({0, above.empty() ? span_.begin : above[0].begin}));
  return {.edits = patch.edits(), .firstLine = firstLine, .lastLine = lastLine};
}

Rewrite SourceLoop::replacedBy(const std::vector<std::string>& statements,
                               std::optional<std::size_t> main) const {
  const bool needsBraces = !standsInBlock() && statements.size() > 1;
  const std::string text = join(statements, "\n");
  const std::vector<Span> above = pragmas();
  const std::string indent = file_.indentAt(span_.begin);
  Patch patch(file_);
  // The pragmas spoke of the loop that is gone.
  patch.replace(
      {above.empty() ? span_.begin : above.front().begin, span_.end},
      (above.empty() ? "" : indent) +
          indented(needsBraces ? "{" + indented("\n" + text, step()) + "\n}" : text, indent));
  int line = file_.lineAt(above.empty() ? span_.begin : above.front().begin) + int{needsBraces};
  for (std::size_t index = 0; index < main.value_or(0); ++index)
    line += 1 + breaksIn(statements[index]);
  return {.edits = patch.edits(),
          .firstLine = line,
          .lastLine = line + breaksIn(main ? statements[*main] : text)};
}

std::string operand(const SourceLoop& loop, const clang::Expr& expression) {
  const std::string text = loop.text(expression);
  const bool isWord = llvm::all_of(text, isOfName);
  return isWord ? text : "(" + text + ")";
}

} // namespace passwalk::edits
