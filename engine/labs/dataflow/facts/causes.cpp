#include "engine/compile/real_pipeline.h"
#include "engine/evaluate/evaluator.h"
#include "engine/experiment/experiment.h"
#include "engine/flow/facts/statements.h"
#include "engine/flow/facts/variable_edits.h"
#include "engine/gpu/gpu_source.h"
#include "engine/labs/dataflow/facts/finders.h"
#include "engine/passes/remarks.h"
#include "engine/trace/say.h"

#include <llvm/Analysis/ValueTracking.h>

namespace passwalk::dataflow {
namespace {

using Kind = Cause::Kind;

constexpr std::size_t mostValuesSearched = 64;
constexpr int mostGlobalsTried = 2;

/// May be null.
const llvm::DIGlobalVariable* declarationOf(const llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> described;
  global.getDebugInfo(described);
  return described.empty() ? nullptr : described.front()->getVariable();
}

Kind kindOf(const llvm::Value& value) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value)) {
    const llvm::Value* pointer = load->getPointerOperand();
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer);
    if (load->isVolatile())
      return Kind::Volatile;
    if (global && !global->isConstant()) {
      const llvm::DIGlobalVariable* declared = declarationOf(*global);
      return declared && llvm::isa_and_nonnull<llvm::DILocalScope>(declared->getScope())
                 ? Kind::Static
                 : Kind::Global;
    }
    return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer)) ? Kind::Slot
                                                                           : Kind::Memory;
  }
  if (llvm::isa<llvm::Argument>(value))
    return Kind::Parameter;
  if (llvm::isa<llvm::CallBase>(value) && !llvm::isa<llvm::IntrinsicInst>(value))
    return Kind::Call;
  if (llvm::isa<llvm::LandingPadInst>(value))
    return Kind::Exception;
  return llvm::isa<llvm::PHINode>(value) ? Kind::Merge : Kind::Other;
}

/// The user's tests that can go either way, and their values that are no constants.
std::pair<int, int> unknownsIn(const Propagation& found) {
  return {static_cast<int>(found.undecided.size()), static_cast<int>(found.causes.size())};
}

} // namespace

Cause causeOf(const llvm::Value& value, const source::Names& names,
              const std::function<bool(const llvm::Use&)>& isVarying) {
  llvm::SmallSetVector<const llvm::Value*, 16> sources;
  sources.insert(&value);
  const llvm::Value* best = &value;
  for (std::size_t next = 0; next < std::min(sources.size(), mostValuesSearched); ++next) {
    const llvm::Value* each = sources[next];
    best = kindOf(*each) < kindOf(*best) ? each : best;
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(each);
        instruction && kindOf(*each) >= Kind::Merge)
      for (const llvm::Use& use : instruction->operands())
        if (isVarying(use))
          sources.insert(use);
  }
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(best))
    return {kindOf(*best), names.access(*load).text};
  if (kindOf(*best) == Kind::Call)
    return {Kind::Call, names.call(*llvm::cast<llvm::CallBase>(best))};
  const std::string text = kindOf(*best) == Kind::Other ? "" : names.value(*best);
  // A reference arrives as an address.
  return {kindOf(*best), text.substr(kindOf(*best) == Kind::Parameter && text.starts_with('&'))};
}

std::map<std::string, int> quietGlobalsOf(const llvm::Function& function) {
  std::map<std::string, int> lines;
  std::set<const llvm::Value*> seen;
  for (const llvm::Instruction& each : llvm::instructions(function)) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&each);
    if (!load || kindOf(*load) > Kind::Static || !seen.insert(load->getPointerOperand()).second)
      continue;
    const auto& global = *llvm::cast<llvm::GlobalVariable>(load->getPointerOperand());
    const llvm::DIGlobalVariable* declared = declarationOf(global);
    if (global.hasDefinitiveInitializer() && declared &&
        llvm::all_of(global.users(), llvm::IsaPred<llvm::LoadInst>))
      lines.emplace(declared->getName(), declared->getLine());
  }
  return lines;
}

