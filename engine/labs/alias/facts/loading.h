#pragma once

#include "engine/frontend/program.h"
#include "engine/labs/alias/facts/inventory.h"

namespace passwalk::alias {

/// The chosen function, ready for questions.
struct Specimen {
  Program program;
  llvm::Function* function = nullptr;
  Preparation preparation;
  /// How its instructions read before preparation.
  IdentityMap<Spelling> spellings;
};

/// Settles `function` and `inline`. Null once the report has failed.
std::unique_ptr<Specimen> loadSpecimen(Job& job);

} // namespace passwalk::alias
