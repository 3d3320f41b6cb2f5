#pragma once

#include "engine/labs/alias/facts/answers.h"

#include <llvm/Analysis/AliasAnalysis.h>

namespace passwalk::alias {

inline Answer toAnswer(llvm::AliasResult result) {
  return static_cast<Answer>(static_cast<llvm::AliasResult::Kind>(result));
}

inline Effect toEffect(llvm::ModRefInfo info) {
  return static_cast<Effect>(info);
}

/// One question's trip along the chain of providers.
struct Exchange {
  /// Two locations, a call and a location, or two calls.
  llvm::MemoryLocation first;
  llvm::MemoryLocation second;
  const llvm::CallBase* firstCall = nullptr;
  const llvm::CallBase* secondCall = nullptr;
  /// How many providers were in the middle of another question.
  int depth = 0;
  /// BasicAA's cache holds a provisional NoAlias for this very question.
  bool assumed = false;
  /// The providers' replies are replaced by "maybe".
  bool overruled = false;
  std::vector<Reply> replies;

  Answer answer() const { return replies.empty() ? Answer::May : replies.back().answer; }
};

/// Takes down what passes between `AAResults` and its providers.
class Recorder {
public:
  /// Sees each question before any provider does, and may overrule it.
  std::function<void(Exchange&)> onQuestion;

  /// Where every provider says MayAlias to a pass, it is told NoAlias.
  bool grantsNoAlias = false;
  /// And it is told that no call touches anything.
  bool grantsNoModRef = false;
  bool grants() const { return grantsNoAlias && depth_ == 0; }

  /// The exchanges since the last call, each before those nested in it.
  std::vector<Exchange> take() { return std::exchange(exchanges_, {}); }

  void open(Exchange exchange);
  /// Has one provider reply to the question that was opened last at this depth.
  llvm::AliasResult answer(Provider provider, llvm::function_ref<llvm::AliasResult()> ask);
  llvm::ModRefInfo effect(Provider provider, llvm::function_ref<llvm::ModRefInfo()> ask);

private:
  Exchange& current() { return exchanges_[latest_[depth_]]; }

  std::vector<Exchange> exchanges_;
  /// For each depth, an index into `exchanges_`.
  std::vector<std::size_t> latest_;
  int depth_ = 0;
};

} // namespace passwalk::alias
