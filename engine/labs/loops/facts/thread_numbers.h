#pragma once

// Code that keeps its threads apart by `omp_get_thread_num()`.

#include "engine/labs/loops/facts/cell_uses.h"

namespace passwalk::loops {

/// Of a function that asks which thread it is on: it does more with that than print it.
bool goesByThread(const llvm::Function& function);

/// Every access is to `array[t]` or its like, where the loop itself asks for its thread `t`.
bool isPickedByThread(llvm::ArrayRef<llvm::Instruction*> accesses, const llvm::Loop& loop,
                      const CellUses& cells);

} // namespace passwalk::loops
