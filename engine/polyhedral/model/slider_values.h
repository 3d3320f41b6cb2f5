#pragma once

// From the sizes that the user sees to the values in the IR that they stand for.

#include "engine/polyhedral/model/scop_view.h"

namespace passwalk::polyhedral {

/// What each of Polly's parameters amounts to at the sizes shown.
std::vector<std::pair<const llvm::SCEV*, int>> parameterValues(const ScopView& view);
/// The arguments and loaded values behind the sliders, each with its slider's value.
std::vector<std::pair<llvm::Value*, int>> sliderValues(const ScopView& view);

/// By base pointer: the lengths of an array's inner dimensions, at the sizes shown.
std::map<const llvm::Value*, std::vector<int>> rowLengthsOf(const ScopView& view);

} // namespace passwalk::polyhedral
