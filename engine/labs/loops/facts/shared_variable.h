#pragma once

#include "engine/labs/loops/facts/clauses.h"
#include "engine/polyhedral/model/modelled_copy.h"

namespace passwalk::loops {

/// For a variable that the loop writes and no clause copies. Every iteration names the same one, so
/// any two of them meet there.
SharingFinding judgeShared(const polyhedral::VariableUse& use, const Directive& directive,
                           const llvm::Loop& loop, const polyhedral::Detection& detection);

} // namespace passwalk::loops
