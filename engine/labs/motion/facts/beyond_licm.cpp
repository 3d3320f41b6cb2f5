// What a reader sees in a loop, and LICM's own tests cannot.

#include "engine/frontend/lines.h"
#include "engine/labs/motion/facts/finders.h"
#include "engine/source/edits/hoisting.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

namespace passwalk::motion {
namespace {

/// After how many steps `walker` is at the cell of `access`. Negative if it walks away from it.
std::optional<std::int64_t> stepsToCell(Loaded& loaded, const llvm::Loop& loop,
                                        llvm::Instruction& access, llvm::Instruction& walker) {
  llvm::Value* cell = llvm::getLoadStorePointerOperand(&access);
  llvm::Value* place = llvm::getLoadStorePointerOperand(&walker);
  if (!cell || !place || cell->getType() != place->getType() ||
      llvm::getLoadStoreType(&access) != llvm::getLoadStoreType(&walker))
    return std::nullopt;
  llvm::ScalarEvolution& evolution = loaded.get<llvm::ScalarEvolutionAnalysis>();
  const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(place));
  if (!walk || walk->getLoop() != &loop || !walk->isAffine())
    return std::nullopt;
  const auto* step = llvm::dyn_cast<llvm::SCEVConstant>(walk->getOperand(1));
  const auto distance =
      evolution.computeConstantDifference(evolution.getSCEV(cell), walk->getStart());
  if (!step || !distance || distance->getSExtValue() % step->getAPInt().getSExtValue() != 0)
    return std::nullopt;
  const std::int64_t steps = distance->getSExtValue() / step->getAPInt().getSExtValue();
  const unsigned mostTrips = evolution.getSmallConstantMaxTripCount(&loop);
  return mostTrips > 0 && steps >= mostTrips ? std::nullopt : std::optional(steps);
}

/// As two members of a union do.
bool sharesBytes(Loaded& loaded, const llvm::Instruction& access, const llvm::Instruction& other) {
  const auto first = llvm::MemoryLocation::getOrNone(&access);
  const auto second = llvm::MemoryLocation::getOrNone(&other);
  if (!first || !second || other.isVolatile() || other.isAtomic())
    return false;
  const llvm::AliasResult answer = loaded.get<llvm::AAManager>().alias(*first, *second);
  return answer == llvm::AliasResult::PartialAlias ||
         (answer == llvm::AliasResult::MustAlias && first->Size != second->Size);
}

/// As `s[i] = 0` does beside `strlen(s)`.
bool writesIntoArgument(const llvm::Instruction& call, const llvm::Instruction& store) {
  return llvm::isa<llvm::CallBase>(call) && llvm::isa<llvm::StoreInst>(store) &&
         llvm::is_contained(call.operand_values(), llvm::getUnderlyingObject(store.getOperand(1)));
}

/// As the `_M_realloc_insert` behind `v.push_back(x)` does with `v.data()`.
bool regrows(const llvm::Instruction& call, const llvm::Instruction& load) {
  const llvm::DILocation* place = call.getDebugLoc().get();
  return llvm::isa<llvm::CallBase>(call) && llvm::isa<llvm::LoadInst>(load) && place &&
         userLocation(place) != place &&
         llvm::is_contained(call.operand_values(), llvm::getUnderlyingObject(load.getOperand(0))) &&
         llvm::any_of(
             std::array{"_M_realloc", "_M_mutate", "_M_append", "_M_default_append"},
             [&](const char* name) {
               return llvm::cast<llvm::CallBase>(call).getCalledOperand()->getName().contains(name);
             });
}

bool onlyReads(const llvm::Loop& loop) {
  return llvm::all_of(loop.blocks(), [](const llvm::BasicBlock* block) {
    return llvm::none_of(*block, [](const llvm::Instruction& each) {
      return each.mayWriteToMemory() && !isMarker(each);
    });
  });
}

} // namespace

void addMeeting(Conditions& found, Loaded& loaded, const llvm::Loop& loop,
                llvm::Instruction& access, const std::vector<llvm::Instruction*>& suspects,
                const Recall& recall) {
  std::vector<Work>& culprits = found.writers.empty() ? found.readers : found.writers;
  for (llvm::Instruction* suspect : suspects) {
    const bool overlaps = sharesBytes(loaded, access, *suspect);
    const bool isRegrown = recall(access).isBookkeeping && regrows(*suspect, access);
    if (const auto certain = overlaps || isRegrown || writesIntoArgument(access, *suspect)
                                 ? llvm::find(culprits, recall(*suspect))
                                 : culprits.end();
        certain != culprits.end()) {
      found.overlaps = overlaps;
      found.isRegrown = isRegrown;
      std::rotate(culprits.begin(), certain, certain + 1);
      return;
    }
  }
  for (llvm::Instruction* suspect : suspects) {
    const std::optional<std::int64_t> steps = stepsToCell(loaded, loop, access, *suspect);
    const auto culprit = steps ? llvm::find(culprits, recall(*suspect)) : culprits.end();
    if (culprit == culprits.end())
      continue;
    found.neverMeets = *steps < 0 && suspects.size() == 1;
    if (*steps >= 0) {
      found.meetsIn = *steps + 1;
      std::rotate(culprits.begin(), culprit, culprit + 1);
      return;
    }
  }
}

std::vector<Kept> findSteadyLoops(Loaded& loaded, const llvm::Loop& loop) {
  const source::Names& names = loaded.describer.names;
  std::vector<Kept> all;
  for (const llvm::Loop* inner : loop.getSubLoops()) {
    const std::optional<source::Call> call = names.callHolding(*inner, loop);
    if (!call || !onlyReads(*inner) ||
        !edits::hoistByHand(loaded.program, names.loop(loop).line, call->line, call->column))
      continue;
    const Work work{.kind = Work::Kind::Call,
                    .text = call->text,
                    .line = call->line,
                    .column = call->column,
                    .frames = {call->line}};
    if (!llvm::is_contained(llvm::map_range(all, std::mem_fn(&Kept::work)), work))
      all.push_back({.work = work, .causes = {Cause::Loop}});
  }
  return all;
}

} // namespace passwalk::motion
