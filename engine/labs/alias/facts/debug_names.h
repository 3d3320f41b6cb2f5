#pragma once

// The names that debug information remembers.

#include "engine/labs/alias/model/accesses.h"

#include <map>
#include <set>

namespace llvm {
class DIVariable;
class GlobalVariable;
class Module;
class Value;
} // namespace llvm

namespace passwalk::alias {

/// The source variable that lives in an alloca or a global, or that holds the value. May be null.
const llvm::DIVariable* sourceVariable(const llvm::Value& value);

/// `[2].x`: the part of a global at a constant offset. Clang folds such addresses to bare numbers.
std::string partOfGlobal(const llvm::GlobalVariable& global, Bytes offset, Bytes size);

std::map<Bytes, std::set<std::string>> fieldsByOffset(const llvm::Module& module);

} // namespace passwalk::alias
