#include "engine/labs/delicm/facts/zones.h"

#include <polly/DeLICM.h>
#include <polly/Support/GICHelper.h>
#include <polly/Support/ISLTools.h>

namespace passwalk::delicm {

Zones::Zones(polly::Scop& scop) : ZoneAlgorithm("passwalk", &scop, scop.getLI()) {
  constexpr unsigned long passQuota = 1'000'000;
  collectCompatibleElts();
  const polly::IslMaxOperationsGuard quota(IslCtx.get(), passQuota);
  computeCommon();
  idle_ = polly::computeArrayUnused(Schedule, AllMustWrites, AllReads, false, false, true).wrap();
  polly::simplify(idle_);
  known_ = computeKnown(true, false);
  written_ = polly::applyDomainRange(AllWriteValInst, Schedule);
}

std::string Zones::objectionTo(polly::MemoryAccess& write) const {
  const isl::map relation = write.getLatestAccessRelation();
  if (!areKnown())
    return "OutOfQuota";
  if (write.isMayWrite())
    return "TargetMayWrite";
  if (write.getStatement()->getNumIterators() == 0)
    return "WriteNotInLoop";
  if (getAccessRelationFor(&write).range().is_singleton())
    return "ScalarWrite";
  if (!llvm::isa<llvm::StoreInst>(write.getAccessInstruction()))
    return "NotAStore";
  if (!relation.is_single_valued())
    return "NonFunctionalAccRel";
  return isl::union_set(relation.range()).is_subset(CompatibleElts) ? "" : "IncompatibleElts";
}

isl::map Zones::nextCell(polly::MemoryAccess& store) const {
  const isl::set runs = getDomainFor(&store);
  // To make every run overwrite the one before, they all write one nameless cell.
  const isl::union_map nextRun =
      polly::computeReachingWrite(Schedule, isl::map::from_domain(runs), true, false, true)
          .domain_factor_range();
  return polly::singleton(nextRun, ScatterSpace.map_from_domain_and_range(runs.space()))
      .apply_range(getAccessRelationFor(&store))
      .coalesce();
}

Zones::Claim Zones::claimOfValue(const polly::ScopArrayInfo& scalar, const isl::map& home) {
  polly::MemoryAccess* write = S->getValueDef(&scalar);
  const isl::map writeTimes = getScatterFor(write);
  isl::set readTimes = isl::set::empty(ScatterSpace);
  for (polly::MemoryAccess* read : S->getValueUses(&scalar))
    readTimes = readTimes.unite(getScatterFor(read).range());
  const isl::map readsOfEach =
      getScalarReachingDefinition(write->getStatement()).intersect_domain(readTimes).reverse();
  return {home, polly::betweenScatter(writeTimes, readsOfEach, false, true),
          makeValInst(write->getAccessValue(), write->getStatement(),
                      LI->getLoopFor(write->getAccessInstruction()->getParent()))};
}

Zones::Claim Zones::claimOfPhi(const polly::ScopArrayInfo& scalar, const isl::map& home) {
  const isl::union_map sources = computePerPHI(&scalar);
  if (sources.is_null())
    return {};
  const isl::map readTimes = getScatterFor(S->getPHIRead(&scalar));
  const isl::map writeTimes = polly::singleton(sources.apply_range(Schedule), readTimes.space());
  const isl::union_map lifetimes = polly::betweenScatter(writeTimes, readTimes, false, true);
  Claim claim{sources.reverse().apply_range(home), lifetimes.apply_domain(sources),
              makeEmptyUnionMap()};
  for (polly::MemoryAccess* write : S->getPHIIncomings(&scalar)) {
    const auto incoming = write->getIncoming();
    claim.values = claim.values.unite(incoming.size() == 1
                                          ? makeValInst(incoming[0].second, write->getStatement(),
                                                        LI->getLoopFor(incoming[0].first))
                                          : makeUnknownForDomain(write->getStatement()));
  }
  return claim;
}

Reason Zones::lodge(const polly::ScopArrayInfo& scalar, const isl::map& cells,
                    std::string& conflict) {
  // A value's cell is picked when it is written, and a phi's when it is read.
  polly::MemoryAccess* anchor =
      scalar.isPHIKind() ? S->getPHIRead(&scalar) : S->getValueDef(&scalar);
  isl::map home = getScatterFor(anchor).apply_range(cells);
  polly::simplify(home);
  if (!getDomainFor(anchor).is_subset(home.domain()))
    return Reason::NoLaterStore;
  const Claim claim = scalar.isPHIKind() ? claimOfPhi(scalar, home) : claimOfValue(scalar, home);
  if (claim.cells.is_null())
    return Reason::UnknownIncoming;

  const isl::union_map stays = claim.cells.range_product(claim.lifetimes);
  const isl::union_set occupied = stays.range().coalesce();
  const isl::union_map known =
      polly::filterKnownValInst(claim.values).apply_domain(stays).coalesce();
  const isl::union_map written = claim.values.apply_domain(claim.cells.range_product(Schedule));
  llvm::raw_string_ostream account(conflict);
  if (polly::isConflicting({}, idle_, known_, written_, occupied, {}, known, written, &account))
    return Reason::Conflicts;
  idle_ = idle_.subtract(occupied);
  known_ = known_.unite(known);
  written_ = written_.unite(written);
  return Reason::Fits;
}

} // namespace passwalk::delicm
