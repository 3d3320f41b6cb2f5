#pragma once

#include "engine/labs/motion/facts/describer.h"
#include "engine/passes/pipeline.h"

namespace passwalk::motion {

/// The chosen function, in SSA form and with its calls inlined.
struct Loaded {
  Loaded(Program compiled, llvm::Function& chosen, const Request& request);

  Program program;
  llvm::Function& function;
  const Describer describer;
  Pipeline pipeline;
  /// As for `opt -passes=`. Empty where the pass is not to run.
  std::string licm;
  std::string gvn;

  /// LICM may run early what the loop might never have run.
  bool speculates() const { return !licm.ends_with("<no-allowspeculation>)"); }

  template <typename Analysis>
  Analysis::Result& get() {
    return pipeline.get<Analysis>(function);
  }
};

/// Null once the report has failed.
std::unique_ptr<Loaded> loadFunction(Job& job);

/// Works on a copy, so it comes first.
GvnFacts runGvn(Loaded& loaded);
/// Merges plain repeats, as clang's pipeline has by the time of LICM. Without that, the two sides
/// of `c[i * n] = c[i * n] + x` would not be known for one cell.
void prepareForLicm(Loaded& loaded);
/// Changes the function. `confirms` runs LICM again for each cause that lies in memory.
LicmFacts runLicm(Loaded& loaded, bool confirms);
/// For the function as LICM leaves it, in the loops of one nest.
std::vector<Recurrence> findRecurrences(Loaded& loaded, const LicmFacts& licm, int nest);

/// Names an instruction as it was before any pass had moved it.
using Recall = std::function<Work(llvm::Instruction&)>;
Conditions conditionsOf(Loaded& loaded, const llvm::Loop& loop, llvm::Instruction& instruction,
                        const Recall& recall);
/// Works out whether one of the `suspects` really gets to the cell of `access`.
void addMeeting(Conditions& found, Loaded& loaded, const llvm::Loop& loop,
                llvm::Instruction& access, const std::vector<llvm::Instruction*>& suspects,
                const Recall& recall);
/// The calls that are loops once they are inlined, and whose arguments `loop` leaves alone.
std::vector<Kept> findSteadyLoops(Loaded& loaded, const llvm::Loop& loop);
/// What is still in the loop, though its operands or its address never change there.
std::vector<Kept> findKept(Loaded& loaded, const llvm::Loop& loop, const Recall& recall,
                           int& experimentsLeft);

} // namespace passwalk::motion
