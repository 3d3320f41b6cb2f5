#pragma once

// Questions about two accesses, and the reasons for their answers.

#include "engine/labs/alias/facts/accesses.h"
#include "engine/labs/alias/facts/answers.h"
#include "engine/trace/action.h"

#include <set>

namespace passwalk::alias {

enum class Rule {
  Unexplained,
  // Two different objects.
  Nowhere,
  DistinctObjects,
  Restrict,
  NewerThanParameter,
  NotEscaped,
  TooSmall,
  SeparateStorage,
  BeforeObject,
  // One object.
  SameAddress,
  ConstantDistance,
  Interleaved,
  UnequalIndices,
  BoundedDistance,
  WholeObject,
  // A phi or a select.
  EveryCase,
  // The providers after BasicAA.
  Scopes,
  Types,
  PrivateGlobal,
  OwnedByGlobal,
  AddressSpaces,
  Evolution,
  // What is missing when the answer is MayAlias.
  SwitchedOff,
  UnknownObjects,
  Escaped,
  UnknownDistance,
  UnknownSize,
  LostTrack,
  MixedCases
};

/// "distinct-objects", for scripts.
std::string nameOf(Rule rule);

/// A rule of LLVM's that gives the answer which LLVM gave, with this case's numbers.
struct Reason {
  Rule rule = Rule::Unexplained;
  /// For a rule about one of the two accesses: it is the second.
  bool aboutSecond = false;
  /// The least and the most by which the second access starts after the first.
  std::optional<Bytes> least;
  std::optional<Bytes> most;
  /// The rule's own number: the period of the interleaving, or the bytes that do not fit.
  Bytes amount = 0;
};

struct PairAnswer {
  Pair pair;
  Answer answer = Answer::May;
  std::optional<Provider> provider;
  Rule rule = Rule::Unexplained;
};

/// An answer for each pair, ordered by the second access and then by the first.
struct AliasMatrix {
  std::vector<PairAnswer> pairs;

  const PairAnswer& at(Pair pair) const {
    return pairs[pair.second * (pair.second - 1) / 2 + pair.first];
  }
};

/// A MayAlias pair in a loop.
struct LoopCost {
  Pair pair;
  /// The one of the two that would leave the loop, were it not for such answers.
  std::optional<int> held;
};

/// A question put to the chain of providers, by us or by BasicAA in the middle of another.
struct Question {
  enum class Origin { Asked, Gep, Phi, LoopEntry, LoopBack, Select };
  int depth = 0;
  Origin origin = Origin::Asked;
  std::string first;
  std::string second;
  Answer answer = Answer::May;
  std::vector<Reply> replies;
  /// It repeats a question that is still open, so its NoAlias is only taken on trust.
  bool assumed = false;
  /// That open question then came out otherwise.
  bool disproved = false;
};

/// What came of trying to settle a MayAlias.
struct Remedies {
  std::vector<Offer> offers;
  /// The keywords that those add: `restrict`, `static`.
  std::set<std::string> promises;
  /// In caption markup: "`restrict` on `a`".
  std::vector<std::string> inVain;
  /// `restrict` was not tried on a parameter, since a call in the file would break the promise.
  bool isPassedTwice = false;
};

struct Query {
  Pair pair;
  /// The question itself, then those nested in it, each before its own.
  std::vector<Question> questions;
  Reason reason;
  /// How far the second access starts after the first, as a formula.
  std::string distanceText;

  Answer answer() const { return questions.front().answer; }
};

} // namespace passwalk::alias
