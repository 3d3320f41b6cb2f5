#include "engine/labs/vectorize/facts/preparation.h"

#include "engine/frontend/clang_run.h"
#include "engine/frontend/opencl.h"
#include "engine/labs/vectorize/facts/interest.h"
#include "engine/labs/vectorize/facts/loop_watch.h"
#include "engine/passes/llvm_flags.h"
#include "engine/passes/target.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace passwalk::vectorize {
namespace {

using Subprograms = std::set<const llvm::DISubprogram*>;
using Values = llvm::SetVector<const llvm::Value*>;

/// LLVM judges what is private to the file by all its uses: it inlines a function's last call more
/// readily, and folds a variable that nothing writes.
bool dependsOnUsers(const llvm::Value& value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&value);
  return global && global->hasLocalLinkage() && !(variable && variable->isConstant());
}

void addUsers(const llvm::Value& value, Values& found) {
  for (const llvm::User* user : value.users())
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user))
      found.insert(instruction->getFunction());
    else if (llvm::isa<llvm::ConstantExpr>(user))
      addUsers(*user, found);
}

void addOperands(const llvm::User& user, Values& found) {
  for (const llvm::Value* operand : user.operands())
    if (llvm::isa_and_present<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
      found.insert(operand);
}

/// The functions that make no difference to this one. Leaving them out saves most of the time that
/// a long file takes.
Subprograms bystandersOf(const llvm::Function& function) {
  Values found;
  found.insert(&function);
  for (std::size_t next = 0; next < found.size(); ++next) {
    const auto& value = *llvm::cast<llvm::User>(found[next]);
    if (dependsOnUsers(value) || (next == 0 && function.isDiscardableIfUnused()))
      addUsers(value, found);
    addOperands(value, found);
    if (const auto* reached = llvm::dyn_cast<llvm::Function>(&value))
      for (const llvm::Instruction& instruction : llvm::instructions(*reached))
        addOperands(instruction, found);
  }
  Subprograms bystanders;
  for (const llvm::Function& other : *function.getParent())
    if (!found.contains(&other) && other.getSubprogram())
      bystanders.insert(other.getSubprogram());
  return bystanders;
}

/// Whether it would stay in the module, with all that it names, if nothing used it.
bool needsNoUser(const llvm::Value* value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
  if (variable && variable->hasInitializer() && !variable->getInitializer()->needsRelocation())
    return true;
  if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(value))
    return !global->isDiscardableIfUnused();
  const auto* user = llvm::dyn_cast<llvm::User>(value);
  return user && llvm::all_of(user->operand_values(), needsNoUser);
}

/// Takes an unused function out of its module without freeing it.
void abandon(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function))
    for (llvm::Use& operand : instruction.operands())
      if (llvm::isa_and_present<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        operand.set(nullptr);
  function.setPersonalityFn(nullptr);
  function.removeFromParent();
  llvm::BuryPointer(&function);
}

/// Even a skipped pass takes time. A bystander stays if it keeps some other function alive.
void dropBodies(const Program& program, const Subprograms& bystanders) {
  for (llvm::Function& function : llvm::make_early_inc_range(*program.module)) {
    if (!function.hasExternalLinkage() || function.hasComdat() ||
        llvm::any_of(function.users(), llvm::IsaPred<llvm::GlobalAlias, llvm::GlobalIFunc>) ||
        !bystanders.contains(function.getSubprogram()))
      continue;
    Values used;
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      addOperands(instruction, used);
    if (!llvm::all_of(used, needsNoUser))
      continue;
    if (program.clang->isInherited && function.use_empty())
      abandon(function);
    else
      function.deleteBody();
  }
}

bool isUnaskedUnrolling(const PassRun& run) {
  return run.name == "loop-unroll-full" && run.loop &&
         !walksBracedList(run.loop->getStartLoc().get()) &&
         (llvm::hasUnrollTransformation(run.loop) & llvm::TM_Enable) == 0;
}

bool holdsCodeOf(const llvm::Function& function, const llvm::DISubprogram* origin) {
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
    return comesFrom(instruction.getDebugLoc().get(), origin);
  });
}

