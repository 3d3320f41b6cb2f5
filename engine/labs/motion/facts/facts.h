#pragma once

// What LICM, GVN and scalar evolution make of one function, in the user's words.

#include "engine/trace/action.h"

#include <algorithm>

namespace passwalk::motion {

/// One instruction.
struct Work {
  enum class Kind { Load, Store, Call, Arithmetic, Address };
  Kind kind = Kind::Arithmetic;
  /// `n * m`; for a load or store, its cell; for IR input, its line.
  std::string text;
  int line = 0;
  /// Its own debug location, and then the line of each call through which it was inlined.
  int column = 0;
  std::vector<int> frames;
  /// What the alias lab calls it.
  std::string place;
  /// The array or pointer that it accesses, or the function that it calls.
  std::string base;
  /// A conversion, a step towards an address, or a piece of a library call. It gets no step.
  bool isMinor = false;
  bool isInlined = false;
  /// It touches the bookkeeping inside a library object, such as a vector's end.
  bool isBookkeeping = false;
  bool hasTypeTag = false;
  /// The depth of the loop in whose test it stood before rotation, or 0.
  unsigned leadsDepth = 0;
  bool onlySetsErrno = false;
  /// An atomic access or a lock, at which threads may hand data over.
  bool meetsThreads = false;

  bool operator==(const Work&) const = default;
  bool isAccess() const { return kind == Kind::Load || kind == Kind::Store; }
};

struct LoopFacts {
  std::string header;
  int line = 0;
  int lastLine = 0;
  /// Where it stands in the function, if it was inlined from elsewhere.
  int callLine = 0;
  /// Indices of the loop round it, or -1, and of the outermost.
  int parent = -1;
  int nest = 0;
  int depth = 1;
  /// Only for IR input, whose loops need not be one stretch of the file.
  std::vector<int> ownLines;
  /// See `workIn`.
  double weight = 0;
  bool isLibrarys = false;
};

/// What LICM asks of one instruction, or of one cell, in one loop.
struct Conditions {
  std::vector<std::string> operands;
  bool isVolatile = false;
  bool isAtomic = false;
  bool reads = false;
  bool writes = false;
  bool mayThrow = false;
  bool isConvergent = false;
  /// The loop's instructions that may write what it uses, and that may read what it writes.
  std::vector<Work> writers;
  std::vector<Work> readers;
  /// The first call among the writers that may read it too.
  std::optional<Work> readingWriter;
  /// By scalar evolution: the iteration, from 1, in which the first of those touches this very
  /// cell; or that the only one moves away from it.
  std::optional<std::int64_t> meetsIn;
  bool neverMeets = false;
  /// The first of those certainly shares bytes with it.
  bool overlaps = false;
  /// The first of those is the library's own call to grow the very container that is read.
  bool isRegrown = false;
  /// The loop's writes that alias analysis rules out.
  std::vector<Work> harmless;
  /// It runs whenever the loop is entered.
  bool alwaysRuns = false;
  bool cannotTrap = false;
  bool isDivision = false;
  /// What may keep control from getting to it, by throwing or by never returning.
  std::optional<Work> barrier;
  /// The nearest comparison that decides whether it runs, unless that is the test of a loop.
  std::optional<Work> guard;
  int guardingLoopLine = 0;
  /// Some guard looks at its address or its divisor, as in `if (p) x = *p`.
  bool isTestedFirst = false;
  /// For a call that writes: a load that it would have to pass.
  std::optional<Work> otherRead;
  /// LLVM strips a load of its type tag when it runs the load ahead of a condition.
  bool hasLostTypeTag = false;
  /// For a cell: a store after the loop would be no new store, or one that nobody can see.
  bool mayStoreAfter = false;
  /// The loop has more accesses than LICM looks at.
  bool isCrowded = false;
};

struct Move {
  enum class Kind { Hoist, Sink, Promote, Regroup };
  Kind kind = Kind::Hoist;
  Work work;
  /// The other accesses to a promoted cell.
  std::vector<Work> parts;
  /// The loop that it was in, and the outermost that it now stands before, or after; or -1.
  int loop = 0;
  int before = -1;
  int after = -1;
  std::string pass;
  std::string block;
  Conditions conditions;
};

enum class Cause {
  Volatile,
  Effects,
  Errno,
  Convergent,
  Overwritten,
  Read,
  MayTrap,
  NewStore,
  Fused,
  Loop,
  Postponed,
  Crowded,
  Unknown
};

struct Kept {
  Work work;
  /// -1 for a load that GVN could not replace by the value of `earlier`.
  int loop = -1;
  std::optional<Work> earlier;
  Conditions conditions;
  /// The weightiest first. Never empty.
  std::vector<Cause> causes;
  /// The other accesses to its cell, and what stays only because it needs this value.
  std::vector<Work> parts;
  std::vector<Work> waiting;
  /// LICM moved it when it was told that the writers and readers never overlap it.
  bool isConfirmed = false;
  /// The loop's condition has it.
  bool isInTest = false;

