#include "engine/source/edits/macro_uses.h"

#include "engine/frontend/program.h"
#include "engine/source/edits/syntax.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace passwalk::edits {
namespace {

void addMacros(const clang::ASTContext& context, const clang::Stmt& part,
               std::set<const clang::Decl*>& followed, std::set<std::string>& macros) {
  const clang::SourceManager& sources = context.getSourceManager();
  if (const auto* number = llvm::dyn_cast<clang::IntegerLiteral>(&part))
    for (clang::SourceLocation at = number->getLocation(); at.isMacroID();
         at = sources.getImmediateMacroCallerLoc(at))
      macros.insert(clang::Lexer::getImmediateMacroName(at, sources, context.getLangOpts()).str());
  const auto* use = llvm::dyn_cast<clang::DeclRefExpr>(&part);
  const auto* variable = use ? llvm::dyn_cast<clang::VarDecl>(use->getDecl()) : nullptr;
  if (variable && variable->getType()->isIntegerType() && followed.insert(variable).second)
    forEachPart(variable->getAnyInitializer(),
                [&](const clang::Stmt& each) { addMacros(context, each, followed, macros); });
}

} // namespace

std::set<std::string> macrosIn(const Program& program, const std::set<int>& lines) {
  std::set<std::string> macros;
  const clang::ASTContext* context = treeOf(program);
  if (!context)
    return macros;
  const FileText file(*context);
  std::set<const clang::FunctionDecl*> functions;
  for (const clang::FunctionDecl* function : definitionsIn(*context))
    if (lines.lower_bound(file.line(function->getBeginLoc())) !=
        lines.upper_bound(file.line(function->getEndLoc())))
      functions.insert(function);
  std::set<const clang::Decl*> followed;
  for (const clang::FunctionDecl* function : functions)
    forEachPart(function->getBody(), [&](const clang::Stmt& part) {
      if (lines.contains(file.line(part.getBeginLoc())))
        addMacros(*context, part, followed, macros);
    });
  return macros;
}

} // namespace passwalk::edits
