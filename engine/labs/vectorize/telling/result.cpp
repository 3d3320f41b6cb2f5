#include "engine/labs/vectorize/telling/result.h"

#include "engine/labs/vectorize/telling/refusal_words.h"

#include <cmath>

namespace passwalk::vectorize {
namespace {

nlohmann::json phiResult(const Phi& phi) {
  nlohmann::json result{{"name", phi.name}, {"kind", phi.kind}, {"start", phi.start}};
  if (phi.category == Phi::Category::Induction)
    result["step"] = phi.step;
  if (phi.category == Phi::Category::Reduction)
    result["recur_kind"] = phi.recurKind;
  return result;
}

} // namespace

nlohmann::json loopResult(const LoopFacts& loop, const Outcome& outcome,
                          const evaluate::Agreement* comparison) {
  std::vector<std::string> reasons;
  if (!outcome.isVectorized())
    for (const Refusal& refusal : explainRemarks(loop, outcome, {}))
      reasons.push_back(refusal.cause == Cause::Size
                            ? say("{}. {}", refusal.text,
                                  refusal.explanation.substr(0, refusal.explanation.rfind('.')))
                            : refusal.text);
  if (!outcome.isVectorized() && reasons.empty())
    reasons.emplace_back(outcome.transformed ? "The loop was only interleaved"
                                             : "LLVM gave no reason");
  const std::string noCode = outcome.neverRuns
                                 ? "the vector loop never runs, as LLVM itself remarks"
                                 : "there is no vector code to run";
  nlohmann::json result{{"line", loop.line},
                        {"vectorized", outcome.isVectorized()},
                        {"width", outcome.width},
                        {"scalable", outcome.isScalable},
                        {"interleave", outcome.interleave},
                        {"memory_check", outcome.find(Role::MemoryCheck) != nullptr},
                        {"lane_calls", outcome.laneCalls},
                        {"phis", nlohmann::json::array()},
                        {"reason", join(reasons, ". ")},
                        {"run", comparison ? verdictName(comparison->verdict) : "not-run"},
                        {"run_reason", comparison ? runReason(*comparison) : noCode},
                        {"run_detail", comparison ? comparison->reason : noCode}};
  for (const Phi& phi : loop.phis)
    result["phis"].push_back(phiResult(phi));
  return result;
}

nlohmann::json costsResult(const Costs& costs) {
  nlohmann::json result = nlohmann::json::array();
  for (const WidthCost& column : costs.widths) {
    result.push_back({{"width", column.width}, {"cost", std::round(column.total() * 1000) / 1000}});
    if (column.isScalable)
      result.back()["scalable"] = true;
  }
  return result;
}

nlohmann::json lostLoopResult(const LostLoop& loop) {
  nlohmann::json result = loopResult({.line = loop.line}, {}, nullptr);
  result["costs"] = costsResult({});
  result["reason"] = explain(loop).text;
  if (!loop.pass.empty())
    result["removed_by"] = loop.pass;
  return result;
}

} // namespace passwalk::vectorize
