// The loads and stores that keep a loop scalar, or make its vector form dear.

#include "engine/frontend/lines.h"
#include "engine/labs/vectorize/facts/obstacles.h"
#include "engine/passes/pipeline.h"

#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace passwalk::vectorize {
namespace {

using llvm::Instruction;
using Kind = Obstacle::Kind;
using Found = llvm::MemoryDepChecker::Dependence;

/// Pairs are compared one by one, and the first few obstacles are all that is told.
constexpr std::size_t mostAccesses = 64;

llvm::Value& pointerOf(Instruction& access) {
  return *llvm::getLoadStorePointerOperand(&access);
}

/// Null unless the address moves by the same amount in each iteration.
const llvm::SCEV* strideOf(const LoopScan& scan, Instruction& access) {
  const llvm::SCEV* address = scan.evolution.getSCEV(&pointerOf(access));
  if (scan.evolution.isLoopInvariant(address, &scan.loop))
    return scan.evolution.getZero(scan.evolution.getEffectiveSCEVType(address->getType()));
  llvm::SmallVector<const llvm::SCEVPredicate*> assumed;
  const llvm::SCEVAddRecExpr* walk =
      scan.evolution.convertSCEVToAddRecWithPredicates(address, &scan.loop, assumed);
  return walk && walk->isAffine() && walk->getLoop() == &scan.loop
             ? walk->getStepRecurrence(scan.evolution)
             : nullptr;
}

bool isFixed(const LoopScan& scan, Instruction& access) {
  const llvm::SCEV* stride = strideOf(scan, access);
  return stride && stride->isZero();
}

bool isPickedByData(const LoopScan& scan, Instruction& access) {
  return llvm::any_of(scan.sourcesOf(pointerOf(access)),
                      [&](Instruction* source) { return !scan.isSteady(*source); });
}

Obstacle scattered(const LoopScan& scan, Instruction& access, Instruction& other) {
  using namespace llvm::PatternMatch;
  Obstacle obstacle = scan.at(Kind::Scattered, access, &other);
  obstacle.counts = match(
      &access, m_Store(m_Add(m_Load(m_Specific(&pointerOf(access))), m_Constant()), m_Value()));
  return obstacle;
}

/// How many iterations after `first` the same cell comes up in `second`. 0 if that is no constant.
int iterationsBetween(const LoopScan& scan, Instruction& first, Instruction& second) {
  const auto* stride = llvm::dyn_cast_if_present<llvm::SCEVConstant>(strideOf(scan, first));
  const std::optional<llvm::APInt> bytes = scan.evolution.computeConstantDifference(
      scan.evolution.getSCEV(&pointerOf(first)), scan.evolution.getSCEV(&pointerOf(second)));
  if (!stride || stride->isZero() || !bytes || !bytes->srem(stride->getAPInt()).isZero())
    return 0;
  const llvm::APInt iterations = bytes->sdiv(stride->getAPInt());
  return iterations.isSignedIntN(31) ? static_cast<int>(iterations.getSExtValue()) : 0;
}

bool areApart(const LoopScan& scan, Instruction& one, Instruction& other) {
  return scan.aliases.isNoAlias(llvm::MemoryLocation::get(&one), llvm::MemoryLocation::get(&other));
}

/// An access by another address that might reach the same cell. May be null.
const Instruction* otherUserOf(const LoopScan& scan, Instruction& access) {
  for (Instruction* other : scan.instructions)
    if (llvm::getLoadStorePointerOperand(other) && &pointerOf(*other) != &pointerOf(access) &&
        !areApart(scan, access, *other))
      return other;
  return nullptr;
}

Obstacle rewrittenCell(const LoopScan& scan, Instruction& store) {
  const bool isRead = llvm::any_of(scan.instructions, [&](Instruction* each) {
    return llvm::isa<llvm::LoadInst>(each) && &pointerOf(*each) == &pointerOf(store);
  });
  return scan.at(isRead ? Kind::UpdatedCell : Kind::SharedCell, store, otherUserOf(scan, store));
}

Obstacle dependence(const LoopScan& scan, Found::DepType type, Instruction* first,
                    Instruction* second) {
  const int distance = iterationsBetween(scan, *first, *second);
  if (distance < 0 || (distance == 0 && llvm::isa<llvm::StoreInst>(second)))
    std::swap(first, second);
  const bool passesValue = llvm::isa<llvm::StoreInst>(first) && llvm::isa<llvm::LoadInst>(second);
  Obstacle obstacle =
      scan.at(passesValue ? Kind::ReadAfterWrite : Kind::WriteAfterAccess, *first, second);
  obstacle.distance = std::abs(distance);
  if (type == Found::ForwardButPreventsForwarding ||
      type == Found::BackwardVectorizableButPreventsForwarding)
    obstacle.kind = Kind::Forwarding;
  else if (isPickedByData(scan, *first))
    return scattered(scan, *first, *second);
  else if (isPickedByData(scan, *second))
    return scattered(scan, *second, *first);
  // LLVM gives up on any two fixed cells of one object, even on two different members.
  else if (isFixed(scan, *first) && isFixed(scan, *second) &&
           (&pointerOf(*first) == &pointerOf(*second) || areApart(scan, *first, *second)))
    return rewrittenCell(scan, llvm::isa<llvm::StoreInst>(first) ? *first : *second);
  else if (isFixed(scan, *first))
    return scan.at(Kind::FixedCell, *first, second);
  else if (isFixed(scan, *second))
    return scan.at(Kind::FixedCell, *second, first);
  else if (distance == 0)
    obstacle.kind = Kind::UnknownDistance;
  return obstacle;
}

void addDependences(const LoopScan& scan, std::vector<Obstacle>& found) {
  const llvm::MemoryDepChecker& checker =
      scan.pipeline.get<llvm::LoopAccessAnalysis>(*scan.loop.getHeader()->getParent())
          .getInfo(scan.loop)
          .getDepChecker();
  if (!checker.getDependences())
    return;
  for (const Found& each : llvm::ArrayRef(*checker.getDependences()).take_front(mostAccesses))
    if (Found::isSafeForVectorization(each.Type) !=
        llvm::MemoryDepChecker::VectorizationSafetyStatus::Safe)
      found.push_back(
          dependence(scan, each.Type, each.getSource(checker), each.getDestination(checker)));
}

bool shareArray(Instruction& one, Instruction& other) {
  return llvm::getUnderlyingObject(&pointerOf(one)) == llvm::getUnderlyingObject(&pointerOf(other));
}

/// Another access that might touch the array of this one, where either writes.
Instruction* rivalOf(const LoopScan& scan, Instruction& access,
                     const std::vector<Instruction*>& all, bool inSameArray) {
  const auto anywhere = [](Instruction& each) {
    return llvm::MemoryLocation::getBeforeOrAfter(&pointerOf(each), each.getAAMetadata());
  };
  const auto rival = llvm::find_if(all, [&](Instruction* other) {
    return other != &access && (access.mayWriteToMemory() || other->mayWriteToMemory()) &&
           shareArray(access, *other) == inSameArray &&
           !scan.aliases.isNoAlias(anywhere(access), anywhere(*other));
  });
  return rival == all.end() ? nullptr : *rival;
}

void addUnknownRange(const LoopScan& scan, Instruction& access,
                     const std::vector<Instruction*>& all, std::vector<Obstacle>& found) {
  const std::size_t before = found.size();
  for (Instruction* source : scan.sourcesOf(pointerOf(access)))
    if (const auto reloaded =
            scan.isSteady(*source) ? scan.reload(Kind::ReloadedAddress, *source) : std::nullopt)
      found.push_back(*reloaded);
  if (found.size() > before)
    return;
  if (Instruction* rival = rivalOf(scan, access, all, true);
      rival && isPickedByData(scan, access) &&
      (access.mayWriteToMemory() || strideOf(scan, *rival)))
    found.push_back(scattered(scan, access, *rival));
  else if (rival && !isPickedByData(scan, access) && access.mayWriteToMemory())
    found.push_back(
        scan.at(comesFrom(access, "_Bit_reference") ? Kind::PackedBits : Kind::UnknownDistance,
                access, rival));
  if (Instruction* rival = rivalOf(scan, access, all, false))
    found.push_back(scan.at(Kind::UnknownRange, access, rival));
}

std::optional<Kind> expenseOf(const LoopScan& scan, Instruction& instruction) {
  llvm::Function& function = *instruction.getFunction();
  if (instruction.isIntDivRem() && !llvm::isa<llvm::Constant>(instruction.getOperand(1)))
    return Kind::Division;
  if (instruction.isTerminator() && instruction.getNumSuccessors() > 1 &&
      !llvm::isa<llvm::CallBase>(instruction) &&
      scan.loop.isLoopInvariant(instruction.getOperand(0)))
    return Kind::SteadyBranch;
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
    return std::nullopt;
  if (llvm::getLoadStoreType(&instruction)->getScalarSizeInBits() > 64)
    return Kind::WideNumber;
  const bool isGuarded = llvm::LoopAccessInfo::blockNeedsPredication(
      instruction.getParent(), &scan.loop,
      &scan.pipeline.get<llvm::DominatorTreeAnalysis>(function));
  const llvm::SCEV* stride = strideOf(scan, instruction);
  if (!stride)
    return Kind::Gather;
  if (stride->isZero())
    return isGuarded && llvm::isa<llvm::LoadInst>(instruction) ? std::optional(Kind::GuardedValue)
                                                               : std::nullopt;
  const auto* bytes = llvm::dyn_cast<llvm::SCEVConstant>(stride);
  const llvm::TypeSize size =
      function.getDataLayout().getTypeAllocSize(llvm::getLoadStoreType(&instruction));
  if (!bytes || bytes->getAPInt().abs() != size.getKnownMinValue())
    return Kind::Stride;
  if (!isGuarded)
    return std::nullopt;
  return llvm::isa<llvm::StoreInst>(instruction) ? Kind::GuardedStore : Kind::GuardedLoad;
}

void addExpenses(const LoopScan& scan, std::vector<Obstacle>& found) {
  std::set<Kind> seen;
  for (Instruction* instruction : scan.instructions) {
    const std::optional<Kind> kind = expenseOf(scan, *instruction);
    if (!kind || !seen.insert(*kind).second)
      continue;
    if (kind == Kind::SteadyBranch)
      found.push_back({*kind, "", "", userLine(*instruction)});
    else
      found.push_back(scan.at(*kind, *instruction));
  }
  if (const unsigned most = scan.evolution.getSmallConstantMaxTripCount(&scan.loop);
      most > 0 && most < fewTrips)
    found.push_back({.kind = Kind::FewTrips,
                     .line = userLine(scan.loop.getStartLoc().get()),
                     .distance = static_cast<int>(most)});
}

} // namespace

void addMemoryObstacles(const LoopScan& scan, std::vector<Obstacle>& found) {
  if (!scan.loop.getLoopLatch())
    return;
  addDependences(scan, found);
  std::vector<Instruction*> accesses;
  llvm::copy_if(scan.instructions, std::back_inserter(accesses),
                llvm::IsaPred<llvm::LoadInst, llvm::StoreInst>);
  accesses.resize(std::min(accesses.size(), mostAccesses));
  for (Instruction* access : accesses) {
    const llvm::SCEV* stride = strideOf(scan, *access);
    if (!stride) {
      addUnknownRange(scan, *access, accesses, found);
    } else if (stride->isZero() && access->mayWriteToMemory()) {
      const Instruction* rival = rivalOf(scan, *access, accesses, false);
      found.push_back(scan.at(Kind::SharedCell, *access, rival));
    }
  }
  addExpenses(scan, found);
}

} // namespace passwalk::vectorize
