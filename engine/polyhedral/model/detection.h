#pragma once

#include "engine/passes/pipeline.h"
#include "engine/passes/remarks.h"
#include "engine/polyhedral/facts.h"
#include "engine/source/names.h"

#include <polly/ScopInfo.h>

namespace passwalk::polyhedral {

struct DetectedRegion {
  const llvm::Region* region = nullptr;
  /// Null if Polly dismissed the region while it built the model.
  polly::Scop* scop = nullptr;
  /// What Polly said while it built the model.
  std::vector<Remark> remarks;
};

/// Polly's first phases on one function: find the regions, and model each.
class Detection {
public:
  /// Unless the IR is to be taken as it stands, first splits the entry block, as Polly does.
  Detection(llvm::Function& function, source::Names names, Pipeline& pipeline, RemarkLog& log,
            bool asItStands);

  /// The regions that have a model with something in it, in the order of the function.
  std::vector<const DetectedRegion*> modelled() const;
  /// The model of which the loop is a dimension, or null.
  polly::Scop* scopOf(const llvm::Loop& loop) const;
  bool models(const llvm::Loop& loop) const { return scopOf(loop) != nullptr; }
  /// Why it is not.
  Rejection rejection(const llvm::Loop& loop) const;
  llvm::ScalarEvolution& evolution() const { return evolution_; }

  llvm::Function& function;
  source::Names names;
  llvm::LoopInfo& loops;
  llvm::RegionInfo regions;

private:
  void detect(Pipeline& pipeline, RemarkLog& log);
  /// Polly gives up a region whole, although its loops may be fine one by one. This puts a call
  /// that no region can span between them. False if there is nothing left to cut.
  bool cutDismissedRegions(llvm::DominatorTree& dominators);

  bool asItStands_;
  llvm::ScalarEvolution& evolution_;
  std::optional<polly::ScopDetection> detection_;
  std::optional<polly::ScopInfo> models_;
  std::vector<DetectedRegion> detected_;
  /// The outer loops that were cut off, with Polly's own reason for each.
  std::map<const llvm::Loop*, Rejection> cutOff_;
};

} // namespace passwalk::polyhedral
