#pragma once

// A loop as it ends up, after the rest of the pipeline and the back end.

#include <optional>
#include <string>
#include <vector>

namespace passwalk {
struct Program;
} // namespace passwalk

namespace passwalk::vectorize {

class LoopCopy;

struct AssemblyLine {
  /// An instruction, or a label.
  std::string text;
  int line = 0;
};

struct FinalLoop {
  std::string text() const;

  std::vector<AssemblyLine> lines;
  /// The source's iterations in one trip, with interleaving and later unrolling.
  int elements = 1;
  bool hasCalls = false;
  bool hasBranches = false;
  /// Later passes leave no vector instruction in the function, and there is nothing else here.
  bool losesItsVectors = false;
  std::string triple;
  std::string cpu;
  std::string features;
  /// For one trip, as LLVM's machine-code analyser estimates it. It cannot see into a call.
  std::optional<double> cycles;
};

/// The copy's vector loop, or its scalar loop if it has none. Nothing if no loop is left in the
/// end.
std::optional<FinalLoop> finishLoop(const Program& program, const LoopCopy& copy);

/// What `llvm-mca` gives as the total for its 100 iterations, over 100.
std::optional<double> estimateCycles(const FinalLoop& loop);

} // namespace passwalk::vectorize
