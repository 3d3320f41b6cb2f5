#pragma once

// Polly's model as plain data, in the user's names and coordinates, at the sizes shown.

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace passwalk::polyhedral {

using Coordinates = std::vector<int>;

/// Distinct points, numbered in the order in which they were added.
class PointList {
public:
  int add(std::span<const int> point) {
    const auto [entry, isNew] = indices_.emplace(Coordinates(point.begin(), point.end()), size());
    if (isNew)
      points_.push_back(entry->first);
    return entry->second;
  }
  std::optional<int> find(std::span<const int> point) const {
    const auto found = indices_.find({point.begin(), point.end()});
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
  }
  int size() const { return static_cast<int>(points_.size()); }
  const Coordinates& operator[](int index) const { return points_[index]; }
  const std::vector<Coordinates>& all() const { return points_; }

private:
  std::vector<Coordinates> points_;
  std::map<Coordinates, int> indices_;
};

struct Loop {
  std::string iterator;
  int line = 0;
  int lastLine = 0;
  int depth = 0;
  bool countsDown = false;
  /// The user's counter, if a size has taken its name: `n` in `while (n--)`.
  std::string renamedFrom;
  /// A `for` whose header steps just one counter, as OpenMP demands.
  bool isPlainFor = true;
};

struct Array {
  std::string name;
  /// 0 for a scalar.
  int dimensions = 0;
  PointList cells;
  /// It only holds what the loops start from, such as a vector's length and address.
  bool isBookkeeping = false;
  /// Its members are arrays of their own, so it is only met where one overruns into another.
  bool spansMembers = false;
  /// What isl's relations call it.
  std::string tuple;
  /// For a member of each element: the first array in the same memory, and where the member lies
  /// there. Its cell `i` is cell `period * i + phase` of the memory.
  struct Interleaving {
    int first = 0;
    int period = 1;
    int phase = 0;
  };
  std::optional<Interleaving> interleaving;
  /// Where several members are kept as one array: the user's names for its cells.
  std::map<Coordinates, std::string> memberCells;
};

/// `A[i][j]`, or `points[i].x` for the array `points[].x`.
std::string subscripted(std::string array, const std::vector<std::string>& subscripts);
std::string cellName(const Array& array, const Coordinates& cell);

struct Access {
  int array = 0;
  bool writes = false;
  /// A write under a condition that Polly cannot model.
  bool isUncertain = false;
  /// The subscript is not affine, so no cells are listed.
  bool touchesAnyCell = false;
  std::string relation;
  /// Point, cell, point, cell, …
  std::vector<int> pairs;
};

struct Statement {
  std::string name;
  /// Of its store, and of all its accesses.
  int line = 0;
  std::vector<int> lines;
  /// Indices into the region's loops, outermost first.
  std::vector<int> loops;
  std::string domain;
  /// The points are only a corner of the domain.
  bool truncated = false;
  PointList points;
  /// When each point runs, among all the region's.
  std::vector<int> ranks;
  std::vector<Access> accesses;
};

enum class DependenceKind { Raw, War, Waw };

/// The dependences of one kind between two statements, on one array, carried by one loop.
struct Dependence {
  DependenceKind kind = DependenceKind::Raw;
  int from = 0;
  int to = 0;
  int array = 0;
  /// The loop that carries it, or -1 if both ends are in the same iteration of all shared loops.
  int carrier = -1;
  /// For each shared loop: a number, or "+", "−" or "*" where it varies.
  std::vector<std::string> distance;
  /// For each shared loop: "<", "=", ">", "≤", "≥" or "*".
  std::vector<std::string> direction;
  /// Source point, target point, …, and for each pair the cell that they share (or -1).
  std::vector<int> pairs;
  std::vector<int> cells;
  /// It arises only if this one of the region's sizes is negative. May be empty.
  std::string negativeSize;
};

struct Dependences {
  /// False when isl ran out of its quota.
  bool known = false;
  /// Some pairs were left out.
  bool truncated = false;
  /// As isl text, by kind.
  std::map<DependenceKind, std::string> relations;
  std::vector<Dependence> all;
  /// Polly's verdict on each of the region's loops.
  std::vector<bool> parallel;
};

/// A variable or array through which the iterations of one loop depend on each other.
struct Tie {
  enum class Kind {
    /// Declared inside the loop, so only Polly's model shares it.
    Local,
    /// Each iteration writes it before it reads it.
    Private,
    /// The same, and later code reads the last iteration's value.
    LastPrivate,
    Reduction,
    /// A second counter, which moves by a fixed step in each iteration.
    Linear,
    /// No clause frees it.
    Carried
  };
  Kind kind = Kind::Carried;
  /// As a clause would list it: "s", "x[0:n]".
  std::string name;
  /// Of a reduction, as OpenMP spells it: "+", "max". Of a second counter, its step.
  std::string operation;
  /// Among the region's arrays, or -1 for a counter or subscript, which Polly sees through.
  int array = -1;
  /// The strongest that the loop carries on it.
  DependenceKind dependence = DependenceKind::Raw;
  /// A reduction whose result depends on the order, in its last digits.
  bool rounds = false;
  /// A reduction that Polly's own analysis has marked as one.
  bool isMarkedByPolly = false;
};

struct Sharing {
  /// Whether Polly's model joins the iterations through nothing but their own variables.
  bool isParallel() const;
  /// What `#pragma omp parallel for` needs here. Nothing if no clauses would do.
  std::optional<std::vector<std::string>> clauses() const;

  std::vector<Tie> ties;
};

struct Region {
  int firstLine = 0;
  int lastLine = 0;
  std::vector<Loop> loops;
  std::vector<Array> arrays;
  std::vector<Statement> statements;
  /// The parameters that matter here, with their values.
  std::vector<std::pair<std::string, int>> sizes;
  /// How the source spells those that are no plain variables: `v.size()` for `size`.
  std::map<std::string, std::string> spellings;
  /// A write such as `h[i % 256]`, whose subscript Polly takes never to come round. May be empty.
  std::string wrappingWrite;
  /// Polly has several parameters for one of these, such as `k` and `k + 1`.
  bool hasRelatedSizes = false;
  /// False if Polly's run-time check would fail at these sizes.
  bool assumptionsHold = true;
  /// A loop that could make many trips, but makes at most one wherever that check passes. Or -1.
  int stuntedLoop = -1;
  std::string schedule;
  Dependences dependences;
  /// For each loop, where the source's own variables are known. Otherwise empty.
  std::vector<Sharing> sharing;

  /// Needs the dependences to be known.
  bool isParallel(int loop) const;
  /// One of `sizes`, as the source has it.
  std::string spelled(const std::string& size) const;
  int pointCount() const;
  bool truncated() const;
  std::vector<std::string> iterators(const Statement& statement) const;
};

/// Something that Polly takes for granted in its model, and checks before the new code runs.
struct Assumption {
  /// Polly's word: "Inbounds", "No-overflows", …
  std::string kind;
  int line = 0;
  /// Empty unless it is short enough to read.
  std::string condition;
  /// The check fails when the condition holds, rather than when it does not.
  bool isRestriction = false;
};

struct Assumptions {
  std::vector<Assumption> conditions;
  /// Each a written array, then the arrays that must not overlap it.
  std::vector<std::vector<std::string>> aliasGroups;
  std::string raw;
};

struct Rejection {
  enum class Cause {
    Call,
    /// Subscripts that are not affine, by what is wrong with them.
    DataSubscript,
    SecondCounter,
    WrappingSubscript,
    ProductSubscript,
    Subscript,
    RowPointers,
    /// A pointer that the loop changes, or must load again.
    MovingPointer,
    /// `memset`, `memcpy` or the copy of a struct.
    BlockAccess,
    Bound,
    CounterInMemory,
    Exits,
    Volatile,
    Assumption,
    NothingAffine,
    Unprofitable,
    Other
  };
  Cause cause = Cause::Other;
  int line = 0;
  int column = 0;
  /// The callee, the array, or the kind of assumption.
  std::string name;
  /// The access as the user wrote it, and the part of its subscript that is to blame.
  std::string access;
  std::string culprit;
  /// The outermost loop that it rules out.
  int loopLine = 0;
  bool inInnerLoop = false;
  /// The bound is that of an `if` round an inner loop.
  bool isGuard = false;
  bool comparesFloats = false;
  /// The second counter is a member or a global.
  bool isInMemory = false;
  /// In caption markup: what the loop reads anew in each iteration, though from one place.
  std::string reread;
  /// Polly accepted the region, and gave it up while it built the model.
  bool isDismissal = false;
  /// A loop inside was given up with it, and is modelled only because we asked about it alone.
  bool hidesInner = false;
  /// In Polly's words.
  std::string message;
};

struct LeftOutLoop {
  Rejection rejection;
  int line = 0;
  int lastLine = 0;
};

struct Preparation {
  std::vector<std::string> inlined;
  std::vector<std::string> keptInMemory;
  std::vector<std::string> promoted;
  bool rotated = false;
  /// Loops that walk a pointer from one end to the other were given a counter.
  bool countedPointers = false;
};

} // namespace passwalk::polyhedral
