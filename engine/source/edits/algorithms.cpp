// Other ways to write a call of the library's algorithms, where no vector can follow its loop.

#include "engine/source/edits/source_loop.h"
#include "engine/trace/say.h"

namespace passwalk::edits {
namespace {

using clang::CallExpr;
using clang::Expr;

/// The `v` of `v.begin()`, if `method` is what is called.
std::string containerOf(const FileText& file, const Expr& iterator, llvm::StringRef method) {
  const auto* call =
      llvm::dyn_cast<clang::CXXMemberCallExpr>(iterator.IgnoreUnlessSpelledInSource());
  const auto* member = call ? llvm::dyn_cast<clang::MemberExpr>(call->getCallee()) : nullptr;
  if (!member || member->isArrow() || member->getMemberDecl()->getNameAsString() != method)
    return "";
  const std::optional<Span> span = file.span(member->getBase()->getSourceRange());
  return span ? file.text(*span) : "";
}

/// The call behind a `*`.
const clang::CallExpr* dereferencedCall(const Expr& expression) {
  const auto* plain = llvm::dyn_cast<clang::UnaryOperator>(&expression);
  const auto* own = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&expression);
  const Expr* pointer = nullptr;
  if (plain && plain->getOpcode() == clang::UO_Deref)
    pointer = plain->getSubExpr();
  else if (own && own->getOperator() == clang::OO_Star && own->getNumArgs() == 1)
    pointer = own->getArg(0);
  return pointer ? llvm::dyn_cast<clang::CallExpr>(pointer->IgnoreUnlessSpelledInSource())
                 : nullptr;
}

/// Empty unless it calls a function of `std`.
std::string algorithmOf(const CallExpr* call) {
  const clang::FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->isInStdNamespace() ? callee->getNameAsString() : "";
}

template <typename Kind>
std::vector<const Kind*> partsAround(const clang::ASTContext& context, int line) {
  std::vector<const Kind*> parts;
  for (const clang::FunctionDecl* function : definitionsAt(context, line))
    llvm::append_range(parts, partsOf<Kind>(function->getBody()));
  return parts;
}

/// A call on this line whose first two arguments are the ends of a range.
struct RangeCall {
  std::string algorithm;
  Span whole;
  Span callee;
  /// Both ends, with the comma.
  std::string ends;
  /// Empty unless the range is all of one.
  std::string container;
};

std::optional<RangeCall> rangeCallAt(const FileText& file, const CallExpr* call, int line) {
  if (algorithmOf(call).empty() || call->getNumArgs() < 2 || file.line(call->getBeginLoc()) != line)
    return std::nullopt;
  const std::optional<Span> whole = file.span(call->getSourceRange());
  const std::optional<Span> callee = file.span(call->getCallee()->getSourceRange());
  const std::optional<Span> ends =
      file.span({call->getArg(0)->getBeginLoc(), call->getArg(1)->getEndLoc()});
  if (!whole || !callee || !ends)
    return std::nullopt;
  const std::string container = containerOf(file, *call->getArg(0), "begin");
  return RangeCall{algorithmOf(call), *whole, *callee, file.text(*ends),
                   container == containerOf(file, *call->getArg(1), "end") ? container : ""};
}

/// Whether a comparison can stand there without brackets.
bool standsAlone(const FileText& file, Span span) {
  const llvm::StringRef before = llvm::StringRef(file.all()).take_front(span.begin).rtrim();
  const llvm::StringRef after = llvm::StringRef(file.all()).drop_front(span.end).ltrim();
  return (after.starts_with(";") && (before.ends_with("return") || before.ends_with(" ="))) ||
         (after.starts_with(")") && before.ends_with("("));
}

/// The sides of a `==` or `!=`, however the operator is declared.
struct Equality {
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  bool isNegated = false;
};

std::optional<Equality> equalityOf(const Expr& expression) {
  if (const auto* plain = llvm::dyn_cast<clang::BinaryOperator>(&expression);
      plain && plain->isEqualityOp())
    return Equality{plain->getLHS(), plain->getRHS(), plain->getOpcode() == clang::BO_NE};
  if (const auto* derived = llvm::dyn_cast<clang::CXXRewrittenBinaryOperator>(&expression);
      derived && clang::BinaryOperator::isEqualityOp(derived->getOperator()))
    return Equality{derived->getLHS(), derived->getRHS(), derived->getOperator() == clang::BO_NE};
  if (const auto* own = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&expression);
      own && llvm::is_contained({clang::OO_EqualEqual, clang::OO_ExclaimEqual}, own->getOperator()))
    return Equality{own->getArg(0), own->getArg(1), own->getOperator() == clang::OO_ExclaimEqual};
  return std::nullopt;
}

