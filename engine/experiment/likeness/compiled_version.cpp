#include "engine/experiment/likeness/compiled_version.h"

#include "engine/frontend/function_names.h"
#include "engine/frontend/midway.h"
#include "engine/frontend/opencl.h"
#include "engine/gpu/launches.h"
#include "engine/trace/say.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace passwalk::likeness {
namespace {

/// HIP reaches its variables through generic pointers, which would keep them all in memory.
void accessVariablesDirectly(llvm::Function& function) {
  for (llvm::Instruction& cast : llvm::make_early_inc_range(function.getEntryBlock())) {
    if (!llvm::isa<llvm::AddrSpaceCastInst>(cast) ||
        !llvm::isa<llvm::AllocaInst>(cast.getOperand(0)))
      continue;
    cast.replaceUsesWithIf(cast.getOperand(0), [](const llvm::Use& use) {
      return llvm::isa<llvm::LoadInst>(use.getUser()) ||
             (llvm::isa<llvm::StoreInst>(use.getUser()) &&
              use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
    });
    if (cast.use_empty())
      cast.eraseFromParent();
  }
}

constexpr llvm::StringRef unsetName = "unset.";

/// Promotion takes a variable that is unset on one path to hold what the other path gives it. A
/// load of memory that nobody writes is no such `undef`, and the evaluator knows it has no value.
void startUnset(llvm::AllocaInst* variable) {
  llvm::IRBuilder<> builder(variable->getNextNode());
  llvm::Type* type = variable->getAllocatedType();
  llvm::Value* unset =
      builder.CreateLoad(type, builder.CreateAlloca(type, nullptr, unsetName), unsetName);
  builder.CreateStore(unset, variable);
  for (llvm::User* user : llvm::to_vector(variable->users()))
    if (auto* marker = llvm::dyn_cast<llvm::LifetimeIntrinsic>(user))
      llvm::IRBuilder<>(marker).CreateStore(unset, variable);
  // Without such markers, a variable of a loop's body would keep its value from trip to trip.
  for (llvm::DbgVariableRecord* declaration : llvm::findDVRDeclares(variable))
    if (!declaration->getVariable()->isParameter() && !declaration->getVariable()->isArtificial() &&
        !declaration->getParent()->isEntryBlock())
      llvm::IRBuilder<>(declaration->getMarker()->MarkedInstr).CreateStore(unset, variable);
}

/// Clang calls a HIP kernel's pointer `out.coerce`, and gives `out` to a variable.
void restoreName(llvm::Argument& parameter) {
  llvm::StringRef spelled = parameter.getName();
  if (!spelled.consume_back(".coerce"))
    return;
  const std::string name = spelled.str();
  if (llvm::Value* holder = parameter.getParent()->getValueSymbolTable()->lookup(name))
    holder->setName("");
  parameter.setName(name);
}

/// Globals correspond by name, which `static` must not change.
void unmangle(llvm::GlobalVariable& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> records;
  global.getDebugInfo(records);
  if (records.empty() || records.front()->getVariable()->getName().empty())
    return;
  const llvm::DIGlobalVariable& variable = *records.front()->getVariable();
  if (llvm::isa_and_present<llvm::DICompileUnit, llvm::DILocalScope>(variable.getScope()))
    global.setName(variable.getName());
}

void makeRunnable(llvm::Function& function) {
  for (llvm::Function* each : reachedFrom(function))
    promoteVariables(*each);
  for (llvm::GlobalVariable& global : function.getParent()->globals())
    unmangle(global);
  std::ranges::for_each(function.args(), restoreName);
}

void requireWorkGroup(llvm::Function& kernel, const std::array<int, 3>& size) {
  llvm::SmallVector<llvm::Metadata*> sides;
  for (const int side : size)
    sides.push_back(llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getInt32Ty(kernel.getContext()), side)));
  kernel.setMetadata("reqd_work_group_size", llvm::MDNode::get(kernel.getContext(), sides));
}

} // namespace

void promoteVariables(llvm::Function& function) {
  accessVariablesDirectly(function);
  llvm::SmallVector<llvm::AllocaInst*> variables;
  for (llvm::Instruction& instruction : function.getEntryBlock())
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        variable && llvm::isAllocaPromotable(variable))
      variables.push_back(variable);
  std::ranges::for_each(variables, startUnset);
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(variables, dominators);
  for (llvm::Instruction& instruction :
       llvm::make_early_inc_range(llvm::reverse(function.getEntryBlock())))
    if (instruction.getName().starts_with(unsetName) && instruction.use_empty())
      instruction.eraseFromParent();
}

llvm::Function* findFunction(llvm::Module& module, const std::string& name,
                             llvm::StringRef symbol) {
  llvm::Function* found = nullptr;
  for (llvm::Function& function : module)
    if (!function.isDeclaration() && !isKernelBody(function) &&
        linesBetween(functionName(function), name) && (!found || function.getName() == symbol))
      found = &function;
  return found;
}

llvm::SetVector<llvm::Function*> reachedFrom(llvm::Function& function) {
  llvm::SetVector<llvm::Function*> reached;
  reached.insert(&function);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (llvm::Instruction& instruction : llvm::instructions(*reached[next]))
      for (llvm::Value* operand : instruction.operands())
        if (auto* callee = llvm::dyn_cast<llvm::Function>(operand);
            callee && !callee->isDeclaration())
          reached.insert(callee);
  return reached;
}

CompiledVersion loadVersion(const Job& job, const Request& request, const Load& load) {
  Trace heard;
  Report aside([&](Trace part) { heard.append(std::move(part)); });
  const MidwayLoads fromTheStart(nullptr);
  Job trial{request, job.settings, aside};
  std::optional<Program> program = loadProgram(trial, load.options);
  aside.finish();
  if (!program)
    return {.problem = "does not compile: " + (heard.failure ? heard.failure->message : "")};

  llvm::Module& module = *program->module;
  if (program->language == Language::OpenCl)
    if (const std::optional<std::string> error = linkBuiltIns(module))
      return {.problem = "cannot run: " + *error};
  llvm::Function* function = findFunction(module, load.function, load.symbol);
  if (!function)
    return {.problem = say("has no function {}", code(load.function))};
  if (load.workGroup)
    requireWorkGroup(*function, *load.workGroup);
  const std::optional<Launch> launch =
      function->hasKernelCallingConv() ? launchOf(*program, *function) : std::nullopt;
  return {std::move(*program), function, "",
          launch && !launch->isGuess ? std::optional(launch->workGroup) : std::nullopt};
}

CompiledVersion compileVersion(const Job& job, const Request& request, const Load& load) {
  CompiledVersion version = loadVersion(job, request, load);
  if (version.function)
    makeRunnable(*version.function);
  return version;
}

CompiledVersion runnableCopy(const CompiledVersion& loaded, llvm::Function& function,
                             const Tampering& tamper) {
  CompiledVersion copy;
  llvm::ValueToValueMapTy copies;
  copy.program.module = llvm::CloneModule(*loaded.program.module, copies);
  copy.program.isPrepared = loaded.program.isPrepared;
  copy.program.sizeMacros = loaded.program.sizeMacros;
  copy.launch = &function == loaded.function ? loaded.launch : std::nullopt;
  copy.function = llvm::cast<llvm::Function>(copies[&function]);
  if (tamper)
    tamper(copies);
  makeRunnable(*copy.function);
  return copy;
}

} // namespace passwalk::likeness
