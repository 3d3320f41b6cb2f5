#pragma once

// A lab's `result` as verdicts in words. It goes by the fields' names, which labs share.

#include "app/compare/variant.h"

namespace passwalk {

/// The texts are in caption markup.
struct Ruling {
  /// What it is about, without a line: "The loop over `i`".
  std::string subject;
  int line = 0;
  /// A few words, which are equal if the verdicts are.
  std::string says;
  /// The lab's reason, if it gives one.
  std::string why;
  /// What is said of a version that has no such ruling.
  std::string otherwise = "not there";
  /// It only adds to another verdict, so its absence from one version is no news.
  bool isDetail = false;
};

/// Either side may have nothing to say about the subject.
struct RulingPair {
  std::optional<Ruling> a;
  std::optional<Ruling> b;

  bool differs() const { return !a || !b || a->says != b->says; }
  /// With its line in each version.
  std::string subject() const;
};

std::vector<Ruling> rulingsOf(const Trace& trace);
/// By subject and line, or else in their order. Those that both have come first.
std::vector<RulingPair> pairRulings(const Side& a, const Side& b);

} // namespace passwalk
