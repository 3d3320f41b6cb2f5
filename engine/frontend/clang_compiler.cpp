// Compiles a source as often as it takes: in another language, or with what it leaves unsaid.

#include "engine/frontend/clang_run.h"
#include "engine/frontend/functions.h"
#include "engine/frontend/kept_compiles.h"
#include "engine/frontend/load_log.h"
#include "engine/frontend/readers.h"
#include "engine/frontend/repairs.h"
#include "engine/frontend/template_instances.h"
#include "engine/trace/say.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace passwalk {
namespace {

Compile compileAs(Language language, const Request& request, const CompileOptions& options) {
  // The tree's true size would depend on whether the headers were precompiled, and with it the
  // number of trials.
  constexpr std::size_t treePerHeaderByte = 8;
  constexpr std::size_t treePerSourceByte = 20;
  Compile made = takeOrCompile(language, request, options);
  if (const auto& run = made.program.clang)
    LoadLog::noteTree(run->headers.bytes * treePerHeaderByte +
                      request.source.size() * treePerSourceByte);
  return made;
}

/// A `.h` file may be C or C++, and so may a `.C` file from a system that ignores case.
std::optional<Language> secondLanguageOf(llvm::StringRef path) {
  if (path.ends_with_insensitive(".h"))
    return Language::Cxx;
  return path.ends_with(".C") ? std::optional(Language::C) : std::nullopt;
}

Compile compileInBestLanguage(const Request& request, const CompileOptions& options) {
  if (languageOf(request.path) == Language::C && readFlags(request).asksForCxx)
    return compileAs(Language::Cxx, request, options);
  Compile first = compileAs(*languageOf(request.path), request, options);
  const std::optional<Language> other = secondLanguageOf(request.path);
  // C lets through much that it does not understand, with these warnings.
  const bool isClean = first.program.module && first.program.clang->oldCFlags.empty();
  if (isClean || first.excess || !other)
    return first;
  Compile second = compileAs(*other, request, options);
  const bool isMissingHeader =
      second.firstError().value_or(Diagnostic{}).message.ends_with("not found");
  const bool isBetter = second.program.module || (!first.program.module && !isMissingHeader &&
                                                  second.countErrors() <= first.countErrors());
  return isBetter ? std::move(second) : std::move(first);
}

/// In old C, gcc lets a `void` function be called above its definition, and clang does not.
Compile withEarlyCallsDeclared(const Request& request, CompileOptions options, Compile failed) {
  static const llvm::Regex conflict("^conflicting types for '([A-Za-z0-9_]+)'$");
  const std::string header = "/passwalk/old_c/declarations.h";
  std::map<std::string, int> calls;
  for (const Diagnostic& error : failed.diagnostics)
    if (llvm::SmallVector<llvm::StringRef> parts; conflict.match(error.message, &parts))
      for (const Diagnostic& call : failed.diagnostics)
        if (call.message.starts_with(say("call to undeclared function '{}'", parts[1])))
          calls.emplace(parts[1], call.line);
  if (calls.empty())
    return failed;
  options.headers[header] = "#pragma GCC system_header\n";
  for (const auto& [name, line] : calls)
    options.headers[header] += say("void {}();\n", name);
  options.flags.insert(options.flags.end(), {"-include", header});
  Compile declared = compileAs(Language::C, request, options);
  for (const auto& [name, line] : calls)
    declared.warn(line, say("'{}' is called before it is declared, which gcc allows and clang "
                            "does not; it is read as if `void {}();` came first",
                            name, name));
  return declared.program.module ? std::move(declared) : std::move(failed);
}

bool isDeviceCode(const Program& program) {
  return program.clang->compiler->getLangOpts().CUDAIsDevice;
}

Compile withGuessedInstances(const Request& request, const CompileOptions& options, Compile plain) {
  const bool isDevice = isDeviceCode(plain.program);
  const char* kind = isDevice ? "kernel template" : "template";
  const char* verb = isDevice ? "launch" : "use";
  std::vector<GuessedInstance> instances;
  for (const char* type : {"float", "int", "float*"}) {
    instances = guessInstances(plain.program, type);
    if (instances.empty())
      return plain;
    Request longer = request;
    longer.source += usesOf(instances);
    Compile fuller = compileAs(plain.program.language, longer, options);
    if (!fuller.program.module || !guessInstances(fuller.program, type).empty())
      continue;
    fuller.program.source = plain.program.source;
    for (const GuessedInstance& instance : instances)
      fuller.warn(instance.line, say("nothing here uses this {}, so its arguments are a guess: {}; "
                                     "{} it to choose others",
                                     kind, instance.text, verb));
    return fuller;
  }
  for (const GuessedInstance& instance : instances)
    plain.warn(instance.line, say("nothing here uses this {}, and its arguments could not be "
                                  "guessed; {} it to see it",
                                  kind, verb));
  return plain;
}

Compile compile(const Request& request, const CompileOptions& options) {
  Compile made = compileInBestLanguage(request, options);
  const Program& program = made.program;
  if (!program.module)
    return made.excess ? std::move(made)
                       : withEarlyCallsDeclared(request, options, std::move(made));
  const auto isInFile = [](const UserFunction& each) { return each.header.empty(); };
  if (isDeviceCode(program) ||
      (program.language == Language::Cxx && llvm::none_of(userFunctions(program), isInFile)))
    return withGuessedInstances(request, options, std::move(made));
  return made;
}

} // namespace

void compileWithClang(Job& job, const CompileOptions& options, Program& program) {
  Compile compiled = compile(job.request, options);
  const std::optional<Diagnostic> error = compiled.firstError();
  if (!options.quiet || error || !compiled.program.clang->leftOut.empty())
    for (const Diagnostic& diagnostic : compiled.diagnostics)
      job.report.diagnostic(diagnostic);
  const auto errorWith = [&](const Request& repaired) {
    const Compile again = compile(repaired, options);
    // Old C may call what is not declared, but a header of the user's own was there to declare it.
    if (SourceLines(job.request.source).at(error->line).find("include \"") != std::string::npos)
      for (const Diagnostic& each : again.diagnostics)
        if (each.message.starts_with("call to undeclared function"))
          return std::optional(each);
    return again.firstError();
  };
  if (compiled.excess)
    job.report.fail(*compiled.excess);
  else if (error && options.quiet)
    job.report.fail({.message = error->message, .line = error->line});
  else if (error)
    job.report.fail(explainFailure(job.request, *error, errorWith));
  program = std::move(compiled.program);
}

} // namespace passwalk
