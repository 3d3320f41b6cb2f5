#include "engine/labs/alias/facts/inventory.h"

#include "engine/frontend/lines.h"
#include "engine/labs/alias/facts/chosen_loop.h"
#include "engine/labs/alias/facts/objects.h"
#include "engine/labs/alias/facts/tags.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace passwalk::alias {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using llvm::MemoryLocation;

/// The matrices grow with the square of the operations. A function that has more than the first
/// number is cut down to the second.
constexpr std::size_t mostOperations = 500;
constexpr std::size_t operationsInPart = 120;

/// A copy has two: where it reads, then where it writes.
std::vector<MemoryLocation> locationsOf(const llvm::Instruction& instruction) {
  if (const auto* copy = dyn_cast<llvm::MemTransferInst>(&instruction))
    return {MemoryLocation::getForSource(copy), MemoryLocation::getForDest(copy)};
  if (const auto* fill = dyn_cast<llvm::MemIntrinsic>(&instruction))
    return {MemoryLocation::getForDest(fill)};
  if (const std::optional<MemoryLocation> location = MemoryLocation::getOrNone(&instruction))
    return {*location};
  return {};
}

std::optional<Bytes> sizeOf(const MemoryLocation& location) {
  if (!location.Size.isPrecise() || location.Size.isScalable())
    return std::nullopt;
  return location.Size.getValue().getFixedValue();
}

llvm::AtomicOrdering orderingOf(const llvm::Instruction& instruction) {
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction))
    return load->getOrdering();
  if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction))
    return store->getOrdering();
  if (const auto* exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return exchange->getSuccessOrdering();
  if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return update->getOrdering();
  if (const auto* fence = dyn_cast<llvm::FenceInst>(&instruction))
    return fence->getOrdering();
  return llvm::AtomicOrdering::NotAtomic;
}

Operation describeOperation(const llvm::Instruction& instruction, const Spelling& spelling) {
  const llvm::AtomicOrdering ordering = orderingOf(instruction);
  return {.kind = *operationKind(instruction),
          .text = spelling.operation,
          .target = spelling.places.size() == 1 ? spelling.places.front().text : "",
          .line = spelling.line,
          .ordering = instruction.isAtomic() ? llvm::toIRString(ordering) : "",
          .synchronises = isa<llvm::LoadInst, llvm::StoreInst>(instruction)
                              ? llvm::isStrongerThanUnordered(ordering)
                              : llvm::isStrongerThanMonotonic(ordering)};
}

/// `part` counts the instruction's locations.
Access startAccess(const llvm::Instruction& instruction, const Spelling& spelling, int part) {
  const bool isSource = isa<llvm::MemTransferInst>(instruction) && part == 0;
  return {.kind = isa<llvm::LoadInst>(instruction)    ? Access::Kind::Load
                  : isa<llvm::StoreInst>(instruction) ? Access::Kind::Store
                                                      : Access::Kind::Other,
          .verb = isSource                                  ? "copy from"
                  : isa<llvm::MemTransferInst>(instruction) ? "copy to"
                  : isa<llvm::MemIntrinsic>(instruction)    ? "fill"
                                                            : instruction.getOpcodeName(),
          .name = spelling.places[part].text,
          .line = spelling.line,
          .writes = !isSource && !isa<llvm::LoadInst>(instruction)};
}

class InventoryBuilder {
public:
  InventoryBuilder(Analyzer& analyzer, Speller& speller, const Request& request)
      : analyzer_(analyzer), speller_(speller),
        loop_(chooseLoop(analyzer.analysis<llvm::LoopAnalysis>(), speller.names, request)) {
    inventory.line = static_cast<int>(analyzer.function.getSubprogram()->getLine());
    if (loop_)
      inventory.line = inventory.loop.emplace(linesOf(*loop_, speller.names)).first;
    if (request.line > 0)
      inventory.line = request.line;
  }

