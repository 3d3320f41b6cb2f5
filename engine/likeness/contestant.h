#pragma once

#include "engine/frontend/load_log.h"

namespace passwalk::likeness {

/// One version of the function, ready to run.
struct Contestant {
  Program program;
  /// If null, `problem` says why, as a clause that lacks its subject.
  llvm::Function* function = nullptr;
  std::string problem;
};

/// Compiles `source` in place of the request's own.
Contestant prepare(const Job& job, const std::string& source, const Load& load);

} // namespace passwalk::likeness
