#pragma once

// Questions about two accesses, and the reasons for their answers.

#include "engine/labs/alias/model/accesses.h"
#include "engine/labs/alias/model/answers.h"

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

/// Two accesses by index, the earlier one first.
struct Pair {
  int first = 0;
  int second = 0;

  bool operator==(const Pair&) const = default;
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

/// A change that was tried, and after which LLVM gave a definite answer.
struct Remedy {
  enum class Kind { Restrict, Static, SwitchOn, StrictAliasing };
  Kind kind = Kind::Restrict;
  Answer answer = Answer::No;
  /// The parameter or global to edit, and where it is declared.
  std::string name;
  int line = 0;
  Provider provider = Provider::Basic;
};

struct Query {
  Pair pair;
  /// The question itself, then those nested in it, each before its own.
  std::vector<Question> questions;
  Reason reason;
  /// How far the second access starts after the first, as a formula.
  std::string distanceText;
  std::vector<Remedy> remedies;

  Answer answer() const { return questions.front().answer; }
};

} // namespace passwalk::alias
