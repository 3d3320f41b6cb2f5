#pragma once

// The integers that decide how a loop runs: the function's parameters, and what it fetches on its
// way to the loop, such as `image->width`.

#include "engine/labs/vectorize/facts/loop_facts.h"
#include "engine/source/names.h"

namespace passwalk::vectorize {

struct SizeInput : Parameter {
  /// The loop, or a condition on the way to it, depends on it.
  bool matters = true;
  /// It decides no more than whether the loop is reached.
  bool onlyGuards = false;
  /// The loop compares its data with it.
  bool isThreshold = false;
  /// The loads and calls that fetch it, if it is no parameter.
  std::vector<const llvm::Value*> sources;
};

std::vector<SizeInput> sizeInputsOf(const llvm::Loop& loop, const LoopFacts& facts,
                                    const source::Names& names);

} // namespace passwalk::vectorize
