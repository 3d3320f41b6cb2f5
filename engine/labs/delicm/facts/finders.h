#pragma once

#include "engine/labs/delicm/facts/facts.h"
#include "engine/passes/pipeline.h"
#include "engine/polyhedral/model/scop_view.h"

namespace passwalk::delicm {

/// Whether a loop carries a value that is not a counter.
bool carriesScalar(llvm::Function& function, Pipeline& pipeline);
/// Runs the real LICM.
Promotion promote(llvm::Function& function, Pipeline& pipeline);

/// DeLICM gives no reasons for single scalars. This puts the same questions to Polly's zone
/// analysis and conflict test, and changes nothing. Call it before the pass.
Findings inquire(polyhedral::ScopView& view);

/// From what `polly::isConflicting` printed.
Clash locateClash(const polyhedral::ScopView& view, const std::string& printed);

} // namespace passwalk::delicm