  void addOperations(const Ask& ask) {
    const std::map<const llvm::Instruction*, Spelling> shown = chooseOperations(ask);
    for (llvm::BasicBlock& block : analyzer_.function) {
      const std::size_t firstRun = inventory.blocks.size();
      bool isWhole = true;
      bool isInRun = false;
      for (llvm::Instruction& instruction : block) {
        if (!operationKind(instruction))
          continue;
        const auto found = shown.find(&instruction);
        const bool wasInRun = std::exchange(isInRun, found != shown.end());
        isWhole &= isInRun;
        if (isInRun && !wasInRun)
          inventory.blocks.push_back(
              {speller_.blockName(block), static_cast<int>(inventory.operations.size())});
        if (isInRun)
          addOperation(instruction, found->second);
      }
      for (Block& run : llvm::drop_begin(inventory.blocks, firstRun))
        run.isWhole = isWhole;
    }
  }

  void addAsked(const Ask& ask) {
    if (ask.sides.empty() || (ask.isOurs && !inventory.accesses.empty()))
      return;
    std::array<std::optional<int>, 2> found;
    std::vector<int> calls;
    for (auto [side, access] : llvm::zip(ask.sides, found)) {
      if (!ask.isAboutPointers)
        access = findAccess(inventory.accesses, side.text, ask.line, found[0]);
      if (!access && side.pointer)
        access = addPointer(side, ask.line);
      if (!access)
        calls.push_back(findCall(side.text, ask.line, calls.empty() ? -1 : calls[0]));
      if (!access && calls.back() < 0) {
        inventory.unknownSide = side.text;
        return;
      }
    }
    if (calls.empty())
      inventory.asked = Pair::of(*found[0], *found[1]);
    else if (calls.size() == 2)
      inventory.askedCall = {calls[0], calls[1], true};
    else
      inventory.askedCall = {calls[0], locationOf(found[0] ? *found[0] : *found[1])};
  }

  Inventory inventory;

private:
  /// The nearest call of the function that `text` calls, or -1. One that reads alike comes first.
  int findCall(const std::string& text, int line, int except) const {
    const auto calleeOf = [](const std::string& call) { return call.substr(0, call.find('(')); };
    const auto remoteness = [&](int index) {
      const Operation& each = inventory.operations[index];
      return std::pair(!areAlike(each.text, text), std::abs(each.line - line));
    };
    int found = -1;
    for (int index = 0; text.ends_with(')') && index < inventory.operations.size(); ++index)
      if (const Operation& each = inventory.operations[index];
          index != except && each.kind == Operation::Kind::Call &&
          areAlike(calleeOf(each.text), calleeOf(text)) &&
          (found < 0 || remoteness(index) < remoteness(found)))
        found = index;
    return found;
  }

  /// Its number among the distinct locations.
  int locationOf(int access) const {
    llvm::DenseMap<MemoryLocation, int> numbers;
    for (const Site& site : inventory.sites)
      numbers.try_emplace(site.location, numbers.size());
    return numbers.lookup(inventory.sites[access].location);
  }

  std::map<const llvm::Instruction*, Spelling> chooseOperations(const Ask& ask) {
    std::vector<std::pair<const llvm::Instruction*, Spelling>> all;
    for (const llvm::Instruction& instruction : llvm::instructions(analyzer_.function))
      if (operationKind(instruction))
        if (Spelling spelling = spell(instruction, speller_); !spelling.isTheLibrarys)
          all.emplace_back(&instruction, std::move(spelling));
    if (all.size() > mostOperations) {
      std::ranges::stable_sort(all, {}, [&](const auto& each) {
        const auto& [instruction, spelling] = each;
        const bool isAsked = llvm::any_of(ask.sides, [&spelling](const Ask::Side& side) {
          return areAlike(spelling.places.empty() ? spelling.operation
                                                  : spelling.places.back().text,
                          side.text);
        });
        return std::tuple(!isAsked, !(loop_ && loop_->contains(instruction)),
                          std::abs(spelling.line - inventory.line));
      });
      inventory.leftOut = static_cast<int>(all.size() - operationsInPart);
      all.resize(operationsInPart);
    }
    return {all.begin(), all.end()};
  }

