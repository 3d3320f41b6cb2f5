#include "engine/polyhedral/remedies.h"

#include "engine/experiment/experiment.h"
#include "engine/polyhedral/load.h"
#include "engine/polyhedral/model/modelled_copy.h"
#include "engine/polyhedral/model/source_names.h"
#include "engine/polyhedral/source_edits.h"
#include "engine/source/edits/loop_edits.h"
#include "engine/source/edits/narrowing.h"
#include "engine/source/edits/restrict.h"
#include "engine/trace/say.h"

namespace passwalk::polyhedral {
namespace {

using Cause = Rejection::Cause;
using RewriteKind = edits::Rewrite::Kind;
using experiment::Caveat;
using experiment::Gain;

/// Loads a trial as the labs do, and shows `look` its outermost loops between two lines.
void lookAtLoops(Job& trial, bool memoryByDefault, int first, int last,
                 const std::function<void(const Detection&, const llvm::Loop&)>& look) {
  std::optional<Program> program = loadAtSmallSizes(trial);
  llvm::Function* function =
      program ? chooseFunction(trial, *program, [](llvm::Function&) { return Interest::Plenty; })
              : nullptr;
  if (!function)
    return;
  const ModelledCopy copy(*function, source::Names(*program),
                          settlePollyOptions(trial.settings, *program, memoryByDefault));
  const auto isBetween = [&](const llvm::Loop* loop) {
    return loop && first <= lineOf(*loop) && lineOf(*loop) <= last;
  };
  for (const llvm::Loop* loop : copy.loops())
    if (isBetween(loop) && !isBetween(loop->getParentLoop()))
      look(*copy.detection, *loop);
}

struct Candidate {
  /// In caption markup.
  std::string change;
  Action action;
  /// It is meant to keep the output. If not, `caveat` says why it is no fix.
  bool isFix = true;
  std::string caveat;
  bool isPromise = false;
  /// It is only worth a trial if the one before got Polly further, but not through.
  bool followsUp = false;
};

std::string quoted(std::vector<std::string> subjects) {
  for (std::string& subject : subjects)
    subject = code(shortened(subject, 30));
  return listed(subjects, 3);
}

std::optional<Candidate> candidateFor(const edits::Rewrite& rewrite) {
  const std::string what = quoted(rewrite.subjects);
  const Action action{.edits = rewrite.edits};
  const std::string trust =
      rewrite.trustsCalls      ? "This is right only if the call leaves the loop's data alone."
      : rewrite.trustsPointers ? "This is right only if the pointers do not overlap."
                               : "";
  switch (rewrite.kind) {
  case RewriteKind::Restrict:
    return {{say("Make {} `restrict`", what), action, true,
             "That is a promise that nothing else reaches the same memory.", true}};
  case RewriteKind::CopyBound:
  case RewriteKind::CopyInvariants:
    return {{say("Copy {} before the loop", what), action, true,
             "That is a promise that the loop changes nothing that was copied."}};
  case RewriteKind::DropRangeChecks:
    return {{say("Use `[]` for {}", what), action, true, "A bad index then throws no exception."}};
  case RewriteKind::Split:
    return {{say("Split the loop before {}", what), action, true, trust}};
  case RewriteKind::FindEndFirst:
    return {{say("Test {} in a loop of its own", what), action, true, trust}};
  case RewriteKind::TakeOut:
    return {{say("Take out {}", what), action, false,
             "That shows the cause, but changes what the loop does."}};
  default:
    return std::nullopt;
  }
}

/// The changes that might remove one obstacle, the likeliest first.
class Candidates {
public:
  Candidates(const Job& job, const Program& program, const LeftOutLoop& loop)
      : program_(program), loop_(loop), rejection_(loop.rejection) {
    // Edits cannot reach a function that lies in a header.
    const bool isEditable =
        program.source.at(loop.line) == SourceLines(job.request.source).at(loop.line);
    if (isEditable)
      addForCause();
    if (rejection_.cause == Cause::Call && rejection_.name.starts_with("__") &&
        rejection_.name.ends_with("c3"))
      all.push_back({"Add `-fcx-limited-range`",
                     {.flags = flagsWith(job.request, "-fcx-limited-range")},
                     true,
                     "That is a promise that no complex number is infinite or huge.",
                     true});
    if (!job.settings.on("hoist-loads"))
      all.push_back({"Hoist loads that never change", {"hoist-loads", "on"}});
    const bool isSubscript =
        rejection_.cause >= Cause::DataSubscript && rejection_.cause <= Cause::Subscript;
    if (!program.isPrepared && job.settings.text("scalars") == "memory" &&
        (rejection_.cause == Cause::SecondCounter || rejection_.cause == Cause::Bound))
      all.push_back({"Keep scalars in registers, as the optimiser does", {"scalars", "registers"}});
    if (!job.settings.on("nonaffine") &&
        (isSubscript || (rejection_.cause == Cause::Bound && rejection_.inInnerLoop)))
      all.push_back({"Let Polly approximate it",
                     {"nonaffine", "on"},
                     true,
                     "Polly then assumes the worst of what it cannot follow."});
    if (!all.empty() && all.back().action.option == "nonaffine" && isEditable)
      addRestrictTo(all.back());
  }

