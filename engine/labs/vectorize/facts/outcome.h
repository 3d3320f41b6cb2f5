#pragma once

// What the vectorizer made of one loop.

#include "engine/passes/remarks.h"

namespace passwalk::vectorize {

/// In the order in which control can pass through them.
enum class Role {
  CountCheck,
  AssumptionCheck,
  MemoryCheck,
  MainCountCheck,
  Preheader,
  Body,
  ExitTest,
  Middle,
  EarlyExit,
  EpilogueCheck,
  EpiloguePreheader,
  EpilogueBody,
  EpilogueMiddle,
  ScalarPreheader,
  ScalarLoop,
  Exit
};

/// A block of the skeleton. All blocks of one loop count as one, and so do all exits.
struct Block {
  Role role = Role::Exit;
  std::string name;
  /// For a check on the trip count, the least that passes; 0 if that is no constant.
  int leastCount = 0;
};

/// Where a phi of the scalar loop picks up.
struct Resume {
  int phi = 0;
  std::string value;
};

struct Jump {
  Role from = Role::Exit;
  Role to = Role::Exit;
  std::vector<Resume> resumes;
};

inline bool refuses(const Remark& remark) {
  return remark.kind != Remark::Kind::Passed && remark.name != "MissedDetails" &&
         !remark.name.starts_with("Interleav");
}

struct Outcome {
  /// Also for a loop that was only interleaved, whose width is 1.
  bool transformed = false;
  /// With `isScalable`, the width is this times vscale.
  int width = 1;
  bool isScalable = false;
  int interleave = 1;
  std::vector<Remark> remarks;
  /// In the order of their roles.
  std::vector<Block> blocks;
  std::vector<Jump> jumps;
  /// The scalar functions that the vector loop calls once for each lane.
  std::vector<std::string> laneCalls;
  /// The vector loop adds floats to a sum one lane after another.
  bool addsInOrder = false;
  /// LLVM built the vector loop, and then found that its own checks can never all pass.
  bool neverRuns = false;

  bool isVectorized() const { return transformed && (width > 1 || isScalable); }
  const Block* find(Role role) const {
    for (const Block& block : blocks)
      if (block.role == role)
        return &block;
    return nullptr;
  }
};

} // namespace passwalk::vectorize