  void addOperation(llvm::Instruction& instruction, const Spelling& spelling) {
    inventory.instructions.push_back(&instruction);
    inventory.operations.push_back(describeOperation(instruction, spelling));
    inventory.operations.back().block = static_cast<int>(inventory.blocks.size()) - 1;
    inventory.blocks.back().end = static_cast<int>(inventory.operations.size());
    for (const auto [part, location] : llvm::enumerate(locationsOf(instruction)))
      if (spelling.places[part].owner != source::Owner::Temporary)
        add(startAccess(instruction, spelling, static_cast<int>(part)), instruction, location);
  }

  /// A pointer has no tags of its own. It gets those of an access to one of its elements.
  int addPointer(const Ask::Side& side, int line) {
    MemoryLocation location = MemoryLocation::getAfter(side.pointer);
    if (side.size)
      location.Size = llvm::LocationSize::precise(*side.size);
    for (const auto [access, site] : llvm::zip(inventory.accesses, inventory.sites))
      if ((access.name == "*" + side.text || access.name.starts_with(side.text + "[")) &&
          access.size == side.size && !access.typePath.empty() && !access.typePath[0].isStruct)
        location.AATags = site.location.AATags;
    add({.verb = "pointer", .name = side.text, .line = line},
        *analyzer_.function.getEntryBlock().getTerminator(), location);
    return static_cast<int>(inventory.accesses.size()) - 1;
  }

  void add(Access access, llvm::Instruction& instruction, const MemoryLocation& location) {
    const Site& site = inventory.sites.emplace_back(
        &instruction, location, decompose(*location.Ptr, instruction.getDataLayout()));
    access.size = sizeOf(location);
    // CUDA casts every pointer to the generic space, and BasicAA looks through that.
    access.addressSpace = std::max(location.Ptr->getType()->getPointerAddressSpace(),
                                   site.address.base->getType()->getPointerAddressSpace());
    access.offsetText = site.address.offset.text(speller_);
    access.offset = site.address.offset.asConstant();
    access.isInChosenLoop = loop_ && loop_->contains(&instruction);
    access.typePath = typePathOf(location.AATags.TBAA, *instruction.getModule());
    access.scopes = scopes_.of(location.AATags.Scope);
    access.noaliasScopes = scopes_.of(location.AATags.NoAlias);
    findObjects(access, site);
    findStride(access, site);
    inventory.accesses.push_back(std::move(access));
  }

  const Object& objectAt(const llvm::Value* base) {
    if (!objects_.contains(base))
      objects_[base] = describeObject(*base, analyzer_, speller_);
    return objects_[base];
  }

  void findObjects(Access& access, const Site& site) {
    access.object = objectAt(llvm::getUnderlyingObject(site.address.base));
    llvm::SmallVector<const llvm::Value*> bases;
    llvm::getUnderlyingObjects(site.address.base, bases);
    for (const llvm::Value* base : bases)
      access.candidates.push_back(objectAt(base));
  }

  void findStride(Access& access, const Site& site) {
    const llvm::Loop* loop =
        analyzer_.analysis<llvm::LoopAnalysis>().getLoopFor(site.instruction->getParent());
    if (!loop)
      return;
    access.loop = loops_.emplace(loop, loops_.size() + 1).first->second;
    access.mostTrips =
        analyzer_.analysis<llvm::ScalarEvolutionAnalysis>().getSmallConstantMaxTripCount(loop);
    std::optional<Bytes> stride = stepOf(*site.address.base, *loop);
    for (const Term& term : site.address.offset.terms) {
      const std::optional<Bytes> step = stepOf(*term.value, *loop);
      if (!stride || !step || !term.scale.isSignedIntN(24))
        return;
      *stride += *step * term.scale.getSExtValue();
    }
    access.stride = stride;
  }

