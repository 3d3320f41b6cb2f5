#pragma once

// What the back end did to one function, as plain data. Instructions are known by their index.

#include "engine/labs/lds/facts/assembly.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace passwalk::lds {

struct Gpu {
  std::string name;
  /// 9 for gfx942, 12 for gfx1201.
  int generation = 0;
  /// As LLVM's description of the GPU has it.
  int bankCount = 32;
};

enum class Memory { Lds, Scalar, Buffer, Global };

/// What made the IR load or store behind an access as wide as it is.
enum class Maker { Source, LoopVectorizer, Slp, Optimiser, LoadStoreVectorizer, Selection };

/// The byte address that each lane of a wave gives an access, at one moment.
struct LaneAddresses {
  /// 1 with no conflict, and 0 if the addresses depend on run-time data.
  int ways() const { return static_cast<int>(crowded.size()); }

  /// Nothing for a lane that takes no part. Empty if the addresses are unknown.
  std::vector<std::optional<int>> byLane;
  /// The lanes that want different words of the most crowded bank.
  std::vector<int> crowded;
  /// They count from the start of an array that is placed only at launch.
  bool isRelative = false;
  /// One unknown amount is added to them all.
  bool isShifted = false;
  /// At other moments, such as later iterations, they could not be worked out.
  bool isPartial = false;
  /// False if the first work-group was followed to its end, and no lane was seen to come here.
  bool isReached = true;
  /// From 0.
  int wave = 0;
  /// Of the innermost loop, from 1. 0 outside loops.
  int iteration = 0;
};

struct Access {
  enum class Form { Single, Pair, Atomic };

  Memory memory = Memory::Lds;
  Form form = Form::Single;
  bool writes = false;
  /// Only accesses of one kind and one base share a list.
  std::string kind;
  std::string base;
  /// The registers loaded or stored.
  std::string data;
  /// In bytes, as is `offset`; of one element for a pair.
  int width = 0;
  int offset = 0;
  /// A pair's two fields, as encoded.
  int offset0 = 0;
  int offset1 = 0;
  bool stride64 = false;
  int cachePolicy = 0;
  /// Loads what the launch passed in, which no source line asks for.
  bool loadsArguments = false;
  Maker maker = Maker::Source;
  /// The IR accesses a vector.
  bool isVector = false;
  /// Writes a value that must be in an accumulation register.
  bool fromAgpr = false;
  /// A flat load or store whose pointer can only lead into LDS.
  bool isFlatToLds = false;
  LaneAddresses lanes;

  /// How far a pair's second element lies from its first, in bytes.
  int pairDistance() const { return (offset1 - offset0) * width * (stride64 ? 64 : 1); }
};

struct Instruction {
  std::string opcode;
  std::string mir;
  int block = 0;
  /// The stretch of its block between two instructions that cut it, counted through the function.
  int section = 0;
  /// Volatile, ordered, or with side effects: the pass merges nothing across it.
  bool cuts = false;
  int line = 0;
  /// The access as the source spells it, if that can be told.
  std::string expression;
  std::string array;
  std::optional<Access> access;

  bool isLds() const { return access && access->memory == Memory::Lds; }
};

struct Merge {
  /// By offset.
  int low = 0;
  int high = 0;
  int merged = 0;
  /// The instruction that makes a new base, or -1, and what it adds.
  int addition = -1;
  int baseBytes = 0;
};

/// The instruction that keeps one access from moving to another.
struct Obstacle {
  int instruction = 0;
  /// Otherwise they share a register.
  bool mayAlias = false;
};

struct Kernel {
  Gpu gpu;
  int waveSize = 64;
  /// At `-O0` the back end has no such pass, and then there is nothing here but the assembly.
  bool hasPass = false;
  std::vector<std::string> blockNames;
  /// Those that the pass met, in program order, and then those that it made.
  std::vector<Instruction> instructions;
  int metCount = 0;
  /// In the order that the pass made them.
  std::vector<Merge> merges;
  /// The accesses that there were after the pass, in program order.
  std::vector<int> survivors;
  /// Between neighbours in a list, the lower offset first.
  std::map<std::pair<int, int>, Obstacle> obstacles;
  Assembly assembly;

  const Instruction& operator[](int id) const { return instructions[id]; }
  const Access& access(int id) const { return *instructions[id].access; }
};

} // namespace passwalk::lds
