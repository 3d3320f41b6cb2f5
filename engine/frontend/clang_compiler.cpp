// Runs clang in this process, as far as unoptimised IR.

#include "engine/frontend/bare_loop.h"
#include "engine/frontend/guards.h"
#include "engine/frontend/readers.h"
#include "engine/frontend/size_macros.h"
#include "engine/frontend/visible_files.h"
#include "engine/trace/words.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace passwalk {
namespace {

class DiagnosticList : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    if (level < clang::DiagnosticsEngine::Warning)
      return;
    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    Diagnostic& diagnostic = diagnostics.emplace_back();
    diagnostic.message = message.str();
    if (level == clang::DiagnosticsEngine::Warning)
      diagnostic.severity = Diagnostic::Severity::Warning;
    if (info.hasSourceManager() && info.getLocation().isValid())
      locate(diagnostic, info.getSourceManager(), info.getLocation());
  }

  std::vector<Diagnostic> diagnostics;

private:
  /// A problem in a header is shown at the `#include` that leads to it.
  static void locate(Diagnostic& diagnostic, const clang::SourceManager& sources,
                     clang::SourceLocation location) {
    location = sources.getExpansionLoc(location);
    if (!sources.isWrittenInMainFile(location)) {
      const clang::PresumedLoc place = sources.getPresumedLoc(location);
      diagnostic.message =
          say("in {}, line {}: {}", place.getFilename(), place.getLine(), diagnostic.message);
    }
    while (location.isValid() && !sources.isWrittenInMainFile(location))
      location = sources.getIncludeLoc(sources.getFileID(location));
    if (location.isInvalid())
      return;
    diagnostic.line = static_cast<int>(sources.getSpellingLineNumber(location));
    diagnostic.column = static_cast<int>(sources.getSpellingColumnNumber(location));
  }
};

/// Clang emits no `static` or `inline` function that nothing calls, but a user may want to see one.
class KeepUnusedFunctions : public clang::ASTConsumer {
public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group)
      keep(*declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(clang::FunctionDecl* function) override { keep(*function); }

private:
  static void keep(clang::Decl& declaration) {
    clang::ASTContext& context = declaration.getASTContext();
    if (!context.getSourceManager().isInMainFile(declaration.getLocation()))
      return;
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() && !function->isTemplated())
        declaration.addAttr(clang::UsedAttr::CreateImplicit(context));
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration).decls())
        keep(*inner);
    }
  }
};

class EmitModule : public clang::EmitLLVMOnlyAction {
public:
  EmitModule(const CompileOptions& options, Program& program, bool isSealed)
      : EmitLLVMOnlyAction(program.context.get()), options_(options), program_(program),
        isSealed_(isSealed) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    guard(compiler.getPreprocessor(), isSealed_);
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<KeepUnusedFunctions>());
    consumers.push_back(
        watchSizeMacros(compiler.getPreprocessor(), options_.sizes, program_.sizeMacros));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    if (!consumers.back())
      return nullptr;
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

private:
  const CompileOptions& options_;
  Program& program_;
  bool isSealed_;
};

std::vector<std::string> commandLine(const Request& request, const CompileOptions& options,
                                     Language language) {
  static const std::map<Language, std::string> names{
      {Language::C, "c"}, {Language::Cxx, "c++"}, {Language::OpenCl, "cl"}, {Language::Hip, "hip"}};
  std::vector<std::string> words{PASSWALK_CLANG,
                                 "-x",
                                 names.at(language),
                                 "-g",
                                 "-Xclang",
                                 "-disable-llvm-passes",
                                 "-fno-discard-value-names",
                                 "-fno-caret-diagnostics",
                                 "--no-default-config",
                                 say("-fbracket-depth={}", deepestBrackets)};
  if (language == Language::Cxx)
    words.emplace_back("-std=gnu++20");
  if (!options.triple.empty() && language != Language::Hip)
    words.push_back("--target=" + options.triple);
  words.insert(words.end(), options.flags.begin(), options.flags.end());
  // The driver hands the path on to the compiler proper, where it could pass for a flag.
  words.push_back(request.path.starts_with('-') ? "./" + request.path : request.path);
  return words;
}

std::shared_ptr<clang::CompilerInvocation> invocationFor(const Request& request,
                                                         const std::vector<std::string>& words,
                                                         DiagnosticList& diagnostics) {
  const auto arguments = llvm::map_to_vector(words, [](const auto& word) { return word.c_str(); });
  // The driver sees none of the request's files, which could pose as a toolchain.
  const auto disk = llvm::vfs::getRealFileSystem();
  clang::DiagnosticOptions driverOptions;
  std::shared_ptr<clang::CompilerInvocation> invocation =
      clang::createInvocation(arguments, {.Diags = clang::CompilerInstance::createDiagnostics(
                                              *disk, driverOptions, &diagnostics, false),
                                          .VFS = disk});
  if (!invocation)
    return nullptr;
  // These bypass the command line, where a user's text could pass for a flag.
  for (const std::string& define : request.defines)
    invocation->getPreprocessorOpts().addMacroDef(define);
  for (const std::string& directory : request.includeDirectories)
    invocation->getHeaderSearchOpts().AddPath(directory, clang::frontend::Angled, false, true);
  return invocation;
}

void emitModule(Job& job, const CompileOptions& options, Program& program,
                DiagnosticList& diagnostics) {
  // The invocation keeps pointers into these.
  const std::vector<std::string> words = commandLine(job.request, options, program.language);
  const auto invocation = invocationFor(job.request, words, diagnostics);
  if (!invocation)
    return;
  auto compiler = std::make_unique<clang::CompilerInstance>(invocation);
  compiler->createVirtualFileSystem(
      visibleFiles(job.request, options, invocation->getHeaderSearchOpts()), &diagnostics);
  compiler->createDiagnostics(&diagnostics, false);
  auto action = std::make_unique<EmitModule>(options, program, job.request.sealed);
  try {
    if (compiler->ExecuteAction(*action))
      program.module = action->takeModule();
  } catch (const Excess& excess) {
    job.report.fail(excess.failure);
    // Clang was left in mid-stride, and cannot be torn down.
    llvm::BuryPointer(std::move(action));
    llvm::BuryPointer(std::move(compiler));
    llvm::BuryPointer(std::move(program.context));
  }
}

Failure explainFailure(const Request& request, const std::vector<Diagnostic>& diagnostics) {
  if (std::optional<Failure> bareLoop = offerToWrapBareLoop(request.source))
    return *bareLoop;
  const auto first =
      std::ranges::find(diagnostics, Diagnostic::Severity::Error, &Diagnostic::severity);
  if (first == diagnostics.end())
    return {.message = "clang could not compile the file"};
  return {.message = first->message, .line = first->line};
}

} // namespace

void compileWithClang(Job& job, const CompileOptions& options, Program& program) {
  program.source = SourceLines(job.request.source);
  DiagnosticList list;
  emitModule(job, options, program, list);
  if (!options.quiet || !program.module)
    for (const Diagnostic& diagnostic : list.diagnostics)
      job.report.diagnostic(diagnostic);
  if (!program.module && !job.report.failed())
    job.report.fail(explainFailure(job.request, list.diagnostics));
}

} // namespace passwalk
