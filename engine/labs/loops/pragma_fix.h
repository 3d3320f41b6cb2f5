#pragma once

#include "engine/labs/loops/facts/facts.h"
#include "engine/trace/lab.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passwalk::loops {

bool hasCureToTry(const Job& job, const PragmaVerdict& verdict);
/// The first change to the pragma after which it is judged safe.
std::optional<Offer> tryCure(const Job& job, const llvm::Function& function,
                             const PragmaVerdict& verdict);

} // namespace passwalk::loops
