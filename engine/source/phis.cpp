// Names for phis. Many hold no variable of the user's: passes and the library make their own.

#include "engine/source/phrase.h"
#include "engine/source/speller.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

namespace passwalk::source {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// Whether a few operations lead from the phi to the value.
bool follows(const llvm::Value& value, const llvm::PHINode& phi, bool throughLoads = false) {
  llvm::SmallSetVector<const llvm::Value*, 16> seen;
  seen.insert(&value);
  for (std::size_t next = 0; next < seen.size() && next < 64; ++next)
    if (const auto* instruction = dyn_cast<llvm::Instruction>(seen[next]);
        instruction && (throughLoads || !isa<llvm::LoadInst>(instruction)) &&
        (!isa<llvm::PHINode>(instruction) || instruction->getParent() != phi.getParent()))
      seen.insert_range(instruction->operand_values());
  return seen.contains(&phi);
}

/// The stores of a value, in its loop or after it.
void findStores(const llvm::Value& value, std::vector<const llvm::StoreInst*>& stores, int hops) {
  for (const llvm::User* user : value.users())
    if (const auto* store = dyn_cast<llvm::StoreInst>(user);
        store && store->getValueOperand() == &value)
      stores.push_back(store);
    else if (isa<llvm::PHINode>(user) && hops > 0)
      findStores(*user, stores, hops - 1);
}

/// In `if (c) ++cell`, only the branch that has a new value stores it.
void findGuardedStores(const llvm::PHINode& merge, std::vector<const llvm::StoreInst*>& stores) {
  for (const auto [incoming, block] : llvm::zip(merge.incoming_values(), merge.blocks()))
    for (const llvm::Instruction& instruction : *block)
      if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
          store && store->getValueOperand() == incoming)
        stores.push_back(store);
}

/// What a phi chooses among, through other phis.
std::vector<const llvm::Value*> waysInto(const llvm::PHINode& phi) {
  llvm::SmallSetVector<const llvm::Value*, 16> seen;
  seen.insert(&phi);
  std::vector<const llvm::Value*> ways;
  for (std::size_t next = 0; next < seen.size(); ++next)
    if (const auto* merge = dyn_cast<llvm::PHINode>(seen[next]))
      seen.insert_range(merge->incoming_values());
    else
      ways.push_back(seen[next]);
  return ways;
}

/// What is added on the way round, if that is a constant.
std::optional<std::int64_t> stepOf(const llvm::PHINode& phi) {
  for (const llvm::Value* incoming : phi.incoming_values()) {
    const auto* next = dyn_cast<llvm::Instruction>(incoming);
    if (next &&
        (next->getOpcode() == llvm::Instruction::Add || isa<llvm::GetElementPtrInst>(next)) &&
        next->getNumOperands() == 2 && next->getOperand(0) == &phi)
      if (const auto* step = dyn_cast<llvm::ConstantInt>(next->getOperand(1)))
        return step->getValue().trySExtValue();
  }
  return std::nullopt;
}

/// Whether an iteration may leave it as it is, as with the place of the largest element so far.
bool isKept(const llvm::PHINode& phi) {
  return llvm::any_of(phi.incoming_values(), [&](const llvm::Value* way) {
    return isa<llvm::SelectInst>(way) &&
           llvm::is_contained(llvm::cast<llvm::User>(way)->operand_values(), &phi);
  });
}

std::string arrayAt(const Target& start) {
  return isPhrase(start.name) ? "" : cellOf(start, 1).array.name;
}

std::string positionIn(const std::string& array, std::int64_t step) {
  return phrase((step < 0 ? "backward position in " : "position in ") + array);
}

bool startsAtThreadsBound(const llvm::Value* way) {
  return isThreadsBound(isa<llvm::CastInst>(way) ? *llvm::cast<llvm::User>(way)->getOperand(0)
                                                 : *way);
}

/// What a loop of one block computes afresh, and hands to its next iteration. May be null.
const llvm::Value* keptFromLastTrip(const llvm::PHINode& phi) {
  for (const auto [incoming, block] : llvm::zip(phi.incoming_values(), phi.blocks()))
    if (const auto* next = dyn_cast<llvm::Instruction>(incoming);
        next && block == phi.getParent() && next->getParent() == block && !follows(*next, phi))
      return next;
  return nullptr;
}

/// Rotating a loop copies the read in its test, which then comes just before each iteration.
bool areCopiesOfOneRead(const std::vector<const llvm::Value*>& loads) {
  const llvm::DebugLoc& first = llvm::cast<llvm::Instruction>(loads.front())->getDebugLoc();
  return loads.size() == 2 && first && first.getLine() > 0 &&
         llvm::all_of(loads, [&](const llvm::Value* load) {
           return !load->getName().contains(".pre") &&
                  first.isSameSourceLocation(llvm::cast<llvm::Instruction>(load)->getDebugLoc());
         });
}

const char* updatedValueWords(const llvm::PHINode& phi) {
  const auto picksBit = [](const llvm::Value* way) {
    return llvm::isa<llvm::Instruction>(way) &&
           comesFrom(*llvm::cast<llvm::Instruction>(way), "_Bit_iterator");
  };
  return llvm::any_of(waysInto(phi), picksBit) ? "number of the bit" : "result";
}

} // namespace

