#pragma once

// From Polly's reasons, which name a symptom, to what the user wrote.

#include "engine/polyhedral/model/detection.h"

namespace passwalk::polyhedral {

/// For the reason that rules out the region around `loop`.
Rejection describe(const polly::RejectReason& reason, const llvm::Loop& loop,
                   const source::Names& names, llvm::ScalarEvolution& evolution);

/// The assumptions of a dismissed region cannot all hold. The likeliest culprit is the first that
/// can never hold, or else the last.
Rejection describeDismissal(const DetectedRegion& dismissed, const llvm::Loop& loop,
                            const source::Names& names, llvm::ScalarEvolution& evolution);

/// Of a bound that is not affine, notes the condition that reads data as `access`, or else the
/// counter whose step is no constant as `name`, or the test that orders two pointers as `culprit`.
void lookAtBound(const llvm::Loop& loop, const source::Names& names,
                 llvm::ScalarEvolution& evolution, Rejection& rejection);

/// Polly has one message for whatever keeps it from counting a loop's trips.
void lookAtExits(const llvm::Loop& loop, const source::Names& names, Rejection& rejection);

/// Polly checks overlap at run time, unless one of the pointers is made inside the region. So that
/// pointer is the cause, whichever arrays the message names.
void lookAtPointers(std::vector<const llvm::Value*> pointers, const llvm::Loop& loop,
                    const source::Names& names, llvm::ScalarEvolution& evolution,
                    Rejection& rejection);

} // namespace passwalk::polyhedral
