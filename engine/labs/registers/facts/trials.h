#pragma once

// Further runs of the real back end: with other limits, other flags, and other kernels.

#include "engine/labs/registers/facts/subject.h"

namespace passwalk::registers {

/// What the function comes to with so many registers.
struct Cost {
  int registers = 0;
  /// Spills and reloads of the function's own values.
  int traffic = 0;
  /// Waves on one SIMD unit. 0 on a CPU.
  int occupancy = 0;
};

/// From `most` down, as many as the function's size allows, and none at which it fails.
std::vector<Cost> costsWithFewer(const Subject& subject, const Allocation& allocation, int most);

/// LLVM's occupancy for a kernel with this one's processor and work-group that needs nothing else.
struct OccupancyTable {
  std::map<int, int> byRegisters;
  std::map<int, int> byLdsBytes;
  /// The most threads that the kernel allows in a work-group, which is what LLVM counts with.
  int allowedThreads = 0;
  /// How the file launches it, if that is known, and the waves that its LDS then allows.
  int launchedThreads = 0;
  int launchedBytes = 0;
  int wavesAsLaunched = 0;
  /// Those kernels, for `llc`.
  std::string input;
};
/// The table takes in the kernel's own two figures.
OccupancyTable occupancyTable(const Subject& subject, const Allocation& allocation);

/// Flags, or a bound on its work-group, with which the function has fewer spills and reloads.
std::vector<Offer> fixesFor(const Job& job, const Subject& subject, const Allocation& allocation,
                            Bank bank);

} // namespace passwalk::registers
