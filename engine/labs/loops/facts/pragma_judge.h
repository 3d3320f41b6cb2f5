#pragma once

#include "engine/labs/loops/facts/directives.h"
#include "engine/labs/loops/facts/facts.h"
#include "engine/polyhedral/model/modelled_copy.h"

namespace passwalk::loops {

/// For a loop of `copy` whose variables are known.
PragmaVerdict judgePragma(const Directive& directive, const llvm::Loop& loop,
                          const polyhedral::ModelledCopy& copy, const Program& program);

} // namespace passwalk::loops
