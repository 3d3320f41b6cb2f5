#include "engine/polyhedral/model/assumptions.h"

#include "engine/trace/say.h"

#include <isl/options.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace passwalk::polyhedral {
namespace {

/// Remarks have their sets as text only.
std::string readCondition(const std::string& text, const Vocabulary& words) {
  const std::unique_ptr<isl_ctx, void (*)(isl_ctx*)> context(isl_ctx_alloc(), isl_ctx_free);
  isl_options_set_on_error(context.get(), ISL_ON_ERROR_CONTINUE);
  const isl::set set(context.get(), text);
  // Conditions about overflow run to twenty digits, and teach nothing.
  if (set.is_null() || !std::ranges::search_n(text, 7, true, {}, llvm::isDigit).empty())
    return {};
  const std::string condition = formula(set, words);
  return condition.size() < 60 ? condition : "";
}

} // namespace

bool wrapsEarly(llvm::Instruction& access, llvm::ScalarEvolution& evolution) {
  // Up to Polly's `MaxSmallBitWidth`, as in `step & 1`, its model wraps too.
  constexpr unsigned widestExactWrap = 7;
  llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
  return pointer && llvm::SCEVExprContains(evolution.getSCEV(pointer), [](const llvm::SCEV* part) {
           const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(part);
           return walk && walk->getType()->isIntegerTy() &&
                  walk->getType()->getIntegerBitWidth() > widestExactWrap &&
                  walk->getType()->getIntegerBitWidth() < 31 &&
                  walk->getNoWrapFlags() == llvm::SCEV::FlagAnyWrap;
         });
}

Assumptions findAssumptions(ScopView& view, const DetectedRegion& detected) {
  Assumptions found;
  for (const Remark& remark : detected.remarks) {
    if (remark.name != "AssumpRestrict")
      continue;
    // "Inbounds assumption:<tab>[n] -> {  : n <= 6 }"
    const auto [heading, set] = llvm::StringRef(remark.message).split('\t');
    const std::string condition = readCondition(set.str(), view.parameters.vocabulary());
    found.conditions.push_back({.kind = heading.split(' ').first.str(),
                                .line = remark.line,
                                .condition = condition,
                                .isRestriction = heading.ends_with("restriction:")});
    found.raw += remark.message + "\n";
  }
  for (const auto& [written, read] : view.scop.getAliasGroups()) {
    std::vector<std::string>& group = found.aliasGroups.emplace_back();
    polly::Scop::MinMaxVectorTy ranges = written;
    ranges.append(read);
    for (const auto& [first, last] : ranges)
      group.push_back(view.wholeName(*polly::ScopArrayInfo::getFromAccessFunction(first)));
  }
  found.raw += say("Assumed context: {}\nInvalid context: {}", view.scop.getAssumedContextStr(),
                   view.scop.getInvalidContextStr());
  return found;
}

} // namespace passwalk::polyhedral
