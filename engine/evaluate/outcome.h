#pragma once

// What came of running code. Plain data, for the labs' telling.

#include <optional>
#include <string>
#include <vector>

namespace passwalk::evaluate {

/// Why a run ended early.
struct Stop {
  enum class Kind {
    /// The program did something undefined.
    Error,
    /// The evaluator cannot go on: an unknown call, say.
    Unsupported,
    TooLong
  };
  Kind kind = Kind::Error;
  /// A clause in caption markup: "it divides by zero".
  std::string message;
  /// In the user's file, or 0.
  int line = 0;
};

struct Run {
  /// Empty for a function that returns nothing.
  std::string returned;
  /// One entry for each call of `printf` and its kin: the numbers passed to it.
  std::vector<std::string> printed;
  std::optional<Stop> stop;
};

/// One result of both runs.
struct Cell {
  /// "C[0][2]", "p[1].x", "return value".
  std::string name;
  std::string original;
  std::string transformed;
  bool differs = false;
};

/// An array, or the printed output, that either run wrote to.
struct Written {
  std::string name;
  /// In memory order, at most `mostCellsListed`. The first that differs is always among them.
  std::vector<Cell> cells;
  int count = 0;
  int differing = 0;
};
inline constexpr std::size_t mostCellsListed = 64;

/// Only the loop ran, from sample values for what flows into it.
struct Alone {
  /// How often it was entered.
  int visits = 0;
  /// Why the whole function did not run to its end. Unset if it did, but passed the loop by.
  std::optional<Stop> obstacle;
  /// The way to it led past a condition that was false.
  bool brokeGuard = false;
};

/// Whether two versions of some code gave the same results.
struct Agreement {
  enum class Verdict { Same, Different, NotRun };
  Verdict verdict = Verdict::NotRun;
  /// Unless the verdict is Same: the first difference, or why nothing can be said, as a clause in
  /// caption markup.
  std::string reason;
  /// Set if either run ended early.
  std::optional<Stop> stop;
  /// Both runs finished, but the transformed one took its fallback.
  bool bypassed = false;
  std::optional<Cell> firstDifference;
  std::optional<Cell> returned;
  std::vector<Written> written;
  std::optional<Alone> alone;
};

/// Why a loop ran alone, as a clause in caption markup: "the whole function calls `init`, …".
std::string whyAlone(const Alone& alone);
/// For `run_reason` in the JSON results: the reason, and what ran if that was not everything.
std::string runReason(const Agreement& agreement);

/// As the JSON results spell it.
inline std::string verdictName(Agreement::Verdict verdict) {
  if (verdict == Agreement::Verdict::NotRun)
    return "not-run";
  return verdict == Agreement::Verdict::Same ? "same" : "different";
}

} // namespace passwalk::evaluate
