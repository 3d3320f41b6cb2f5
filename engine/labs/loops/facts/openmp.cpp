// Finds a function's OpenMP pragmas, and has each one judged.

#include "engine/labs/loops/facts/finders.h"
#include "engine/labs/loops/facts/pragma_judge.h"
#include "engine/passes/crashes.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/model/source_names.h"

namespace passwalk::loops {
namespace {

using namespace polyhedral;
using Kind = SharingFinding::Kind;

/// A loop that is safe in itself may use what one before it, under `nowait`, is still writing.
void passOnDoubts(const Directive& first, const PragmaVerdict& own,
                  std::vector<PragmaVerdict>& all) {
  for (const SharingFinding& doubt : own.findings)
    for (PragmaVerdict& later : all)
      if (doubt.kind == Kind::UnknownWait && !doubt.isOfRead && later.isSafe() == true &&
          llvm::any_of(first.usedWithoutWaiting.at(doubt.name),
                       [&](int line) { return later.line <= line && line <= later.lastLine; }))
        later.findings.insert(
            later.findings.begin(),
            {.kind = Kind::UnknownWait, .name = doubt.name, .line = first.line, .isOfRead = true});
}

std::vector<PragmaVerdict> judgeAll(const std::vector<Directive>& directives,
                                    const Program& program, llvm::Function& function,
                                    bool approximates) {
  PollyOptions options = applyDefaultOptions(program, approximates);
  options.opensLibraryLoops = true;
  // The pragma itself promises that the arrays are apart.
  applyFlags({{"polly-ignore-aliasing", "true"}, {"polly-use-runtime-alias-checks", "false"}});
  const ModelledCopy copy(function, source::Names(program), options);
  std::vector<PragmaVerdict> verdicts;
  for (const Directive& directive : directives)
    for (const llvm::Loop* loop : copy.loops())
      if (copy.variables.of(*loop) && lineOf(*loop) == directive.loopLine) {
        verdicts.push_back(judgePragma(directive, *loop, copy, program));
        break;
      }
  std::erase_if(verdicts, [&](const PragmaVerdict& each) {
    return std::ranges::find(directives, each.line, &Directive::line)->lacksFor &&
           std::ranges::count(each.findings, Kind::NotSharedOut, &SharingFinding::kind) == 0;
  });
  for (const PragmaVerdict& each : std::vector(verdicts))
    passOnDoubts(*std::ranges::find(directives, each.line, &Directive::line), each, verdicts);
  return verdicts;
}

} // namespace

std::vector<PragmaVerdict> judgeParallelLoops(const Job& job, const llvm::Function& function) {
  job.report.phase("judging the OpenMP pragmas");
  CompileOptions withPragmas = compileOptions();
  withPragmas.forcedFlags.emplace_back("-fopenmp-simd");
  const std::optional<Program> parsed = loadAside(job, withPragmas);
  const std::vector<Directive> directives =
      parsed ? directivesIn(*parsed) : std::vector<Directive>{};
  std::vector<PragmaVerdict> verdicts;
  const auto judge = [&](bool approximates) {
    // Smaller sizes could hide a race, and `simd` would rewrite the loops.
    const std::optional<Program> program = loadAside(job, compileOptions());
    if (llvm::Function* same = program ? program->module->getFunction(function.getName()) : nullptr)
      verdicts = judgeAll(directives, *program, *same, approximates);
  };
  // Polly aborts on some inner loops that it approximates.
  for (const bool approximates : {true, false})
    if (const KeptFlags kept; directives.empty() || survives([&] { judge(approximates); }))
      break;
  return verdicts;
}

} // namespace passwalk::loops
