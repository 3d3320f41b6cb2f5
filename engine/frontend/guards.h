#pragma once

// Keeps a source file from making clang do more than compile it, or work without end.

#include "engine/trace/trace.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace passwalk {

inline constexpr int deepestBrackets = 256;

/// Thrown out of clang, which has no way to be stopped in the middle of a macro.
struct Excess : std::exception {
  explicit Excess(Failure failure) : failure(std::move(failure)) {}
  Failure failure;
};

void guard(clang::Preprocessor& preprocessor, bool isSealed);

} // namespace passwalk
