#include "engine/compile/real_pipeline.h"
#include "engine/experiment/experiment.h"
#include "engine/flow/facts/variable_edits.h"
#include "engine/frontend/lines.h"
#include "engine/gpu/gpu_source.h"
#include "engine/labs/ssa/facts/finders.h"
#include "engine/passes/remarks.h"
#include "engine/source/bare_name.h"
#include "engine/source/names.h"
#include "engine/trace/say.h"

#include <llvm/Demangle/Demangle.h>

namespace passwalk::ssa {
namespace {

using Reason = Kept::Reason;

bool isInClosure(const llvm::Value& address) {
  const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(address.stripInBoundsOffsets());
  const auto* type = slot ? llvm::dyn_cast<llvm::StructType>(slot->getAllocatedType()) : nullptr;
  return type && type->hasName() && type->getName().starts_with("class.anon");
}

/// What one use of the slot's address, or of an address within it, has against a register.
std::optional<Reason> objectionOf(const llvm::Use& use, const llvm::AllocaInst& slot) {
  const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
  if (user.isLifetimeStartOrEnd() || user.isDroppable())
    return std::nullopt;
  if (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 0)
    return isInClosure(*user.getOperand(1)) ? Reason::Captured : Reason::Stored;
  if (user.isVolatile())
    return Reason::Volatile;
  if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(user)) {
    if (use.get() != &slot || llvm::getLoadStoreType(&user) == slot.getAllocatedType())
      return std::nullopt;
    return slot.getAllocatedType()->isAggregateType() ? Reason::Parts : Reason::Retyped;
  }
  if (llvm::isa<llvm::MemIntrinsic>(user))
    return Reason::Copied;
  if (const auto* part = llvm::dyn_cast<llvm::GetElementPtrInst>(&user))
    return part->hasAllConstantIndices() ? Reason::Parts : Reason::Indexed;
  return llvm::isa<llvm::CallBase>(user) ? Reason::Lent : Reason::Other;
}

/// C++ makes calls that the source does not spell out.
std::string callText(const llvm::CallBase& call, const source::Names& names) {
  std::string written = names.call(call);
  const llvm::Function* callee = call.getCalledFunction();
  if (!callee || (!source::hasPhrase(written) && written.find_first_of("( ") != std::string::npos))
    return written;
  const std::string name = source::bareName(*callee);
  if (name.starts_with("operator"))
    return source::phrase("a call of " + code(name));
  // The demangler keeps pointers into the text that it is given.
  const std::string symbol = callee->getName().str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.c_str()) || !demangler.isCtorOrDtor())
    return written;
  return source::phrase(name.starts_with('~') ? "a call of a destructor"
                                              : "a call of a constructor");
}

Kept whyKept(const llvm::AllocaInst& slot, const source::Names& names) {
  if (!slot.getParent()->isEntryBlock())
    return {.reason = Reason::Late, .line = userLine(slot)};
  std::optional<std::pair<Reason, int>> weightiest;
  const llvm::Instruction* culprit = nullptr;
  for (std::vector<const llvm::Value*> addresses{&slot}; !addresses.empty();) {
    const llvm::Value* address = addresses.back();
    addresses.pop_back();
    for (const llvm::Use& use : address->uses()) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(user))
        addresses.push_back(user);
      const std::optional<Reason> reason = objectionOf(use, slot);
      const int line = userLine(*user) > 0 ? userLine(*user) : INT_MAX;
      if (reason && (!weightiest || std::pair(*reason, line) < *weightiest)) {
        weightiest = {*reason, line};
        culprit = user;
      }
    }
  }
  if (!weightiest)
    return {};
  const auto* call = llvm::dyn_cast<llvm::CallBase>(culprit);
  return {.reason = weightiest->first,
          .line = userLine(*culprit),
          .culprit = call && weightiest->first == Reason::Lent ? callText(*call, names)
                                                               : culprit->getOpcodeName()};
}

int countInMemory(const flow::Code& code, const std::string& prefix) {
  return static_cast<int>(std::ranges::count_if(code.variables, [&](const flow::Variable& each) {
    return each.isOwn && each.round == 0 && each.name.starts_with(prefix) &&
           !each.name.starts_with(prefix + "_copy");
  }));
}

/// SROA names the slots that it splits off after the whole.
bool hasSlot(const llvm::Function& function, const std::string& name) {
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& each) {
    return llvm::isa<llvm::AllocaInst>(each) &&
           (each.getName() == name || each.getName().starts_with(name + ".sroa"));
  });
}

