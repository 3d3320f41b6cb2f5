#pragma once

#include <string>
#include <vector>

namespace passwalk::vectorize {

struct LineRange {
  int first = 0;
  int last = 0;
};

/// Where in the source a loop that reaches the vectorizer comes from.
struct LoopPlace {
  /// The value of the option `function`.
  std::string function;
  /// As LLVM's remarks give it, which for an OpenMP loop is the line of the pragma.
  int line = 0;
  /// Above `line` where LLVM has lost the loop's mark, and names a line of its body.
  int writtenLine = 0;
  int lastLine = 0;
  /// Unswitching, inlining and the unrolling of an outer loop all make copies. From 0.
  int copy = 0;
  int copies = 1;
  /// Set where the function lives on only inside its callers.
  std::string caller;
  /// The loop itself, the loops round it, and the calls that it was inlined at.
  std::vector<LineRange> surroundings;
  /// How much there is to show; see `workIn`.
  double work = 0;
  /// It was inlined from a header, as the one that fills a new vector is.
  bool isLibrarys = false;
};

} // namespace passwalk::vectorize
