#include "engine/frontend/size_macros.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Preprocessor.h>

namespace passwalk {
namespace {

struct IntegerMacro {
  SizeMacro macro;
  bool isSize = false;
};

/// By the place where the macro's number is spelled, which is how the syntax tree refers to it.
using IntegerMacros = llvm::MapVector<clang::SourceLocation, IntegerMacro>;

class Definitions : public clang::PPCallbacks {
public:
  Definitions(clang::Preprocessor& preprocessor, const std::map<std::string, int>& sizes)
      : preprocessor_(preprocessor), sizes_(sizes) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (sources.isInSystemHeader(name.getLocation()))
      return;
    const clang::Token* number = soleNumber(*directive->getMacroInfo());
    if (!number)
      return;
    const std::string spelling = preprocessor_.getSpelling(*number);
    llvm::StringRef suffix = spelling;
    SizeMacro macro{.name = name.getIdentifierInfo()->getName().str()};
    if (suffix.consumeInteger(0, macro.value) || !suffix.ltrim("uUlL").empty())
      return;
    if (const auto size = sizes_.find(macro.name); size != sizes_.end())
      preprocessor_.CreateString(std::to_string(size->second) + suffix.str(),
                                 const_cast<clang::Token&>(*number));
    macros[number->getLocation()] = {macro};
  }

  IntegerMacros macros;

private:
  static const clang::Token* soleNumber(const clang::MacroInfo& macro) {
    llvm::ArrayRef<clang::Token> tokens = macro.tokens();
    if (tokens.size() == 3 && tokens[0].is(clang::tok::l_paren))
      tokens = tokens.slice(1, 1);
    const bool isNumber = tokens.size() == 1 && tokens[0].is(clang::tok::numeric_constant);
    return macro.isObjectLike() && isNumber ? tokens.data() : nullptr;
  }

  clang::Preprocessor& preprocessor_;
  const std::map<std::string, int>& sizes_;
};

class Uses : public clang::ConstDynamicRecursiveASTVisitor {
public:
  Uses(const clang::SourceManager& sources, IntegerMacros& macros)
      : sources_(sources), macros_(macros) {}

  bool VisitForStmt(const clang::ForStmt* loop) override {
    if (const auto* step = llvm::dyn_cast_if_present<clang::CompoundAssignOperator>(loop->getInc()))
      if (auto* const found = macros_.find(
              sources_.getSpellingLoc(step->getRHS()->IgnoreParenImpCasts()->getExprLoc()));
          found != macros_.end())
        found->second.macro.isStep = true;
    return note(loop->getInit(), true) && note(loop->getCond(), true);
  }
  bool VisitWhileStmt(const clang::WhileStmt* loop) override { return note(loop->getCond(), true); }
  bool VisitDoStmt(const clang::DoStmt* loop) override { return note(loop->getCond(), true); }
  bool VisitConstantArrayTypeLoc(clang::ConstantArrayTypeLoc array) override {
    return note(array.getSizeExpr(), false);
  }

private:
  bool note(const clang::Stmt* part, bool inLoopBound) {
    if (!part)
      return true;
    if (const auto* literal = llvm::dyn_cast<clang::IntegerLiteral>(part)) {
      auto* const found = macros_.find(sources_.getSpellingLoc(literal->getLocation()));
      if (found != macros_.end()) {
        found->second.isSize = true;
        found->second.macro.boundsLoop |= inLoopBound;
      }
    }
    // After `int n = N;`, a loop up to n is bounded by N.
    if (const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(part)) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(reference->getDecl());
      if (inLoopBound && variable && variable->getType()->isIntegerType() &&
          followed_.insert(variable).second)
        note(variable->getInit(), true);
    }
    for (const clang::Stmt* child : part->children())
      note(child, inLoopBound);
    return true;
  }

  const clang::SourceManager& sources_;
  IntegerMacros& macros_;
  llvm::DenseSet<const clang::VarDecl*> followed_;
};

class Collector : public clang::ASTConsumer {
public:
  Collector(IntegerMacros& macros, std::vector<SizeMacro>& found)
      : macros_(macros), found_(found) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    Uses uses(context.getSourceManager(), macros_);
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
      if (!context.getSourceManager().isInSystemHeader(declaration->getLocation()))
        uses.TraverseDecl(declaration);
    for (const auto& [macro, isSize] : llvm::make_second_range(macros_))
      if (isSize && std::ranges::count(found_, macro.name, &SizeMacro::name) == 0)
        found_.push_back(macro);
  }

private:
  IntegerMacros& macros_;
  std::vector<SizeMacro>& found_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> watchSizeMacros(clang::Preprocessor& preprocessor,
                                                    const std::map<std::string, int>& sizes,
                                                    std::vector<SizeMacro>& found) {
  auto definitions = std::make_unique<Definitions>(preprocessor, sizes);
  auto collector = std::make_unique<Collector>(definitions->macros, found);
  preprocessor.addPPCallbacks(std::move(definitions));
  return collector;
}

} // namespace passwalk