  /// By how much each iteration changes the value, if that is a small constant.
  std::optional<Bytes> stepOf(const llvm::Value& value, const llvm::Loop& loop) {
    llvm::ScalarEvolution& evolution = analyzer_.analysis<llvm::ScalarEvolutionAnalysis>();
    const llvm::SCEV* formula = evolution.getSCEV(const_cast<llvm::Value*>(&value));
    if (evolution.isLoopInvariant(formula, &loop))
      return 0;
    const auto* walk = dyn_cast<llvm::SCEVAddRecExpr>(formula);
    const auto* step = walk && walk->getLoop() == &loop
                           ? dyn_cast<llvm::SCEVConstant>(walk->getStepRecurrence(evolution))
                           : nullptr;
    return step && step->getAPInt().isSignedIntN(24) ? step->getAPInt().trySExtValue()
                                                     : std::nullopt;
  }

  Analyzer& analyzer_;
  Speller& speller_;
  const llvm::Loop* loop_;
  ScopeNames scopes_;
  std::map<const llvm::Value*, Object> objects_;
  std::map<const llvm::Loop*, int> loops_;
};

std::vector<int> distinctLocations(const std::vector<Site>& sites) {
  llvm::DenseSet<MemoryLocation> seen;
  std::vector<int> firsts;
  for (int index = 0; index < sites.size(); ++index)
    if (seen.insert(sites[index].location).second)
      firsts.push_back(index);
  return firsts;
}

} // namespace

std::optional<Operation::Kind> operationKind(const llvm::Instruction& instruction) {
  using Op = llvm::Instruction;
  using enum Operation::Kind;
  static const std::map<unsigned, Operation::Kind> kinds{{Op::Load, Load},
                                                         {Op::Store, Store},
                                                         {Op::Fence, Fence},
                                                         {Op::VAArg, VaArg},
                                                         {Op::AtomicCmpXchg, CmpXchg},
                                                         {Op::AtomicRMW, AtomicRmw},
                                                         {Op::CatchPad, CatchPad},
                                                         {Op::CatchRet, CatchRet},
                                                         {Op::Call, Call},
                                                         {Op::Invoke, Call},
                                                         {Op::CallBr, Call}};
  const auto found = kinds.find(instruction.getOpcode());
  const bool isArithmetic =
      isa<llvm::IntrinsicInst>(instruction) && !instruction.mayReadOrWriteMemory();
  if (found == kinds.end() || isArithmetic || isa<llvm::NoAliasScopeDeclInst>(instruction))
    return std::nullopt;
  return found->second;
}

Spelling spell(const llvm::Instruction& instruction, Speller& speller) {
  Spelling spelling;
  for (const MemoryLocation& location : locationsOf(instruction))
    spelling.places.push_back(speller.access(instruction, *location.Ptr));
  spelling.line = spelling.places.empty() || spelling.places.back().line == 0
                      ? userLine(instruction)
                      : spelling.places.back().line;
  spelling.isTheLibrarys =
      !spelling.places.empty() && llvm::all_of(spelling.places, [](const source::Access& place) {
        return place.owner == source::Owner::Temporary;
      });
  if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
    spelling.operation = speller.call(*call);
    return spelling;
  }
  std::vector<std::string> words{instruction.getOpcodeName()};
  if (instruction.isVolatile())
    words.emplace_back("volatile");
  for (const source::Access& place : spelling.places)
    words.push_back(place.text);
  if (instruction.isAtomic())
    words.emplace_back(llvm::toIRString(orderingOf(instruction)));
  spelling.operation = join(words, " ");
  return spelling;
}

Inventory takeInventory(Analyzer& analyzer, Speller& speller, const Ask& ask,
                        const Request& request) {
  InventoryBuilder builder(analyzer, speller, request);
  builder.addOperations(ask);
  builder.addAsked(ask);
  builder.inventory.locations = distinctLocations(builder.inventory.sites);
  return std::move(builder.inventory);
}

void dropTypeTags(llvm::Module& module, Inventory& inventory) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      instruction.setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
      instruction.setMetadata(llvm::LLVMContext::MD_tbaa_struct, nullptr);
    }
  }
  for (Site& site : inventory.sites)
    site.location.AATags.TBAA = site.location.AATags.TBAAStruct = nullptr;
  for (Access& access : inventory.accesses)
    access.typePath.clear();
}

} // namespace passwalk::alias
