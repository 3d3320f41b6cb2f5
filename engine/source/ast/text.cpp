#include "engine/source/ast/text.h"

#include "engine/source/phrase.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace passwalk::source {
namespace {

using llvm::dyn_cast;

/// The characters in the file's buffer; none, for a part of a macro's body.
llvm::StringRef written(clang::SourceRange range, const clang::ASTContext& context) {
  return clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(range),
                                     context.getSourceManager(), context.getLangOpts());
}

/// Comments and runs of white space become one space.
std::string onOneLine(llvm::StringRef rest) {
  std::string line;
  while (!rest.empty()) {
    const std::size_t before = rest.size();
    if (rest.starts_with("/*"))
      rest = rest.split("*/").second;
    else if (rest.starts_with("//") && rest.contains('\n'))
      rest = rest.split('\n').second;
    else if (!rest.consume_front("\\\n"))
      rest = rest.ltrim();
    if (rest.size() == before) {
      line += rest.front();
      rest = rest.drop_front();
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

/// Finds the stretches of an expression that become pieces of their own.
class Cuts {
public:
  struct Cut {
    llvm::StringRef stretch;
    Text::Piece piece;
  };

  Cuts(const clang::FunctionDecl* function, const clang::ASTContext& context)
      : function_(function), context_(context) {}

  void search(const clang::Stmt& node) {
    const auto* member = dyn_cast<clang::MemberExpr>(&node);
    if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&node)) {
      add(written(lambda->getBody()->getSourceRange(), context_), {"{…}"});
    } else if (member && llvm::isa<clang::CXXThisExpr>(member->getBase()->IgnoreImpCasts())) {
      cutObject(*member);
    } else if (const auto* name = dyn_cast<clang::DeclRefExpr>(&node)) {
      cutName(*name);
    } else {
      isLocal = isLocal || llvm::isa<clang::CXXThisExpr>(node);
      for (const clang::Stmt* child : node.children())
        if (child)
          search(*child);
    }
  }

  std::vector<Cut> cuts;
  bool isLocal = false;

private:
  void add(llvm::StringRef stretch, Text::Piece piece) {
    if (stretch.data())
      cuts.push_back({stretch, std::move(piece)});
    else
      isLocal = true;
  }

  void cutObject(const clang::MemberExpr& member) {
    // In a lambda, `this` is that of the function around it.
    const auto* method = llvm::dyn_cast_if_present<clang::CXXMethodDecl>(function_);
    if (method && method->getParent()->isLambda())
      return;
    const llvm::StringRef whole = written(member.getSourceRange(), context_);
    const llvm::StringRef prefix = whole.take_front(whole.starts_with("this->") ? 6 : 0);
    add(prefix, {prefix.str(), Text::object});
  }

  void cutName(const clang::DeclRefExpr& name) {
    const auto* variable = dyn_cast<clang::VarDecl>(name.getDecl());
    if (name.getDecl()->getDeclContext() != function_ || (variable && !variable->hasLocalStorage()))
      return;
    if (const auto* parameter = dyn_cast<clang::ParmVarDecl>(name.getDecl()))
      add(written(name.getSourceRange(), context_),
          {parameter->getNameAsString(), static_cast<int>(parameter->getFunctionScopeIndex())});
    else
      isLocal = true;
  }

  const clang::FunctionDecl* function_;
  const clang::ASTContext& context_;
};

std::string printed(const clang::Expr& expression, const clang::ASTContext& context) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressImplicitBase = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  expression.printPretty(stream, nullptr, policy);
  // glibc's `toupper` is a macro, whose body is in no words of the user's.
  const clang::SourceManager& sources = context.getSourceManager();
  if (text.find("__") != std::string::npos && sources.isInSystemMacro(expression.getBeginLoc()))
    return phrase((text.find("__ctype_") == std::string::npos ? "a part of " : "table behind ") +
                  written(sources.getExpansionLoc(expression.getBeginLoc()), context).str());
  return onOneLine(text);
}

} // namespace

std::string Text::joined() const {
  std::string text;
  for (const Piece& piece : pieces)
    text += piece.text;
  return text;
}

Text textOf(const clang::Expr& expression, const clang::FunctionDecl* function,
            const clang::ASTContext& context) {
  llvm::StringRef rest = written(expression.getSourceRange(), context);
  if (rest.empty())
    return {{{printed(expression, context)}}, true};
  Cuts found(function, context);
  found.search(expression);
  llvm::stable_sort(found.cuts, [](const Cuts::Cut& first, const Cuts::Cut& second) {
    return std::less{}(first.stretch.data(), second.stretch.data());
  });
  Text text{.isLocal = found.isLocal};
  for (const auto& [stretch, piece] : found.cuts) {
    // A macro may use its argument twice.
    if (std::less{}(stretch.begin(), rest.begin()) || std::less{}(rest.end(), stretch.end()))
      continue;
    const std::size_t before = stretch.begin() - rest.begin();
    if (before > 0)
      text.pieces.push_back({onOneLine(rest.take_front(before))});
    text.pieces.push_back(piece);
    rest = rest.drop_front(before + stretch.size());
  }
  if (!rest.empty())
    text.pieces.push_back({onOneLine(rest)});
  return text;
}

std::string textOf(clang::SourceRange range, const clang::ASTContext& context) {
  return onOneLine(written(range, context));
}

} // namespace passwalk::source
