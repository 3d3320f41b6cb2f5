#pragma once

// What the loops lab finds beyond the model that all Polly labs share.

#include "engine/polyhedral/facts.h"

namespace passwalk::loops {

using polyhedral::Coordinates;

struct SourceLoop {
  enum class Status { Modelled, Partly, Rejected };
  Status status = Status::Modelled;
  int line = 0;
  int lastLine = 0;
  int depth = 0;
  /// Index into the survey's rejections, or -1.
  int rejection = -1;
};

struct Block {
  std::string name;
  std::vector<int> lines;
  /// The names of the statements in it.
  std::vector<std::string> statements;
  /// The counter of the loop that it heads, if any.
  std::string heads;
  /// Index among the function's regions, or -1.
  int region = -1;
  std::vector<int> successors;
  std::vector<int> backEdges;
};

/// The whole function, as Polly's region detection left it.
struct Survey {
  polyhedral::Preparation preparation;
  std::vector<SourceLoop> loops;
  std::vector<polyhedral::Rejection> rejections;
  std::vector<Block> blocks;
  int regionCount = 0;
  int firstLine = 0;
  int lastLine = 0;
  /// Index into `loops` of the one at `Request::line`, or -1.
  int picked = -1;
  /// Polly reads some bound or pointer in front of its loops, which it does only if asked.
  bool hoistsLoads = false;
  std::string ir;
};

/// Each rejection with the outermost loop that it rules out.
std::vector<polyhedral::LeftOutLoop> leftOutLoops(const Survey& survey);

/// One iteration's part in a race.
struct RacingAccess {
  /// "i = 2"
  std::string iteration;
  bool writes = false;
  int line = 0;
  /// As the source has it, where the cell is not known by its numbers.
  std::string text;
};

/// What one variable or array means for a parallel loop.
struct SharingFinding {
  enum class Kind {
    // These do no harm.
    Private,
    Reduction,
    Guarded,
    Disjoint,
    // These cannot be judged.
    UnknownCells,
    UnknownCall,
    UnknownOrder,
    UnknownWait,
    UnknownThreads,
    UnknownReduction,
    // These change the result, with no race.
    PrivateButCarried,
    PrivateButUnset,
    PrivateButNeeded,
    PrivateButLost,
    PrivateButBypassed,
    LastMayNotSet,
    LastOfOwnRun,
    WrongReduction,
    WrongStep,
    OutsideSection,
    // These are races that lie outside the loop's own iterations.
    RunByAll,
    SharedCounter,
    ChangedByAll,
    HiddenState,
    SharedSeed,
    Race,
    NotSharedOut
  };
  Kind kind = Kind::Private;
  std::string name;
  /// The clause that it is in. May be empty.
  std::string clause;
  int line = 0;
  /// Of a race: the cell, and the two that meet there, in the order of the loop.
  std::string cell;
  RacingAccess first;
  RacingAccess second;
  /// "n = 8"
  std::vector<std::string> sizes;
  /// An `if` on data decides whether one of the two happens.
  bool isConditional = false;
  /// Data picks the cell, and the two meet if theirs is the same.
  bool needsEqualData = false;
  /// They meet only where there are fewer rows than columns.
  bool hasShortStride = false;
  /// The cell that we cannot tell is only read, or an earlier loop's `nowait` is what is in doubt.
  bool isOfRead = false;
};

/// On one `#pragma omp for`, alone or combined with `parallel`.
struct PragmaVerdict {
  /// Nothing if we cannot tell.
  std::optional<bool> isSafe() const;
  bool lacksFor() const {
    return !findings.empty() && findings.front().kind == SharingFinding::Kind::NotSharedOut;
  }

  int line = 0;
  int loopLine = 0;
  int lastLine = 0;
  /// Its schedule keeps several iterations in a row on one thread.
  bool isInChunks = false;
  /// The gravest first.
  std::vector<SharingFinding> findings;
  /// The clauses that would end every race and mistake, and the variables in them. May be empty.
  std::string cure;
  std::vector<std::string> cured;
  bool cureRounds = false;
  /// It is safe only if its subscripts stay in their rows, and those lie apart.
  bool trustsRows = false;
  /// It is safe only if its pointers lead to separate arrays.
  bool trustsPointers = false;
};

/// `across·x + down·y + constant ≥ 0`, in the axes of a cut.
struct HalfPlane {
  std::string formula;
  long across = 0;
  long down = 0;
  long constant = 0;
};

/// One loop's bounds, or the conditions around a statement, at work on a grid of candidates.
struct Cut {
  /// Index among the region's loops, or -1 for conditions.
  int loop = -1;
  std::string formula;
  std::vector<HalfPlane> halfPlanes;
  /// Depths of the two axes; `down` is -1 for a single loop.
  int down = -1;
  int across = 0;
  /// The outer iterators that are held still, with their values.
  std::vector<std::pair<std::string, int>> held;
  /// As (down, across): all candidates, those that earlier cuts left, and those left now.
  std::vector<Coordinates> candidates;
  std::vector<Coordinates> before;
  std::vector<Coordinates> after;
  std::string raw;
};

struct ScheduleNode {
  std::string kind;
  std::vector<std::string> lines;
  /// For a leaf, its first statement.
  int statement = -1;
  int parent = -1;
};

/// Where one statement's points go. Tile loops are left out of the axes.
struct NewPlaces {
  std::vector<int> loops;
  std::vector<std::string> axes;
  std::vector<Coordinates> places;
  /// Empty unless the statement is tiled.
  std::vector<Coordinates> tiles;
};

struct NewSchedule {
  bool changed = false;
  int tileSize = 0;
  std::vector<NewPlaces> statements;
  std::vector<ScheduleNode> tree;
  std::string raw;
};

struct GeneratedLine {
  std::string text;
  int statement = -1;
  bool isParallel = false;
};

struct GeneratedCode {
  std::vector<GeneratedLine> lines;
  std::string raw;
};

} // namespace passwalk::loops