/// What the number of matches is held against, if `question` asks no more of `search` than that.
std::string countTestFor(const clang::ASTContext& context, const Expr& question,
                         const CallExpr& search, const RangeCall& range) {
  if (const std::optional<Equality> test = equalityOf(question))
    return !llvm::is_contained({"find", "find_if"}, range.algorithm) ||
                   !areAlike(context, *test->right->IgnoreUnlessSpelledInSource(),
                             *search.getArg(1)->IgnoreUnlessSpelledInSource())
               ? ""
           : test->isNegated ? " > 0"
                             : " == 0";
  return range.algorithm == "all_of"    ? say(" == std::distance({})", range.ends)
         : range.algorithm == "any_of"  ? " > 0"
         : range.algorithm == "none_of" ? " == 0"
                                        : "";
}

} // namespace

Rewrites keepExtremeValue(const clang::ASTContext& context, int line) {
  const FileText file(context);
  for (const Expr* part : partsAround<Expr>(context, line)) {
    const CallExpr* call = dereferencedCall(*part);
    const std::optional<RangeCall> range = rangeCallAt(file, call, line);
    const std::optional<Span> whole = range ? file.span(part->getSourceRange()) : std::nullopt;
    if (!whole || call->getNumArgs() != 2 || !context.getLangOpts().CPlusPlus20 ||
        !llvm::is_contained({"max_element", "min_element"}, range->algorithm))
      continue;
    const std::string other = "std::ranges::" + range->algorithm.substr(0, 3);
    Patch patch(file);
    patch.replace(*whole,
                  say("{}({})", other,
                      range->container.empty() ? say("std::ranges::subrange({})", range->ends)
                                               : range->container));
    return about({.edits = patch.edits(), .firstLine = line, .lastLine = line},
                 {other, "std::" + range->algorithm});
  }
  return {};
}

Rewrites countMatches(const clang::ASTContext& context, int line) {
  const FileText file(context);
  for (const Expr* part : partsAround<Expr>(context, line)) {
    const std::optional<Equality> equality = equalityOf(*part);
    const auto* search =
        llvm::dyn_cast<CallExpr>(equality ? equality->left->IgnoreUnlessSpelledInSource() : part);
    const std::optional<RangeCall> range = rangeCallAt(file, search, line);
    const std::optional<Span> whole = range ? file.span(part->getSourceRange()) : std::nullopt;
    const std::string test = whole ? countTestFor(context, *part, *search, *range) : "";
    if (test.empty() || search->getNumArgs() != 3)
      continue;
    const std::string other = range->algorithm == "find" ? "std::count" : "std::count_if";
    const std::string count = other + file.text({range->callee.end, range->whole.end}) + test;
    Patch patch(file);
    patch.replace(*whole, standsAlone(file, *whole) ? count : "(" + count + ")");
    return about({.edits = patch.edits(), .firstLine = line, .lastLine = line},
                 {other, "std::" + range->algorithm});
  }
  return {};
}

Rewrites growBeforeAlgorithm(const clang::ASTContext& context, int line) {
  const FileText file(context);
  for (const auto* block : partsAround<clang::CompoundStmt>(context, line))
    for (const clang::Stmt* statement : block->body()) {
      const auto* work = llvm::dyn_cast<Expr>(statement);
      const auto* call =
          work ? llvm::dyn_cast<CallExpr>(work->IgnoreUnlessSpelledInSource()) : nullptr;
      const std::optional<RangeCall> range = rangeCallAt(file, call, line);
      if (!range || !llvm::is_contained({"transform", "copy"}, range->algorithm) ||
          call->getNumArgs() < 3 || !file.startsLine(range->whole.begin))
        continue;
      const auto* inserter = llvm::dyn_cast<CallExpr>(
          call->getArg(call->getNumArgs() == 5 ? 3 : 2)->IgnoreUnlessSpelledInSource());
      const clang::VarDecl* vector =
          algorithmOf(inserter) == "back_inserter" ? variableOf(inserter->getArg(0)) : nullptr;
      const std::optional<Span> span =
          vector ? file.span(inserter->getSourceRange()) : std::nullopt;
      const auto isVector = [&](const clang::DeclRefExpr* use) { return use->getDecl() == vector; };
      if (!span || llvm::count_if(partsOf<clang::DeclRefExpr>(call), isVector) != 1)
        continue;
      const std::string name = vector->getNameAsString();
      const std::string length = range->container.empty() ? say("std::distance({})", range->ends)
                                                          : range->container + ".size()";
      Patch patch(file);
      patch.insert(range->whole.begin, say("{}.resize({}.size() + {});\n{}", name, name, length,
                                           file.indentAt(range->whole.begin)));
      patch.replace(*span, say("{}.end() - {}", name, length));
      return about({.edits = patch.edits(), .firstLine = line + 1, .lastLine = line + 1}, {name});
    }
  return {};
}

} // namespace passwalk::edits
