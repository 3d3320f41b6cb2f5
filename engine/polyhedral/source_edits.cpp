#include "engine/polyhedral/source_edits.h"

#include "engine/source/edits/syntax.h"
#include "engine/trace/say.h"

namespace passwalk::polyhedral {
namespace {

using namespace edits;

/// Lets `change` patch the function at `line`.
std::vector<Edit>
patched(const Program& program, int line,
        const std::function<void(const clang::FunctionDecl&, const FileText&, Patch&)>& change) {
  const clang::ASTContext* context = treeOf(program);
  const auto functions =
      context ? definitionsAt(*context, line) : std::vector<const clang::FunctionDecl*>{};
  if (functions.empty())
    return {};
  const FileText file(*context);
  Patch patch(file);
  change(*functions.front(), file, patch);
  return patch.edits();
}

void makeContiguous(const clang::FunctionDecl& function, const FileText& file, Patch& patch) {
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const clang::QualType type = parameter->getType();
    const std::optional<Span> span = file.span(parameter->getSourceRange());
    if (!span || !type->isPointerType() || !type->getPointeeType()->isPointerType())
      continue;
    std::string lengths = "[]";
    clang::QualType cell = type->getPointeeType();
    for (; cell->isPointerType(); cell = cell->getPointeeType())
      lengths += "[100]";
    patch.replace(*span,
                  say("{} {}{}", cell.getAsString(function.getASTContext().getPrintingPolicy()),
                      parameter->getNameAsString(), lengths));
  }
}

void makeSigned(const clang::FunctionDecl& function, const FileText& file, Patch& patch) {
  std::map<std::size_t, Span> types;
  for (const auto* loop : partsOf<clang::ForStmt>(function.getBody()))
    for (const auto* use : partsOf<clang::DeclRefExpr>(loop->getCond())) {
      const auto* variable = llvm::dyn_cast<clang::VarDecl>(use->getDecl());
      if (!variable || !variable->isLocalVarDeclOrParm() ||
          !variable->getType()->isUnsignedIntegerType() ||
          function.getASTContext().getTypeSize(variable->getType()) > 32)
        continue;
      if (const auto span =
              file.span({variable->getTypeSpecStartLoc(), variable->getTypeSpecEndLoc()}))
        types[span->begin] = *span;
    }
  for (const auto& [start, span] : types)
    patch.replace(span, "int");
}

} // namespace

std::vector<Edit> contiguousRows(const Program& program, int line) {
  return patched(program, line, makeContiguous);
}

std::vector<Edit> signedCounters(const Program& program, int line) {
  return patched(program, line, makeSigned);
}

std::vector<Edit> localCounter(const Program& program, int line) {
  return patched(
      program, line, [&](const clang::FunctionDecl& function, const FileText& file, Patch& patch) {
        for (const auto* loop : partsOf<clang::ForStmt>(function.getBody())) {
          const auto* start = llvm::dyn_cast_or_null<clang::BinaryOperator>(loop->getInit());
          const std::optional<Span> span =
              start ? file.span(start->getSourceRange()) : std::nullopt;
          if (span && file.line(loop->getForLoc()) == line &&
              start->getOpcode() == clang::BO_Assign && variableOf(start->getLHS()))
            patch.insert(span->begin, start->getType().getAsString() + " ");
        }
      });
}

} // namespace passwalk::polyhedral
