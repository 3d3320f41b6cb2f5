#pragma once

// The one way in which a lab finds a cause or a fix: change something, compile again, ask for the
// verdict, and run both versions.

#include "engine/frontend/load_log.h"

namespace passwalk::experiment {

/// What the user accepts along with a fix.
enum class Caveat {
  None,
  /// It tells the compiler something that nobody checks, as `restrict` does.
  Promise,
  /// Floating-point results may differ in their last digits.
  Rounding
};

struct Change {
  /// The button's text: "Make a restrict".
  std::string label;
  Action action;
  Caveat caveat = Caveat::None;
  /// It only adds a qualifier, a pragma, a flag or an option, so it may be offered as `not-run`.
  /// Any other change must have run and given the same output.
  bool onlyAnnotates = false;
};

/// What a lab says of a change that turned its verdict.
struct Gain {
  /// In a few words: "vectorized, 4 lanes".
  std::string outcome;
  /// If the lab ran its own transform's result too. Only that can show a promise to be false.
  Likeness run;
};

/// Loads `trial.request`, which `action` led to, as the lab does. Nothing unless the verdict
/// turned.
using Judge = std::function<std::optional<Gain>(Job& trial, const Action& action)>;

/// What came of one change.
struct Trial {
  enum class Result {
    Works,
    DoesNotCompile,
    Crashes,
    NoGain,
    ChangesOutput,
    CannotRun,
    OverBudget
  };

  bool works() const { return result == Result::Works; }
  /// Only of a change that works.
  Offer offer() const { return {change.label, change.action, tested}; }
  /// As a clause in caption markup: "it changes the output: `a[3]` is 4, not 5".
  std::string finding() const;

  Change change;
  Result result = Result::NoGain;
  Tested tested;
  /// The compiler's error, the first difference, what ran, or why nothing did.
  std::string detail;
  /// As in `Likeness`.
  std::vector<int> unreachedLines;
};

/// Counted, not timed, so that a request always gives the same trace.
struct Budget {
  int trials = 16;
  /// Of syntax tree, over all compiles. Clang builds about 50 in a second.
  int megabytes = 180;
  /// For code of which one run is long, such as a whole work-group.
  bool runsBriefly = false;
};

/// Make it once the lab has chosen its function. Trials stay on that function and on the request's
/// line, and leave no mark on the trace or on LLVM's global options.
class Experiment {
public:
  Experiment(const Job& job, Judge judge, Budget budget = {});

  /// Edits that keep every line's number and the verdict, and make each trial cheaper. See
  /// `edits::withoutUnrelatedBodies`.
  void narrow(const std::vector<Edit>& edits);

  /// A kernel's output is then compared in this work-group alone.
  void runIn(const std::array<int, 3>& workGroup) { load_.workGroup = workGroup; }

  /// The verdict alone, for a change that finds a cause but is no fix.
  std::optional<Gain> probe(const Action& action);
  /// The verdict, and then the output.
  Trial attempt(Change change);
  /// The same, for a lab that only wants the button.
  std::optional<Offer> offer(Change change);

  /// Of every `attempt` and `offer` so far.
  const std::vector<Trial>& trials() const { return trials_; }
  bool isSpent() const { return left_.trials <= 0 || left_.megabytes <= 0; }

  /// The file compiles fast enough to spend trials on more than one fix.
  bool isCheap() const;

private:
  Request requestAfter(const Action& action) const;
  Trace aside(const Request& request, const std::function<void(Job&)>& work, Load& load);
  Trial judged(Change change);

  Request request_;
  Load load_;
  Judge judge_;
  Budget left_;
  std::vector<Trial> trials_;
};

/// One action that does both. The edits of `second` refer to `source` as `first` leaves it.
Action followedBy(const std::string& source, const Action& first, const Action& second);

/// Where a line stands after the edits. For a line that they replace, the first new one.
int lineAfter(const std::vector<Edit>& edits, int line);
/// The same, but the last new one.
int lastLineAfter(const std::vector<Edit>& edits, int line);

} // namespace passwalk::experiment
