#pragma once

// Polly's zone analysis: which cells are idle when, and what a scalar would ask of them.

#include "engine/labs/delicm/facts/facts.h"

#include <polly/ScopInfo.h>
#include <polly/ZoneAlgo.h>

namespace passwalk::delicm {

class Zones : private polly::ZoneAlgorithm {
public:
  explicit Zones(polly::Scop& scop);

  /// False if isl ran out of its quota.
  bool areKnown() const { return !idle_.is_null() && !known_.is_null() && !written_.is_null(); }
  /// The name of the remark with which DeLICM would skip this write, or nothing.
  std::string objectionTo(polly::MemoryAccess& write) const;
  /// From each moment to the cell that the store writes next.
  isl::map nextCell(polly::MemoryAccess& store) const;

  /// Asks whether the scalar can live in those cells, and if so counts them as taken from then on.
  /// `conflict` takes Polly's account of a conflict.
  Reason lodge(const polly::ScopArrayInfo& scalar, const isl::map& cells, std::string& conflict);

private:
  /// Each map is from the runs that write the scalar.
  struct Claim {
    isl::union_map cells;
    isl::union_map lifetimes;
    isl::union_map values;
  };
  Claim claimOfValue(const polly::ScopArrayInfo& scalar, const isl::map& home);
  Claim claimOfPhi(const polly::ScopArrayInfo& scalar, const isl::map& home);

  isl::union_set idle_;
  isl::union_map known_;
  isl::union_map written_;
};

} // namespace passwalk::delicm
