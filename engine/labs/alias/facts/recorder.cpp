#include "engine/labs/alias/facts/recorder.h"

#include <llvm/Support/SaveAndRestore.h>

namespace passwalk::alias {
namespace {

template <typename Result>
Result oneDeeper(int& depth, llvm::function_ref<Result()> ask) {
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  return ask();
}

} // namespace

void Recorder::open(Exchange exchange) {
  exchange.depth = depth_;
  if (onQuestion)
    onQuestion(exchange);
  latest_.resize(depth_);
  latest_.push_back(exchanges_.size());
  exchanges_.push_back(std::move(exchange));
}

llvm::AliasResult Recorder::answer(Provider provider, llvm::function_ref<llvm::AliasResult()> ask) {
  const llvm::AliasResult result =
      current().overruled ? llvm::AliasResult(llvm::AliasResult::MayAlias) : oneDeeper(depth_, ask);
  current().replies.push_back({.provider = provider, .answer = toAnswer(result)});
  return result;
}

llvm::ModRefInfo Recorder::effect(Provider provider, llvm::function_ref<llvm::ModRefInfo()> ask) {
  const llvm::ModRefInfo result =
      current().overruled ? llvm::ModRefInfo::ModRef : oneDeeper(depth_, ask);
  current().replies.push_back({.provider = provider, .effect = toEffect(result)});
  return result;
}

} // namespace passwalk::alias
