#include "engine/frontend/unused_functions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>

namespace passwalk {
namespace {

class KeepUnusedFunctions : public clang::ASTConsumer {
public:
  KeepUnusedFunctions(clang::ASTConsumer& generator, bool keepsCalledOnes)
      : generator_(generator), keepsCalledOnes_(keepsCalledOnes) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group)
      note(*declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override { note(*function); }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    for (clang::FunctionDecl* function : std::exchange(functions_, {})) {
      if (function->isUsed() || !isEmittedOnDemand(*function))
        continue;
      function->addAttr(clang::UsedAttr::CreateImplicit(context));
      generator_.HandleTopLevelDecl(clang::DeclGroupRef(function));
    }
  }

private:
  static bool isEmittedOnDemand(const clang::FunctionDecl& function) {
    return clang::isDiscardableGVALinkage(
        function.getASTContext().GetGVALinkageForFunction(&function));
  }

  /// Marked as used, such a function could no longer be dropped cheaply while another is traced.
  static bool staysAnyway(const clang::FunctionDecl& function) {
    return !llvm::isa<clang::CXXMethodDecl>(function) && !isEmittedOnDemand(function) &&
           !function.getASTContext().getTargetInfo().getTriple().isAMDGCN();
  }

  void note(clang::Decl& declaration) {
    clang::ASTContext& context = declaration.getASTContext();
    if (!context.getSourceManager().isInMainFile(declaration.getLocation()))
      return;
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (!function->doesThisDeclarationHaveABody() || function->isTemplated())
        return;
      if (!keepsCalledOnes_)
        functions_.push_back(function);
      else if (!staysAnyway(*function))
        function->addAttr(clang::UsedAttr::CreateImplicit(context));
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration).decls())
        note(*inner);
    }
  }

  clang::ASTConsumer& generator_;
  bool keepsCalledOnes_;
  /// Whether these are called is only known at the end of the file.
  std::vector<clang::FunctionDecl*> functions_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> keepUnusedFunctions(clang::ASTConsumer& generator,
                                                        bool keepsCalledOnes) {
  return std::make_unique<KeepUnusedFunctions>(generator, keepsCalledOnes);
}

} // namespace passwalk
