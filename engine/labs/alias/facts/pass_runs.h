#pragma once

// Runs of a pass that depends on alias analysis, with and without one of its answers.

#include "engine/labs/alias/facts/answers.h"

#include <array>
#include <string_view>

namespace passwalk::alias {

struct Client {
  std::string_view option;
  std::string_view name;
  /// As for `opt -passes=`.
  std::string_view passes;
  /// Completes "It …".
  std::string_view purpose;
  /// The same in two words.
  std::string_view gist;
};

inline constexpr std::array<Client, 4> clients{{
    {"licm", "LICM", "loop-mssa(licm)", "moves loads and stores out of loops", "lightens loops"},
    {"gvn", "GVN", "gvn", "removes loads whose value is already known", "drops loads"},
    {"dse", "DSE", "dse", "removes stores that nothing reads", "drops stores"},
    {"memcpyopt", "MemCpyOpt", "memcpyopt", "shortens and merges copies of memory", "trims copies"},
}};

/// A memory operation, a return, or the heading of a loop.
struct OutlineLine {
  std::string text;
  int line = 0;
  int loopDepth = 0;
  /// A heading or a return, which is there for orientation.
  bool isLandmark = false;
  /// What it loads or stores, if anything.
  std::string place;
};

/// A function at one moment.
struct Snapshot {
  std::vector<OutlineLine> outline;
  std::string ir;
  /// How many instructions the outline leaves out, and how many of those are in loops.
  int others = 0;
  int othersInLoops = 0;
};

/// The queries that a pass asked about the same two things, and that got the same answer.
struct Asked {
  /// Two places, a call and a place, or two calls.
  std::string first;
  std::string second;
  /// The same as the source says them: `p->x`, where the pass asked about `*p`.
  std::string firstLabel;
  std::string secondLabel;
  bool isAboutCall = false;
  Answer answer = Answer::May;
  Effect effect = Effect::ModRef;
  std::optional<Provider> provider;
  int times = 0;
  /// Without it, the pass gives different code.
  bool decisive = false;

  bool isDefinite() const { return answer != Answer::May || effect != Effect::ModRef; }
  std::string topic() const { return first + " vs " + second; }
  std::string answerName() const { return isAboutCall ? nameOf(effect) : nameOf(answer); }
  std::string vaguestName() const {
    return isAboutCall ? nameOf(Effect::ModRef) : nameOf(Answer::May);
  }
};

struct ClientRun {
  const Client* client = nullptr;
  Snapshot before;
  Snapshot after;
  std::vector<Asked> asked;
  /// With every answer withheld at once, the pass gives different code.
  bool needsAnswers = false;
  /// It changes nothing, but would if each MayAlias were NoAlias, and each ModRef NoModRef.
  bool isHeldBack = false;
  /// The search for decisive answers stopped at its limit.
  bool searchCutShort = false;

  bool changes() const { return before.ir != after.ir; }
};

} // namespace passwalk::alias