  std::vector<Candidate> all;

private:
  /// Polly cannot check at run time that an array with unknown subscripts overlaps no other.
  void addRestrictTo(Candidate base) {
    const auto rewrites = edits::rewritesOf(program_, loop_.line, RewriteKind::Restrict);
    if (rewrites.empty())
      return;
    base.change += say(", and make {} `restrict`", quoted(rewrites.front().subjects));
    base.action.edits = rewrites.front().edits;
    base.caveat += " `restrict` is a promise that nothing else reaches the same memory.";
    base.isPromise = base.followsUp = true;
    all.push_back(std::move(base));
  }

  void addForCause() {
    switch (rejection_.cause) {
    case Cause::Call:
    case Cause::BlockAccess:
    case Cause::Volatile:
    case Cause::Other:
      add({RewriteKind::DropRangeChecks, RewriteKind::TakeOut, RewriteKind::Split});
      break;
    case Cause::WrappingSubscript:
      addEdits("Count with `int`", signedCounters(program_, loop_.line), true,
               "This is right while every subscript fits into an `int`.");
      break;
    case Cause::ProductSubscript:
    case Cause::Subscript:
      addAt(loop_.line, RewriteKind::CopyInvariants);
      // The stride may be read anew only because a store could change it.
      if (rejection_.cause == Cause::ProductSubscript && !rejection_.culprit.empty())
        addAt(loop_.line, RewriteKind::Restrict);
      break;
    case Cause::RowPointers:
      addEdits("Use a contiguous array, such as " + code(rejection_.name + "[][100]"),
               contiguousRows(program_, loop_.line), false,
               "Its callers must then pass one block of memory, so we offer no edit.");
      break;
    case Cause::CounterInMemory:
      addEdits(say("Declare {} in the loop", code(rejection_.name)),
               localCounter(program_, rejection_.line), true, "");
      break;
    case Cause::Exits:
      add({RewriteKind::DropRangeChecks, RewriteKind::FindEndFirst});
      break;
    case Cause::Bound:
    case Cause::MovingPointer:
    case Cause::Assumption:
      add({RewriteKind::CopyInvariants, RewriteKind::CopyBound, RewriteKind::Restrict});
      if (rejection_.cause == Cause::Bound)
        addAt(loop_.line, RewriteKind::CopyInvariants);
      break;
    default:
      break;
    }
  }

  void addEdits(std::string change, std::vector<Edit> edits, bool isFix, std::string caveat) {
    if (!edits.empty())
      all.push_back({std::move(change), {.edits = std::move(edits)}, isFix, std::move(caveat)});
  }

  /// One rewrite of each kind: of the innermost loop around the obstacle that has one.
  void add(std::initializer_list<RewriteKind> kinds) {
    for (const RewriteKind kind : kinds)
      for (int line = std::clamp(rejection_.line, loop_.line, loop_.lastLine); line >= loop_.line;
           --line)
        if (addAt(line, kind))
          break;
  }

  bool addAt(int line, RewriteKind kind) {
    for (const edits::Rewrite& rewrite : edits::rewritesOf(program_, line, kind)) {
      const bool fits = kind == RewriteKind::TakeOut ? rewrite.line == rejection_.line
                        : kind == RewriteKind::Split
                            ? rewrite.line >= rejection_.line && line == loop_.line
                            : true;
      const std::optional<Candidate> candidate = candidateFor(rewrite);
      if (fits && candidate &&
          std::ranges::count(all, candidate->change, &Candidate::change) == 0) {
        all.push_back(*candidate);
        return true;
      }
    }
    return false;
  }

  const Program& program_;
  const LeftOutLoop& loop_;
  const Rejection& rejection_;
};

class Search {
public:
  Search(const Job& job, const Program& program, bool memoryByDefault, int line)
      : memoryByDefault_(memoryByDefault),
        trials_(job, std::bind_front(&Search::judge, this),
                {.trials = 10, .megabytes = 100, .runsBriefly = true}) {
    trials_.narrow(edits::withoutUnrelatedBodies(program, line));
  }