/// Its name may differ from the lab's, since the level changes what else clang names.
std::string slotOf(llvm::Function& function, const flow::Variable& variable) {
  for (llvm::Instruction& each : llvm::instructions(function))
    if (llvm::isa<llvm::AllocaInst>(each))
      for (const llvm::DbgVariableRecord* record : llvm::findDVRDeclares(&each))
        if (record->getVariable()->getName() == variable.name &&
            record->getVariable()->getLine() == variable.line)
          return each.getName().str();
  return "";
}

void watchSlots(const Program& program, llvm::Function& function, const flow::Code& code,
                std::vector<Kept>& kept) {
  std::map<Kept*, std::string> watched;
  for (Kept& each : kept)
    if (std::string slot = slotOf(function, code.variables[each.variable]); !slot.empty()) {
      watched[&each] = std::move(slot);
      each.freedBy = "";
    }
  const std::string symbol = function.getName().str();
  bool hasInlined = false;
  const auto after = [&](const PassRun& run, bool changed) {
    if (!changed || !run.function || run.function->getName() != symbol || run.function->empty())
      return;
    hasInlined |= run.name == "inline";
    std::erase_if(watched, [&](const auto& entry) {
      if (hasSlot(*run.function, entry.second))
        return false;
      entry.first->freedBy = run.name;
      entry.first->isFreedAfterInlining = hasInlined;
      return true;
    });
  };
  const RemarkLog quiet(*program.context, /*hearsRemarks=*/false);
  if (!watched.empty())
    optimize(program, *program.module,
             {.allows = [&](const PassRun&) { return !watched.empty(); }, .after = after});
}

} // namespace

std::vector<Kept> findKept(const Program& program, const flow::Reading& reading) {
  const source::Names names(program);
  std::vector<Kept> kept;
  for (int index = 0; index < reading.homes.size(); ++index)
    if (reading.homes[index] && reading.code.variables[index].isOwn)
      kept.emplace_back(whyKept(*llvm::cast<llvm::AllocaInst>(reading.homes[index]), names))
          .variable = index;
  return kept;
}

Fixes findFixes(Job& job, const Program& program, const flow::Code& code, const Kept& kept) {
  const flow::Variable& variable = code.variables[kept.variable];
  const flow::Declared declared{variable.name, variable.line};
  experiment::Change change;
  if (kept.reason == Reason::Volatile)
    change = {"Drop volatile",
              {.edits = withoutVolatile(program, declared)},
              experiment::Caveat::Promise};
  else if (kept.reason == Reason::Lent)
    change = {"Lend a copy of " + variable.name, {.edits = withCopiesForCalls(program, declared)}};
  else if (kept.reason == Reason::Parts || kept.reason == Reason::Copied)
    change = {say("Split {} into variables", variable.name),
              {.edits = splitIntoScalars(program, declared)}};
  if (change.action.edits.empty())
    return {};
  const auto judge = [&](Job& trial, const Action&) -> std::optional<experiment::Gain> {
    const std::optional<flow::Loaded> loaded = flow::load(trial);
    if (!loaded || countInMemory(flow::Reading(loaded->program, *loaded->function, false).code,
                                 variable.name) >= countInMemory(code, variable.name))
      return std::nullopt;
    return experiment::Gain{kept.reason == Reason::Lent ? "only the copy is in memory"
                                                        : "fit for a register"};
  };
  experiment::Experiment experiment(job, judge);
  const experiment::Trial trial = experiment.attempt(change);
  if (trial.works())
    return {{trial.offer()}};
  return {.failures = {say("{}: {}.", change.label, trial.finding())}};
}

RealCompile compileForReal(Job& job, const flow::Reading& reading, std::vector<Kept>& kept) {
  if (readFlags(job.request).level == "-O0")
    return {realCommand(job.request, {}), false,
            "At `-O0`, your own command leaves every variable in memory."};
  // At any other level, SROA starts by promoting all that mem2reg would.
  if (kept.empty() || isGpuSource(job.request))
    return {realCommand(job.request, {})};
  const RealBuild build = buildForReal(job);
  if (llvm::Function* function =
          build.program ? build.program->module->getFunction(reading.function.getName()) : nullptr)
    watchSlots(*build.program, *function, reading.code, kept);
  std::vector<std::string> freed;
  for (const Kept& each : kept)
    if (!each.freedBy.value_or("").empty())
      freed.push_back(code(reading.code.variables[each.variable].name));
  if (freed.empty())
    return {build.command};
  return {build.command, false,
          say("Your own compile takes {} out of memory all the same.", listed(freed, 4))};
}

} // namespace passwalk::ssa
