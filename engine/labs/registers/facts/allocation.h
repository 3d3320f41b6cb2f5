#pragma once

// What the register allocator did to one function, as plain data.

#include "engine/compile/machine_code.h"

#include <map>
#include <optional>

namespace passwalk::registers {

/// Ranges compete only with those of their own bank.
enum class Bank { General, Vector, Scalar, Mask, Other };

/// Places count the rows of a view. An instruction reads and writes in the middle of its row.
struct Span {
  double from = 0;
  double to = 0;
};
using Spans = std::vector<Span>;

struct Row {
  enum class Kind { Label, Work, Copy, Call, Spill, Reload, Again };
  Kind kind = Kind::Work;
  /// In the user's words where we have them: `x = a * b`.
  std::string text;
  std::string machineText;
  int line = 0;
  int loopDepth = 0;
  /// The same for one instruction in every view.
  int tag = 0;
};

/// A virtual register or a stack slot.
struct Piece {
  /// The range that it becomes part of, is, or was cut from. May be -1.
  int range = -1;
  Bank bank = Bank::General;
  std::string label;
  /// Before coalescing: it stands for a phi.
  bool isMerged = false;
  Spans spans;
  /// For each register that it takes. On a GPU, one half of a pair may die before the other.
  std::vector<Spans> parts;
  std::vector<double> writes;
  std::vector<double> reads;
  /// As the assembly spells it: `eax`, `v[2:3]`. Empty until it is placed, and for a slot.
  std::string physical;
  /// For each part, the whole register: `rax`, `v2`.
  std::vector<std::string> cells;
};

/// The code and what is live in it, at one moment of the back end.
struct View {
  /// For each row, how many of the bank's registers hold something just after it.
  std::vector<int> pressure(Bank bank) const;
  /// Of the rows with the highest pressure, the first in the deepest loop that has a line.
  int busiestRow(Bank bank) const;

  std::vector<Row> rows;
  std::vector<Piece> pieces;
};

struct Range {
  enum class Fate { Kept, Split, Recomputed, Spilled };

  /// A variable, an expression or a phrase.
  std::string name;
  /// Short, and unlike any other range's.
  std::string label;
  /// The variables that it holds, one after the other.
  std::vector<std::string> holds;
  int virtualRegister = 0;
  int line = 0;
  /// The registers that it may take, and how many of them outlast the calls that it is live across.
  int choices = 0;
  std::optional<int> survivors;
  /// How often it is expected to be read or written, for its length.
  double weight = 0;

  Fate fate = Fate::Kept;
  /// In the order of the code, each once.
  std::vector<std::string> registers;
  /// Each register that it may take is in other use at some point of it.
  bool isCrowdedOut = false;
};

struct Copy {
  enum class Cause { Convention, Phi, Overwrite, Other };
  enum class Fate { Joined, Recomputed, SameRegister, Stays, Replaced };
  Cause cause = Cause::Other;
  Fate fate = Fate::Joined;
};

struct Line {
  enum class Kind { Other, Spill, Reload };
  std::string text;
  Kind kind = Kind::Other;
  /// In the prologue or the epilogue, for the caller's registers.
  bool isInFrameCode = false;
  int line = 0;
  std::vector<int> ranges;
};

struct Allocation {
  /// As the assembly's comments mark them.
  int count(Line::Kind kind) const;
  /// Spills and reloads of the function's own values.
  int traffic() const;
  /// The index in `ranges` is also that in `joined.pieces`.
  Bank bankOf(int range) const { return joined.pieces[range].bank; }
  bool interfere(int range, int other) const;

  Architecture architecture = Architecture::Other;
  /// Before and after coalescing. Both are empty if the greedy allocator did not run.
  View loose;
  View joined;
  /// A GPU's banks are allocated one after the other.
  std::map<Bank, View> placed;
  std::vector<Range> ranges;
  /// By tag.
  std::map<int, Copy> copies;
  /// How many registers the allocator may hand out, in each bank that has ranges.
  std::map<Bank, int> available;
  std::vector<Line> assembly;
  /// A GPU's figures, by their names in the assembly's comments: `NumVgprs`, `Occupancy`.
  std::map<std::string, int> usage;
  bool ranOut = false;
  std::vector<std::string> errors;
};

/// Why a range could not stay in one register.
struct Shortage {
  enum class Cause { Call, Pressure, NoWholeRegister, Unknown };
  Cause cause = Cause::Unknown;
  /// Rows of `Allocation::joined`: the busiest of the range's, and its busiest call or -1.
  int peakRow = 0;
  int peak = 0;
  int callRow = -1;
  int acrossCall = 0;
  /// The ranges of its bank that are live at `row()`, itself among them, lightest first.
  std::vector<int> rivals;

  int row() const { return cause == Cause::Call ? callRow : peakRow; }
};

Shortage shortageOf(const Allocation& allocation, int range);
/// On a GPU, with the accumulators where they count against the same file.
int vectorRegistersOf(const Allocation& allocation);

} // namespace passwalk::registers
