#pragma once

// Other ways to write a loop. Each is plausible and no more: whether it keeps the output and gains
// anything is for `engine/experiment` to find out.

#include "engine/frontend/program.h"

namespace passwalk::edits {

struct Rewrite {
  /// Each comment names the `subjects`.
  enum class Kind {
    /// The pointer parameters that the loop writes through; and all that it uses.
    Restrict,
    /// What the loop's condition reads from memory.
    CopyBound,
    /// That, and each other pointer and value that the loop reads again and again.
    CopyInvariants,
    /// The cells that every iteration updates.
    KeepInLocal,
    /// The counter, which becomes a `long`.
    WidenCounter,
    /// The calls `v.at(i)`, which become `v[i]`.
    DropRangeChecks,
    /// The statement that moves, and the one that it then precedes.
    Reorder,
    /// The cells that are read before the iteration writes anything.
    ReadEarly,
    /// The statement with which the second of two loops starts.
    Split,
    /// The statement. This changes what the loop does.
    TakeOut,
    /// The counters of the outer loop and of this one.
    Interchange,
    /// The number of first iterations that get a loop of their own.
    Peel,
    /// The counter, and the value of it at which a new loop starts.
    SplitRange,
    /// The running minimum or maximum, and the function that replaces its comparison.
    CallMinMax,
    /// The same two, the second empty for integers. A second loop finds where the extreme lies.
    FindPlaceAfterwards,
    /// The same where the loop keeps only the place, as in `a[best]`.
    FindValueFirst,
    /// The cell that was written under an `if`.
    StoreAlways,
    /// The condition of a `break`, which a loop of its own tests first.
    FindEndFirst,
    /// The string whose end the loop's condition looks for.
    MeasureString,
    /// The condition of a `break` or `return`, which is only acted on after the last iteration.
    RunToEnd,
    /// The flag of `flag = flag || test`, and the test, which is then made in every iteration.
    TestAlways,
    /// `a && b[i]` becomes `a & (b[i] != 0)`.
    TestBothSides,
    /// A `bool` for which an `int` stands in during the loop, and any test that is no longer
    /// skipped.
    GatherInInt,
    /// The function that loses its `noinline`.
    AllowInlining,
    /// The vector, which gets its whole length first, in place of `push_back` or `back_inserter`.
    GrowFirst,
    /// The `std::complex` cells that then get their real and imaginary parts one by one.
    WriteByParts,
    /// `std::ranges::max`, and the `std::max_element` that it replaces. Likewise for a minimum.
    KeepExtremeValue,
    /// `std::count_if`, and the `std::any_of` that it replaces. Likewise for other searches.
    CountMatches,
    /// The pragma.
    DropPragma,
    /// The clauses. Only from `withLoopPragma`.
    AddPragma
  };

  Kind kind = Kind::Restrict;
  std::vector<Edit> edits;
  /// As the source spells them.
  std::vector<std::string> subjects;
  /// The lines of the edited file on which the loop, or the loops that replace it, start.
  int firstLine = 0;
  int lastLine = 0;
  /// Of the statement that it is about, before the edit. 0 if there is none.
  int line = 0;
  /// It changes the order of accesses through pointers that the compiler cannot tell apart.
  bool trustsPointers = false;
  /// The same for a call that may do anything.
  bool trustsCalls = false;
  /// The new variables, each with the expression that it stands for.
  std::map<std::string, std::string> locals;
};

/// For the innermost loop that starts at `line`, or whose pragma does. The likeliest come first.
std::vector<Rewrite> rewritesOf(const Program& program, int line, Rewrite::Kind kind);

/// With `#pragma clang loop CLAUSES`, in place of any such pragma that speaks of vectorizing.
std::optional<Rewrite> withLoopPragma(const Program& program, int line, const std::string& clauses);

} // namespace passwalk::edits
