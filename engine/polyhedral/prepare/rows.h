#pragma once

#include "engine/passes/pipeline.h"

namespace llvm {
class SCEV;
class Value;
} // namespace llvm

namespace passwalk::polyhedral {

/// Lets Polly find the rows of `a[i * (n + 1) + j]`, and of `a[(y - r) * w + x - r]`.
void separateRows(llvm::Function& function, Pipeline& pipeline);

bool isProductOfVariables(const llvm::SCEV* expression);

/// For a copy that `separateRows` has made: the number that it stands for. Otherwise null.
llvm::Value* behindRowPart(const llvm::SCEV* copy);

} // namespace passwalk::polyhedral
