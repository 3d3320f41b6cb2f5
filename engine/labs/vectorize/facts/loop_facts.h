#pragma once

// A loop as it reaches the vectorizer. Expressions are in the user's terms: `s + a[i]`.

#include "engine/labs/vectorize/facts/obstacle.h"

#include <optional>
#include <string>
#include <vector>

namespace passwalk::vectorize {

/// One value on a phi's way round the loop, or one use that leads off that way.
struct Link {
  enum class Role { Start, Phi, Operation, UseAfter, UseInside };
  Role role = Role::Operation;
  std::string text;
  /// "add", "select", "smin".
  std::string opcode;
  int line = 0;
  /// The links that this one takes its operands from.
  std::vector<int> inputs;
};

/// Why a phi is no reduction. LLVM does not say, so this is derived.
enum class Breakage {
  Unknown,
  NoCycle,
  /// Its next value depends on it only through a branch.
  Branched,
  /// It picks the cell that its next value comes from.
  LookedUp,
  FloatCompare,
  GuardedFloats,
  WrongOperation,
  /// Between an integer and a float.
  Truncated,
  /// Between two kinds of float.
  Widened,
  /// An integer that is cut back to a narrower type.
  Narrowed,
  /// A `bool` whose next value is worked out as a number.
  Boolean,
  /// A counter that goes back to its start.
  Wraps,
  /// A pointer whose step is no constant.
  Strided,
  /// A part of the iterator of a `std::vector<bool>`.
  PackedBits,
  MixedOperations,
  UsedTwice,
  UsedInside,
  /// It stands for a cell of memory, which only some iterations write.
  GuardedStore,
  EarlyValueUsedAfter,
  Replaced,
  /// It is replaced or kept by a test of another value that the loop carries.
  ChosenByOther,
  /// A flag gets one new value, but not by a single comparison.
  CompoundTest
};

struct PhiChain {
  /// The start value, the phi, then operations in program order, then uses.
  std::vector<Link> links;
  /// The link whose value goes round the back edge; -1 if it does not depend on the phi.
  int last = -1;
  Breakage breakage = Breakage::Unknown;
  int brokenLink = -1;
};

struct Phi {
  enum class Category { Induction, Reduction, Recurrence, None };
  Category category = Category::None;
  std::string name;
  /// "reverse integer induction", "SMin reduction".
  std::string kind;
  /// LLVM's RecurKind, for a reduction.
  std::string recurKind;
  std::string start;
  bool startsFromLoad = false;
  /// For an induction.
  std::string step;
  /// The value for the next iteration.
  std::string next;
  /// That value depends on what the loop reads, unlike a plain count.
  bool takesData = true;
  int line = 0;
  /// Floats that must be combined in the order written.
  bool needsExactMath = false;
  bool isUnsigned = false;
  PhiChain chain;

  /// A floating-point sum or product that the pass is free to regroup.
  bool regroupsFloats() const {
    return !needsExactMath &&
           (recurKind == "FAdd" || recurKind == "FMul" || recurKind == "FMulAdd");
  }
};

struct IrLine {
  std::string text;
  /// The same, with the names of the source's variables in place of LLVM's.
  std::string renamed;
  std::string meaning;
  int line = 0;
  /// The header phi that this line is, or -1.
  int phi = -1;
  /// The header phi that takes this line's value in the next iteration, or -1.
  int feeds = -1;
};

/// Two accesses, in different iterations, that limit or forbid vectorizing.
struct Dependence {
  std::string first;
  std::string second;
  /// In iterations, where that is a constant.
  std::optional<int> distance;
  int line = 0;
};

/// Something that the function is given.
struct Parameter {
  enum class Kind { Integer, Real, Array, EndPointer, VectorLength };
  Kind kind = Kind::Integer;
  std::string name;
  /// The loop's trip count depends on it.
  bool bounds = false;
  /// For an end pointer, the array that it ends.
  std::string array;
  bool isGlobal = false;
  /// In the user's words. `name` is the IR's, and that of its option.
  std::string label;
};

struct LoopFacts {
  int line = 0;
  /// Empty if it cannot be known on entry.
  std::string tripCount;
  std::vector<IrLine> body;
  std::vector<Phi> phis;
  std::vector<Dependence> dependences;
  /// Of arrays, only those that the loop touches.
  std::vector<Parameter> parameters;
  std::vector<Obstacle> obstacles;
  /// The constants that it tests its data for, other than to leave.
  std::vector<std::int64_t> sought;
  /// Under `-Os`, or for a function marked `cold` or `minsize`.
  bool savesSize = false;
  /// Not so under `-mno-sse` or `-mgeneral-regs-only`.
  bool hasVectorRegisters = true;
  /// For a loop of the library's: `std::accumulate`.
  std::string algorithm;
};

/// A loop of the source that never reached the vectorizer.
struct LostLoop {
  enum class Fate { Unrolled, LibraryCall, Formula, Table, Merged, Deleted, NotOptimized };
  int line = 0;
  Fate fate = Fate::Deleted;
  /// As `opt -passes=` spells it.
  std::string pass;
  int lastLine = 0;
};

} // namespace passwalk::vectorize