  /// Nothing if it could not be tried.
  std::optional<Remedy> attempt(const LeftOutLoop& loop, const Candidate& candidate) {
    loop_ = &loop;
    next_.reset();
    wasJudged_ = false;
    Remedy remedy{candidate.change};
    if (!candidate.isFix) {
      remedy.turnsVerdict = trials_.probe(candidate.action).has_value();
    } else {
      std::string label = candidate.change;
      std::erase(label, '`');
      const experiment::Trial trial = trials_.attempt(
          {label, candidate.action, candidate.isPromise ? Caveat::Promise : Caveat::None,
           candidate.isPromise});
      remedy.turnsVerdict = !trial.tested.outcome.empty();
      remedy.changesOutput = trial.result == experiment::Trial::Result::ChangesOutput;
      if (trial.works())
        remedy.offer = trial.offer();
      else if (remedy.turnsVerdict)
        remedy.caveat = say("It is no fix: {}.", trial.finding());
    }
    if (remedy.turnsVerdict && remedy.caveat.empty())
      remedy.caveat = candidate.caveat;
    if (!remedy.turnsVerdict)
      remedy.next = next_;
    return wasJudged_ ? std::optional(remedy) : std::nullopt;
  }

private:
  std::optional<Gain> judge(Job& trial, const Action& action) {
    int loops = 0;
    int modelled = 0;
    const auto look = [&](const Detection& detection, const llvm::Loop& loop) {
      wasJudged_ = true;
      ++loops;
      if (detection.models(loop)) {
        ++modelled;
      } else if (Rejection next = detection.rejection(loop);
                 next.cause != Cause::NothingAffine &&
                 (next.cause != loop_->rejection.cause || next.name != loop_->rejection.name)) {
        // In the lines of the file as the user has it.
        int line = 1;
        while (line < next.line && experiment::lastLineAfter(action.edits, line) < next.line)
          ++line;
        next.line = line;
        next_ = next;
      }
    };
    lookAtLoops(trial, memoryByDefault_, experiment::lineAfter(action.edits, loop_->line),
                experiment::lastLineAfter(action.edits, loop_->lastLine), look);
    if (modelled == 0)
      return std::nullopt;
    return Gain{loops == 1 ? "Polly models the loop"
                           : say("Polly models {} of the {} loops", modelled, loops)};
  }

  bool memoryByDefault_;
  experiment::Experiment trials_;
  const LeftOutLoop* loop_ = nullptr;
  std::optional<Rejection> next_;
  bool wasJudged_ = false;
};

} // namespace

std::vector<std::vector<Remedy>> tryRemedies(const Job& job, const Program& program,
                                             const std::vector<LeftOutLoop>& loops,
                                             bool memoryByDefault) {
  std::vector<std::vector<Remedy>> all(loops.size());
  if (loops.empty())
    return all;
  job.report.phase("trying changes to the loops");
  Search search(job, program, memoryByDefault, loops.front().line);
  // The loop that the user asked about comes first, in case the budget runs out.
  for (const bool isPicked : {true, false})
    for (const auto [loop, remedies] : llvm::zip(loops, all)) {
      if (isPicked != (loop.line <= job.request.line && job.request.line <= loop.lastLine))
        continue;
      for (const Candidate& candidate : Candidates(job, program, loop).all)
        if (!candidate.followsUp || (!remedies.empty() && remedies.back().next))
          if (std::optional<Remedy> remedy = search.attempt(loop, candidate))
            remedies.push_back(std::move(*remedy));
    }
  return all;
}

std::optional<Offer> offerRestrict(const Job& job, const Program& program, int line,
                                   const std::vector<std::string>& pointers,
                                   const std::string& outcome,
                                   const std::function<bool(Job&)>& gains) {
  const std::vector<Edit> edits =
      pointers.empty() ? std::vector<Edit>{} : edits::addRestrict(program, line, pointers);
  if (edits.empty())
    return std::nullopt;
  job.report.phase("trying restrict");
  experiment::Experiment trials(job, [&](Job& trial, const Action& /*action*/) {
    return gains(trial) ? std::optional(Gain{outcome}) : std::nullopt;
  });
  trials.narrow(edits::withoutUnrelatedBodies(program, line));
  // A run of the unoptimised code could not tell the two apart.
  if (!trials.probe({.edits = edits}))
    return std::nullopt;
  return Offer{"Promise no overlap: add restrict", {.edits = edits}, Tested{outcome, "not-run"}};
}

std::optional<Offer> tryRestrict(const Job& job, const Program& program, int line,
                                 const Assumptions& assumptions) {
  std::vector<std::string> pointers;
  for (const std::vector<std::string>& group : assumptions.aliasGroups)
    llvm::append_range(pointers, group);
  return offerRestrict(job, program, line, pointers, "no check for overlap", [&](Job& trial) {
    bool isUnchecked = false;
    lookAtLoops(trial, true, line, line, [&](const Detection& detection, const llvm::Loop& loop) {
      const polly::Scop* scop = detection.scopOf(loop);
      isUnchecked |= scop && scop->getAliasGroups().empty();
    });
    return isUnchecked;
  });
}

} // namespace passwalk::polyhedral
