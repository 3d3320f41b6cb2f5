#include "engine/passes/crashes.h"

#include <llvm/Support/CrashRecoveryContext.h>

namespace passwalk {

void survivePassCrashes() {
  llvm::CrashRecoveryContext::Enable();
}

bool survives(const std::function<void()>& work) {
  return llvm::CrashRecoveryContext().RunSafely(work);
}

} // namespace passwalk
