#pragma once

// From a debug location, with its chain of inlined calls, to the text that stands there.

#include "engine/source/ast/index.h"

namespace llvm {
class CallBase;
class Instruction;
class Type;
} // namespace llvm

namespace passwalk::source {

/// What is known of an access, to pick among the expressions at one place.
struct Clues {
  Direction direction = Direction::Read;
  /// What is loaded or stored. May be null.
  const llvm::Type* type = nullptr;
  /// The variable that the address starts from. May be empty.
  std::string root;
  /// For `p[i]` in `p[i][j][k]`: how many more pointers are loaded through this one.
  int laterLoads = 0;
};

struct Quote {
  std::string text;
  std::string root;
  Type type;
  int line = 0;
};

/// An accessor's result is quoted as its call, and a helper's parameters as its arguments.
std::optional<Quote> quoteCell(const Index& index, const llvm::DILocation* location,
                               const Clues& clues);
/// `h[i]`, for code that comes from `atomicAdd(&h[i], 1)` or its like.
std::optional<Quote> quoteAtomicCell(const Index& index, const llvm::DILocation* location);
/// Nothing for a call that the library or an optimisation made.
std::optional<Quote> quoteCall(const Index& index, const llvm::CallBase& call);
/// The user's name for an intrinsic: `fminf` or `std::sqrt`, where LLVM says `minnum` or `sqrt`.
std::string writtenCallee(const Index& index, const llvm::CallBase& call);

/// The innermost location of the chain that is in the user's code. May be null.
const llvm::DILocation* usersFrame(const Index& index, const llvm::DILocation* location);
/// The call from which this location was inlined. May be null.
const CallSite* callerOf(const Index& index, const llvm::DILocation& location);
/// The user's call that code of the library's was inlined from. May be null.
const CallSite* callInto(const Index& index, const llvm::DILocation* location);

} // namespace passwalk::source
