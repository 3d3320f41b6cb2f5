#pragma once

#include "engine/frontend/load_log.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace passwalk::likeness {

/// One version of the function, ready to run.
struct CompiledVersion {
  Program program;
  /// If null, `problem` says why, as a clause that lacks its subject.
  llvm::Function* function = nullptr;
  std::string problem;
  /// The work-group in which the file launches it.
  std::optional<std::array<int, 3>> launch;
};

/// Leaves no mark on the job's trace.
CompiledVersion compileVersion(const Job& job, const Request& request, const Load& load);

/// The same as clang made it, which is not yet ready to run.
CompiledVersion loadVersion(const Job& job, const Request& request, const Load& load);
/// Changes a copy, given what became of each of the model's values.
using Tampering = std::function<void(llvm::ValueToValueMapTy& copies)>;
/// Any function of what `loadVersion` gave, which must outlive the copy.
CompiledVersion runnableCopy(const CompiledVersion& loaded, llvm::Function& function,
                             const Tampering& tamper = {});

/// Saves most of the evaluator's steps. Anything more could optimise a mistake away.
void promoteVariables(llvm::Function& function);

/// In C++, `static` changes a function's symbol, and overloads share their name.
llvm::Function* findFunction(llvm::Module& module, const std::string& name, llvm::StringRef symbol);
/// The function, and the definitions that it calls or names.
llvm::SetVector<llvm::Function*> reachedFrom(llvm::Function& function);

} // namespace passwalk::likeness
