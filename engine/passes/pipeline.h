#pragma once

#include <llvm/IR/PassManager.h>

#include <functional>

namespace llvm {
class PassBuilder;
class PassInstrumentationCallbacks;
class PipelineTuningOptions;
class TargetMachine;
} // namespace llvm

namespace passwalk {

/// LLVM's pass machinery for one module, set up as `opt` sets it up. Destroy it before the module.
class Pipeline {
public:
  struct Hooks {
    /// Analyses registered here take the place of LLVM's defaults.
    std::function<void(llvm::FunctionAnalysisManager&, llvm::TargetMachine*)> registerFirst;
    std::function<void(llvm::PipelineTuningOptions&)> tune;
  };

  explicit Pipeline(llvm::Module& module, const Hooks& hooks = {});
  ~Pipeline();

  /// `passes` is written as for `opt -passes=`.
  void run(llvm::StringRef passes);
  void run(llvm::Function& function, llvm::StringRef passes);

  template <typename Analysis>
  Analysis::Result& get(llvm::Function& function) {
    return functionAnalyses().getResult<Analysis>(function);
  }
  /// Call after changing a function by hand, and before deleting it.
  void forget(llvm::Function& function);

  llvm::FunctionAnalysisManager& functionAnalyses();
  llvm::ModuleAnalysisManager& moduleAnalyses();
  llvm::PassInstrumentationCallbacks& callbacks();
  llvm::PassBuilder& builder();

private:
  struct Parts;
  llvm::Module& module_;
  std::unique_ptr<Parts> parts_;
};

} // namespace passwalk
