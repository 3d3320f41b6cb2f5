// DeLICM's remarks, and our reasons for single scalars, in plain words.

#include "engine/labs/delicm/telling/steps.h"
#include "engine/polyhedral/telling/region_marks.h"
#include "engine/trace/say.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace passwalk::delicm {
namespace {

using namespace polyhedral;
using namespace storage;

const std::map<std::string, std::string> storeRemarks{
    {"OutOfQuota", "Working out when cells are idle took isl too many operations."},
    {"TargetMayWrite", "The store may not happen, so the cell's old value may still be needed."},
    {"WriteNotInLoop", "The store is in no loop, so it has only one cell to offer."},
    {"ScalarWrite", "Every iteration stores to the same cell, which is no better than a scalar."},
    {"NotAStore", "The write is a call such as `memset`, not a plain store."},
    {"NonFunctionalAccRel", "One run of the store covers several cells."},
    {"IncompatibleElts", "Polly cannot tell in which order one statement touches this array."}};

/// These say why an array is incompatible.
const std::map<std::string, std::string> orderRemarks{
    {"LoadAfterStore", "One statement stores to a cell and then loads it."},
    {"StoreAfterStore", "One statement stores to the same cell twice."},
    {"StoreInSubregion", "A cell is loaded and stored under a condition that is not affine."}};

/// " It stops at `s`.", or nothing.
std::string stopWords(const Story& story, const Findings& findings) {
  std::vector<std::string> misfits;
  for (const Fate& fate : findings.fates)
    if (fate.store >= 0 && fate.reason != Reason::Fits && fate.reason != Reason::ReadOnly)
      misfits.push_back(code(story.name(fate.array)));
  return misfits.empty() ? "" : say(" It stops at {}.", listed(misfits, 3));
}

} // namespace

std::string explain(const Story& story, const Findings& findings, const Fate& fate) {
  const std::string scalar = code(story.name(fate.array));
  const std::string cell = fate.store < 0 ? "" : code(findings.stores[fate.store].cell);
  if (!fate.agrees)
    return say("DeLICM {} {}, and we cannot say why.", fate.movedTo < 0 ? "leaves" : "moves",
               scalar);
  switch (fate.reason) {
  case Reason::NoStore:
    return say("No store can lend its cells, and {} has nowhere else to go.", scalar);
  case Reason::NotReached:
    return say("DeLICM walks back from a store only through scalars that fit, and that walk never "
               "reaches {}.{}",
               scalar, stopWords(story, findings));
  case Reason::ReadOnly:
    return say("The loops only read {}, so it causes no dependence.", scalar);
  case Reason::Escapes:
    return say("Code after the loops uses the value of {}, and expects it in a register.", scalar);
  case Reason::EntersFromOutside:
    return say(
        "The first value of {} comes from before the region, where Polly cannot add a store.",
        scalar);
  case Reason::TooWide:
    return say("{} has more bytes than a cell {}.", scalar, cell);
  case Reason::NoLaterStore:
    return say("Some values of {} have no store to {} after them, and so no cell to borrow.",
               scalar, cell);
  case Reason::UnknownIncoming:
    return say("Polly cannot work out which write each read of {} gets.", scalar);
  case Reason::Conflicts:
    return clashWords(story, findings, fate);
  default:
    return say("Whenever {} is live, the next cell {} to be stored is unused or holds the very "
               "same value.",
               scalar, cell);
  }
}

void tellStores(const Story& story, const Findings& findings) {
  Checklist list;
  Step step{
      .id = "stores", .title = "Which stores can lend a cell?", .evidence = Evidence::Observed};
  int usable = 0;
  for (const Store& store : findings.stores) {
    const bool isUsable = store.objection.empty();
    usable += isUsable;
    list.items.push_back({.verdict = isUsable ? Verdict::Holds : Verdict::Fails,
                          .text = say("The store to `{}`, line {}", store.cell, store.line),
                          .detail = isUsable ? "" : "Polly's remark: " + store.objection,
                          .explanation = isUsable ? "It always happens, and its cell changes with "
                                                    "the iteration."
                                                  : storeRemarks.at(store.objection),
                          .entity = lineEntity(store.line)});
    if (!isUsable && !store.isConfirmed)
      step.evidence = Evidence::Unexplained;
  }
  std::string remarks;
  for (const Remark& remark : findings.remarks) {
    remarks += say("line {}: {}: {}\n", remark.line, remark.name, remark.message);
    if (orderRemarks.contains(remark.name))
      list.items.push_back({.text = say("Line {}: {}", remark.line, orderRemarks.at(remark.name)),
                            .detail = "Polly's remark: " + remark.name,
                            .entity = lineEntity(remark.line)});
  }
  if (list.items.empty())
    list.items.push_back({Verdict::Fails, "These loops store to no array."});
  step.text = say("Just before a store, the cell's old value is seldom needed, so a scalar could "
                  "borrow the cell for free. DeLICM tries each store to an array in turn. {}",
                  usable == 0 ? "Here none qualifies, so every scalar stays where it is."
                              : say("Here {} may lend cells, if they turn out to be unused.",
                                    counted(usable, "store")));
  const int onlyLine = findings.stores.size() == 1 ? findings.stores.front().line : 0;
  step.columns = {{{story.sourceScene(onlyLine, usable > 0 ? Tone::Green : Tone::Red),
                    story.report().scene({.content = list})}}};
  step.raw = story.raw("remarks", remarks.empty() ? "DeLICM makes no remark." : remarks);
  story.subject.tell(step);
}

void addFindings(nlohmann::json& result, const Story& story, const Findings& findings) {
  for (const Store& store : findings.stores)
    if (store.isConfirmed)
      result["refused"].push_back({{"array", story.key(store.array)},
                                   {"reason", storeRemarks.at(store.objection)},
                                   {"remark", store.objection},
                                   {"line", store.line}});
  for (const Remark& remark : findings.remarks)
    result["remarks"].push_back({{"name", remark.name}, {"line", remark.line}});
  for (const Fate& fate : findings.fates) {
    const std::string reason = explain(story, findings, fate);
    result["scalars"].push_back({{"name", story.key(fate.array)},
                                 {"polly", story.storage[fate.array].pollyName},
                                 {"mapped", fate.movedTo >= 0},
                                 {"reason", reason},
                                 {"agrees", fate.agrees}});
    if (fate.movedTo < 0)
      result["refused"].push_back({{"array", story.key(fate.array)}, {"reason", reason}});
  }
}

} // namespace passwalk::delicm