/// Whether the function itself is among them.
bool findSurvivors(Arrival& arrival, llvm::Module& module, const Subprograms& own) {
  bool survives = false;
  for (llvm::Function& function : module)
    if (!function.isDeclaration() && own.contains(function.getSubprogram()) &&
        !isKernelBody(function)) {
      arrival.bodies.push_back(&function);
      survives |= function.getSubprogram() == arrival.origin;
    }
  for (llvm::Function& function : module)
    if (!survives && !own.contains(function.getSubprogram()) &&
        holdsCodeOf(function, arrival.origin))
      arrival.callers.push_back(&function);
  return survives;
}

} // namespace

bool comesFrom(const llvm::DILocation* location, const llvm::DISubprogram* origin) {
  while (location && location->getScope()->getSubprogram() != origin)
    location = location->getInlinedAt();
  return location != nullptr;
}

Arrival optimizeUpToVectorizer(const Program& program, llvm::Function& function,
                               const Configuration& configuration) {
  Arrival arrival{.origin = function.getSubprogram()};
  Subprograms own;
  LoopLines written;
  for (const llvm::Function* body : withItsBodies(function)) {
    own.insert(body->getSubprogram());
    written.merge(loopLinesOf(*body));
  }
  own.erase(nullptr);
  if (function.hasOptNone() || configuration.level == "-O0") {
    arrival.bodies = {&function};
    for (const auto& [line, lastLine] : written)
      arrival.lost.push_back({line, LostLoop::Fate::NotOptimized, "", lastLine});
    return arrival;
  }
  // No pass may drop the function, or change its parameters, because all its callers are known.
  if (configuration.level.empty())
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);

  const ScopedFlags keeping(
      configuration.keepsLoops
          ? std::vector<LlvmFlag>{{"replexitval", "never"}, {"disable-loop-idiom-all", "true"}}
          : std::vector<LlvmFlag>{});
  const Subprograms bystanders = bystandersOf(function);
  dropBodies(program, bystanders);
  const auto allows = [&](const PassRun& run) {
    return !(run.function && bystanders.contains(run.function->getSubprogram())) &&
           (configuration.unrollsEarly || !isUnaskedUnrolling(run));
  };
  LoopWatch watch;
  const llvm::WeakVH stillThere(&function);
  std::string droppedBy;
  const auto after = [&](const PassRun& run, bool changed) {
    watch.after(run, changed);
    if (!stillThere && droppedBy.empty())
      droppedBy = run.name;
  };
  optimizeUpTo(
      program, *program.module, "loop-vectorize",
      {.allows = allows, .before = [&](const PassRun& run) { watch.before(run); }, .after = after});
  const bool survives = findSurvivors(arrival, *program.module, own);

  std::map<int, LostLoop> lost;
  for (const auto& [subprogram, loops] : watch.lost())
    for (const auto& [line, loop] : loops)
      if (own.contains(subprogram) || (!survives && written.contains(line)))
        lost.insert({line, loop});
  if (!survives && arrival.callers.empty())
    for (const auto& [line, lastLine] : written)
      lost.insert({line, {line, LostLoop::Fate::Deleted, droppedBy, lastLine}});
  llvm::append_range(arrival.lost, llvm::make_second_range(lost));
  return arrival;
}

void applyToIr(llvm::Function& function, const Configuration& configuration) {
  if (const Target& target = configuration.target; !target.triple.empty()) {
    const auto machine = createTargetMachine(target.triple);
    function.getParent()->setTargetTriple(machine->getTargetTriple());
    function.getParent()->setDataLayout(machine->createDataLayout());
    function.addFnAttr("target-cpu", target.cpu);
    function.addFnAttr("target-features", target.features);
    if (target.isScalable && !function.hasFnAttribute(llvm::Attribute::VScaleRange))
      function.addFnAttr(llvm::Attribute::getWithVScaleRangeArgs(function.getContext(), 1, 16));
  }
  if (!configuration.fastMath)
    return;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (llvm::isa<llvm::FPMathOperator>(instruction))
      instruction.setFast(true);
}

} // namespace passwalk::vectorize
