#pragma once

// One function, optimised as the user's command would, and the means to allocate it many times.

#include "engine/frontend/program.h"
#include "engine/labs/registers/facts/allocation.h"

namespace passwalk::registers {

/// A loop that the optimiser has dropped, made of a recursion, repeated or widened.
struct ReshapedLoop {
  enum class How { Deleted, FromRecursion, Unrolled, Vectorized };
  bool isVectorized() const { return how == How::Vectorized; }

  /// 0 if it is not in the user's file.
  int line = 0;
  How how = How::Unrolled;
};

struct Subject {
  bool isForGpu() const { return architecture == Architecture::AmdGpu; }

  /// Its module is optimised.
  Program program;
  std::string symbol;
  Architecture architecture = Architecture::Other;
  /// The same module without debug information.
  std::shared_ptr<llvm::Module> bare;
  std::shared_ptr<llvm::TargetMachine> machine;
  /// In IR instructions: what one run of the back end has to get through.
  int size = 0;
  /// The user's compile leaves it no code of its own, so it was kept as if its address were taken.
  bool wasKept = false;
  std::vector<ReshapedLoop> reshaped;
};

/// Nothing once the report has failed.
std::optional<Subject> loadSubject(Job& job);

// A `limit` above 0 takes registers away: on a CPU all but that many of each class, and on a GPU
// all but that many vector registers.

/// Runs the back end, and watches the allocator.
Allocation allocate(const Subject& subject, int limit);
/// Faster, with only the assembly and what is read from it.
Allocation assemble(const Subject& subject, int limit);

/// Following values by name can sway the code, as it does in an `optnone` function. If it has, this
/// allocates again without.
void makeFaithful(const Subject& subject, int limit, Allocation& allocation);

/// A module and an `llc` command, without the file's name, that give the same assembly.
std::string llcInput(const Subject& subject, int limit);
std::string llcCommand(const Subject& subject, int limit);

/// The figures in the comments after one function of a GPU's assembly.
std::map<std::string, int> usageIn(std::string_view comments);

} // namespace passwalk::registers
