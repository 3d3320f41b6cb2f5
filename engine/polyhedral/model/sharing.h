#pragma once

#include "engine/polyhedral/model/scop_view.h"
#include "engine/polyhedral/prepare/variables.h"

namespace passwalk::polyhedral {

class TaggedDependences;

/// For `Region::sharing`: what ties the iterations of each loop, and which clause would cut it.
/// Needs the region's dependences. `resized` has the macros that stand at other values than the
/// file's.
std::vector<Sharing> findSharing(TaggedDependences& tagged, const Variables& variables,
                                 const std::map<std::string, int>& resized = {});

/// The same for one array on which the loop carries a dependence, at the file's own sizes.
Tie tieOn(ScopView& view, int loop, const LoopVariables& variables,
          const polly::ScopArrayInfo& array);

/// For a scalar that the loop writes.
Tie tieOf(const VariableUse& use);

/// Those of the loop's statements, to one array or, with null, to all.
std::vector<polly::MemoryAccess*> accessesIn(const ScopView& view, int loop,
                                             const polly::ScopArrayInfo* array = nullptr);

} // namespace passwalk::polyhedral