std::optional<std::string> returnedBy(const llvm::Function& function) {
  std::set<const llvm::Value*> results;
  for (const llvm::BasicBlock& block : function)
    if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
      results.insert(exit->getReturnValue());
  if (results.size() != 1 ||
      !llvm::isa_and_nonnull<llvm::ConstantInt, llvm::ConstantFP>(*results.begin()))
    return std::nullopt;
  const llvm::DISubprogram* declared = function.getSubprogram();
  const llvm::DISubroutineType* type = declared ? declared->getType() : nullptr;
  return flow::constantText(*llvm::cast<llvm::Constant>(*results.begin()),
                            type && type->getTypeArray().size() > 0 &&
                                flow::isUnsignedType(type->getTypeArray()[0]));
}

std::vector<Offer> findFixes(Job& job, const Program& program, const llvm::Function& function,
                             const Propagation& found) {
  const auto judge = [&](Job& trial, const Action&) -> std::optional<experiment::Gain> {
    const std::optional<flow::Loaded> loaded = flow::load(trial);
    if (!loaded)
      return std::nullopt;
    flow::Reading reading(loaded->program, *loaded->function, /*ofValues=*/false);
    reading.promote();
    const auto [tests, values] = unknownsIn(propagate(loaded->program, reading));
    const auto [testsNow, valuesNow] = unknownsIn(found);
    if (tests >= testsNow && values >= valuesNow)
      return std::nullopt;
    experiment::Gain gain{tests < testsNow
                              ? counted(testsNow - tests, "more test") + " decided"
                              : counted(valuesNow - values, "unknown value") + " fewer"};
    // The usual run would fill a global of 0 with sample data, which is just what `const` rules
    // out.
    if (evaluate::compare({function}, {*loaded->function}, {.samplesGlobals = false}).verdict ==
        evaluate::Agreement::Verdict::Same)
      gain.run.verdict = Likeness::Verdict::Same;
    return gain;
  };
  experiment::Experiment experiment(job, judge, {.trials = mostGlobalsTried});
  std::vector<Offer> offers;
  for (const auto& [name, line] : found.quietGlobals)
    if (std::vector<Edit> edits = flow::withConstGlobal(program, {name, line}); !edits.empty())
      if (const std::optional<Offer> offer = experiment.offer({say("Make {} const", name),
                                                               {.edits = std::move(edits)},
                                                               experiment::Caveat::Promise,
                                                               /*onlyAnnotates=*/true}))
        offers.push_back(*offer);
  return offers;
}

RealCompile compileForReal(Job& job, const llvm::Function& function, const Propagation& found) {
  if (readFlags(job.request).level == "-O0")
    return {realCommand(job.request, {}), false, "At `-O0`, your own command does not run SCCP."};
  if (isGpuSource(job.request) || found.returned ||
      !(function.getReturnType()->isIntegerTy() || function.getReturnType()->isFloatingPointTy()))
    return {realCommand(job.request, {})};
  const RealBuild build = buildForReal(job);
  if (!build.program)
    return {build.command};
  std::optional<std::string> returned;
  std::string pass;
  const auto after = [&](const PassRun& run, bool changed) {
    const llvm::Function* real = build.program->module->getFunction(function.getName());
    if (!changed || returned || !real || (run.function && run.function != real))
      return;
    returned = returnedBy(*real);
    pass = run.name;
  };
  const RemarkLog quiet(*build.program->context, /*hearsRemarks=*/false);
  optimize(*build.program, *build.program->module,
           {.allows = [&](const PassRun&) { return !returned; }, .after = after});
  if (!returned)
    return {build.command};
  return {build.command, false,
          say("Your own compile gets further: after {}, the function returns {}.", code(pass),
              code(*returned))};
}

} // namespace passwalk::dataflow