/// A pass may keep a cell in a register while a loop runs, or hand a value from one iteration's
/// store to the next one's load.
std::string Speller::cellBehind(const llvm::PHINode& phi) {
  const std::vector<const llvm::Value*> ways = waysInto(phi);
  std::set<std::string> reread;
  if (ways.size() <= 8 && llvm::all_of(ways, llvm::IsaPred<llvm::LoadInst>))
    for (const llvm::Value* way : ways)
      reread.insert(value(*way, deepest - 1));
  if (reread.size() == 1 && !hasPhrase(*reread.begin()) &&
      (reread.begin()->find('[') == std::string::npos || areCopiesOfOneRead(ways)))
    return *reread.begin();
  std::vector<const llvm::StoreInst*> stores;
  for (const llvm::Value* incoming : phi.incoming_values())
    if (isa<llvm::Instruction>(incoming) && follows(*incoming, phi))
      findStores(*incoming, stores, 2);
  for (const llvm::Value* incoming : phi.incoming_values())
    if (const auto* merge = dyn_cast<llvm::PHINode>(incoming);
        merge && llvm::is_contained(merge->incoming_values(), &phi))
      findGuardedStores(*merge, stores);
  // A cell that moves with the loop is another one by the next iteration.
  std::erase_if(stores, [&](const llvm::StoreInst* store) {
    return llvm::any_of(phi.getParent()->phis(), [&](const llvm::PHINode& other) {
      return follows(*store->getPointerOperand(), other, /*throughLoads=*/true);
    });
  });
  for (const llvm::StoreInst* store : stores)
    for (const llvm::Value* way : ways)
      if (llvm::getLoadStorePointerOperand(way) == store->getPointerOperand())
        return access(*store, Direction::Write).text;
  // GVN moves the first iteration's load before the loop, and gives the phi its location.
  for (const llvm::Value* incoming : phi.incoming_values())
    if (const auto* load = dyn_cast<llvm::LoadInst>(incoming);
        load && load->getDebugLoc() == phi.getDebugLoc() && load->getName().contains(".pre"))
      if (const Access read = access(*load, Direction::Read); read.isQuoted)
        return read.text;
  // After `sum[i] = 0` there is no first load, but the result still goes to one cell.
  for (const llvm::StoreInst* store : stores) {
    const Access written = access(*store, Direction::Write);
    if (written.owner == Owner::User && !hasPhrase(written.text) &&
        written.text.find(unknown) == std::string::npos)
      return written.text;
  }
  return {};
}

std::optional<Linear> Speller::besideCounter(const llvm::PHINode& phi) {
  const std::optional<std::int64_t> step = stepOf(phi);
  if (!step || !phi.getType()->isIntegerTy() || phi.getNumIncomingValues() != 2 || heldCell(phi))
    return std::nullopt;
  const llvm::BasicBlock* entry =
      phi.getIncomingBlock(follows(*phi.getIncomingValue(0), phi) ? 1 : 0);
  for (const llvm::PHINode& counter : phi.getParent()->phis()) {
    const std::optional<Cell> held =
        counter.getType()->isIntegerTy() ? heldCell(counter) : std::nullopt;
    if (!held)
      continue;
    Linear found;
    if (llvm::is_contained(counter.incoming_values(), &phi))
      found = Linear::of({held->text}).add({.constant = *step});
    else if (const std::int64_t pace = stepOf(counter).value_or(0); pace == 1 || pace == -1)
      found = sum(*phi.getIncomingValueForBlock(entry))
                  .add(Linear::of({held->text}), *step * pace)
                  .add(sum(*counter.getIncomingValueForBlock(entry)), -*step * pace);
    if (!found.terms.empty() && found.terms.size() <= 2 && !hasPhrase(found.text()))
      return found;
  }
  return std::nullopt;
}

std::string Speller::phiName(const llvm::PHINode& phi, int depth) {
  if (phi.getNumIncomingValues() == 1 && depth > 0 && (style_ == Style::Formula || !heldCell(phi)))
    return value(*phi.getIncomingValue(0), depth - 1);
  if (const std::optional<Cell> held = heldCell(phi);
      held && (held->role != Cell::Role::Hidden || !stepOf(phi) || !phi.getType()->isPointerTy()))
    return held->text;
  if (!index_.hasSource() || !spend() || open_.contains(&phi))
    return madeFrom(phi);
  const std::optional<std::int64_t> step = stepOf(phi);
  std::string array;
  if (phi.getType()->isPointerTy()) {
    const llvm::SaveAndRestore style(style_, Style::Arrays);
    const Target start = target(phi);
    array = arrayAt(start);
    if (!array.empty() && (step || start.form == Target::Form::Inside))
      return positionIn(array, step.value_or(0));
  }
  open_.insert(&phi);
  const llvm::scope_exit close([&] { open_.erase(&phi); });
  if (std::string cell = cellBehind(phi); !cell.empty())
    return cell;
  if (phi.getName().starts_with(".omp.iv") ||
      (step && llvm::any_of(phi.incoming_values(), startsAtThreadsBound)))
    return phrase("iteration number");
  if (const std::optional<Linear> counted = besideCounter(phi))
    return counted->text();
  // Strength reduction makes counters whose step need not be a constant.
  if (step || phi.getName().starts_with("lsr.iv"))
    return phrase(phi.getType()->isPointerTy() ? "position" : "counter");
  const auto isUpdate = [&](const llvm::Value* way) { return follows(*way, phi); };
  if (phi.getType()->isPointerTy())
    return array.empty() || !isKept(phi) ? madeFrom(phi) : phrase("kept position in " + array);
  if (llvm::any_of(waysInto(phi), isUpdate))
    return phrase(updatedValueWords(phi));
  if (const llvm::Value* kept = keptFromLastTrip(phi))
    if (const std::string text = value(*kept, std::min(depth, 2)); !hasPhrase(text))
      return phrase("previous " + bracketed(text));
  return madeFrom(phi);
}

} // namespace passwalk::source
