#pragma once

#include "engine/labs/alias/facts/names.h"
#include "engine/labs/alias/facts/oracle.h"

namespace passwalk::alias {

/// `base` is a pointer without offsets.
Object describeObject(const llvm::Value& base, Oracle& oracle, Names& names);

} // namespace passwalk::alias
