#include "engine/labs/alias/facts/inventory.h"

#include "engine/frontend/lines.h"
#include "engine/labs/alias/facts/objects.h"
#include "engine/labs/alias/facts/tags.h"
#include "engine/trace/words.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace passwalk::alias {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using llvm::MemoryLocation;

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
          .target = spelling.places.size() == 1 ? spelling.places.front() : "",
          .line = userLine(instruction),
          .ordering = instruction.isAtomic() ? llvm::toIRString(ordering) : "",
          .synchronises = isa<llvm::LoadInst, llvm::StoreInst>(instruction)
                              ? llvm::isStrongerThanUnordered(ordering)
                              : llvm::isStrongerThanMonotonic(ordering)};
}

class AccessReader {
public:
  AccessReader(Oracle& oracle, Names& names) : oracle_(oracle), names_(names) {}

  /// `part` counts the instruction's locations.
  Access read(const Site& site, const Spelling& spelling, int part) {
    const llvm::Instruction& instruction = *site.instruction;
    const llvm::AAMDNodes& tags = site.location.AATags;
    const bool isSource = isa<llvm::MemTransferInst>(instruction) && part == 0;
    Access access{.kind = isa<llvm::LoadInst>(instruction)    ? Access::Kind::Load
                          : isa<llvm::StoreInst>(instruction) ? Access::Kind::Store
                                                              : Access::Kind::Other,
                  .verb = isSource                                  ? "copy from"
                          : isa<llvm::MemTransferInst>(instruction) ? "copy to"
                          : isa<llvm::MemIntrinsic>(instruction)    ? "fill"
                                                                    : instruction.getOpcodeName(),
                  .name = spelling.places[part],
                  .line = userLine(instruction),
                  .writes = !isSource && !isa<llvm::LoadInst>(instruction),
                  .size = sizeOf(site.location),
                  .addressSpace = site.location.Ptr->getType()->getPointerAddressSpace(),
                  .offsetText = site.address.offset.text(names_),
                  .offset = site.address.offset.asConstant(),
                  .typePath = typePathOf(tags.TBAA),
                  .scopes = scopes_.of(tags.Scope),
                  .noaliasScopes = scopes_.of(tags.NoAlias)};
    findObjects(access, site);
    findStride(access, site);
    return access;
  }

private:
  const Object& objectAt(const llvm::Value* base) {
    if (!objects_.contains(base))
      objects_[base] = describeObject(*base, oracle_, names_);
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
        oracle_.analysis<llvm::LoopAnalysis>().getLoopFor(site.instruction->getParent());
    if (!loop)
      return;
    access.loop = loops_.emplace(loop, loops_.size() + 1).first->second;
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
    llvm::ScalarEvolution& evolution = oracle_.analysis<llvm::ScalarEvolutionAnalysis>();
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

  Oracle& oracle_;
  Names& names_;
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

Spelling spell(const llvm::Instruction& instruction, Names& names) {
  Spelling spelling;
  for (const MemoryLocation& location : locationsOf(instruction))
    spelling.places.push_back(names.place(*location.Ptr, sizeOf(location)));
  if (const auto* call = dyn_cast<llvm::CallBase>(&instruction)) {
    spelling.operation = names.call(*call);
    return spelling;
  }
  std::vector<std::string> words{instruction.getOpcodeName()};
  if (instruction.isVolatile())
    words.emplace_back("volatile");
  llvm::append_range(words, spelling.places);
  if (instruction.isAtomic())
    words.emplace_back(llvm::toIRString(orderingOf(instruction)));
  spelling.operation = join(words, " ");
  return spelling;
}

Inventory takeInventory(Oracle& oracle, Names& names, const IdentityMap<Spelling>& spellings) {
  Inventory inventory;
  AccessReader reader(oracle, names);
  for (llvm::BasicBlock& block : oracle.function) {
    const int begin = static_cast<int>(inventory.operations.size());
    for (llvm::Instruction& instruction : block) {
      if (!operationKind(instruction))
        continue;
      const Spelling spelling = spellings.count(&instruction) > 0 ? spellings.lookup(&instruction)
                                                                  : spell(instruction, names);
      inventory.instructions.push_back(&instruction);
      inventory.operations.push_back(describeOperation(instruction, spelling));
      inventory.operations.back().block = static_cast<int>(inventory.blocks.size());
      for (int part = 0; const MemoryLocation& location : locationsOf(instruction)) {
        inventory.sites.push_back(
            {&instruction, location, decompose(*location.Ptr, block.getDataLayout())});
        inventory.accesses.push_back(reader.read(inventory.sites.back(), spelling, part++));
      }
    }
    if (const int end = static_cast<int>(inventory.operations.size()); end > begin)
      inventory.blocks.push_back(
          {block.hasName() ? block.getName().str() : names.value(block), begin, end});
  }
  inventory.locations = distinctLocations(inventory.sites);
  return inventory;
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