  bool has(Cause cause) const { return std::ranges::count(causes, cause) > 0; }
  /// The first writer, or else reader. May be null.
  const Work* culprit() const {
    const std::vector<Work>& all =
        conditions.writers.empty() ? conditions.readers : conditions.writers;
    return all.empty() ? nullptr : &all.front();
  }
  /// Another thread may then write it, whatever this one does.
  bool waitsForThreads() const {
    return std::ranges::any_of(conditions.writers, &Work::meetsThreads);
  }
  /// As in `strlen(s)` beside `s[i] = c`, where no promise about pointers can be true.
  bool isGivenWhatIsWritten() const {
    return work.kind == Work::Kind::Call && has(Cause::Overwritten) &&
           culprit()->kind == Work::Kind::Store && work.text.ends_with("(" + culprit()->base + ")");
  }
};

struct LicmFacts {
  /// Each before those that it holds.
  std::vector<LoopFacts> loops;
  std::vector<Move> moves;
  std::vector<Kept> kept;
};

/// One way into the place where GVN merges a value.
struct Path {
  /// The last line on it, or 0.
  int line = 0;
  /// It comes from the iteration before.
  bool isBackEdge = false;
  /// GVN put the computation there. Otherwise `source` made the value, if one instruction did.
  bool isNew = false;
  std::string value;
  std::optional<Work> source;
};

/// One row of the table of value numbers.
struct Numbered {
  enum class Fate { Input, Stays, Reused, Forwarded, Simplified, Unused, Merged, Partial };
  Work work;
  Fate fate = Fate::Stays;
  /// From 1, without gaps.
  int number = 0;
  /// `#1 * #2`, `fabs(#3)`. Empty for a value that is not looked up by its operands.
  std::string key;
  /// Indices of rows: those of its operands, and the first with its number if that is another.
  std::vector<int> operands;
  int twin = -1;
  /// What takes its place, and the instruction which that comes from.
  std::string replacement;
  std::optional<Work> source;
  std::vector<Path> paths;
  /// A call of constants, whose result an earlier pass has put in its uses' place.
  bool isFolded = false;

  bool isRemoved() const { return fate > Fate::Stays; }
};

struct GvnFacts {
  std::vector<Numbered> rows;
  std::vector<Kept> kept;
  std::string after;
};

/// A value of a loop, as scalar evolution sees it.
struct Recurrence {
  Work work;
  int loop = 0;
  bool isVariable = false;
  /// It is made from a variable's next value, for the test at the loop's end.
  bool isNextTest = false;
  /// LLVM has made two loops of one that has several ways back, and this is the inner.
  bool isOfPart = false;
  /// Of `{start,+,step,…}`. Empty if it is none.
  std::vector<std::string> terms;
  /// For an address, whose numbers are bytes from there.
  std::string base;
  /// In each of the first iterations, the value and then each difference.
  std::vector<std::vector<std::string>> values;
  /// What the variable becomes in each iteration.
  std::string update;
  /// It is carried in a wider type than its own, and cut back to so many bits each time. Or 0.
  int narrowBits = 0;
};

/// The fixes that worked, and the labels of those that did not.
struct Fixes {
  std::vector<Offer> offers;
  /// What the offered edits do, and so what they promise.
  bool promises = false;
  bool declaresCulprit = false;
  bool runsEarly = false;
  std::vector<std::string> inVain;
};

/// Where the user's own command gives another verdict than the lab.
struct RealVerdicts {
  std::string command;
  std::string level;
  /// Indices of moves whose work is still in the loop there, and of kept work that is not.
  std::vector<int> unmoved;
  std::vector<int> freed;
};

} // namespace passwalk::motion
