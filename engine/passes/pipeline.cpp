#include "engine/passes/pipeline.h"

#include "engine/passes/target.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

namespace passwalk {

struct Pipeline::Parts {
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::PassInstrumentationCallbacks callbacks;
  std::optional<llvm::PassBuilder> builder;
  // In this order, because each manager holds proxies to the ones before it.
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
};

Pipeline::Pipeline(llvm::Module& module, const Hooks& hooks)
    : module_(module), parts_(std::make_unique<Parts>()) {
  Parts& parts = *parts_;
  parts.machine = createTargetMachine(module.getTargetTriple().str());
  llvm::PipelineTuningOptions tuning;
  if (hooks.tune)
    hooks.tune(tuning);
  llvm::PassBuilder& builder =
      parts.builder.emplace(parts.machine.get(), tuning, std::nullopt, &parts.callbacks);
  if (hooks.registerFirst)
    hooks.registerFirst(parts.functions, parts.machine.get());
  builder.registerModuleAnalyses(parts.modules);
  builder.registerCGSCCAnalyses(parts.components);
  builder.registerFunctionAnalyses(parts.functions);
  builder.registerLoopAnalyses(parts.loops);
  builder.crossRegisterProxies(parts.loops, parts.functions, parts.components, parts.modules);
}

Pipeline::~Pipeline() = default;

void Pipeline::run(llvm::StringRef passes) {
  llvm::ModulePassManager manager;
  llvm::cantFail(builder().parsePassPipeline(manager, passes));
  manager.run(module_, parts_->modules);
}

void Pipeline::run(llvm::Function& function, llvm::StringRef passes) {
  llvm::FunctionPassManager manager;
  llvm::cantFail(builder().parsePassPipeline(manager, passes));
  manager.run(function, parts_->functions);
}

void Pipeline::forget(llvm::Function& function) {
  parts_->functions.clear(function, function.getName());
}

llvm::FunctionAnalysisManager& Pipeline::functionAnalyses() {
  return parts_->functions;
}

llvm::ModuleAnalysisManager& Pipeline::moduleAnalyses() {
  return parts_->modules;
}

llvm::PassInstrumentationCallbacks& Pipeline::callbacks() {
  return parts_->callbacks;
}

llvm::PassBuilder& Pipeline::builder() {
  return *parts_->builder;
}

} // namespace passwalk
