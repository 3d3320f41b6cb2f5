// What each rewrite is called, and what the user accepts along with it.

#include "engine/labs/vectorize/remedies.h"

namespace passwalk::vectorize {
namespace {

using RewriteKind = edits::Rewrite::Kind;

struct Words {
  std::string label;
  std::string state;
  /// Completes "That is a promise that …".
  std::string promise;
  std::string warning;
};

Words wordsForLocals(const edits::Rewrite& rewrite, const std::string& plain,
                     const std::string& marked) {
  const bool isOne = rewrite.subjects.size() == 1;
  const std::string locals = isOne ? "a local" : "locals";
  switch (rewrite.kind) {
  case RewriteKind::Restrict:
    return {say("Make {} restrict", plain), say("{} declared `restrict`", marked),
            say("what is written is never reached both through {} and in another way",
                isOne ? marked : "one of them")};
  case RewriteKind::CopyBound:
    return {say("Copy {} to {}", plain, locals), say("{} copied to {}", marked, locals),
            say("the loop never changes {}", marked)};
  case RewriteKind::CopyInvariants:
    return {say("Copy {} to {}", plain, locals), say("{} copied to {}", marked, locals),
            say("the loop never changes {}, and that {} can always be read",
                isOne ? marked : "them", isOne ? "it" : "they")};
  case RewriteKind::KeepInLocal:
    return {
        say("Keep {} in {}", plain, locals), say("{} kept in {}", marked, locals),
        say("nothing else in the loop touches {}, and that {} there even if the loop is skipped",
            marked, isOne ? "it is" : "they are")};
  case RewriteKind::WidenCounter:
    return {say("Make {} a long", plain), say("{} declared `long`", marked),
            say("{} is not meant to wrap round", marked)};
  default:
    return {"Index without at()", say("`[]` in place of {}", marked), "every index is in range"};
  }
}

/// For the rewrites that take a test or an exit out of the loop's way.
std::optional<Words> wordsAgainstTest(RewriteKind kind, const std::vector<std::string>& plain) {
  const auto marked = [&](std::size_t index) { return code(plain.at(index)); };
  switch (kind) {
  case RewriteKind::FindEndFirst:
    return Words{"Find the end first", say("{} tested in a loop of its own", marked(0))};
  case RewriteKind::MeasureString:
    return Words{"Call strlen first", say("the end of {} found first, by `strlen`", marked(0)),
                 "the loop does not move that end", "The string is then read twice."};
  case RewriteKind::RunToEnd:
    return Words{"Run to the end", "the match only noted, and no early exit",
                 "the remaining iterations are safe to run", "An early match then saves no time."};
  case RewriteKind::TestAlways:
    return Words{"Test in every iteration", say("{} tested whatever {} is", marked(1), marked(0)),
                 "the whole array can be read"};
  case RewriteKind::GatherInInt:
    return Words{say("Gather {} in an int", plain[0]), say("{} gathered in an `int`", marked(0)),
                 plain[1].empty() ? "" : "the whole array can be read"};
  default:
    return std::nullopt;
  }
}

Words wordsFor(const edits::Rewrite& rewrite) {
  std::vector<std::string> plain;
  for (const std::string& subject : rewrite.subjects)
    plain.push_back(shortened(subject.substr(0, subject.find('\n')), 24));
  const auto marked = [&](std::size_t index) { return code(plain.at(index)); };
  if (std::optional<Words> words = wordsAgainstTest(rewrite.kind, plain))
    return *words;
  const std::string nan = "A NaN, or 0 against -0, may then come out differently.";
  const auto readTwice = [&] {
    return "The data is then read twice. " + (plain[1].empty() ? "" : nan);
  };
  switch (rewrite.kind) {
  case RewriteKind::Reorder:
    return {say("Move line {} up", rewrite.line), say("{} moved before {}", marked(0), marked(1))};
  case RewriteKind::ReadEarly:
    return {say("Read {} first", listed(plain, 2)),
            say("{} read before anything is written", snippets(plain, 2))};
  case RewriteKind::Split:
    return {"Split the loop", say("a second loop that starts with {}", marked(0))};
  case RewriteKind::TakeOut:
    return {say("Take out line {}", rewrite.line), say("{} taken out", marked(0))};
  case RewriteKind::Interchange:
    return {say("Swap the loops over {} and {}", plain[0], plain[1]),
            say("the loop over {} moved inside that over {}", marked(0), marked(1))};
  case RewriteKind::Peel:
    return plain[0] == "1"
               ? Words{"Peel the first iteration", "the first iteration done on its own"}
               : Words{"Peel the first two iterations",
                       "the first two iterations done on their own"};
  case RewriteKind::SplitRange:
    return {say("Split the loop at {}", plain[1]),
            say("a new loop from {} = {} on", marked(0), marked(1))};
  case RewriteKind::CallMinMax:
    return {say("Use {}", plain[1]), say("{} in place of the comparison", marked(1)), "", nan};
  case RewriteKind::FindPlaceAfterwards:
    return {say("Find {} first, then its place", plain[0]),
            say("one loop to find {} and another for its place", marked(0)), "", readTwice()};
  case RewriteKind::FindValueFirst:
    return {"Find the value first, then its place",
            "one loop to find the value and another for its place", "", readTwice()};
  case RewriteKind::StoreAlways:
    return {"Store in every iteration", say("{} written in every iteration", snippets(plain, 2)),
            "every such cell exists, and that no other thread uses it"};
  case RewriteKind::AllowInlining:
    return {say("Let {} be inlined", plain[0]), say("`noinline` taken off {}", marked(0))};
  case RewriteKind::GrowFirst:
    return {say("Resize {} first", plain[0]), say("{} resized before the loop", marked(0)),
            say("the loop does not reach {} under another name", marked(0))};
  case RewriteKind::WriteByParts:
    return {"Write out the real and imaginary parts",
            say("the parts of {} worked out one by one", snippets(plain, 2)),
            "no complex number is infinite or huge"};
  case RewriteKind::TestBothSides:
    return {"Always test both sides",
            say("{} read whatever the test before it gives", snippets(rewrite.subjects, 2)),
            "every such cell exists, even where the test would have skipped it"};
  case RewriteKind::KeepExtremeValue:
    return {say("Use {}", plain[0]),
            say("{}, which keeps the value, in place of {}, which keeps its place", marked(0),
                marked(1)),
            "", "That needs `-std=c++20`."};
  case RewriteKind::CountMatches:
    return {say("Use {}", plain[0]),
            say("{}, which has no early exit, in place of {}", marked(0), marked(1)),
            "every element is safe to test", "An early answer then saves no time."};
  case RewriteKind::DropPragma:
    return {"Remove the pragma", "the pragma removed"};
  case RewriteKind::AddPragma: {
    const std::string first = rewrite.subjects[0].substr(0, rewrite.subjects[0].find(' '));
    return {"Add the pragma " + first, "the pragma " + code(first)};
  }
  default:
    return wordsForLocals(rewrite, listed(plain, 2), snippets(plain, 3));
  }
}

} // namespace

Remedy remedyFrom(const edits::Rewrite& rewrite) {
  Words words = wordsFor(rewrite);
  if (rewrite.trustsPointers)
    words.promise = "the arrays do not overlap";
  if (rewrite.trustsCalls)
    words.promise = "the call has nothing to do with the rest of the loop";
  const experiment::Caveat caveat =
      words.promise.empty() ? experiment::Caveat::None : experiment::Caveat::Promise;
  const bool onlyAnnotates =
      rewrite.kind == RewriteKind::Restrict || rewrite.kind == RewriteKind::AllowInlining ||
      rewrite.kind == RewriteKind::AddPragma || rewrite.kind == RewriteKind::DropPragma;
  // New code tells the compiler nothing. It is its author who relies on the promise.
  const std::string condition =
      words.promise.empty() ? ""
      : rewrite.trustsPointers || rewrite.trustsCalls
          ? say("It is right only on your promise that {}. ", words.promise)
          : say("That is a promise that {}. ", words.promise);
  return {{words.label, {.edits = rewrite.edits}, caveat, onlyAnnotates},
          words.state,
          trimmed(condition + words.warning),
          {rewrite.firstLine, rewrite.lastLine},
          false,
          words.label.substr(0, words.label.find(' ')),
          rewrite.locals,
          rewrite.kind == RewriteKind::Interchange};
}

} // namespace passwalk::vectorize
